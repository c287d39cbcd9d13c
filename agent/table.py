"""A table of a page. In the page's text each row is a line, and tabs part its cells."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

YES, NO = "✓", "✗"
"""What a tick and a cross become, however they were drawn."""


class Cell(NamedTuple):
    column: str
    """Its column's headers, from the top down: "Fare Return". Empty if the table has none."""
    value: str
    start: int
    """Where the value stands in the page's text. For a merged cell that is in the first row and column it covers."""


class Row(NamedTuple):
    start: int
    end: int
    headers: tuple[Cell, ...]
    """The cells that say what the row is about."""
    cells: tuple[Cell, ...]
    """The others, empty ones included."""
    band: str = ""
    """The title of the rows that it is among, such as "Security" in a table of features."""
    unit: str = ""

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(cell.value for cell in self.headers if cell.value))


class Merge(NamedTuple):
    """A cell that covers several rows or columns. Its text stands once; the other places are empty."""

    start: int
    end: int
    last_row_end: int
    column: int
    columns: int


class Table(BaseModel):
    """Cells are made only when asked for, since a sheet may have millions."""

    start: int
    body: int
    """Where the rows after the header begin."""
    end: int
    columns: list[str] = []
    header_columns: int = 1
    caption: str = ""
    unit: str = ""
    """What the page says of all its figures: "In millions of euros"."""
    merges: list[Merge] = []
    bands: list[tuple[int, str]] = []
    """Where each row that only titles the next ones begins, and that title."""

    def rows(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Row]:
        """The rows of data that reach into this part of the page's text."""
        end = self.end if end is None else min(end, self.end)
        at = max(self.body, text.rfind("\n", self.body, max(start, 0)) + 1)
        ahead = [merge for merge in reversed(self.merges) if merge.last_row_end >= at]
        merges: list[Merge] = []
        while at < end and start <= self.end:
            stop = self.end if (found := text.find("\n", at, self.end)) < 0 else found
            merges = [merge for merge in merges if merge.last_row_end >= stop]
            while ahead and ahead[-1].start < stop:
                merges.append(ahead.pop())
            begun = bisect_right(self.bands, at, key=lambda band: band[0])
            band_start, band = self.bands[begun - 1] if begun else (-1, "")
            if band_start != at:
                cells = self._cells(text, at, stop, merges)
                yield Row(
                    at, stop, tuple(cells[: self.header_columns]), tuple(cells[self.header_columns :]), band, self.unit
                )
            at = stop + 1

    def _cells(self, text: str, start: int, end: int, merges: list[Merge]) -> list[Cell]:
        values = text[start:end].split("\t")
        values += [""] * (len(self.columns) - len(values))
        cells = []
        for number, value in enumerate(values):
            cells.append(Cell(self.columns[number] if number < len(self.columns) else "", value, min(start, end)))
            start += len(value) + 1
        for merge in merges:
            for number in range(merge.column, min(merge.column + merge.columns, len(cells))):
                cells[number] = Cell(cells[number].column, text[merge.start : merge.end], merge.start)
        return cells
