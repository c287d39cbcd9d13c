"""A report as an Excel workbook: the answer, a sheet for each table and chart, and the evidence."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.chart import BarChart, LineChart, Reference
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from agent.report import Chart, Report
from agent.text import language_of
from agent.text.messages import translate
from bot.export.picture import COLOURS
from bot.presentation import describe, evidence_rows, grids
from bot.presentation.body import Code, Exhibit, Listing, Paragraph, grid_of, parts_of
from bot.presentation.grids import MISSING, Grid, Value
from bot.presentation.links import is_on_no_page, quote_address
from bot.presentation.text import clean, clip, one_line, page_text

# Excel's limit is 32,767 units of UTF-16, of which a character may take two.
CELL_CHARACTERS = 16_000
TALLEST_ROW = 409
# Excel keeps 15 digits, and a leading zero belongs to a code.
_NUMBER = re.compile(r"[-−]?(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.([0-9]{1,14}))?")
_EITHER_WAY = re.compile(r"[-−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_DECIMAL_POINT_LANGUAGES = ("en", "zh", "ja", "ko")
# Excel reads _x0041_ as "A".
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN, _BOLD, _SOFT = Font("Calibri", 11), Font("Calibri", 11, bold=True), Font("Calibri", 11, color="59636E")
_TITLE, _LINK = Font("Calibri", 14, bold=True), Font("Calibri", 11, color="0B5CAD", underline="single")
_CODE = Font("Consolas", 10)
_LEFT, _RIGHT = Alignment("left", "top", wrap_text=True), Alignment("right", "top", wrap_text=True, indent=1)


class _Entry(NamedTuple):
    value: str | float | date | None
    font: Font = _PLAIN
    link: Hyperlink | None = None
    number_format: str = ""


def to_xlsx(report: Report) -> bytes:
    book = Workbook()
    book.properties.creator, book.properties.title = "Footnote", clip(describe.title(report), 255)
    answer = book.worksheets[0]
    answer.title, answer.sheet_view.showGridLines = "Answer", False
    evidence = book.create_sheet("Evidence")
    _fill(answer, [[entry] for entry in _answer(report, book)], widest=90)
    _fill(evidence, list(_evidence(report)), header=1)
    book.move_sheet(evidence, len(book.worksheets) - 2)
    book.save(output := io.BytesIO())
    return output.getvalue()


def _answer(report: Report, book: Workbook) -> Iterator[_Entry]:
    """Its lines. A table or chart gets a sheet, and here a link to that."""
    yield _Entry(describe.title(report), _TITLE)
    yield from (_Entry(line, _SOFT) for line in (describe.long_question(report), describe.headline(report)) if line)
    for index, part in enumerate(parts_of(report)):
        yield _Entry(None)
        if part.heading:
            yield _Entry(part.heading, _BOLD)
        for piece in part.prose:
            match piece:
                case Paragraph():
                    yield from [_Entry(piece.label, _BOLD)] if piece.label else []
                    yield _Entry(piece.text)
                case Listing():
                    yield from map(_Entry, map("{} {}".format, piece.marks, piece.items))
                case Code():
                    yield from (_Entry(line, _CODE) for line in piece.text.split("\n"))
        if not index:
            yield from _standing(report)
            if report.matrix:
                yield _add_exhibit(report, book, grids.of_matrix(report, report.matrix), translate("Comparison"))
        yield from (_add_exhibit(report, book, exhibit, exhibit.title) for exhibit in part.exhibits)
    unread = [f"{page.url} ({describe.why_unread(page)})" for page in report.unread]
    for heading, lines in (
        (translate("Open questions"), report.open_questions),
        (translate("Pages that could not be read"), unread),
    ):
        if lines:
            yield from (_Entry(None), _Entry(heading, _BOLD), *(_Entry(f"• {one_line(line)}") for line in lines))
    yield from (_Entry(None), _Entry(describe.making(report), _SOFT))


def _standing(report: Report) -> Iterator[_Entry]:
    yield _Entry(" · ".join(filter(None, describe.trust(report))), _BOLD)
    yield from (_Entry(one_line(note), _SOFT) for note in report.notes)
    yield from (_Entry(describe.verdict_line(report, claim)) for claim in report.claims)


def _add_exhibit(report: Report, book: Workbook, exhibit: Exhibit, title: str) -> _Entry:
    """Values stand alone in their cells, so that one can calculate with them. Their citations are at the right."""
    grid, sheet = grid_of(report, exhibit), book.create_sheet(_sheet_name(book, title))
    shown = range(len(grid.columns) - grid.cites_rows)
    cited = [index for index in range(len(grid.columns)) if any(row[index].citations for row in grid.rows)]
    names = [grid.columns[index] for index in shown]
    names += [grids.SOURCES if grid.cites_rows else f"{grid.columns[index]}: sources" for index in cited]
    has_point = language_of(f"{report.question} {report.answer}") in _DECIMAL_POINT_LANGUAGES
    rows = [
        # A chart's years are labels.
        [_Entry(row[0].text) if isinstance(exhibit, Chart) else _value(row[0], has_point)]
        + [_value(row[index], has_point) for index in shown[1:]]
        + [_sources(report, row[index].citations) for index in cited]
        for row in grid.rows
    ]
    _fill(sheet, [[], [_Entry(name, _BOLD) for name in names], *rows], header=2)
    _write(sheet, 1, 1, _Entry(clip(grid.title or title, CELL_CHARACTERS), _TITLE), wraps=False)
    if isinstance(exhibit, Chart) and grid.rows:
        _add_chart(sheet, exhibit, grid)
    where = translate("sheet “{title}”", title=sheet.title)
    return _Entry(f"{grid.title or title} → {where}".strip(), _LINK, _place(sheet.title, 1))


def _sheet_name(book: Workbook, title: str) -> str:
    name = one_line(re.sub(r"[\[\]:*?/\\'\"]|[^\0-\uffff]|_(?=x)", " ", title), 26) or translate("Table")
    # Excel keeps "History" for itself.
    taken = {"history", *(each.lower() for each in book.sheetnames)}
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    return next(each for each in names if each.lower() not in taken)


def _value(value: Value, has_point: bool) -> _Entry:
    """`has_point`: the report's language writes 1.5, not 1,5. In any other, 1,500 is left as text."""
    if value.is_missing:
        return _Entry(None if value == MISSING else value.text, _SOFT)
    found = _NUMBER.fullmatch(value.text)
    if not found or sum(map(str.isdigit, value.text)) > 15:
        return _Entry(value.text if value.number is None else value.number)
    if value.number is None and not has_point and _EITHER_WAY.fullmatch(value.text):
        return _Entry(value.text)
    look = ("#,##0" if "," in value.text else "0") + ("." + "0" * len(found[1]) if found[1] else "")
    return _Entry(float(value.text.replace(",", "").replace("−", "-")), number_format=look)


