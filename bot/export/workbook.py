"""A report as an Excel workbook: the answer, a sheet for each table and chart, and the evidence."""

import io
import re
from collections.abc import Iterator, Sequence

from openpyxl import Workbook
from openpyxl.chart import BarChart, LineChart, Reference
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from agent.report import Chart, Report
from agent.text import language_of
from agent.text.messages import translate
from bot.export.audit_workbook import add_audit
from bot.export.picture import COLOURS
from bot.export.sheet_writer import BOLD, CELL_CHARACTERS, CODE, LINK, SOFT, TITLE, Entry, fill, place, write
from bot.presentation import describe, evidence_rows, grids
from bot.presentation.body import Code, Exhibit, Listing, Paragraph, grid_of, parts_of
from bot.presentation.grids import MISSING, Grid, Value
from bot.presentation.links import is_on_no_page, quote_address
from bot.presentation.text import clip, one_line, page_text

# Excel keeps 15 digits, and a leading zero belongs to a code.
_NUMBER = re.compile(r"[-−]?(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.([0-9]{1,14}))?")
_EITHER_WAY = re.compile(r"[-−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_DECIMAL_POINT_LANGUAGES = ("en", "zh", "ja", "ko")


def to_xlsx(report: Report) -> bytes:
    book = Workbook()
    book.properties.creator, book.properties.title = "Footnote", clip(describe.title(report), 255)
    (add_audit if describe.is_audit(report) else _add_answer)(report, book)
    book.save(output := io.BytesIO())
    return output.getvalue()


def _add_answer(report: Report, book: Workbook) -> None:
    answer = book.worksheets[0]
    answer.title, answer.sheet_view.showGridLines = "Answer", False
    evidence = book.create_sheet("Evidence")
    fill(answer, [[entry] for entry in _answer(report, book)], widest=90)
    fill(evidence, list(_evidence(report)), header=1)
    book.move_sheet(evidence, len(book.worksheets) - 2)


def _answer(report: Report, book: Workbook) -> Iterator[Entry]:
    """Its lines. A table or chart gets a sheet, and here a link to that."""
    yield Entry(describe.title(report), TITLE)
    yield from (Entry(line, SOFT) for line in (describe.long_question(report), describe.headline(report)) if line)
    for index, part in enumerate(parts_of(report)):
        yield Entry(None)
        if part.heading:
            yield Entry(part.heading, BOLD)
        for piece in part.prose:
            match piece:
                case Paragraph():
                    yield from [Entry(piece.label, BOLD)] if piece.label else []
                    yield Entry(piece.text)
                case Listing():
                    yield from map(Entry, map("{} {}".format, piece.marks, piece.items))
                case Code():
                    yield from (Entry(line, CODE) for line in piece.text.split("\n"))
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
            yield from (Entry(None), Entry(heading, BOLD), *(Entry(f"• {one_line(line)}") for line in lines))
    yield from (Entry(None), Entry(describe.making(report), SOFT))


def _standing(report: Report) -> Iterator[Entry]:
    yield Entry(describe.trust_line(report), BOLD)
    yield from (Entry(one_line(note), SOFT) for note in report.notes)
    yield from (Entry(describe.earlier_line(earlier), SOFT) for earlier in report.earlier)
    yield from (Entry(describe.verdict_line(report, claim)) for claim in report.claims)


def _add_exhibit(report: Report, book: Workbook, exhibit: Exhibit, title: str) -> Entry:
    """Values stand alone in their cells, so that one can calculate with them. Their citations are at the right."""
    grid, sheet = grid_of(report, exhibit), book.create_sheet(_sheet_name(book, title))
    shown = range(len(grid.columns) - grid.cites_rows)
    cited = [index for index in range(len(grid.columns)) if any(row[index].citations for row in grid.rows)]
    names = [grid.columns[index] for index in shown]
    names += [grids.SOURCES if grid.cites_rows else f"{grid.columns[index]}: sources" for index in cited]
    has_point = language_of(f"{report.question} {report.answer}") in _DECIMAL_POINT_LANGUAGES
    rows = [
        # A chart's years are labels.
        [Entry(row[0].text) if isinstance(exhibit, Chart) else _value(row[0], has_point)]
        + [_value(row[index], has_point) for index in shown[1:]]
        + [_sources(report, row[index].citations) for index in cited]
        for row in grid.rows
    ]
    fill(sheet, [[], [Entry(name, BOLD) for name in names], *rows], header=2)
    write(sheet, 1, 1, Entry(clip(grid.title or title, CELL_CHARACTERS), TITLE), wraps=False)
    if isinstance(exhibit, Chart) and grid.rows:
        _add_chart(sheet, exhibit, grid)
    where = translate("sheet “{title}”", title=sheet.title)
    return Entry(f"{grid.title or title} → {where}".strip(), LINK, place(sheet.title, 1))


def _sheet_name(book: Workbook, title: str) -> str:
    name = one_line(re.sub(r"[\[\]:*?/\\'\"]|[^\0-\uffff]|_(?=x)", " ", title), 26) or translate("Table")
    # Excel keeps "History" for itself.
    taken = {"history", *(each.lower() for each in book.sheetnames)}
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    return next(each for each in names if each.lower() not in taken)


def _value(value: Value, has_point: bool) -> Entry:
    """`has_point`: the report's language writes 1.5, not 1,5. In any other, 1,500 is left as text."""
    if value.is_missing:
        return Entry(None if value == MISSING else value.text, SOFT)
    found = _NUMBER.fullmatch(value.text)
    if not found or sum(map(str.isdigit, value.text)) > 15:
        return Entry(value.text if value.number is None else value.number)
    if value.number is None and not has_point and _EITHER_WAY.fullmatch(value.text):
        return Entry(value.text)
    look = ("#,##0" if "," in value.text else "0") + ("." + "0" * len(found[1]) if found[1] else "")
    return Entry(float(value.text.replace(",", "").replace("−", "-")), number_format=look)


def _sources(report: Report, numbers: Sequence[int]) -> Entry:
    names = [f"[{number}] {evidence_rows.row_source(report.evidence[number - 1])}" for number in numbers]
    return Entry(", ".join(names), LINK, place("Evidence", numbers[0] + 1)) if numbers else Entry(None)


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


def _evidence(report: Report) -> Iterator[list[Entry]]:
    names = ["Number", "Claim", "Quote", "Stands under", "Source", "Title", "Place", "Published", "Type", "Authors"]
    yield [Entry(name, BOLD) for name in (*names, "Reliability", "Caveats", "Address")]
    for number, row in enumerate(report.evidence, 1):
        address = quote_address(row)
        yield [
            Entry(number),
            *map(Entry, (row.claim, page_text(row.quote), grids.row_context(row))),
            Entry(evidence_rows.row_source(row), LINK, Hyperlink(ref="", target=address))
            if address
            else Entry(evidence_rows.row_source(row)),
            *map(Entry, (row.title, evidence_rows.place_in_source(row))),
            Entry(row.published),
            Entry(row.source_type),
            Entry(", ".join(row.authors)),
            Entry(None if is_on_no_page(row) else row.reliability),
            *map(Entry, (", ".join(evidence_rows.row_caveats(report, number)), row.url)),
        ]
