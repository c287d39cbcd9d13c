"""Where a text says that a figure or date has been corrected, revised or put off: the old one, and the new."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from agent.text import find_dates, normalized, quantities_in, sentence_spans, years_in

SEARCHED_CHARACTERS, MOST_CHANGES = 200_000, 100
LONGEST_SENTENCE, OPENING = 600, 1000

_NOTICE = re.compile(r"\b(?:revis(?:ed|ions?)|corrections?|errat(?:um|a)|corrigendum|amend(?:s|ing|ments?))\b", re.I)
CHANGE = re.compile(
    r"\b(?:revis(?:ed|es|ing)|correct(?:ed|s|ing|ion:)|restate[ds]|amend(?:ed|s|ing)|postpon(?:ed|es|ing)|defer(?:red|s)"
    r"|delay(?:ed|s)|reschedule[ds]|supersede[ds]|(?:pushe[ds]|put|moved) back|should (?:read|have (?:read|been|said))"
    r"|incorrectly|erroneously|misstated|correct (?:figure|number|value|date))",
    re.IGNORECASE,
)
_CONTRAST = re.compile(r"\b(?:rather than|instead of|is now)\b", re.IGNORECASE)
_NO_CHANGE = re.compile(
    r"\b(?:can|may|could|might|if)\b"
    r"|\b(?:rose|risen|grew|grown|fell|fallen|climbed|dropped|jumped|declined)\b.{0,30} from",
    re.IGNORECASE,
)
"""What may happen, and what has merely gone up or down."""
_BEFORE_OLD = re.compile(
    r"\b(?:from|not|instead of|rather than|previously|originally|initially|earlier|first|incorrectly|erroneously"
    r"|wrongly|(?:reported|stated|given|gave|published|printed)\b[^.;]{0,60}\bas|replac\w+)\b[^\d.;]{0,40}$",
    re.IGNORECASE,
)
_BEFORE_NEW = re.compile(
    r"\b(?:to|until|now|replaced (?:by|with)|should (?:read|be|have \w+)"
    r"|(?:correct(?:ed)?|revised|new)\b[^.;]{0,40}\b(?:is|was|are|of))\b(?: (?:about|around|a|the))? ?[\"“]?$",
    re.IGNORECASE,
)
_AFTER_OLD = re.compile(r"[^\d.;]{0,30}\b(?:should (?:read|be|have)|(?:is|was) (?:wrong|incorrect|replaced))", re.I)
_CLAUSE = re.compile(r"[;,] (?:and|but|while) |; ")
INSTRUMENT = re.compile(r"\b[A-Z][A-Za-z]+ (?:\([A-Z]+\) )?(?:No\.? ?)?[A-Z]{0,4}-?\d+[/-]\d+\b")
"""A numbered rule or law: "Regulation (EU) 2023/1542"."""
_NO_FIGURE = re.compile(rf"{INSTRUMENT.pattern}|\b10\.\d{{4,}}/\S+|\b(?:[Ss]ection|Table|Figure|Article) \d+")


class Value(NamedTuple):
    text: str
    start: int
    kind: str
    unit: str
    size: object

    def is_same(self, other: "Value") -> bool:
        return self.size == other.size and (self.is_like(other) or {self.kind, other.kind} <= _PLAIN | {"year"})

    def is_like(self, other: "Value") -> bool:
        """A figure's unit is often given only once for the two."""
        if "number" in (self.kind, other.kind):
            return not {self.kind, other.kind} & {"year", "date"}
        return (self.kind, self.unit) == (other.kind, other.unit)


_PLAIN = {"number", "count"}


class Change(NamedTuple):
    start: int
    end: int
    clause: str
    old: Value | None
    new: Value


@lru_cache(maxsize=64)
def changes_in(text: str, title: str = "") -> tuple[Change, ...]:
    """Those that name the old value first. Under a title that announces a change, no further word need say so."""
    is_notice, is_announced = bool(_NOTICE.search(title)), bool(_NOTICE.search(text, 0, OPENING))

    def says_so(words: str) -> bool:
        return is_notice or bool(CHANGE.search(words) or (is_announced and _CONTRAST.search(words)))

    def found() -> Iterator[Change]:
        for line in re.finditer(r"[^\n]+", text[:SEARCHED_CHARACTERS]):
            spans = sentence_spans(line[0]) if says_so(line[0]) and any(map(str.isdigit, line[0])) else []
            for n, (start, end) in enumerate(spans):
                pairs = list(_pairs(line[0][start:end])) if says_so(line[0][start:end]) else []
                # "It gave the share as 52%. The correct figure is 38%."
                if not pairs and n + 1 < len(spans) and CHANGE.search(line[0], *spans[n + 1]):
                    border, end = end - start, spans[n + 1][1]
                    both = _pairs(line[0][start:end])
                    pairs = [(words, old, new) for words, old, new in both if old and old.start < border < new.start]
                yield from (Change(line.start() + start, line.start() + end, *pair) for pair in pairs)

    return tuple(sorted(islice(found(), MOST_CHANGES), key=lambda change: not change.old))


def _pairs(text: str) -> Iterator[tuple[str, Value | None, Value]]:
    if len(text) > LONGEST_SENTENCE or _NO_CHANGE.search(text):
        return
    text = normalized("NFKC", text)
    values = values_in(_NO_FIGURE.sub(lambda name: " " * len(name[0]), text))
    new = [value for value in values if _BEFORE_NEW.search(text[: value.start])]
    old = [
        value
        for value in values
        if _AFTER_OLD.match(text, value.start + len(value.text))
        or (value not in new and _BEFORE_OLD.search(text[: value.start]))
    ]
    for value in (value for value in values if value not in old):
        before = min(filter(value.is_like, old), key=lambda other: abs(other.start - value.start), default=None)
        is_of_two_years = value.kind not in ("date", "year") and len(years_in(_NO_FIGURE.sub("", text))) > 1
        if not is_of_two_years and (value in new or (before and not any(map(value.is_like, new)))):
            cuts = [0, *(cut.end() for cut in _CLAUSE.finditer(text)), len(text)]
            start, end = max(cut for cut in cuts if cut <= value.start), min(cut for cut in cuts if cut > value.start)
            yield text[start:end], before, value


@lru_cache(maxsize=1024)
def values_in(text: str) -> tuple[Value, ...]:
    days = find_dates(normalized("NFKC", text))[0]
    dated = [Value(day.text, day.start, "date", "", (day.year, min(day.meanings, default=(0,))[0])) for day in days]
    return (
        *dated,
        *(Value(one.text, one.start, one.kind, one.unit, one.value or one.text) for one in quantities_in(text)),
    )
