"""A claim's figures, dates and names, and what a source has in their place."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from agent.audit.statements import Statement, about
from agent.document import Page
from agent.evidence.changes import Value, values_in
from agent.research.checks.figures import evidence_text
from agent.text import (
    FAMILIAR,
    STOP_WORDS,
    fold,
    is_month_or_day,
    language_of,
    month_numbers,
    spells,
    stem,
    terms,
    unmatched_values,
    usual_case,
    zipf_frequency,
)

NEIGHBOURS = 3
_WORD = re.compile(r"[^\W\d_][^\W_]*+")
_NEAR = 40
"""Characters before a detail that can bear on it."""
_HEDGE = re.compile(r"(?<= )[^\W\d][^\d.;,–-]{0,15}$|^[^\d.;,–-]{0,16}$")
_ALIKE = ({"number", "count"}, {"count"}, {"number", "money"}, {"year", "date"})
_CENTS = re.compile(r" ?(?:cents?|pence|¢)(?!\w)")
_UNITS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730, "year": 8760}
_NO_NAME = re.compile(r"\w{3,}(?:ing|ed|ly)")


@dataclass(frozen=True)
class Detail:
    text: str
    start: int
    value: Value | None = None
    """None for a name."""
    hedged: str = ""
    """With the words that say how exactly it is meant."""
    after: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def is_among(self, text: str) -> bool:
        if not self.value:
            return has_name(text, self.text)
        return not unmatched_values(self.hedged, [text]) or bool(self.otherwise_in(text))

    def is_in(self, statement: Statement) -> bool:
        if not self.value:
            return self.is_among(f"{statement.heading} {statement.words}")
        if self.value.kind in ("year", "date"):  # Its page's date may give the year, and say what "Tuesday" is.
            return self.is_among(
                evidence_text(statement.passage.model_copy(update={"rows": [], "text": statement.words}))
            )
        return self.is_among(statement.words)

    def otherwise_in(self, text: str) -> str:
        """The words for the same amount in another unit: "24 months" for "two years", "€0.07" for "7 cents"."""
        if not self.value or not (own := _in_base_unit(self.value, self.after)):
            return ""
        for one in values_in(text):
            other = _in_base_unit(one, text[one.start + len(one.text) :])
            if other and one.text != self.text and other[0] == own[0] and math.isclose(other[1], own[1], rel_tol=0.02):
                return one.text if other[2] != own[2] else ""
        return ""

    def is_like(self, other: "Detail") -> bool:
        if not (self.value and other.value):
            return not (self.value or other.value) and _kind_of_name(self.text) == _kind_of_name(other.text)
        kinds = {self.value.kind, other.value.kind}
        return kinds in _ALIKE or (len(kinds) == 1 and (self.value.unit == other.value.unit or kinds == {"duration"}))


def _in_base_unit(value: Value, after: str) -> tuple[str, float, float] | None:
    """Its kind, its size, and its unit's."""
    is_cents = _CENTS.match(after) or _CENTS.search(value.text)
    kind, unit = ("money", 0.01) if is_cents else (value.kind, _UNITS.get(value.unit.removeprefix("duration-"), 0))
    unit = unit or float(kind == "money")
    return (kind, unit * float(value.size), unit) if unit and isinstance(value.size, Decimal) else None


def details_in(text: str) -> list[Detail]:
    """`text` is in NFKC form."""
    figures = [
        Detail(
            value.text,
            value.start,
            value,
            (_HEDGE.search(text, max(0, value.start - _NEAR), value.start) or [""])[0] + value.text,
            text[value.start + len(value.text) :][:8],
        )
        for value in values_in(text)
    ]
    taken = {at for one in figures for at in range(one.start, one.end)}
    return [*figures, *(name for name in _names_in(text) if name.start not in taken)]


def _names_in(text: str) -> Iterator[Detail]:
    """Word by word. German capitalises every noun, so outside English only rare words count."""
    language = language_of(text)
    for found in _WORD.finditer(text):
        word, before = found[0], text[max(0, found.start() - _NEAR) : found.start()].rstrip(" \"“'‘(")
        if word == word.lower() or len(word) < 2 or (word.lower() in STOP_WORDS and not word.isupper()):
            continue
        is_first = not before or before[-1] in ".:;!?,—–"
        is_common = (
            usual_case(word) == "lower"
            or _NO_NAME.fullmatch(word)
            or zipf_frequency(word, {language, "en"}) >= FAMILIAR
        )
        if not word.istitle() or usual_case(word) == "capital" or not (is_common and (is_first or language != "en")):
            yield Detail(word, found.start())


def is_on_page(detail: Detail, page: Page) -> bool:
    """A figure counts only in the title, where it is part of what the page is about."""
    return detail.is_among(page.title) if detail.value else detail.is_among(about(page)) or detail.is_among(page.text)


def has_name(text: str, name: str) -> bool:
    """Also as "Ukrainian" for Ukraine, within an address, or spelt out."""
    folded, word = _folded(text), fold(name)
    if re.search(rf"(?<![^\W\d_]){re.escape(word[: max(4, len(stem(word)) - 1)])}", folded) or (
        len(word) > 5 and word in folded
    ):
        return True
    short = name.removesuffix("s")
    runs = re.findall(r"\b[A-Z]\w*+(?:[ -](?:of |and |for )?\w++){1,4}", text) if short.isupper() else []
    return any(spells(re.sub(r" (?:of|and|for)\b", "", run), short) or _initials(run)[:2] == short for run in runs)


def _initials(words: str) -> str:
    return "".join(word[0] for word in words.split())


@lru_cache(maxsize=64)
def _folded(text: str) -> str:
    return fold(text)


def _kind_of_name(word: str) -> str:
    return "month" if word.lower() in month_numbers("en") else "day" if is_month_or_day(word, "en") else "other"


def in_place_of(
    detail: Detail, claim: str, statement: Statement, others: Sequence[Detail], besides: str = ""
) -> tuple[Detail, int] | None:
    """The statement's detail of that kind which the claim lacks, and how many of the words around them are the same."""
    rivals = [
        one
        for one in details_in(statement.words)
        if detail.is_like(one)
        and not one.is_among(f"{claim} {besides}")
        and not any(own.value and own.is_among(one.text) for own in others)
    ]
    shared = {one: _shared_words(detail, claim, one, statement.words) for one in rivals}
    return max(shared.items(), key=lambda pair: pair[1], default=None)


def _shared_words(first: Detail, text: str, second: Detail, other: str) -> int:
    def around(detail: Detail, words: str) -> tuple[set[str], set[str]]:
        unit = terms(detail.text)[1:] if detail.value and detail.value.kind == "count" else []
        return set(terms(words[: detail.start])[-NEIGHBOURS:]), set([*unit, *terms(words[detail.end :])][:NEIGHBOURS])

    return sum(len(one & another) for one, another in zip(around(first, text), around(second, other), strict=True))
