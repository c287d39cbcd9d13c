"""A chart's points, lined up under one row of labels."""

import math
import re
from collections import Counter
from typing import NamedTuple

from agent.report import Chart, Point, Report
from agent.text.messages import translate
from bot.presentation.text import one_line

_NUMERIC = re.compile(r"[0-9]{1,9}(?:-[0-9]{2}){0,2}")
_Place = tuple[str, int]
"""A label, and which of its repeats within one series."""


class LinedUp(NamedTuple):
    labels: list[str]
    names: list[str]
    points: list[list[Point | None]]
    """For each series, an entry for each label."""


def lined_up(chart: Chart) -> LinedUp:
    placed = []
    for series in chart.series:
        seen: Counter[str] = Counter()
        points = {}
        for point in series.points:
            seen[label := one_line(point.x) or "–"] += 1
            points[label, seen[label]] = point if math.isfinite(point.y) else None
        placed.append(points)
    order = _merged([list(points) for points in placed])
    names = [one_line(series.name) or translate("Value") for series in chart.series]
    return LinedUp([label for label, _ in order], names, [list(map(points.get, order)) for points in placed])


def caption(chart: Chart) -> str:
    unit = one_line(chart.unit)
    return " ".join(
        filter(None, [one_line(chart.title) or translate("Chart"), unit and f"({unit})", one_line(chart.caveat)])
    )


def is_tabled(report: Report, chart: Chart) -> bool:
    """Whether a table beside it gives all its values, so that they need not be listed again."""
    rows = [set(row.values) for table in report.tables if table.section == chart.section for row in table.rows]
    points = [{point.x, figure(point.y)} for series in chart.series for point in series.points]
    return bool(rows) and not chart.caveat and all(any(point <= row for row in rows) for point in points)


def figure(value: float) -> str:
    """With every digit that it has."""
    return f"{value + 0.0:,.15g}"


def _merged(orders: list[list[_Place]]) -> list[_Place]:
    """One order that keeps each series' own, although each may lack labels that others have."""
    every = dict.fromkeys(place for order in orders for place in order)
    # Years and days have an order even where no series holds two of them together.
    if all(_NUMERIC.fullmatch(label) for label, _ in every) and all(one == sorted(one, key=_value) for one in orders):
        return sorted(every, key=_value)
    merged: list[_Place] = []
    for order in orders:
        known, waiting = set(merged), list[_Place]()
        before: dict[_Place, list[_Place]] = {}
        for place in order:
            if place in known:
                before[place], waiting = waiting, []
            else:
                waiting.append(place)
        merged = [each for place in merged for each in (*before.get(place, []), place)] + waiting
    return merged


def _value(place: _Place) -> tuple[list[int], int]:
    return [int(part) for part in place[0].split("-")], place[1]
