"""A table as a format gives it, and what a reader makes of it: which cells are headers, and what the unit is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from agent.reading.anchors import Link
from agent.table import NO, YES
from agent.text import Unit, find_dates, unit_of

LONGEST_HEADER = 120
MOST_HEADER_ROWS = 4
_ROWS_SAMPLED = 60
_LONGEST_NOTE = 40
_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?:[/–-]\d{2,4})?\W?")
_FIGURE = re.compile(rf"\W{{0,3}}(?:[A-Z]{{3}} ?)?\d[\d.,'’ ]*+(?:\W{{0,3}}|\W{{0,2}}\w{{1,3}})|[{YES}{NO}✔✘]")
_SCALE = r"(?:(?:thousand|million|billion|trillion|milliard|millier)s?|tausend|millionen|milliarden|millones|mio|mrd)\b"
_CURRENCY = r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|euros?|(?:US )?dollars)\b)"
_UNIT = re.compile(
    rf"(?:\b\w++ ){{0,3}}\b(?:in|en) (?:{_SCALE}|{_CURRENCY}|%|per ?cent|tonnes)[^()\d]{{0,60}}"
    rf"|{_CURRENCY} ?(?:{_SCALE}|(?:['’]?000s?|mn?|bn|k)\b)|(?<=\(){_SCALE}[^()\d]{{0,60}}|['’]000s?\b"
    r"|^\W{0,2}(?:units?|einheit|unité|unidad|单位|単位) ?[:：][^()（）]{1,40}",
    re.IGNORECASE,
)


class Span(NamedTuple):
    """A merged cell, by its first row and column, counted from 0."""

    row: int
    column: int
    rows: int
    columns: int


@dataclass
class Grid:
    rows: list[list[str]]
    """A merged cell's text is in its first place, and its other places are empty."""
    spans: list[Span] = field(default_factory=list)
    header_rows: int | None = None
    """None if the format does not say; then the cells decide. Likewise `header_columns`."""
    header_columns: int | None = None
    caption: str = ""
    links: Sequence[Link] = ()

    def count_header_rows(self) -> int:
        if self.header_rows is not None:
            return min(self.header_rows, len(self.rows) - 1)
        if len(self.rows) < 2 or not self._first_row_is_header():
            return 0
        # A header that covers several columns is told apart in the row below.
        count = 1
        while count < min(MOST_HEADER_ROWS, len(self.rows) - 1) and _could_name_columns(self.rows[count]):
            if not any(s.row < count < s.row + s.rows or (s.row == count - 1 and s.columns > 1) for s in self.spans):
                break
            count += 1
        return count

    def _first_row_is_header(self) -> bool:
        first, body = self.rows[0], self.rows[1 : 1 + _ROWS_SAMPLED]
        if not _could_name_columns(first):
            return not first[0] and all(first[1:])
        if max(map(len, self.rows[:_ROWS_SAMPLED])) > 2:
            return True
        # Two columns are as often a list of properties, whose first row is like any other.
        values = [row[1] for row in body if len(row) > 1 and row[1]]
        return not first[0].endswith((":", "：")) and sum(map(is_figure, values)) > len(values) * 0.7

    def column_names(self, header_rows: int) -> list[str]:
        header = [list(row) for row in self.rows[:header_rows]]
        width = max(map(len, header), default=0)
        for row in header:
            row += [""] * (width - len(row))
        for span in self.spans:
            if span.row < header_rows:
                for column in range(span.column + 1, min(span.column + span.columns, width)):
                    header[span.row][column] = header[span.row][span.column]
        names = (" ".join(dict.fromkeys(filter(None, column))) for column in zip(*header, strict=True))
        return [name if len(name) <= LONGEST_HEADER else f"{name[:LONGEST_HEADER]}…" for name in names]

    def count_header_columns(self, header_rows: int) -> int:
        """The first column, and as many more as it takes to tell the rows apart."""
        if self.header_columns is not None:
            return self.header_columns
        body = [list(row) for row in self.rows[header_rows : header_rows + _ROWS_SAMPLED]]
        for span in self.spans:
            for row in body[max(0, span.row - header_rows) : max(0, span.row + span.rows - header_rows)]:
                row[span.column : span.column + 1] = [self.rows[span.row][span.column]]
        body = [row for row in body if any(row[1:])]
        count = 1
        while count < min(3, max(map(len, body), default=0) - 1) and len({tuple(r[:count]) for r in body}) < len(body):
            if any(is_figure(value) for row in body for value in row[count : count + 1]):
                break
            count += 1
        return count


def is_figure(text: str) -> bool:
    """A number with at most a sign or unit, or a tick. A year is more often a name."""
    return len(text) < 30 and bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def unit_in(text: str) -> str:
    """The words of a caption or note that give a table's scale or currency."""
    if len(text) > 2 * LONGEST_HEADER:
        return ""
    found = _UNIT.search(text)
    # A line of a few words is the note, with whatever else it says of all figures: "Year to 31 March, £m".
    unit = unit_of(text) if len(text) <= _LONGEST_NOTE else Unit()
    is_note = unit.power or (unit.currency and " " in text and not any(map(str.isdigit, text)))
    if is_note and (not found or find_dates(text)[0]):
        return text.strip(" .,:;()（）")
    return found[0].strip(" .,:;") if found else ""


def _could_name_columns(row: list[str]) -> bool:
    names = [name for name in row[1:] if name]
    return bool(names) and sum(map(is_figure, names)) * 2 < len(names) and max(map(len, row)) <= LONGEST_HEADER
