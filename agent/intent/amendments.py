"""Asks the last question again with one thing changed or added: "and Linear?", "in euros", "I meant the Pro plan"."""

import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from agent.intent.subjects import is_made_up, names_in
from agent.intent.turns import PREPOSITIONS, examples
from agent.text import HAN, keywords, mentions, stem, usual_case, zipf_frequency

if TYPE_CHECKING:
    import numpy as np

Embed = Callable[[list[str]], Awaitable["np.ndarray"]]

SAME_SORT, ALIKE = 0.66, 0.55
"""The likeness to an example that gives a word its sort, and that at which one word may replace another."""
MOST_WORDS = 30

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_YES_NO = re.compile(r"(?:is|are|does|do|can|has|have)\b", re.IGNORECASE)


async def amended(before: str, said: str, subject: str, embed: Embed) -> list[str]:
    """The questions that may be meant, likeliest first. `said` is the new part, and `subject` is the thread's."""
    first, _, rest = said.partition(" ")
    link, phrase = (first.lower(), rest) if first.lower() in PREPOSITIONS and rest else ("", said)
    new, bare = re.sub(r"(?i)^the ", "", phrase), before.rstrip("?？. ")
    if _YEAR.fullmatch(new):
        return [_YEAR.sub(new, before, count=1) if _YEAR.search(before) else f"{bare} in {new}?"]
    olds, news = _units(before), _units(new)
    sorts = await sorts_of([*olds, *news], embed)
    variant = next((old for old in olds if sorts.get(old) == "plan"), "")
    whole = f"{subject} {variant}" if variant and not mentions(subject, variant) else subject
    word = next((one for one in news if one in sorts), "")
    names = sorted((name for name in names_in(before) if sorts.get(name) != "plan"), key=lambda name: name != subject)
    unsorted = [one for one in news if one not in sorts]
    own = next((one for one in unsorted if _is_name(one, new, len(unsorted) == 1) and not mentions(before, one)), "")

    if own and names and link in ("", "for") and (not own.isupper() or await _is_firm(own, embed)):
        # Another maker has other plans.
        general = re.sub(rf" \b{re.escape(variant)}\b(?: plan)?", "", before, count=1) if variant else before
        maker = names[0].removesuffix(f" {variant}")
        return [_replaced(general, maker, new.title() if new.islower() else new)]
    if word and len(news) <= 2 and (old := next((one for one in olds if sorts.get(one) == sorts[word]), "")):
        return [_replaced(before, old, word)]
    if word and sorts[word] == "plan" and len(news) <= 2 and mentions(before, subject) and not link:
        return [_replaced(before, subject, f"{subject} {new}")]
    if word and len(news) == 1:
        link, phrase = (link, new) if sorts[word] == "period" else (link or "in", phrase)
        return [f"{bare}（{new}）？" if HAN.search(bare) else " ".join(filter(None, [bare, link, phrase])) + "?"]
    if link:
        return [re.sub(rf"(?: {link} [A-Z][\w ]*)?$", lambda _: f" {link} {phrase}?", bare, count=1)]
    others = [old for old in olds if not mentions(whole, old)]
    if old := await _counterpart(before, others, new, embed):
        return [_replaced(before, old, new)]
    if names and said.isalpha() and said.islower() and usual_case(said) != "lower":
        # "And linear?" may be a rival's name, or a feature.
        return [_about(whole, new, False), _replaced(before, names[0], new.capitalize())]
    return [_about(whole, new, phrase != new)]


async def sorts_of(words: list[str], embed: Embed) -> dict[str, str]:
    """Of those that are a place, a currency, a plan or a period."""
    known = [(sort, one) for sort, listed in examples()["sorts"].items() for one in listed.split(", ")]
    # A made-up name is like whatever it is spelt like.
    words = [word for word in words if HAN.search(word) or all(zipf_frequency(w, {"en"}) for w in word.split())]
    if not words:
        return {}
    vectors = await embed([*(one for _, one in known), *words])
    likeness = vectors[len(known) :] @ vectors[: len(known)].T
    return {word: known[row.argmax()][0] for word, row in zip(words, likeness, strict=True) if row.max() >= SAME_SORT}


async def _is_firm(initials: str, embed: Embed) -> bool:
    """ "And AMD?" asks about another firm, and "and SCIM?" about the same one."""
    firms, terms = (examples()["initials"][kind].split(", ") for kind in ("firms", "terms"))
    vectors = await embed([initials, *firms, *terms])
    return bool(zipf_frequency(initials, {"en"})) and int((vectors[1:] @ vectors[0]).argmax()) < len(firms)


async def _counterpart(before: str, olds: list[str], new: str, embed: Embed) -> str:
    """The words of the last question whose place the new ones take, if any."""
    *modifiers, head = new.split()
    for old in olds if modifiers else ():
        if stem(old.lower()) == stem(head.lower()):
            pairs = (f"{other} {old}" for other in olds)
            return next((pair for pair in pairs if mentions(before, pair)), old)
    if _YES_NO.match(before) and len(olds) > 0 and before.rstrip("? ").endswith(olds[-1]):
        # What a thing was asked to have: the words at the end, less the verb.
        ends = (" ".join(olds[start:]) for start in range(len(olds)))
        end = next(end for end in ends if before.rstrip("? ").endswith(end))
        follows_filler = not keywords(before[: before.rindex(end)].split()[-1])
        return end if follows_filler else end.partition(" ")[2]
    if not olds or modifiers or new.isascii() != before.isascii():
        return ""
    vectors = await embed([new, *olds])
    likeness = vectors[1:] @ vectors[0]
    return olds[likeness.argmax()] if likeness.max() >= ALIKE else ""


def _units(text: str) -> list[str]:
    """Its words, with a name of ordinary words, such as New Zealand, as one."""
    joined = [name for name in names_in(text) if " " in name and all(map(_is_well_known, name.split()))]
    joined += re.findall(r"\b(?:New|North|South) [A-Z][a-z]+", text)
    units = [next((name for name in joined if word in name.split()), word) for word in keywords(text)]
    return list(dict.fromkeys(units))[:MOST_WORDS]


def _is_well_known(word: str) -> bool:
    plans = examples()["sorts"]["plan"].split(", ")
    return word.lower() not in plans and zipf_frequency(word, {"en"}) > 0


def _is_name(unit: str, said: str, is_alone: bool) -> bool:
    is_one = is_alone and (is_made_up(unit) or usual_case(unit) == "capital")
    return is_one or any(mentions(name, unit) for name in names_in(f"and {said}"))


def _replaced(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![A-Za-z0-9]){re.escape(old)}(?![A-Za-z0-9])", lambda _: new, text, count=1, flags=re.I)


def _about(subject: str, aspect: str, has_article: bool) -> str:
    if not subject:
        return f"{aspect}?"
    if HAN.search(aspect):
        return f"{subject}的{aspect}？"
    verb = "are" if aspect.endswith("s") and not aspect.endswith("ss") else "is"
    return f"What {verb} the {aspect} of {subject}?" if has_article else f"{subject} {aspect}?"
