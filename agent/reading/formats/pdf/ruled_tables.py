"""Tables whose columns are parted by rules."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from agent.reading.formats.pdf.drawing import THIN, between
from agent.reading.formats.pdf.parts import Drawing, Line, Row, Rule, Tabular, rows_of
from agent.reading.formats.pdf.table_rows import cell_text, table_rows
from agent.reading.grid import Grid, Span, is_figure

_MOST_PLACES = 20_000
"""A finer mesh is a drawing, whose words are read as any others."""
_Place = tuple[int, int]


def with_ruled_tables(rows: list[Row], drawing: Drawing) -> list[Row]:
    """Each table's lines give way to one that stands for it."""
    if not drawing.upright or not drawing.across:
        return rows
    bases = [row[0].base for row in rows]
    taken: set[Line] = set()
    tables = []
    for across, upright in _meshes(drawing):
        xs = _edges([rule.at for rule in upright], min(r.start for r in across), max(r.end for r in across))
        ys = _edges([rule.at for rule in across], min(r.start for r in upright), max(r.end for r in upright))
        near = (line for row in rows[bisect_left(bases, ys[0]) : bisect_right(bases, ys[-1])] for line in row)
        lines = [line for line in near if xs[0] - THIN < line.left < xs[-1] and line not in taken]
        is_candidate = lines and len(xs) > 2 and len(xs) * len(ys) < _MOST_PLACES and not any(x.table for x in lines)
        if is_candidate and (table := _table(lines, xs, ys, across, upright)):
            taken.update(lines)
            tables.append(Line("", xs[0], xs[-1], lines[0].base, lines[0].size, lines[0].order, table=table))
    return rows_of([line for row in rows for line in row if line not in taken] + tables) if tables else rows


def _meshes(drawing: Drawing) -> list[tuple[list[Rule], list[Rule]]]:
    """Rules that touch each other, across and upright. The smaller come first, since a frame may hold tables."""
    leader: dict[Rule, Rule] = {}

    def root(rule: Rule) -> Rule:
        while leader.setdefault(rule, rule) != rule:
            leader[rule] = leader[leader[rule]]
            rule = leader[rule]
        return rule

    anchored = []
    for rule in drawing.upright:
        crossing = between(drawing.across, rule.start - THIN, rule.end + THIN)
        if touched := [other for other in crossing if other.start - THIN < rule.at < other.end + THIN]:
            anchored.append((rule, touched[0]))
            for other in touched:
                leader[root(other)] = root(touched[0])
    meshes: defaultdict[Rule, tuple[list[Rule], list[Rule]]] = defaultdict(lambda: ([], []))
    for rule in sorted(leader):
        meshes[root(rule)][0].append(rule)
    for rule, anchor in anchored:
        meshes[root(anchor)][1].append(rule)
    return sorted(meshes.values(), key=lambda mesh: mesh[0][-1].at - mesh[0][0].at)


def _edges(places: list[float], start: float, end: float) -> list[float]:
    """A table may lack its outer rules."""
    edges = sorted(set(places))
    return [start] * (start < edges[0] - 2 * THIN) + edges + [end] * (end > edges[-1] + 2 * THIN)


def _table(
    lines: list[Line], xs: list[float], ys: list[float], across: list[Rule], upright: list[Rule]
) -> Tabular | None:
    owners = _owners(xs, ys, across, upright)
    cells: defaultdict[_Place, list[Line]] = defaultdict(list)
    for line in lines:
        row = max(bisect_left(ys, line.base - 0.3 * line.size) - 1, 0)
        column = max(bisect_left(xs, min(line.left + line.size / 2, (line.left + line.right) / 2)) - 1, 0)
        cells[owners[row, min(column, len(xs) - 2)]].append(line)
    used = sorted({column for _, column in cells})
    if len(used) < 2 or len(cells) * 8 < len(set(owners.values())) or _hides_columns(cells):
        return None
    ends = {owner: place for place, owner in owners.items()}
    grid, firsts = Grid([]), []
    for row in range(len(ys) - 1):
        firsts.append(len(grid.rows))
        band = {number: cells[row, column] for number, column in enumerate(used) if (row, column) in cells}
        for parts in _rows_in(band, is_body=row > 0 or len(ys) == 2, is_whole_body=len(ys) <= 4):
            grid.rows.append([cell_text(parts[n]) if n in parts else "" for n in range(len(used))])
    firsts.append(len(grid.rows))
    for row, column in cells:
        last_row, last_column = ends[row, column]
        first, height = bisect_left(used, column), firsts[last_row + 1] - firsts[row] if last_row > row else 1
        if (width := bisect_right(used, last_column) - first) > 1 or height > 1:
            grid.spans.append(Span(firsts[row], first, height, width))
    first_row = [line for (row, _), its_lines in cells.items() if row == 0 for line in its_lines]
    if len(used) == 2 and len(first_row) > 1 and all(line.bold for line in first_row) and not lines[-1].bold:
        grid.header_rows = 1
    return Tabular(grid, list(pairwise([*(xs[column] for column in used), xs[-1]])))


def _owners(xs: list[float], ys: list[float], across: list[Rule], upright: list[Rule]) -> dict[_Place, _Place]:
    """For each place in the mesh, the first place of the cell that covers it."""
    walls, floors = _covered(upright, ys), _covered(across, xs)
    owners: dict[_Place, _Place] = {}
    for row, y in enumerate(ys[:-1]):
        for column, x in enumerate(xs[:-1]):
            if column and (x, row) not in walls:
                owners[row, column] = owners[row, column - 1]
            elif row and (y, column) not in floors and owners[row - 1, column][1] == column:
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = row, column
    return owners


def _covered(rules: list[Rule], edges: list[float]) -> set[tuple[float, int]]:
    middles = [(start + end) / 2 for start, end in pairwise(edges)]
    return {(at, n) for at, start, end in rules for n in range(bisect_left(middles, start), bisect_right(middles, end))}


def _hides_columns(cells: dict[_Place, list[Line]]) -> bool:
    """Whether rules part only some of the columns, or frame whole columns of text."""
    rows = [row for lines in cells.values() if len(lines) > 1 for row in rows_of(lines)]
    parted = sum(
        len(row) > 1 and all(len(line.text) > 1 for line in row[:2]) and row[1].left - row[0].right > row[0].size
        for row in rows
    )
    figures = sum(sum(is_figure(line.text) for line in row) > 1 for row in rows)
    return figures > 1 or parted > max(2, len(cells) / 3)


def _rows_in(band: dict[int, list[Line]], is_body: bool, is_whole_body: bool) -> list[dict[int, list[Line]]]:
    """The space between two rules is one row, unless figures or many like lines stand above each other in it."""
    tall = [lines for lines in band.values() if len(lines) > 1]
    if len(tall) < 2:
        return [band]
    has_figures = any(sum(is_figure(line.text) for line in lines) > max(1, 0.6 * len(lines)) for lines in tall)
    is_list = is_body and is_whole_body and len(tall) == len(band) and not any(x.text[0].islower() for x in tall[0])
    if not has_figures and not is_list:
        return [band]
    column_of = {line: column for column, lines in band.items() for line in lines}
    return table_rows([[row] for row in rows_of(column_of)], column_of, [])
