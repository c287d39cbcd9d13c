"""Whether two questions ask the same. Code compares their names and figures, and the local models the rest."""

import asyncio
from unicodedata import category

from agent.evidence.finder import EvidenceFinder
from agent.intent.subjects import is_made_up, names_in
from agent.text import (
    RARE,
    UNSPACED_CHARACTER,
    addresses_in,
    canonical_address,
    fold,
    keywords,
    spells,
    terms,
    unmatched_values,
    usual_case,
    without_addresses,
    zipf_frequency,
)
from agent.text.asker_language import asker_language
from agent.text.search_words import WORD

ALIKE, ENTAILED = 0.6, 0.8
"""Likeness only spares the slower model: "opened" and "closed" are very alike."""


async def is_same_question(finder: EvidenceFinder, one: str, other: str) -> bool:
    if WORD.findall(fold(one)) == WORD.findall(fold(other)) and _signs(one) == _signs(other):
        return True
    if await asyncio.to_thread(_name_other_things, one, other):
        return False
    one, other = without_addresses(one), without_addresses(other)
    first, second = await finder.embed([one, other])
    if first @ second < ALIKE:
        return False
    # Both ways, as "the side effects in children" entails "the side effects".
    return all([(await finder.support([a], b))[0] >= ENTAILED for a, b in ((one, other), (other, one))])


def _signs(text: str) -> list[str]:
    """Such as a currency's, or a "<"."""
    return [sign for sign in text if sign == "%" or category(sign) in ("Sc", "Sm")]


def _name_other_things(one: str, other: str) -> bool:
    """A model may take 2023 for 2024, and cannot know two products apart."""
    if {*map(canonical_address, addresses_in(one))} != {*map(canonical_address, addresses_in(other))}:
        return True
    one, other = without_addresses(one), without_addresses(other)
    return _names_more(one, other) or _names_more(other, one)


def _names_more(text: str, other: str) -> bool:
    known, language = set(terms(other)), asker_language(f"{text} {other}")
    digits = " ".join(term for term in terms(text) if term[0].isdigit() and term not in known)
    if unmatched_values(text, [other]) or unmatched_values(digits, [other]):
        return True
    spaced = UNSPACED_CHARACTER.sub("，", text)
    names = [word for name in names_in(spaced) for word in name.split()]
    if language == "de":  # Every noun has a capital.
        names = [name for name in names if not name.istitle() or zipf_frequency(name, {"de"}) < RARE]
    elif language not in ("fr", "es"):
        names += [word for word in keywords(spaced) if is_made_up(word) or usual_case(word) == "capital"]
    return any(not known.issuperset(terms(name)) and not spells(other, name) for name in names)
