"""The cells of one sheet that a person sees. Read as a stream, at a cost that goes by the cells that are filled."""

import io
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.datetime import from_ISO8601, to_excel

from agent.reading.builder import struck_out
from agent.reading.formats.office.excel_styles import Style, read_string
from agent.reading.formats.office.markup import Element, R, S, is_true
from agent.reading.formats.office.number_formats import shown_text
from agent.reading.formats.office.runs import in_font
from agent.reading.grid import Span

NOT_CALCULATED = "[not calculated]"
LAST_COLUMN = 16_384
_ROW, _VALUE, _FORMULA, _STRING = f"{S}row", f"{S}v", f"{S}f", f"{S}is"
_PLAIN = Style()


@dataclass(slots=True)
class Row:
    """Its columns are bits in `numbers`, `dates` and `bold`, which keeps a long sheet small."""

    number: int
    cells: dict[int, str]
    """By column, and none is empty."""
    numbers: int = 0
    dates: int = 0
    bold: int = 0


@dataclass
class Workbook:
    """What all sheets share."""

    strings: list[str]
    styles: dict[str, Style]
    awaits_calculation: bool
    """A program that cannot calculate saved it, and may have put 0 for each result."""


@dataclass
class Sheet:
    """Rows and columns are counted from 1, as in the file."""

    rows: list[Row] = field(default_factory=list)
    merges: list[Span] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    header_rows: set[int] = field(default_factory=set)
    """Those with a filter's buttons, the last that stays in view, and the first of each declared table."""
    left_out: list[str] = field(default_factory=list)
    """Such as "3 hidden rows". Empty ones do not count."""
    uncalculated: list[str] = field(default_factory=list)
    """The addresses of formulas whose result was not saved."""
    links: list[tuple[Span, str]] = field(default_factory=list)
    """Each linked cell, with the name of its relationship."""


def read_sheet(part: bytes, workbook: Workbook) -> Sheet:
    sheet, cells, number, frozen = Sheet(), _Cells(workbook), 0, 0
    for node in stream(
        io.BytesIO(_without_empty_end(part)),
        _ROW,
        f"{S}col",
        f"{S}mergeCell",
        f"{S}autoFilter",
        f"{S}pane",
        f"{S}hyperlink",
    ):
        if node.tag == _ROW:
            number = int(node.get("r") or number + 1)
            if _is_hidden(node, "ht"):
                sheet.hidden_rows.append(number)
            if len(node) and (row := cells.read_row(node, number)).cells:
                sheet.rows.append(row)
        elif node.tag == f"{S}col":
            if _is_hidden(node, "width"):
                sheet.hidden_columns.update(range(int(node.get("min")), min(int(node.get("max")), LAST_COLUMN) + 1))
        elif node.get("state", "").startswith("frozen"):
            frozen = int(float(node.get("ySplit", 0)))
        elif node.get("ref") and node.tag == f"{S}mergeCell":
            sheet.merges.append(span_of(node.get("ref")))
        elif node.get("ref") and node.tag == f"{S}hyperlink":
            sheet.links.append((span_of(node.get("ref")), node.get(f"{R}id", "")))
        elif node.get("ref"):
            sheet.header_rows.add(span_of(node.get("ref")).row)
    sheet.header_rows.update(row.number for row in sheet.rows[:frozen] if row.number == frozen and not row.numbers)
    unknown = cells.uncalculated + (cells.zeros if workbook.awaits_calculation and not cells.has_results else [])
    for row, column in unknown:
        row.cells[column] = NOT_CALCULATED
    sheet.rows.sort(key=lambda row: row.number)
    _apply_merges(sheet)
    _leave_out_hidden(sheet)
    hidden = set(sheet.hidden_rows)
    seen = ((row.number, column) for row, column in unknown if column in row.cells and row.number not in hidden)
    sheet.uncalculated = [f"{get_column_letter(column)}{number}" for number, column in seen]
    return sheet


def _without_empty_end(part: bytes) -> bytes:
    """Formatting alone may fill a million rows after the last value."""
    last_cell, end = part.rfind(b"</c>"), part.rfind(b"</sheetData>")
    last_row = part.find(b"</row>", last_cell, end) + len(b"</row>")
    return part[:last_row] + part[end:] if 0 < last_cell < last_row < end - 1000 else part


def stream(part: IO[bytes], *tags: str) -> Iterator[Element]:
    for _, node in etree.iterparse(part, tag=tags, resolve_entities=False):
        yield node
        node.clear()
        while node.getprevious() is not None:
            del node.getparent()[0]


