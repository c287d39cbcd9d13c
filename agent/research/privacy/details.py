"""Finds what a query would give away: names, figures and wording that are known only from private text."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from agent.research.privacy.indexed_texts import GROUPED_DIGITS, IndexedTexts, decimals_in, joined_keys, words_of
from agent.research.privacy.names import private_names
from agent.text import UNSPACED, UNSPACED_CHARACTER, Number, find_values, fold, normalized

MAX_DETAILS = 30
"""More would add nothing: one detail holds a query back, and the asker is shown the whole query."""
COPIED_WORDS = 4
LONG_NUMBER = 6
"""Digits. Phone and account numbers are grouped in many ways, so they are compared without their separators."""

_PIECE = re.compile(rf"[^\s\"“”,;()<>{UNSPACED}]+")
_CODE = re.compile(r"\w[@/._]\w|[^\W\d]-?\d")


def private_details(
    query: str, private: IndexedTexts, typed: IndexedTexts, public: IndexedTexts, has_pronoun_subject: bool = False
) -> list[str]:
    """The parts of the query that private text holds, and that no person typed and no public page said.

    `has_pronoun_subject`: the question has a pronoun for its subject.
    """
    if not private.text:
        return []
    query = normalized("NFKC", query)
    known = (typed, public)
    names = private_names(query, private, typed, public, has_pronoun_subject)
    found = list(islice(chain(_codes(query, private, known), _figures(query, private, known), names), MAX_DETAILS))
    found = list(dict.fromkeys(found or _copied(query, private, known)))
    return [detail for detail in found if not any(detail != other and detail in other for other in found)]


def _codes(query: str, private: IndexedTexts, known: Sequence[IndexedTexts]) -> Iterator[str]:
    """Email and web addresses, tickets, keys and long numbers."""
    for piece in _PIECE.findall(query):
        code = piece.strip(".:!?'’")
        if _CODE.search(code) and fold(code) in private.folded and not any(fold(code) in t.folded for t in known):
            yield code
    for run in GROUPED_DIGITS.findall(query):
        digits = re.sub(r"\D", "", run)
        # A phone number keeps its end when its prefix is written another way.
        ends = (digits[:LONG_NUMBER], digits[-LONG_NUMBER:])
        is_long = len(digits) >= LONG_NUMBER and not all(map(_is_year, run.split()))
        if is_long and any(end in private.digits and not any(end in t.digits for t in known) for end in ends):
            yield run


def _figures(query: str, private: IndexedTexts, known: Sequence[IndexedTexts]) -> Iterator[str]:
    days, numbers = find_values(query)
    for day in days:
        exact = {meaning for meaning in day.meanings if meaning[1]}
        if exact & private.days and not any(exact & texts.days for texts in known):
            yield day.text
    for number in numbers:
        is_count = number.text.isalnum() and bool(number.meanings) and number.meanings[0] <= 10 and not number.percent
        if number.incidental or is_count or _is_year(number.text):
            continue
        if _contains(private, number) and not any(_contains(texts, number) for texts in known):
            yield number.text


def _contains(texts: IndexedTexts, number: Number) -> bool:
    if decimals_in(number.text) & texts.decimals:
        return True
    return any(number.is_matched_by(other) or other.is_matched_by(number) for other in texts.numbers.near(number))


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def _copied(query: str, private: IndexedTexts, known: Sequence[IndexedTexts]) -> Iterator[str]:
    """ "We will close the office" gives a plan away without a name or a figure."""
    words = list(words_of(query))
    length = COPIED_WORDS * (2 if UNSPACED_CHARACTER.search(query) else 1)  # Pairs of characters overlap.
    for start in range(max(1, len(words) - length + 1)):
        run = words[start : start + length]
        unknown = [word for word in run if not any(word.key in texts.keys for texts in known)]
        if len(unknown) > 1 and joined_keys(run) in private.key_sequences:
            yield " ".join(word.written for word in run)
            return
