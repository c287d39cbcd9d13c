"""Tells tables of data from tables used for layout, and keeps cells under their headers."""

from itertools import islice

from agent.reading.html.tree import Element

_LONGEST_CELL = 600
_WIDEST_SPAN = 20
_SPANNED_COLUMNS = 100
"""Only these keep room for a cell from a row above, or a small page could ask for millions of empty cells."""
_ROWS_SAMPLED = 30


def is_data_table(table: Element) -> bool:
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


class Grid:
    """Leaves an empty cell wherever another spans, since repeating its text would add words to the row."""

    def __init__(self) -> None:
        self._row = 0
        self._taken_until: dict[int, int] = {}

    def place(self, cell: Element, text: str, row: list[str]) -> None:
        if cell.tag not in ("td", "th") and not text:
            return
        while len(row) < _SPANNED_COLUMNS and self._taken_until.get(len(row), 0) > self._row:
            row.append("")
        for column in range(_span(cell, "colspan", _WIDEST_SPAN)):
            self._taken_until[len(row)] = self._row + _span(cell, "rowspan", 10_000)
            row.append("" if column else text)

    def end_row(self) -> None:
        self._row += 1


def _span(cell: Element, name: str, most: int) -> int:
    value = cell.get(name, "").strip()
    return max(1, min(int(value[:6]), most)) if value.isdecimal() else 1
