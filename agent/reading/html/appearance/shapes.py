"""Tells a tick, a cross and a dash by their outlines, for icons that have no name."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from agent.reading.html.tree import Element
from agent.table import NO, YES

DASH = "–"
Point = tuple[float, float]

_LONGEST_PATH = 3000
_NUMBER = r"[\s,]{0,40}+([-+]?(?:\d{1,9}\.?\d{0,20}|\.\d{1,20})(?:e[-+]?\d\d?)?)"
_ARGUMENTS = {
    command: re.compile(_NUMBER * count) for command, count in zip("mlthvcsq", (2, 2, 2, 1, 1, 6, 4, 4), strict=True)
} | {"a": re.compile(_NUMBER * 3 + r"[\s,]{0,40}+([01])" * 2 + _NUMBER * 2)}
_STROKES = {
    YES: [((0.0, 0.55), (0.35, 1.0)), ((0.35, 1.0), (1.0, 0.0))],
    NO: [((0.0, 0.0), (1.0, 1.0)), ((0.0, 1.0), (1.0, 0.0))],
}
_NEAR = 0.22
"""As a share of the icon's size: a bold stroke's outline lies this far from its middle."""


def sign_drawn_by(svg: Element) -> str:
    """YES, NO, DASH, or "" for any other picture."""
    paths = []
    for part in svg.iter("path", "polyline", "polygon", "line"):
        ends = " ".join(part.get(name, "0") for name in ("x1", "y1", "x2", "y2"))
        if next(part.iterancestors("defs", "clippath", "mask"), None) is None or svg.tag == "symbol":
            paths.append(part.get("d") or f"M{part.get('points') or ends}")
    return _sign(tuple(paths)) if sum(map(len, paths)) < _LONGEST_PATH else ""


@lru_cache(maxsize=1024)
def _sign(paths: tuple[str, ...]) -> str:
    outlines = sorted((line for path in paths for line in _outlines(path) if len(set(line)) > 1), key=_extent)
    # A circle or square may frame the sign, and the icon's canvas may frame that.
    for kept in range(len(outlines), max(0, len(outlines) - 4), -1):
        if sign := _recognised(outlines[:kept]):
            return sign
        if kept > 1 and _extent(outlines[kept - 1]) < _extent(outlines[kept - 2]) * 1.05 and kept < len(outlines):
            break
    return ""


def _extent(line: list[Point]) -> float:
    return sum(max(values) - min(values) for values in zip(*line, strict=True))


def _recognised(outlines: list[list[Point]]) -> str:
    xs, ys = zip(*(point for line in outlines for point in line), strict=True)
    left, top, width, height = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    if height < width * 0.25:
        return DASH if len(outlines) == 1 else ""
    if not 0.55 < height / (width or 1e-9) < 1.3:
        return ""
    scaled = [[((x - left) / width, (y - top) / height) for x, y in line] for line in outlines]
    drawn = [stroke for line in scaled for stroke in pairwise(line)]
    return next((sign for sign, ideal in _STROKES.items() if _covers(ideal, drawn) and _covers(drawn, ideal)), "")


def _covers(strokes: list[tuple[Point, Point]], others: list[tuple[Point, Point]]) -> bool:
    points = (point for a, b in others for point in (a, ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), b))
    return all(any(_distance(point, *stroke) < _NEAR for stroke in strokes) for point in points)


def _distance(point: Point, a: Point, b: Point) -> float:
    across, down = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * across + (point[1] - a[1]) * down) / (across**2 + down**2 or 1)
    along = min(1, max(0, along))
    return math.dist(point, (a[0] + along * across, a[1] + along * down))


def _outlines(path: str) -> list[list[Point]]:
    """The corners of each of a path's parts. Curves count as straight, but for a point that gives an arc its bulge."""
    lines: list[list[Point]] = [[]]
    x = y = 0.0
    for command, rest in re.findall(r"([MLTHVCSQAZmlthvcsqaz])([^MLTHVCSQAZmlthvcsqaz]*)", path):
        kind, at = command.lower(), 0
        if kind == "z" and lines[-1]:
            lines[-1].append(lines[-1][0])
            x, y = lines[-1][0]
        while kind != "z" and (found := _ARGUMENTS[kind].match(rest, at)):
            values = [float(value) for value in found.groups()]
            base = (x, y) if command.islower() else (0.0, 0.0)
            to_x = x if kind == "v" else base[0] + values[-1 if kind == "h" else -2]
            to_y = y if kind == "h" else base[1] + values[-1]
            if kind == "m" and not at:
                lines.append([])
            elif kind == "a" and (values[3] or math.dist((x, y), (to_x, to_y)) > 1.9 * values[0]):
                side = (0.5 if values[4] else -0.5) * max(1, 2 * values[0] / (math.dist((x, y), (to_x, to_y)) or 1))
                lines[-1].append(((x + to_x) / 2 + (to_y - y) * side, (y + to_y) / 2 - (to_x - x) * side))
            x, y, at = to_x, to_y, found.end()
            lines[-1].append((x, y))
    return lines
