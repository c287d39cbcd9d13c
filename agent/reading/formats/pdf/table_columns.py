"""The columns of a table without rules between them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from agent.reading.formats.pdf.parts import Line, Row

_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")


@dataclass(slots=True, eq=False)
class Column:
    left: float
    right: float
    rows: set[int]
    """Those that have something in it, the header's below zero."""


def find_columns(body: list[Row], header: list[Row]) -> list[Column]:
    """The fullest rows lay them out, so that a cell that covers several does not make them one."""
    columns: list[Column] = []
    numbered = [*enumerate(body), (-1, _names(header, body))]
    for number, row in sorted(numbered, key=lambda pair: (pair[0] < 0, -len(pair[1]))):
        for line in row:
            under = columns_under(columns, line)
            if not under:
                columns.insert(under.start, Column(line.left, line.right, {number}))
            elif len(under) == 1:
                column = columns[under.start]
                column.left, column.right = min(column.left, line.left), max(column.right, line.right)
                column.rows.add(number)
    return _with_strays_joined(columns)


def _names(header: list[Row], body: list[Row]) -> Row:
    """The header's fullest row, and the first column's header if that stands in another."""
    names = max(reversed(header), key=len, default=[])
    first = min((row[0] for row in header), key=_LEFT, default=None)
    if first and first.right < names[0].left and len(names) < max(map(len, body)):
        cell = min((row[0] for row in body), key=_LEFT)
        if first.left - cell.right < names[0].left - first.right:
            return [first, *names]
    return names


def columns_under(columns: list[Column], line: Line) -> range:
    return range(bisect_right(columns, line.left, key=_RIGHT), bisect_left(columns, line.right, key=_LEFT))


def nearest(columns: list[Column], line: Line) -> int:
    under = columns_under(columns, line)
    if under:
        return under.start
    beside = range(max(under.start - 1, 0), min(under.start + 1, len(columns)))
    return min(beside, key=lambda n: max(columns[n].left - line.right, line.left - columns[n].right))


def _with_strays_joined(columns: list[Column]) -> list[Column]:
    """A header at the left or in the middle of a wide column may not reach over the figures at its right."""
    kept: list[Column] = []
    for is_stray, run in groupby(columns, lambda column: -1 not in column.rows or len(column.rows) == 1):
        strays = list(run)
        names, cells = [c for c in strays if is_stray and -1 in c.rows], [c for c in strays if -1 not in c.rows]
        if not kept and len(cells) > len(names):  # the first column needs no header
            cells = cells[1:]
        is_even = len(names) == len(cells)
        pairs = list(zip(names, cells, strict=True)) if is_even else _nearest_pairs(strays, {*names, *cells})
        for name, column in pairs if is_stray else ():
            column.left, column.right = min(column.left, name.left), max(column.right, name.right)
            name.rows = set()
        kept += [column for column in strays if column.rows]
    for last, column in pairwise(kept):
        last.right = min(last.right, column.left)
    return kept


def _nearest_pairs(strays: list[Column], free: set[Column]) -> list[tuple[Column, Column]]:
    pairs = []
    for one, other in sorted(pairwise(strays), key=lambda pair: pair[1].left - pair[0].right):
        if {one, other} <= free and (-1 in one.rows) != (-1 in other.rows):
            pairs.append((one, other) if -1 in one.rows else (other, one))
            free -= {one, other}
    return pairs
