"""One shape for all that is shown as a table: a comparison, an answer's table, a chart's values and quoted rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from agent.report import AnswerTable, Cell, Chart, Evidence, Matrix, Report
from agent.table import Row
from agent.text.labels import yes_or_no
from agent.text.messages import translatable, translate
from bot.presentation import charts, citing
from bot.presentation.text import clean, one_line, page_text

SOURCES = translatable("Sources")
CELL_STATUSES = (translatable("not found"), translatable("could not read"), translatable("not checked: limit reached"))
"""What a cell says in place of a value."""


class Value(NamedTuple):
    text: str
    citations: Sequence[int] = ()
    is_missing: bool = False
    """The text only says that there is no value, or why."""
    number: float | None = None


MISSING = Value("–", is_missing=True)


@dataclass(frozen=True)
class Grid:
    title: str
    columns: list[str]
    rows: list[list[Value]]
    """A value for each column. The first says what the row is about."""
    cites_rows: bool = False
    """The last column holds only each row's citations."""

    def slices(self, most: int) -> list["Grid"]:
        """Grids of at most so many columns, each with the rows' names and citations."""
        if len(self.columns) <= most:
            return [self]
        last = [len(self.columns) - 1] * self.cites_rows
        inner = range(1, len(self.columns) - len(last))
        count = math.ceil(len(inner) / (most - 1 - len(last)))
        width = math.ceil(len(inner) / count)
        parts = [[0, *inner[start : start + width], *last] for start in range(0, len(inner), width)]
        return [
            replace(
                self,
                title=" ".join(
                    [self.title, translate("(part {number} of {count})", number=number, count=len(parts))]
                ).strip(),
                columns=[self.columns[index] for index in part],
                rows=[[row[index] for index in part] for row in self.rows],
            )
            for number, part in enumerate(parts, 1)
        ]


def matrix_cells(matrix: Matrix) -> list[list[Cell]]:
    """A row for each subject, a column for each aspect."""
    cells = {(cell.subject, cell.aspect): cell for cell in matrix.cells}
    return [
        [
            cells.get((subject, aspect)) or Cell(subject=subject, aspect=aspect, status="not found")
            for aspect in matrix.aspects
        ]
        for subject in matrix.subjects
    ]


def of_matrix(report: Report, matrix: Matrix) -> Grid:
    rows = [
        [Value(one_line(subject))]
        + [
            Value(yes_or_no(one_line(cell.value)), citing.resolved(report, cell.citations))
            if cell.status == "found"
            else Value(translate(cell.status), is_missing=True)
            for cell in cells
        ]
        for subject, cells in zip(matrix.subjects, matrix_cells(matrix), strict=True)
    ]
    return Grid("", [translate("Option"), *map(one_line, matrix.aspects)], rows)


def of_table(report: Report, table: AnswerTable) -> Grid:
    width = max(1, len(table.columns), *(len(row.values) for row in table.rows))
    columns = _padded(table.columns, width)
    rows = [[Value(text) if text else MISSING for text in _padded(row.values, width)] for row in table.rows]
    cited = [citing.resolved(report, row.citations) for row in table.rows]
    if not any(cited):
        return Grid(one_line(table.title), columns, rows)
    rows = [[*row, Value("", numbers)] for row, numbers in zip(rows, cited, strict=True)]
    return Grid(one_line(table.title), [*columns, translate(SOURCES)], rows, cites_rows=True)


def of_chart(report: Report, chart: Chart) -> Grid:
    labels, names, points = charts.lined_up(chart)
    rows = [
        [Value(label)]
        + [
            Value(charts.figure(point.y), citing.resolved(report, point.citations), number=point.y)
            if point
            else MISSING
            for point in across
        ]
        for label, *across in zip(labels, *points, strict=True)
    ]
    return Grid(charts.caption(chart), ["", *names], rows)


class QuotedRows(NamedTuple):
    lead: str
    """What the quote says besides its rows, such as how they were computed."""
    grids: list[Grid]
    """Their titles and columns are from around the quote, and must not be shown as part of it."""


def quoted_rows(row: Evidence) -> QuotedRows | None:
    """None unless the quote is from a table."""
    if not row.rows:
        return None
    cells = [cell for each in row.rows for cell in (*each.headers, *each.cells)]
    values = {one_line(cell.value) for cell in cells}
    # A header of several lines is joined in its column's name.
    headers = "\n".join({one_line(cell.column) for cell in cells})
    lines = (
        line
        for line in clean(row.quote).split("\n")
        if not all(text in values or text in headers for text in map(one_line, line.split("\t")))
    )
    lead = page_text("\n".join(lines))
    # A computed result has its method in its heading too.
    heading = one_line(row.heading).removesuffix(lead).removesuffix(" › ")
    grids = []
    for (band, unit, columns), group in groupby(row.rows, _context):
        context = [heading, *(part for part in (unit, band) if part not in heading)]
        rows = [[Value(one_line(cell.value)) for cell in (*each.headers, *each.cells)] for each in group]
        grids.append(Grid(" › ".join(filter(None, context)), list(columns), rows))
    return QuotedRows(lead, [grid for grid in grids if grid.columns])


def context_lines(grid: Grid) -> list[str]:
    """What quoted rows stand under, where they cannot be shown as a table."""
    names = " | ".join(column or "–" for column in grid.columns)
    columns = translate("Columns: {names}", names=names) if any(grid.columns) else ""
    return [line for line in (grid.title, columns) if line]


def row_line(values: Sequence[Value]) -> str:
    return " | ".join(value.text for value in values)


def row_context(row: Evidence) -> str:
    """For a spreadsheet's cell beside the quote."""
    quoted = quoted_rows(row)
    return "\n".join(dict.fromkeys(line for grid in (quoted.grids if quoted else []) for line in context_lines(grid)))


def _context(row: Row) -> tuple[str, str, tuple[str, ...]]:
    return one_line(row.band), one_line(row.unit), tuple(one_line(cell.column) for cell in (*row.headers, *row.cells))


def _padded(texts: list[str], width: int) -> list[str]:
    return [*map(one_line, texts), *[""] * (width - len(texts))]