def _sources(report: Report, numbers: Sequence[int]) -> _Entry:
    names = [f"[{number}] {evidence_rows.row_source(report.evidence[number - 1])}" for number in numbers]
    return _Entry(", ".join(names), _LINK, _place("Evidence", numbers[0] + 1)) if numbers else _Entry(None)


def _place(sheet: str, row: int) -> Hyperlink:
    return Hyperlink(ref="", location=f"'{sheet}'!A{row}")


def _add_chart(sheet: Worksheet, chart: Chart, grid: Grid) -> None:
    drawn, last = LineChart() if chart.kind == "line" else BarChart(), len(grid.rows) + 2
    drawn.add_data(Reference(sheet, 2, 2, len(grid.columns), last), titles_from_data=True)
    drawn.set_categories(Reference(sheet, 1, 3, 1, last))
    drawn.title, drawn.y_axis.title = one_line(f"{chart.title} {chart.caveat}", 255), one_line(chart.unit, 255) or None
    for title in filter(None, (drawn.title, drawn.y_axis.title)):
        title.overlay = False
    drawn.x_axis.delete = drawn.y_axis.delete = drawn.varyColors = drawn.roundedCorners = False
    drawn.x_axis.tickLblPos, drawn.legend.position, drawn.width, drawn.height = "low", "b", 20, 10
    for series, colour in zip(drawn.series, COLOURS, strict=False):
        look = series.graphicalProperties
        look.solidFill = look.line.solidFill = colour[1:]
    for series in drawn.series:
        if chart.kind == "line":
            # A point between two gaps has no line.
            series.smooth, series.marker.symbol = False, "circle"
            series.marker.graphicalProperties.solidFill = series.graphicalProperties.solidFill
        else:
            series.invertIfNegative = False
    sheet.add_chart(drawn, f"A{last + 2}" if last < 20 else f"{get_column_letter(sheet.max_column + 2)}2")


def _evidence(report: Report) -> Iterator[list[_Entry]]:
    names = ["Number", "Claim", "Quote", "Stands under", "Source", "Title", "Place", "Published", "Type", "Authors"]
    yield [_Entry(name, _BOLD) for name in (*names, "Reliability", "Caveats", "Address")]
    for number, row in enumerate(report.evidence, 1):
        address = quote_address(row)
        yield [
            _Entry(number),
            *map(_Entry, (row.claim, page_text(row.quote), grids.row_context(row))),
            _Entry(evidence_rows.row_source(row), _LINK, Hyperlink(ref="", target=address))
            if address
            else _Entry(evidence_rows.row_source(row)),
            *map(_Entry, (row.title, evidence_rows.place_in_source(row))),
            _Entry(row.published),
            _Entry(row.source_type),
            _Entry(", ".join(row.authors)),
            _Entry(None if is_on_no_page(row) else row.reliability),
            *map(_Entry, (", ".join(evidence_rows.row_caveats(report, number)), row.url)),
        ]


def _fill(sheet: Worksheet, rows: list[list[_Entry]], header: int = 0, widest: int = 55) -> None:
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
                _write(sheet, line + offset, column, piece._replace(link=None) if offset else piece)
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


def _write(sheet: Worksheet, row: int, column: int, entry: _Entry, *, wraps: bool = True) -> None:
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
