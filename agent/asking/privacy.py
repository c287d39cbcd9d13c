"""Finds what a query would give away: names, figures and wording that are known only from private text."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from agent.evidence.language import language_of
from agent.evidence.values import Number, find_values
from agent.evidence.words import STOP_WORDS, UNSPACED, fold, stem
from agent.months import MONTHS

COPIED_WORDS = 4
LONG_NUMBER = 6
"""Digits. Phone and account numbers are grouped in many ways, so they are compared without their separators."""
RARE, FAMILIAR, EVERYDAY = 3.6, 4.4, 5.0
"""How often a word is used, as the logarithm of uses in a billion words: "robotics", "salary", "review"."""

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PIECE = re.compile(rf"[^\s\"“”,;()<>{UNSPACED}]+")
_CODE = re.compile(r"\w[@/._]\w|[^\W\d]-?\d")
_GROUPED_DIGITS = re.compile(r"\d(?:[ ()./-]{0,3}\d)*")


@dataclass(frozen=True)
class _Word:
    written: str
    key: str

    @property
    def is_lower(self) -> bool:
        return self.written.islower()

    @property
    def is_capital(self) -> bool:
        return self.written != self.written.lower()


class Texts:
    """Some texts, indexed for the comparisons that are made of them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [unicodedata.normalize("NFKC", text) for text in dict.fromkeys(texts) if text]
        self.text = "\n;\n".join(self._texts)

    @cached_property
    def lines(self) -> list[list[_Word]]:
        return [list(_words(text)) for text in self._texts]

    @cached_property
    def keys(self) -> set[str]:
        return {word.key for line in self.lines for word in line}

    @cached_property
    def lower_keys(self) -> set[str]:
        return {word.key for line in self.lines for word in line if word.is_lower}

    @cached_property
    def capital_pairs(self) -> set[tuple[str, str]]:
        return {(a.key, b.key) for line in self.lines for a, b in pairwise(line) if a.is_capital and b.is_capital}

    @cached_property
    def wording(self) -> str:
        return "\n".join(_in_a_row(line) for line in self.lines)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def digits(self) -> str:
        return " ".join(re.sub(r"\D", "", run) for run in _GROUPED_DIGITS.findall(self.text))

    @cached_property
    def numbers(self) -> set[Number]:
        return {number for text in self._texts for number in find_values(text)[1] if not number.incidental}

    @cached_property
    def days(self) -> set[tuple[int, int | None]]:
        return {reading for text in self._texts for day in find_values(text)[0] for reading in day.readings}


def private_details(query: str, private: Texts, typed: Texts, public: Texts) -> list[str]:
    """The parts of the query that private text holds, and that no person typed and no public page said."""
    if not private.text:
        return []
    query = unicodedata.normalize("NFKC", query)
    known = (typed, public)
    found = [*_codes(query, private, known), *_figures(query, private, known), *_names(query, private, typed, public)]
    found = list(dict.fromkeys(found or _copied(query, private, known)))
    return [detail for detail in found if not any(detail != other and detail in other for other in found)]


def _codes(query: str, private: Texts, known: Sequence[Texts]) -> Iterator[str]:
    """Email and web addresses, tickets, keys and long numbers."""
    for piece in _PIECE.findall(query):
        code = piece.strip(".:!?'’")
        if _CODE.search(code) and fold(code) in private.folded and not any(fold(code) in t.folded for t in known):
            yield code
    for run in _GROUPED_DIGITS.findall(query):
        digits = re.sub(r"\D", "", run)
        # A phone number keeps its end when its prefix is written another way.
        ends = (digits[:LONG_NUMBER], digits[-LONG_NUMBER:])
        is_long = len(digits) >= LONG_NUMBER and not all(map(_is_year, run.split()))
        if is_long and any(end in private.digits and not any(end in t.digits for t in known) for end in ends):
            yield run


def _figures(query: str, private: Texts, known: Sequence[Texts]) -> Iterator[str]:
    days, numbers = find_values(query)
    for day in days:
        exact = {reading for reading in day.readings if reading[1]}
        if exact & private.days and not any(exact & texts.days for texts in known):
            yield day.text
    for number in numbers:
        is_count = number.text.isalnum() and bool(number.readings) and number.readings[0] <= 10 and not number.percent
        if number.incidental or is_count or _is_year(number.text):
            continue
        if _holds(private, number) and not any(_holds(texts, number) for texts in known):
            yield number.text


def _holds(texts: Texts, number: Number) -> bool:
    return any(number.is_held_by(other) or other.is_held_by(number) for other in texts.numbers)


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def _names(query: str, private: Texts, typed: Texts, public: Texts) -> Iterator[str]:
    words = list(_words(query))
    for place, word in enumerate(words):
        is_private = word.key in private.keys and word.key not in typed.keys and word.key not in public.keys
        if is_private and word.written.lower() not in MONTHS and _is_name(word, place == 0, query, private):
            yield word.written
    # "Blue Harbor" is a name although both of its words are common, or known from elsewhere.
    for first, second in pairwise(words):
        keys = (first.key, second.key)
        is_name = (first.is_capital and second.is_capital) or private.lower_keys.isdisjoint(keys)
        is_known = typed.keys.issuperset(keys) or _in_a_row([first, second]) in public.wording
        if keys in private.capital_pairs and is_name and not is_known:
            yield f"{first.written} {second.written}"


def _is_name(word: _Word, is_first: bool, query: str, private: Texts) -> bool:
    """Capitals are not enough to go by: people type names without them, and many scripts have none."""
    use = _use_of(word.written, {"en", language_of(query), language_of(private.text)})
    if word.written.isupper():
        return use < FAMILIAR
    if language_of(private.text) == "de":  # Every noun has a capital.
        return use < (RARE if word.key in private.lower_keys else EVERYDAY)
    if word.key not in private.lower_keys:
        return word.is_capital or use < EVERYDAY
    return use < (EVERYDAY if word.is_capital and not is_first else RARE)


def _use_of(word: str, languages: set[str]) -> float:
    import wordfreq  # Slow to import, and most questions come with no private text.

    listed = languages & wordfreq.available_languages("small").keys()
    share = max(wordfreq.get_frequency_dict(language, "small").get(word.casefold(), 0) for language in listed)
    return math.log10(share) + 9 if share else 0


def _copied(query: str, private: Texts, known: Sequence[Texts]) -> Iterator[str]:
    """ "We will close the office" gives a plan away without a name or a figure."""
    words = list(_words(query))
    for start in range(max(1, len(words) - COPIED_WORDS + 1)):
        run = words[start : start + COPIED_WORDS]
        unknown = [word for word in run if not any(word.key in texts.keys for texts in known)]
        if len(unknown) > 1 and _in_a_row(run) in private.wording:
            yield " ".join(word.written for word in run)
            return


def _words(text: str) -> Iterator[_Word]:
    """Those that carry meaning. Scripts without spaces give each pair of characters."""
    for written in _WORD.findall(text):
        if _UNSPACED.match(written):
            yield from (_Word(written[n : n + 2], written[n : n + 2]) for n in range(len(written) - 1))
        elif len(written) > 1 and (folded := fold(written)) not in STOP_WORDS:
            yield _Word(written, stem(folded))


def _in_a_row(words: Sequence[_Word]) -> str:
    return f" {' '.join(word.key for word in words)} "
