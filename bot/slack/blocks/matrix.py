"""A comparison as tables in which every cell has its citation or says why it is empty."""

from agent.report import Cell, Matrix, Report
from bot.presentation import describe
from bot.presentation.text import one_line
from bot.slack.blocks.builders import Block, Line, table
from bot.slack.blocks.evidence import citations
from bot.slack.blocks.inline import Inline, bold, italic

# Further aspects go into another table, and so another message.
COLUMNS_PER_TABLE = 5


def matrix_tables(report: Report, matrix: Matrix) -> list[Block]:
    cells = describe.grid(matrix)
    tables = []
    for start in range(0, len(matrix.aspects), COLUMNS_PER_TABLE):
        shown = slice(start, start + COLUMNS_PER_TABLE)
        rows: list[list[Line]] = [
            [[bold(one_line(name))], *(_cell(report, cell) for cell in row[shown])]
            for name, row in zip(matrix.subjects, cells, strict=True)
        ]
        tables.append(table(["Option", *matrix.aspects[shown]], rows))
    return tables


def _cell(report: Report, cell: Cell) -> list[Inline]:
    if cell.status != "found":
        return [italic(cell.status)]
    return [one_line(cell.value), *citations(report, cell.citations)]
