"""Tells a table's rows from the further lines of its wrapped cells."""

from bisect import bisect_left
from itertools import pairwise

from agent.reading.formats.pdf.parts import Line, Row, first_word_width, rows_of
from agent.reading.grid import is_figure

Cells = dict[int, list[Line]]
"""A row's lines, by the number of their column."""


def cell_text(lines: list[Line]) -> str:
    """Its lines are parted by line breaks until the hyphens at their ends are looked at."""
    if len(lines) == 1:
        return lines[0].text
    return "\n".join(" ".join([line.text for line in row]) for row in rows_of(lines))


def table_rows(groups: list[list[Row]], column_of: dict[Line, int], rules: list[float]) -> list[Cells]:
    """`groups` are the rows of text that are drawn together, and `rules` the heights of those that cross the table."""
    groups = [part for group in groups for part in _one_row_each(group, column_of)]
    steps = [below[0][0].base - group[-1][0].base for group, below in pairwise(groups)]
    # The step before a row that surely is one, since its first and another cell are filled.
    sure = sorted(step for step, group in zip(steps, groups[1:], strict=True) if _is_sure(_cells(group, column_of)))
    usual_step = sure[len(sure) // 2] if sure else 0
    widths: dict[int, float] = {}
    for line in (line for group in groups for row in group for line in row):
        widths[column_of[line]] = max(widths.get(column_of[line], 0), line.right - line.left)
    found = [_cells(groups[0], column_of)]
    for step, (above, group) in zip(steps, pairwise(groups), strict=True):
        cells, size = _cells(group, column_of), group[0][0].size
        is_ruled_off = bisect_left(rules, above[-1][0].base) < bisect_left(rules, group[0][0].base - 0.4 * size)
        if not is_ruled_off and step < 1.75 * size and _goes_on(found[-1], cells, step, usual_step, widths):
            for column, lines in cells.items():
                found[-1].setdefault(column, []).extend(lines)
        else:
            found.append(cells)
    return found


def _cells(rows: list[Row], column_of: dict[Line, int]) -> Cells:
    cells: Cells = {}
    for row in rows:
        for line in row:
            cells.setdefault(column_of[line], []).append(line)
    return cells


def _is_sure(cells: Cells) -> bool:
    return len(cells) > 1 and 0 in cells and not cells[0][0].text[:1].islower()


def _one_row_each(group: list[Row], column_of: dict[Line, int]) -> list[list[Row]]:
    if len(group) == 1 or are_one_row(list(_cells(group, column_of).values())):
        return [group]
    return [[row] for row in group]


def are_one_row(cells: list[list[Line]]) -> bool:
    """Of lines that are drawn together: not if the table is drawn column by column, or has merged cells."""
    tall = [lines for lines in cells if len(lines) > 1]
    if any(sum(is_figure(line.text) or line.text.isdigit() for line in lines) > 1 for lines in tall):
        return False
    if any(below.base - line.base > 1.75 * line.size for lines in tall for line, below in pairwise(lines)):
        return False
    levels = [lines[0].base for lines in cells if len(lines) == 1]
    if levels and max(levels) - min(levels) > 0.8 * cells[0][0].size:
        return False
    are_names = not any(line.text[:1].islower() for lines in tall for line in lines[1:])
    return not (are_names and len(tall) == len(cells) and max(map(len, tall)) > 2)


def _goes_on(above: Cells, cells: Cells, step: float, usual_step: float, widths: dict[int, float]) -> bool:
    shared = [(above[column][-1], lines[0], column) for column, lines in cells.items() if column in above]
    if any(is_figure(last.text) and is_figure(line.text) for last, line, _ in shared):
        return False
    if step < max(
        0.8 * min(lines[0].size for lines in cells.values()), 0.55 * usual_step
    ):  # cells that are centred beside taller ones
        return True
    if list(above) == [0] and 0 in cells:  # a long name, with its figures on its last line
        runs_on = cells[0][0].text[:1].islower() and not above[0][-1].text.endswith(":")
        return runs_on and above[0][-1].right - above[0][-1].left > 0.6 * widths[0]
    if len(shared) < len(cells) or any(is_figure(last.text) or last.bold != line.bold for last, line, _ in shared):
        return False
    if step < 0.88 * usual_step:
        return True
    were_full = all(_is_full(last, line, widths[column]) for last, line, column in shared)
    runs_on = all(line.text[:1].islower() or line.text[:1] == "(" for _, line, _ in shared)
    begins_otherwise = any(not above[column][0].text[:1].islower() for column in cells)
    is_beside_gaps = 0 not in cells and (runs_on or len(cells) == 1) and len(shared[0][0].text) > 15
    return were_full and ((runs_on and begins_otherwise) or is_beside_gaps)


def _is_full(line: Line, below: Line, width: float) -> bool:
    return " " in line.text and line.right - line.left + first_word_width(below) > 0.9 * width
