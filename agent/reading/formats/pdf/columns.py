"""Finds a page's columns of text, and the order in which they are read."""

from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from agent.reading.formats.pdf.parts import Line, Row, drawn_together, rows_of

_MOST_GUTTERS, _DEEPEST = 8, 8
_NARROWEST = 7
"""In ems, of a column of text."""


def columns_of(rows: list[Row], depth: int = 0) -> list[list[Row]]:
    """In reading order. What reaches across the columns counts as one of its own."""
    for gutter in _gutters(rows) if depth < _DEEPEST else ():
        pieces: list[list[Row]] = []
        across: list[Row] = []
        for is_clear, run in groupby(rows, lambda row, x=gutter: not any(c.left < x < c.right for c in row)):  # type: ignore[misc]
            stretch = list(run)
            for part, is_parted in _parts(stretch, gutter) if is_clear else [(stretch, False)]:
                if is_parted:
                    pieces += [across, *map(rows_of, _sides(part, gutter))]
                    across = []
                else:
                    across += part
        if pieces:
            return [column for piece in [*pieces, across] if piece for column in columns_of(piece, depth + 1)]
    return [rows]


def _gutters(rows: list[Row]) -> list[float]:
    """Places just left of where a second column may begin: text beside other text, or a jump up the page."""
    edges = Counter(round(line.left) for row in rows for line in row[1:] if _is_prose(line))
    drawn = sorted([line for row in rows for line in row], key=attrgetter("order"))
    for n, (last, line) in enumerate(pairwise(drawn), 1):
        if last.base - line.base > 1.5 * line.size and line.left > last.right:
            edges[round(min(next_.left for next_ in drawn[n : n + 8] if next_.left > last.right))] += 2
    return sorted(edge - 2.5 for edge, count in edges.most_common(_MOST_GUTTERS) if count > 1)


def _is_prose(line: Line) -> bool:
    return line.right - line.left > _NARROWEST * line.size and (line.text.count(" ") > 1 or not line.text.isascii())


def _sides(rows: list[Row], gutter: float) -> tuple[list[Line], list[Line]]:
    lines = [line for row in rows for line in row]
    return [line for line in lines if line.left < gutter], [line for line in lines if line.left >= gutter]


def _parts(rows: list[Row], gutter: float) -> list[tuple[list[Row], bool]]:
    """Rows that leave the gutter clear are columns or a table. Each stretch, and whether it is columns."""
    groups = drawn_together(rows)
    tall = sum(len(group) > 1 and all(_sides(group, gutter)) for group in groups)
    parts: list[tuple[list[Row], bool]] = []
    for is_columns, run in groupby(groups, lambda group: _is_drawn_as_columns(group, gutter, tall == 1)):
        if is_columns:
            parts += [(group, True) for group in run]
        else:
            parts += _by_their_looks([row for group in run for row in group], gutter)
    # The first column may begin higher than the second, and the second may end lower.
    for (above, is_columns), (below, are_columns) in pairwise(parts):
        while is_columns > are_columns and below and below[0][0].left > gutter:
            above.append(below.pop(0))
        while are_columns > is_columns and above and _leads_into(above[-1], below[0], gutter):
            below.insert(0, above.pop())
        if are_columns > is_columns and len(above) == 1 and _heads_each(above[0], below[0], gutter):
            below.insert(0, above.pop())
    return parts


def _leads_into(row: Row, below: Row, gutter: float) -> bool:
    return row[-1].right < gutter and below[0].base - row[0].base < 2.2 * row[0].size


def _heads_each(row: Row, below: Row, gutter: float) -> bool:
    stands_out = all(line.bold or line.size > below[0].size for line in row)
    return stands_out and row[0].left < gutter < row[-1].left and below[0].base - row[0].base < 3.5 * row[0].size


def _is_drawn_as_columns(rows: list[Row], gutter: float, is_only_one: bool) -> bool:
    """One side, then the other. So is a table's row of wrapped cells, but that is one of several, and short."""
    if len(rows) < 2:
        return False
    left, right = _sides(rows, gutter)
    if not left or not right:
        return False
    drawn = sorted(left + right, key=attrgetter("order"))
    changes = sum((last.left < gutter) != (line.left < gutter) for last, line in pairwise(drawn))
    if changes > 1 + len(rows) / 8:
        return False
    prose = [sum(map(_is_prose, side)) for side in (left, right)]
    if len(rows) >= 10 and min(len(left), len(right)) >= 4:
        is_level = sum(row[0].left < gutter <= row[-1].left for row in rows) > 0.9 * len(rows)
        return min(prose) >= 3 or not is_level or all(len(side) > 1.7 * len(rows) for side in (left, right))
    return (len(rows) >= 10 and prose[0] >= 8) or (
        is_only_one and prose[0] > 1 and _flows(left) and prose[1] > 1 and _are_as_wide(left, right)
    )


def _are_as_wide(left: list[Line], right: list[Line]) -> bool:
    widths = [max(line.right - line.left for line in side) for side in (left, right)]
    return max(widths) < 1.3 * min(widths)


def _by_their_looks(rows: list[Row], gutter: float) -> list[tuple[list[Row], bool]]:
    """For columns that are drawn row by row, or in no order."""
    if len(rows) < 3:
        return [(rows, False)]
    step = median(below[0].base - row[0].base for row, below in pairwise(rows))
    bands = [[rows[0]]]
    for above, row in pairwise(rows):
        size = min(above[0].size, row[0].size)
        if row[0].base - above[0].base > max(1.5 * step, 1.7 * size) or row[0].size < above[0].size - 2:
            bands.append([])
        bands[-1].append(row)
    parts = []
    for has_prose, run in groupby(bands, lambda band: sum(_is_prose(line) for row in band for line in row) > 1):
        stretch = [row for band in run for row in band]
        parts.append((stretch, has_prose and _look_like_columns(stretch, gutter)))
    return parts


def _look_like_columns(rows: list[Row], gutter: float) -> bool:
    left, right = _sides(rows, gutter)
    right = [line for line in right if line.left < gutter + 3 * line.size]
    if len(left) < 3 or not _flows(left) or not _flows(right):
        return False
    # A table's cells begin together, row after row. Paragraphs side by side do so only by chance.
    starts = [_fresh_starts(side) for side in (left, right)]
    together = len(starts[0] & starts[1])
    return together < (2 if _are_as_wide(left, right) else 1) or together <= 0.7 * min(map(len, starts))


def _flows(lines: list[Line]) -> bool:
    """Whether these are mostly full lines of sentences that run on from one to the next."""
    if len(lines) < 2:
        return False
    width = max(line.right - line.left for line in lines)
    full = sum(_is_prose(line) and line.right - line.left > 0.65 * width for line in lines)
    going_on = sum(line.text[:1].isalpha() and not line.text[0].isupper() for line in lines[1:])
    going_on += sum(line.text[-1:] == "," or line.text.rpartition(" ")[2].islower() for line in lines[:-1]) // 3
    return full >= 0.5 * len(lines) and going_on >= 0.4 * (len(lines) - 1)


def _fresh_starts(lines: list[Line]) -> set[int]:
    """The baselines of those after the first that begin something new."""
    width = max(line.right - line.left for line in lines)
    return {
        round(line.base)
        for above, line in pairwise(lines)
        if not line.text[:1].islower()
        and (
            line.base - above.base > 1.6 * line.size
            or above.right - above.left < 0.65 * width
            or above.text.endswith(".")
        )
    }
