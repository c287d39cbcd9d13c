"""Tables whose columns are shown only by how their cells line up."""

import re
from bisect import insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise, product
from operator import attrgetter

from agent.reading.formats.pdf.drawing import between
from agent.reading.formats.pdf.lists import is_bare_number, is_marker
from agent.reading.formats.pdf.parts import Drawing, Line, Row, Tabular, drawn_together, joined
from agent.reading.formats.pdf.table_columns import Column, columns_under, find_columns, nearest
from agent.reading.formats.pdf.table_headers import count_header_rows, header_of
from agent.reading.formats.pdf.table_rows import are_one_row, cell_text, table_rows
from agent.reading.formats.pdf.wording import CAPTION
from agent.reading.grid import Grid, Span, is_figure

_BEFORE_FIGURE, _AFTER_FIGURE = re.compile(r"[$€£¥₹(]{1,2}"), re.compile(r"[%)]{1,2}|[€£]")
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?")
_MOST_SINGLE_ROWS = 12


def with_aligned_tables(rows: list[Row], drawing: Drawing) -> Iterator[Row | Tabular]:
    rows = [_with_signs_attached(row) if len(row) > 1 else row for row in rows]
    if all(len(row) == 1 for row in rows) and all(a[0].left < b[0].right for b, a in pairwise(rows)):
        yield from rows
        return
    shapes = _shapes(rows)
    at = 0
    while at < len(rows):
        if not _has_cells(shapes[at]):
            yield rows[at]
            at += 1
            continue
        end = _end_of_table(rows, shapes, at)
        table = _table(rows[at:end], shapes[at:end], drawing) if shapes[at] is not shapes[end - 1] else None
        yield from [table] if table else rows[at:end]
        at = end


def _shapes(rows: list[Row]) -> list[Row]:
    """For each row of text, the cells of the table's row that it is part of. Wrapped cells share no baseline."""
    shapes: list[Row] = []
    for group in drawn_together(rows):
        cells: Row = []
        members: list[list[Line]] = []
        for line in sorted(chain(*group), key=attrgetter("left")) if 1 < len(group) <= _MOST_SINGLE_ROWS else ():
            if cells and line.left < cells[-1].right:
                cells[-1] = replace(cells[-1], right=max(cells[-1].right, line.right))
                insort(members[-1], line, key=attrgetter("base"))
            else:
                cells.append(line)
                members.append([line])
        is_one_row = len(cells) >= max(2, *map(len, group)) and are_one_row(members)
        shapes += [cells] * len(group) if is_one_row else group
    return shapes


def _has_cells(row: Row) -> bool:
    if len(row) < 2 or any(line.table for line in row) or _is_justified(row):
        return False
    if len(row) > 2 or row[1].left - row[0].right > 3 * row[0].size:
        return True
    return not (is_marker(row[0].text) or (row[0].bold and row[1].bold and _SECTION_NUMBER.fullmatch(row[0].text)))


def _is_justified(row: Row) -> bool:
    """A loose line of a narrow column: words of a sentence, each as far from the next."""
    gaps = [line.left - last.right for last, line in pairwise(row)]
    is_even = max(gaps) < min(1.15 * min(gaps), 3 * row[0].size) and (len(row) > 2 or gaps[0] < 0.6 * row[0].size)
    return is_even and sum(line.text[:1].islower() for line in row) * 2 >= len(row)


def _with_signs_attached(row: Row) -> Row:
    """Accounts set the currency at the left of the column, and its figure at the right."""
    lines = [row[0]]
    for line in row[1:]:
        last = lines[-1]
        is_before = _BEFORE_FIGURE.fullmatch(last.text) and line.text.lstrip("(-−")[:1].isdigit()
        is_after = (
            _AFTER_FIGURE.fullmatch(line.text) and last.text[-1:].isdigit() and line.left - last.right < line.size
        )
        if is_before or is_after:
            lines[-1] = joined([last, line])
            lines[-1].text = last.text + line.text
        else:
            lines.append(line)
    return lines


