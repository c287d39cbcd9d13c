"""Tells tables of data from tables used for layout, and keeps cells under their headers."""

from dataclasses import dataclass, field
from itertools import islice

from agent.reading.html.tree import Element, short_text

_LONGEST_CELL = 600
_WIDEST_SPAN = 20
_SPANNED_COLUMNS = 100
"""Only these keep room for a cell from a row above, or a small page could ask for millions of empty cells."""
_ROWS_SAMPLED = 30
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")


@dataclass(eq=False, slots=True)
class TableRow:
    table: Element
    number: int
    cells: list[str] = field(default_factory=list)
    """Empty wherever another cell spans, since repeating its text would add words to the row."""
    spans: list[tuple[int, int, int]] = field(default_factory=list)
    """Of each merged cell that begins here: its column, and how many rows and columns it covers."""
    is_header: bool = False
    """The markup says that it names the columns."""
    is_data: bool = False
    """The markup names it by its first cell."""


def is_cell(element: Element) -> bool:
    return element.tag in ("td", "th") or element.get("role") in _CELL_ROLES


def _is_data_table(table: Element) -> bool:
    if table.get("role") == "presentation" or next(table.iterdescendants("table", "pre", "h1"), None) is not None:
        return False
    rows = [list(row.iterchildren("td", "th")) for row in islice(table.iter("tr"), _ROWS_SAMPLED)]
    if not any(len(row) > 1 for row in rows):
        return False
    has_header = any(cell.tag == "th" for cell in rows[0]) and len(rows) > 1
    return has_header or all(_length(cell) <= _LONGEST_CELL for row in rows for cell in row)


def is_term_list(terms: Element) -> bool:
    """A list of short values under their names, as in a specification."""
    nested = next(terms.iterdescendants("dl"), None) is not None
    return not nested and all(_length(value) <= 200 for value in islice(terms.iter("dd"), _ROWS_SAMPLED))


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


class TableRows:
    """Numbers the rows of a page's tables, and keeps each cell in its column."""

    def __init__(self) -> None:
        self._counts: dict[Element, int | None] = {}
        self._taken_until: dict[tuple[Element, int], int] = {}

    def begin(self, element: Element) -> TableRow | None:
        """None if it is a row of the page's layout."""
        is_drawn = element.tag != "tr"
        tables = (x for x in element.iterancestors() if x.tag == "table" or x.get("role") in ("table", "grid"))
        table = next(tables, element) if is_drawn else next(element.iterancestors("table"), element)
        if table not in self._counts:
            self._counts[table] = 0 if is_drawn or (table is not element and _is_data_table(table)) else None
        number = self._counts[table]
        if number is None or (is_drawn and short_text(element, 5 * _LONGEST_CELL) is None):
            return None
        self._counts[table] = number + 1
        return TableRow(table, number, is_header=element.getparent().tag == "thead")

    def place(self, row: TableRow, cell: Element, text: str) -> None:
        while len(row.cells) < _SPANNED_COLUMNS and self._taken_until.get((row.table, len(row.cells)), 0) > row.number:
            row.cells.append("")
        column, rows, columns = len(row.cells), _span(cell, "rowspan", 10_000), _span(cell, "colspan", _WIDEST_SPAN)
        if cell.tag == "th" or cell.get("role") in ("columnheader", "rowheader"):
            row.is_header |= column > 0 and not row.is_data and cell.getnext() is None and cell.get("scope") != "row"
            row.is_header |= cell.get("role") == "columnheader"
        elif text and column and cell.getprevious() is not None and cell.getprevious().tag == "th":
            row.is_data = bool(row.cells[0]) and not row.is_header
        if rows > 1 or columns > 1:
            row.spans.append((column, rows, columns))
        for covered in range(column, min(column + columns, _SPANNED_COLUMNS)) if rows > 1 else ():
            self._taken_until[row.table, covered] = row.number + rows
        row.cells += [text, *[""] * (columns - 1)]


def _span(cell: Element, name: str, most: int) -> int:
    value = (cell.get(name) or cell.get(f"aria-{name}", "")).strip()
    return max(1, min(int(value[:6]), most)) if value.isdecimal() else 1
