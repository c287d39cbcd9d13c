"""The rules and dots that are drawn on a page."""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from pypdfium2 import PdfMatrix, PdfPage, raw

from agent.reading.formats.pdf.parts import Box, Drawing, Rule
from agent.reading.formats.pdf.pdfium import Edges, filled_in, handle, handles, unchecked, upright

THIN = 3.2
"""A shape this narrow is a line, and lines this near each other are one."""
_LARGEST_DOT = 7
_DEEPEST_FORM = 8
_page_object = unchecked("FPDFPage_GetObject", ctypes.c_void_p)
_form_object, _form_size = unchecked("FPDFFormObj_GetObject", ctypes.c_void_p), unchecked("FPDFFormObj_CountObjects")
_type, _bounds = unchecked("FPDFPageObj_GetType"), unchecked("FPDFPageObj_GetBounds")
_matrix, _mode = unchecked("FPDFPageObj_GetMatrix"), unchecked("FPDFPath_GetDrawMode")
_steps, _step = unchecked("FPDFPath_CountSegments"), unchecked("FPDFPath_GetPathSegment", ctypes.c_void_p)
_step_type, _point = unchecked("FPDFPathSegment_GetType"), unchecked("FPDFPathSegment_GetPoint")
_Rectangle = tuple[float, ...]
"""Left, bottom, right and top, on PDF's axes."""


def drawing_of(page: PdfPage, turns: int) -> Drawing:
    objects = handles(map(_page_object, repeat(handle(page.raw)), range(raw.FPDFPage_CountObjects(page))))
    drawing = Drawing()
    for left, top, right, bottom in zip(*_upright_edges(list(_shapes(objects)), turns), strict=True):
        width, height = right - left, bottom - top
        if min(width, height) > 1.5 and max(width, height) < min(_LARGEST_DOT, 1.2 * min(width, height)):
            drawing.dots.append(((top + bottom) / 2, right))
        elif height < min(THIN, width / 2):
            drawing.across.append(Rule((top + bottom) / 2, left, right))
        elif width < min(THIN, height / 2):
            drawing.upright.append(Rule((left + right) / 2, top, bottom))
    return Drawing(_unbroken(drawing.across), _unbroken(drawing.upright), sorted(drawing.dots))


def upright_boxes(rectangles: list[_Rectangle], turns: int) -> list[Box]:
    return list(map(Box, *_upright_edges(rectangles, turns)))


def _upright_edges(rectangles: list[_Rectangle], turns: int) -> Edges:
    left, bottom, right, top = ([rectangle[n] for rectangle in rectangles] for n in range(4))
    return upright(left, top, right, bottom, turns)


def between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_right(rules, (high,))]


def _shapes(objects: list[Any], depth: int = 0) -> Iterator[_Rectangle]:
    kinds = list(map(_type, objects))
    paths = [shape for shape, kind in zip(objects, kinds, strict=True) if kind == raw.FPDF_PAGEOBJ_PATH]
    bounds = filled_in(_bounds, None, paths, 4, 4)
    for path, left, bottom, right, top in zip(paths, *(bounds[n::4] for n in range(4)), strict=True):
        if min(right - left, top - bottom) < THIN or max(right - left, top - bottom) < _LARGEST_DOT:
            yield left, bottom, right, top
        else:
            yield from _sides(path)
    if raw.FPDF_PAGEOBJ_FORM in kinds and depth < _DEEPEST_FORM:
        for form in (shape for shape, kind in zip(objects, kinds, strict=True) if kind == raw.FPDF_PAGEOBJ_FORM):
            inside = handles(map(_form_object, repeat(form), map(ctypes.c_ulong, range(_form_size(form)))))
            matrix = PdfMatrix(*filled_in(_matrix, None, [form], 6))
            yield from (matrix.on_rect(*shape) for shape in _shapes(inside, depth + 1))


def _sides(path: Any) -> Iterator[_Rectangle]:
    """The straight strokes of a frame or a grid. The edges of a shaded area are no rules."""
    count, filled, stroked = _steps(path), ctypes.c_int(), ctypes.c_int()
    _mode(path, ctypes.byref(filled), ctypes.byref(stroked))
    if count <= 5 and not stroked:
        return
    steps = handles(map(_step, repeat(path), range(count)))
    a, b, c, d, e, f = filled_in(_matrix, None, [path], 6)
    points = filled_in(_point, None, steps, 2, 2)
    last_x = last_y = 0.0
    for kind, across, up in zip(map(_step_type, steps), points[0::2], points[1::2], strict=True):
        x, y = a * across + c * up + e, b * across + d * up + f
        if kind == raw.FPDF_SEGMENT_LINETO and (abs(x - last_x) < 0.3 or abs(y - last_y) < 0.3):
            yield min(x, last_x), min(y, last_y), max(x, last_x), max(y, last_y)
        last_x, last_y = x, y


def _unbroken(rules: list[Rule]) -> list[Rule]:
    """A table's rule is often drawn cell by cell, or twice."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule.at - levels[-1][0].at < THIN:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    whole: list[Rule] = []
    for level in levels:
        (start, end), *others = sorted([rule[1:] for rule in level])
        for next_start, next_end in others:
            if next_start - end > THIN:
                whole.append(Rule(level[0].at, start, end))
                start = next_start
            end = max(end, next_end)
        whole.append(Rule(level[0].at, start, end))
    return whole
