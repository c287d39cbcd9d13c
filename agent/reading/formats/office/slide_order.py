"""The order in which the shapes of a slide are read. The file has them in the order of their drawing."""

from itertools import groupby, pairwise
from typing import Any, NamedTuple

_OVERLAP = 0.08
"""Boxes are drawn larger than their text, so neighbours may overlap by this share of their size."""


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    content: Any


def in_reading_order(boxes: list[Box]) -> list[Box]:
    """Cuts the slide where the gaps are widest, so that what stands close together is read together."""
    if len(boxes) < 2:
        return boxes
    (rows, row_gap), (columns, column_gap) = _cut(boxes, "top", "height"), _cut(boxes, "left", "width")
    if len(rows) == len(columns) == 1:
        first, *rest = sorted(boxes, key=lambda box: (box.top, box.left))
        return [first, *(in_reading_order(rest) if len(rest) < 100 else rest)]
    if len(columns) > 1:
        # Cards side by side are alike in width, and lines of a name and its value are alike in height.
        are_cards, are_lines = _alike(columns, "width"), _alike(rows, "height")
        by_columns = column_gap > row_gap if are_cards == are_lines else are_cards
        pieces = columns if len(rows) == 1 or by_columns else rows
    else:
        # Between the lines that run across the slide there may be columns.
        runs = [[box for row in run for box in row] for _, run in groupby(rows, lambda row: len(row) > 1)]
        pieces = runs if len(runs) > 1 else rows
    return [box for piece in pieces for box in in_reading_order(piece)]


def _alike(pieces: list[list[Box]], size: str) -> bool:
    sizes = [max(getattr(box, size) for box in piece) for piece in pieces]
    return min(sizes) >= max(sizes) * 0.8


def _cut(boxes: list[Box], start: str, size: str) -> tuple[list[list[Box]], float]:
    """The pieces along one axis, and the widest gap between them."""
    ordered = sorted(boxes, key=lambda box: getattr(box, start))
    gaps: dict[int, int] = {}
    reach = core_reach = getattr(ordered[0], start)
    for place, box in enumerate(ordered):
        begin, length = getattr(box, start), getattr(box, size)
        if place and begin + length * _OVERLAP >= core_reach:
            gaps[place] = max(0, begin - reach)
        reach, core_reach = max(reach, begin + length), max(core_reach, begin + length * (1 - _OVERLAP))
    return [ordered[a:b] for a, b in pairwise([0, *gaps, len(ordered)])], max(gaps.values(), default=0)
