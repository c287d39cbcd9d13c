"""Finds the header of a table in a text file, which no markup points out."""

import re
from collections.abc import Sequence
from itertools import compress

from agent.reading.errors import ReadError
from agent.reading.grid import Grid, Span, is_figure

Rows = list[list[str]]

_SAMPLED_ROWS = 30
_MOST_CELLS = 50_000_000
_KINDS = re.compile(
    r"(?P<year>(?:19|20)\d\d$)|(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b|\d{4}-\d\d$|\d\d?:\d\d)"
    r"|(?P<address>https?://|[\w.+-]{1,64}@\w)|(?P<answer>(?:true|false|yes|no)$)",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[].{1,20}[)\]]")


def grid_of(rows: Rows, bands: Sequence[int] = ()) -> Grid:
    """Short rows are padded, and columns with nothing in them are left out."""
    if not rows:
        return Grid([])
    width = max(map(len, rows))
    if width * len(rows) > _MOST_CELLS:
        raise ReadError("too_large", f"its table of {len(rows):,} rows and {width:,} columns has too many cells")
    if min(map(len, rows)) < width:
        rows = [row + [""] * (width - len(row)) for row in rows]
    used = [any(row[column].strip() for row in rows) for column in range(width)]
    if not all(used):
        rows = [list(compress(row, used)) for row in rows]
    spans = [Span(row, 0, 1, sum(used)) for row in bands]
    if _has_two_header_rows(rows):
        return Grid(rows, _group_spans(rows[0]) + spans, header_rows=2)
    return Grid(rows, spans, header_rows=int(has_header(rows)))


def names_columns(rows: Rows) -> bool:
    """Whether the first row plainly does: it has a word where the rows below have figures, dates or the like."""
    pairs = _first_and_rest(rows)
    return any(rest and first != rest and first != "figure" for first, rest in pairs) and not any(
        first == "figure" == rest for first, rest in pairs
    )


def has_header(rows: Rows) -> bool:
    """Most files have one, so it takes a first row that is like the others to say that there is none."""
    if len(rows) < 2 or rows[0][0].rstrip().endswith((":", "：")):
        return False
    if not rows[0][0].strip() and rows[1][0].strip():
        return True
    pairs = _first_and_rest(rows)
    like = sum(bool(first) and first == rest for first, rest in pairs)
    unlike = sum(bool(rest) and first != rest and first != "figure" for first, rest in pairs)
    return not like or unlike >= like


def _first_and_rest(rows: Rows) -> list[tuple[str, str]]:
    """For each column that the first row fills, the kind of that cell and the kind of most of those below."""
    pairs = []
    for column, first in enumerate(rows[0]):
        if first.strip():
            cells = (row[column].strip() for row in rows[1:_SAMPLED_ROWS] if column < len(row))
            kinds = [_kind(cell) for cell in cells if cell]
            pairs.append((_kind(first.strip()), max(sorted(set(kinds)), key=kinds.count, default="")))
    return pairs


def _kind(cell: str) -> str:
    """Empty for words."""
    if found := _KINDS.match(cell):
        return found.lastgroup or ""
    return "figure" if is_figure(cell) else ""


def _has_two_header_rows(rows: Rows) -> bool:
    """Merged headers are saved with gaps after them or repeated, and units may have a row of their own."""
    if len(rows) < 3:
        return False
    first, second = ([cell.strip() for cell in row] for row in rows[:2])
    units = any(second[1:]) and all(_UNIT.fullmatch(cell) for cell in second[1:] if cell)
    gaps = (not all(first[1:]) or len(set(first)) < len(first)) and all(second[1:])
    return (
        (units or gaps or not second[0]) and names_columns(rows[1:_SAMPLED_ROWS]) and "figure" not in map(_kind, first)
    )


def _group_spans(row: list[str]) -> list[Span]:
    starts = [column for column, cell in enumerate(row) if column and cell.strip()]
    ends = [*starts[1:], len(row)]
    return [Span(0, start, 1, end - start) for start, end in zip(starts, ends, strict=False) if end - start > 1]
