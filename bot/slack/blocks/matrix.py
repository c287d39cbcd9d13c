"""A comparison as tables in which every cell has its citation or says why it is empty."""

from agent.report import Cell, Matrix, Report
from bot.presentation import wording
from bot.presentation.text import one_line
from bot.slack.blocks.bricks import Block, table
from bot.slack.blocks.evidence import citations
from bot.slack.blocks.inline import Inline, bold, italic

COLUMNS_PER_TABLE = 4


def matrix_tables(report: Report, matrix: Matrix) -> list[Block]:
    corner, columns, names, cells = "Option", matrix.aspects, matrix.subjects, wording.grid(matrix)
    # A phone has room for rows and none for columns, so the longer side runs downwards.
    if len(columns) > len(names):
        corner, columns, names = "Aspect", names, columns
        cells = [list(column) for column in zip(*cells, strict=True)]
    tables = []
    for start in range(0, len(columns), COLUMNS_PER_TABLE):
        shown = slice(start, start + COLUMNS_PER_TABLE)
        rows = [
            [[bold(one_line(name, 80))], *(_cell(report, cell) for cell in row[shown])]
            for name, row in zip(names, cells, strict=True)
        ]
        tables.append(table([corner, *columns[shown]], rows))
    return tables


def _cell(report: Report, cell: Cell) -> list[Inline]:
    if cell.status != "found":
        return [italic(cell.status)]
    return [one_line(cell.value, 240), *citations(report, cell.citations[:3])]
