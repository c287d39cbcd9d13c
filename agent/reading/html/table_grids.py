"""Makes a grid from rows of a web page, with the header that a visitor sees above it."""

from bisect import bisect_left

from agent.reading.grid import Grid, Span, is_figure
from agent.reading.html.blocks import Outline
from agent.reading.html.tables import TableRow
from agent.reading.html.tree import Element
from agent.table import NO, YES

_NEAREST_HEADERS = 20


class TableGrids:
    def __init__(self, outline: Outline) -> None:
        self._rows: dict[Element, list[TableRow]] = {}
        for block in outline.blocks:
            if block.row and not block.box.hidden:
                self._rows.setdefault(block.row.table, []).append(block.row)
        lone = [rows[0] for rows in self._rows.values() if len(rows) == 1]
        self._lone_headers = [row for row in lone if row.is_header and len(row.cells) > 2][:_NEAREST_HEADERS]
        self._last_header: list[TableRow] = []

    def is_lone_header(self, row: TableRow) -> bool:
        """It stays at the top of the screen while other tables, which have none, pass under it."""
        tables = self._rows.values()
        return row in self._lone_headers and any(_lacks_header(rows) and _are_alike(rows[0], row) for rows in tables)

    def grid_of(self, rows: list[TableRow], caption: str) -> Grid:
        whole = self._rows.get(rows[0].table, rows)
        header = _header_of(whole)
        if not header and _lacks_header(whole):
            header = self._borrowed(whole)
        self._last_header = header or self._last_header
        body = [row for row in rows if row not in header]
        if not body:
            return Grid([row.cells for row in rows], header_rows=0, caption=caption)
        is_known = bool(header) or whole[0].is_data or whole[0].table.tag == "dl" or rows[0] is not whole[0]
        spans = [*_spans(header, 0), *_spans(body, len(header))]
        return Grid([row.cells for row in header + body], spans, len(header) if is_known else None, caption=caption)

    def _borrowed(self, rows: list[TableRow]) -> list[TableRow]:
        if lone := [row for row in self._lone_headers if _are_alike(row, rows[0])]:
            return [next((row for row in lone if row in self._last_header), lone[0])]
        last = self._last_header
        is_sequel = last and _are_alike(last[0], rows[0]) and last[0].table.get("class") == rows[0].table.get("class")
        return last if is_sequel else []


def _header_of(rows: list[TableRow]) -> list[TableRow]:
    count = next((n for n, row in enumerate(rows) if not row.is_header and len(list(filter(None, row.cells))) > 1), 0)
    while count and not rows[count - 1].is_header:
        count -= 1
    if not count and len(rows) > 1 and not _lacks_header(rows) and not rows[0].is_data and rows[0].table.tag != "dl":
        count = Grid([row.cells for row in rows], _spans(rows, 0)).count_header_rows()
    return rows[:count]


def _lacks_header(rows: list[TableRow]) -> bool:
    first = next((row for row in rows if any(row.cells[1:])), rows[0])
    values = first.cells[1:]
    is_data = first.is_data or any(value[:1] in (YES, NO) or is_figure(value) for value in values)
    return len(values) > 1 and bool(first.cells[0]) and not first.is_header and is_data


def _are_alike(one: TableRow, other: TableRow) -> bool:
    return len(one.cells) == len(other.cells)


def _spans(rows: list[TableRow], first: int) -> list[Span]:
    """Rows that are hidden or were not chosen no longer count towards a cell's height."""
    numbers = [row.number for row in rows]
    return [
        Span(first + place, column, bisect_left(numbers, row.number + height) - place, width)
        for place, row in enumerate(rows)
        for column, height, width in row.spans
    ]
