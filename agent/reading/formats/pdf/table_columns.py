"""The columns of a table without rules between them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import attrgetter

from agent.reading.formats.pdf.parts import Line, Row

_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")


@dataclass(slots=True)
class Column:
    left: float
    right: float
    rows: set[int]
    """Those that have something in it, the header's below zero."""


def find_columns(body: list[Row], header: list[Row]) -> list[Column]:
    """The fullest rows lay them out, so that a cell that covers several does not make them one."""
    columns: list[Column] = []
    fullest = max(range(len(header)), key=lambda n: (len(header[n]), n), default=0)
    numbered = [*enumerate(body), *[(-1, row) for row in header[fullest : fullest + 1]]]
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
    for number, column in enumerate(columns):
        last, after = kept[-1] if kept else None, columns[number + 1] if number + 1 < len(columns) else None
        if last and not last.rows & column.rows and {-1} in (last.rows, column.rows):
            # Of a bare header between two columns without one, the nearer gets it. The first column needs none.
            is_next_ones = column.rows == {-1} and after and -1 not in after.rows
            if after and is_next_ones and (len(kept) == 1 or after.left - column.right < column.left - last.right):
                kept.append(column)
            elif len(kept) == 1 and column.rows == {-1} and len(columns) > 2:
                kept.append(column)
            else:
                last.right, last.rows = column.right, last.rows | column.rows
        else:
            kept.append(column)
    return kept
