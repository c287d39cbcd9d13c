"""Fills an Excel sheet so that text stays text, is never cut, and can be read without resizing."""

import re
from datetime import date
from typing import NamedTuple

from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from bot.presentation.text import clean

# Excel's limit is 32,767 units of UTF-16, of which a character may take two.
CELL_CHARACTERS = 16_000
TALLEST_ROW = 409
# Excel reads _x0041_ as "A".
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
PLAIN, BOLD, SOFT = Font("Calibri", 11), Font("Calibri", 11, bold=True), Font("Calibri", 11, color="59636E")
TITLE, LINK = Font("Calibri", 14, bold=True), Font("Calibri", 11, color="0B5CAD", underline="single")
CODE = Font("Consolas", 10)
_LEFT, _RIGHT = Alignment("left", "top", wrap_text=True), Alignment("right", "top", wrap_text=True, indent=1)


class Entry(NamedTuple):
    value: str | float | date | None
    font: Font = PLAIN
    link: Hyperlink | None = None
    number_format: str = ""


def place(sheet: str, row: int) -> Hyperlink:
    return Hyperlink(ref="", location=f"'{sheet}'!A{row}")


def fill(sheet: Worksheet, rows: list[list[Entry]], header: int = 0, widest: int = 55) -> None:
    widths: dict[int, int] = {}
    numeric = {at for row in rows for at, entry in enumerate(row, 1) if isinstance(entry.value, int | float)}
    line = 1
    for row in rows:
        height = 1
        for column, entry in enumerate(row, 1):
            pieces = [entry]
            if isinstance(entry.value, str):
                # What one cell cannot hold goes on in those below it.
                text = clean(entry.value)
                starts = range(0, len(text), CELL_CHARACTERS)
                pieces = [entry._replace(value=text[start : start + CELL_CHARACTERS]) for start in starts]
            for offset, piece in enumerate(pieces):
                write(sheet, line + offset, column, piece._replace(link=None) if offset else piece)
            height = max(height, len(pieces))
            widths[column] = max(widths.get(column, 9), min(len(str(entry.value).encode(errors="replace")) + 5, widest))
        line += height
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = width
        if header:
            sheet.cell(header, column).fill = PatternFill("solid", fgColor="F3F5F7")
            sheet.cell(header, column).alignment = _RIGHT if column in numeric else _LEFT
    # Not every program makes a row as high as its wrapped text.
    for cells in sheet.iter_rows():
        texts = [(cell.value, widths[at]) for at, cell in enumerate(cells, 1) if isinstance(cell.value, str)]
        if (lines := max((_lines(text, width) for text, width in texts), default=1)) > 1:
            sheet.row_dimensions[cells[0].row].height = min(15 * lines + 3, TALLEST_ROW)
    if header:
        sheet.freeze_panes = f"A{header + 1}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def _lines(text: str, width: int) -> int:
    """About how many it takes in a column of this width."""
    return sum(1 + len(line.encode()) // (width - 4) for line in text.split("\n"))


def write(sheet: Worksheet, row: int, column: int, entry: Entry, *, wraps: bool = True) -> None:
    cell = sheet.cell(row, column)
    if isinstance(entry.value, str):
        cell.value = _ESCAPE.sub("_x005F_", entry.value)
        # openpyxl takes "=1+1" for a formula and "#N/A" for an error, and so would Excel once the cell is edited.
        cell.data_type, cell.quotePrefix = "s", entry.value.startswith(("=", "+", "-", "@"))
    else:
        cell.value = entry.value
    cell.font = entry.font
    if wraps:
        cell.alignment = _RIGHT if isinstance(entry.value, int | float) else _LEFT
    if entry.number_format:
        cell.number_format = entry.number_format
    if entry.link:
        cell.hyperlink = entry.link