def span_of(reference: str) -> Span:
    left, top, right, bottom = range_boundaries(reference)
    left, top = left or 1, top or 1
    return Span(top, left, (bottom or top) - top + 1, min(right or LAST_COLUMN, LAST_COLUMN) - left + 1)


def _is_hidden(line: Element, size: str) -> bool:
    return is_true(line.get("hidden")) or line.get(size) in ("0", "0.0")


class _Cells:
    def __init__(self, workbook: Workbook) -> None:
        self._strings, self._styles = workbook.strings, workbook.styles
        self.uncalculated: list[tuple[Row, int]] = []
        self.zeros: list[tuple[Row, int]] = []
        self.has_results = False
        """Some formula has a result other than 0."""

    def read_row(self, node: Element, number: int) -> Row:
        row, column = Row(number, {}), 0
        for cell in node:
            address = cell.get("r")
            column = column_index_from_string(address.rstrip("0123456789")) if address else column + 1
            if not len(cell):
                continue
            value, is_formula, kind = None, False, cell.get("t", "n")
            for child in cell:
                if (tag := child.tag) == _VALUE:
                    value = child.text or ""
                elif tag == _FORMULA:
                    is_formula = True
                elif tag == _STRING:
                    value, kind = read_string(child), "str"
            if is_formula and (value is None or (not value and kind != "str")):
                self.uncalculated.append((row, column))
                row.cells[column] = NOT_CALCULATED
                row.numbers |= 1 << column
                continue
            if is_formula and value == "0":
                self.zeros.append((row, column))
            elif is_formula:
                self.has_results = True
            if value:
                self._add(row, column, value, kind, self._styles.get(cell.get("s", "0"), _PLAIN))
        return row

    def _add(self, row: Row, column: int, value: str, kind: str, style: Style) -> None:
        if kind == "d" and style.is_date:
            value, kind = str(to_excel(from_ISO8601(value))), "n"
        if kind == "n" and (number := _number(value)) is not None:
            text = style.show(number)
            if style.is_date:
                row.dates |= 1 << column
            else:
                row.numbers |= 1 << column
        elif kind == "e":
            text = value
            row.numbers |= 1 << column
        elif kind == "b":
            text = "TRUE" if is_true(value) else "FALSE"
        else:
            text = self._strings[int(value)] if kind == "s" else value
            text = in_font(shown_text(text, style.code), style.font).strip()
        if text:
            row.cells[column] = struck_out(text) if style.is_struck and "[struck out" not in text else text
            if style.is_bold:
                row.bold |= 1 << column


def _number(value: str) -> float | None:
    """Some programs save any text as a number."""
    try:
        return number if math.isfinite(number := float(value)) else None
    except ValueError:
        return None


def _apply_merges(sheet: Sheet) -> None:
    """A merged cell shows its first value only, and shows it even if its first row or column is hidden."""
    rows, hidden_rows = {row.number: row for row in sheet.rows}, set(sheet.hidden_rows)
    numbers, merges = list(rows), []
    for top, left, height, width in sheet.merges:
        text = rows[top].cells.get(left) if top in rows else None
        for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, top + height - 1)]:
            for column in [column for column in rows[number].cells if left <= column < left + width]:
                del rows[number].cells[column]
        first_row = next((n for n in range(top, top + height) if n not in hidden_rows), None)
        first_column = next((n for n in range(left, left + width) if n not in sheet.hidden_columns), None)
        if text and first_row and first_column:
            rows.setdefault(first_row, Row(first_row, {})).cells[first_column] = text
            merges.append(Span(first_row, first_column, top + height - first_row, left + width - first_column))
        elif text:
            rows[top].cells[left] = text
    sheet.rows, sheet.merges = [rows[number] for number in sorted(rows) if rows[number].cells], merges


def _leave_out_hidden(sheet: Sheet) -> None:
    hidden_rows, emptied = set(sheet.hidden_rows), set[int]()
    shown = [row for row in sheet.rows if row.number not in hidden_rows]
    for row in shown if sheet.hidden_columns else ():
        for column in sheet.hidden_columns.intersection(row.cells):
            emptied.add(column)
            del row.cells[column]
    counts = {"row": len(sheet.rows) - len(shown), "column": len(emptied)}
    sheet.left_out = [f"{count:,} hidden {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    sheet.rows = [row for row in shown if row.cells]
