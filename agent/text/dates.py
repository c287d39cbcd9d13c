"""Finds calendar dates in text, however they are spelled."""

import re
from dataclasses import dataclass

from agent.text.months import MONTHS

_MONTHS = {name: number for name, number in MONTHS.items() if name != "ago"}  # In prose it is seldom Spanish.
# "may" and "march" are months only with a capital.
_MONTH = rf"\b(?P<month>(?!(?-i:may|march|mar)\b(?! \d{{4}}))(?:{'|'.join(_MONTHS)}))\b\.?"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?!\d)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_PATTERNS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?<![\d.]){_YEAR}(?P<mark>[-/.])(?P<month>1[0-2]|0?[1-9])(?P=mark){_DAY}(?:T[\d:.]+Z?)?",
        rf"(?:{_YEAR} ?年 ?)?(?<!\d)(?P<month>1[0-2]|0?[1-9]) ?月(?: ?{_DAY} ?[日号])?",
        rf"(?<![\d.])(?P<either>3[01]|[12]\d|0?[1-9])(?P<mark>[-/.]){_DAY}(?P=mark){_YEAR}",
        rf"(?<![\d.,]){_DAY}\.? (?:of |de )?{_MONTH}(?! \d\d?\b)(?:,? (?:de )?{_YEAR})?",
        rf"{_MONTH} {_DAY}(?![.,]\d|%)(?:,? {_YEAR})?",
        rf"{_MONTH},? (?:of |de )?{_YEAR}",
    )
]


@dataclass(frozen=True)
class Day:
    text: str
    year: int | None
    readings: frozenset[tuple[int, int | None]]
    """Month and day. 03/04/2025 has two readings; "March 2025" has no day."""

    def is_held_by(self, other: "Day", other_years: set[int]) -> bool:
        """A date without its year may take one that stands elsewhere in the text."""
        if self.year and (self.year != other.year if other.year else self.year not in other_years):
            return False
        return any(month == m and day in (None, d) for month, day in self.readings for m, d in other.readings)


def find_days(text: str) -> tuple[list[Day], str]:
    """The dates, and the text without them."""
    days: list[Day] = []

    def take(match: re.Match[str]) -> str:
        parts = match.groupdict()
        day = int(parts["day"]) if parts.get("day") else None
        readings: set[tuple[int, int | None]]
        if parts.get("either") and day:
            pairs = [(day, int(parts["either"])), (int(parts["either"]), day)]
            readings = {pair for pair in pairs[: 1 if parts["mark"] == "." else 2] if pair[0] <= 12}
        else:
            month = parts["month"].lower()
            number = int(month) if month.isdecimal() else _MONTHS.get(month)
            readings = {(number, day)} if number else set()
        if not readings:
            return match[0]
        days.append(Day(match[0].strip(), int(parts["year"]) if parts["year"] else None, frozenset(readings)))
        return " ; "

    for pattern in _PATTERNS:
        text = pattern.sub(take, text)
    return days, text