def _end_of_table(rows: list[Row], shapes: list[Row], start: int) -> int:
    """Rows with one line count while they keep to a column, and at the end only if they follow as a row would."""
    end, full, widest_step = start + 1, shapes[start], 0.0
    for at in range(start + 1, len(rows)):
        row, above = shapes[at], shapes[at - 1]
        if row is above:
            end = at + 1
            continue
        step, size = rows[at][0].base - rows[at - 1][0].base, min(row[0].size, full[0].size)
        if step > max(1.6 * widest_step, (2.7 if widest_step else 4.5 if _has_cells(row) else 3.6) * size) or any(
            x.table for x in row
        ):
            break
        if row[0].size > 1.15 * max(cell.size for cell in full):
            break
        if _has_cells(row):
            if widest_step and (_is_another_table(full, row) or (step > 1.25 * widest_step and _is_header(row, above))):
                break
            end, widest_step = at + 1, max(step, widest_step)
            full = row if len(row) >= len(full) else full
            continue
        line = joined(row)
        is_wrapped = step < 1.45 * size and (line.left > full[0].right or line.text[:1].islower())
        is_sentence = line.text.endswith(".") and not is_wrapped
        is_wide = sum(cell.left < line.right and line.left < cell.right for cell in full) > 1
        if at - end >= _MOST_SINGLE_ROWS or is_sentence or CAPTION.match(line.text):
            break
        if is_wide and (at > end or line.text.endswith(":") or line.right > full[-1].left):
            break
        is_empty_row = abs(step - widest_step) < 1 and abs(line.left - full[0].left) < 1 and ":" not in line.text
        if (
            end == at
            and not is_wide
            and (is_wrapped or (is_empty_row and not line.bold))
            and abs(line.size - above[0].size) < 0.6
        ):
            end = at + 1
    return end


def _is_header(row: Row, above: Row) -> bool:
    has_figures = any(is_figure(line.text) for line in row)
    return not has_figures and (all(line.bold for line in row) > above[-1].bold or is_figure(above[-1].text))


def _is_another_table(full: Row, row: Row) -> bool:
    """Whether each of the two rows has a cell that reaches over two of the other's."""
    return all(
        any(sum(x.left < line.right and line.left < x.right for x in other) > 1 for line in one)
        for one, other in ((full, row), (row, full))
    )


def _table(rows: list[Row], shapes: list[Row], drawing: Drawing) -> Tabular | None:
    if all(line.fixed_width and not is_figure(line.text) for row in rows for line in row):  # program code
        return None
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    size = rows[0][0].size
    rules = [r for r in between(drawing.across, rows[0][0].base, rows[-1][0].base) if r.start < right and r.end > left]
    long_rules = [rule.at for rule in rules if rule.end - rule.start > 0.8 * (right - left)]
    count = count_header_rows(rows, long_rules)
    columns = find_columns(rows[count:], rows[:count])
    if len(columns) < 2 or not _lines_up([shape for shape, _ in groupby(shapes)], columns, size):
        return None
    column_of = {line: nearest(columns, line) for row in rows for line in row}
    grid = header_of(rows[:count], columns, rules) if count else Grid([])
    is_drawn_by_column = 0 < count < len(drawn_together(rows)[0])
    groups = [[row] for row in rows[count:]] if is_drawn_by_column else drawn_together(rows[count:])
    for cells in table_rows(groups, column_of, long_rules):
        if list(cells) == [0] and (cells[0][0].bold or len(columns_under(columns, cells[0][0])) > 1):
            grid.spans.append(Span(len(grid.rows), 0, 1, len(columns)))
        grid.rows.append([cell_text(cells[n]) if n in cells else "" for n in range(len(columns))])
    if len(columns) == 2 and all(is_bare_number(row) for row in shapes if len(row) > 1):  # a list
        return None
    if len(columns) == 2 and all(line.bold for line in rows[0]) and not rows[-1][-1].bold:
        grid.header_rows = grid.header_rows or 1
    return Tabular(grid, [(column.left, column.right) for column in columns]) if len(grid.rows) > 1 else None


def _lines_up(rows: list[Row], columns: list[Column], size: float) -> bool:
    """Scattered words, such as a formula's or a chart's, fall into columns too, but fill them badly."""
    full = [row for row in rows if len(row) > 1]
    places = [[columns_under(columns, line) for line in row] for row in full]
    untidy = sum(
        any(len(under) > 1 for under in row) or len({u[0] for u in row if u}) < len(row) - 1 for row in places[1:]
    )
    filled = Counter(under[0] for row in places for under in row if under)
    shared = sum(count > 1 for count in filled.values())
    if len(full) < 2 or untidy * 3 > len(full) or shared < max(1, len(columns) / 3):
        return False
    is_roomy = min(b.left - a.right for row in full for a, b in pairwise(row)) > 2 * size
    pairs = (pair for above, row in pairwise(full[:8]) for pair in product(above[1:30], row[1:30]))
    return is_roomy or any(_are_aligned(*pair) for pair in pairs)


def _are_aligned(cell: Line, other: Line) -> bool:
    """The lines of justified text end together too, so only short ones count by their ends."""
    left, right = cell.left - other.left, cell.right - other.right
    return abs(left) < 1 or abs(left + right) < 1.5 or (abs(right) < 1 and len(other.text) < 15)
