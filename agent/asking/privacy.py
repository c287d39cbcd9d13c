"""Finds what a query would give away: names, figures and wording that are known only from private text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise

from agent.asking.word_use import EVERYDAY, FAMILIAR, RARE, use_of, usual_case
from agent.evidence.language import language_of
from agent.evidence.values import Number, NumberIndex, find_values
from agent.evidence.words import STOP_WORDS, UNSPACED, fold, normalized, stem
from agent.months import MONTHS, WEEKDAYS

MOST_DETAILS = 30
"""One holds a query back, and the asker is shown all of the query."""
COPIED_WORDS = 4
LONG_NUMBER = 6
"""Digits. Phone and account numbers are grouped in many ways, so they are compared without their separators."""
SHORTEST_PART, LONGEST_JOINED = 3, 40

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PIECE = re.compile(rf"[^\s\"“”,;()<>{UNSPACED}]+")
_CODE = re.compile(r"\w[@/._]\w|[^\W\d]-?\d")
_INNER_WORD = re.compile(r"(?:(?<=[a-z] )|(?<=[a-z], ))[^\W\d_]+")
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
        self._texts = [normalized("NFKC", text) for text in dict.fromkeys(texts) if text]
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
    def inner_capitals(self) -> set[str]:
        """The words that have a capital although they open no sentence."""
        return {word.key for word in _words(" ".join(_INNER_WORD.findall(self.text))) if word.is_capital}

    @cached_property
    def language(self) -> str:
        return language_of(self.text)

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
    def numbers(self) -> NumberIndex:
        return NumberIndex(number for text in self._texts for number in find_values(text)[1] if not number.incidental)

    @cached_property
    def days(self) -> set[tuple[int, int | None]]:
        return {reading for text in self._texts for day in find_values(text)[0] for reading in day.readings}


def private_details(query: str, private: Texts, typed: Texts, public: Texts, points_back: bool = False) -> list[str]:
    """The parts of the query that private text holds, and that no person typed and no public page said.

    `points_back`: the question has a pronoun for its subject.
    """
    if not private.text:
        return []
    query = normalized("NFKC", query)
    known = (typed, public)
    names = _names(query, private, typed, public, points_back)
    found = list(islice(chain(_codes(query, private, known), _figures(query, private, known), names), MOST_DETAILS))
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
    return any(number.is_held_by(other) or other.is_held_by(number) for other in texts.numbers.like(number))


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def _names(query: str, private: Texts, typed: Texts, public: Texts, points_back: bool) -> Iterator[str]:
    words = list(_words(query))
    known = {word for word in words if word.key in typed.keys or word.key in public.keys}
    has_subject = any(usual_case(w.written) != "lower" and (w.is_capital or _is_rare(w)) for w in known)
    judge = _NameJudge(private, {"en", language_of(query), private.language}, has_subject, points_back)
    for place, word in enumerate(words):
        if word in known or word.written.lower() in MONTHS or word.written.lower() in WEEKDAYS:
            continue
        if judge.is_name(word, place == 0) if word.key in private.keys else judge.joins_names(word, typed, public):
            yield word.written
    for first, second in pairwise(words):
        is_known = typed.keys.issuperset((first.key, second.key)) or _in_a_row([first, second]) in public.wording
        if not is_known and judge.is_name_of_two(first, second, first in known or second in known):
            yield f"{first.written} {second.written}"


def _is_rare(word: _Word) -> bool:
    return use_of(word.written, {"en"}) < RARE


@dataclass(frozen=True)
class _NameJudge:
    """Capitals are not enough to go by: people type names without them, and every sentence and heading has one."""

    private: Texts
    languages: set[str]
    has_subject: bool
    """The query names something that may be searched for, so its other words are likelier to be ordinary."""
    points_back: bool

    @property
    def needs_subject(self) -> bool:
        """For "who founded it?", whatever the query is about has come from the private text."""
        return self.points_back and not self.has_subject

    def is_name(self, word: _Word, is_first: bool) -> bool:
        private, use, usual = self.private, use_of(word.written, self.languages), usual_case(word.written)
        is_ever_lower = word.key in private.lower_keys
        if word.written.isupper():
            return use < FAMILIAR
        if private.language == "de":  # Every noun has a capital.
            return use < (RARE if is_ever_lower else EVERYDAY)
        if usual == "capital":
            return True
        if word.is_capital and not is_first:
            return word.key in private.inner_capitals or not is_ever_lower or use < EVERYDAY
        if usual == "lower":
            is_marked = word.key in private.inner_capitals or (word.is_capital and not is_ever_lower)
            return is_marked and not self.has_subject and (word.is_capital or use < EVERYDAY)
        if not is_ever_lower or word.key in private.inner_capitals:
            return word.is_capital or use < EVERYDAY
        return use < (EVERYDAY if self.needs_subject and word.written.isascii() else RARE)

    def is_name_of_two(self, first: _Word, second: _Word, is_half_known: bool) -> bool:
        """ "Blue Harbor" is a name although both of its words are common, or known from elsewhere."""
        private, keys = self.private, (first.key, second.key)
        is_ordinary = [usual_case(word.written) == "lower" for word in (first, second)]
        if keys not in private.capital_pairs:
            is_copied = first.is_lower and not is_half_known and _in_a_row([first, second]) in private.wording
            return self.needs_subject and is_copied and not any(is_ordinary) and private.language == "en"
        if first.is_capital and second.is_capital:
            return True
        return private.lower_keys.isdisjoint(keys) and not (self.has_subject and all(is_ordinary))

    def joins_names(self, word: _Word, *known: Texts) -> bool:
        """As in harlowrobotics.com."""
        text = word.written
        if len(text) > LONGEST_JOINED or usual_case(text) or not _is_rare(word):
            return False
        for cut in range(SHORTEST_PART, len(text) - SHORTEST_PART + 1):
            parts = [*_words(text[:cut]), *_words(text[cut:])]
            new = [p for p in parts if p.key in self.private.keys and not any(p.key in t.keys for t in known)]
            if new and len(parts) == 2 and _in_a_row(parts) in self.private.wording:
                return True
            if any(len(part.written) > 5 and _is_rare(part) and not usual_case(part.written) for part in new):
                return True
        return False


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
