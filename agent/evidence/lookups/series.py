"""Figures by year or date, from a table that has those down its side or along its top."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from agent.document import Page
from agent.evidence.wording import current
from agent.table import Cell, Row
from agent.text import find_dates, find_figures, years_in

LEAST_POINTS, MOST_ROWS = 3, 200


class Point(NamedTuple):
    period: str
    year: int
    written: str
    value: float
    row: Row


class TimeSeries(NamedTuple):
    page: Page
    name: str
    period_name: str
    caption: str
    unit: str
    points: list[Point]
    """Oldest first."""


def series_in(page: Page) -> Iterator[TimeSeries]:
    for table in page.tables:
        rows = list(islice(table.rows(page.text), MOST_ROWS + 1))
        lines = [(row.name, [(cell.column, cell, row) for cell in row.cells]) for row in rows]
        columns: dict[str, list[tuple[str, Cell, Row]]] = {}
        for row in rows:
            for cell in row.cells:
                columns.setdefault(cell.column, []).append((row.name, cell, row))
        for name, cells in [*columns.items(), *lines] if len(rows) <= MOST_ROWS else ():
            points = [point for period, cell, row in cells if (point := _point(period, cell, row))]
            if len({point.period for point in points}) == len(points) >= LEAST_POINTS and name:
                period = "".join(table.columns[:1]) if name in columns else ""
                is_newest_first = _when(points[0]) > _when(points[-1])
                yield TimeSeries(page, name, period, table.caption, table.unit, points[:: -1 if is_newest_first else 1])


def _when(point: Point) -> tuple[int, ...]:
    """Its year, and its month or quarter."""
    months = [month for day in find_dates(point.period)[0] for month, _ in day.meanings]
    return point.year, *(months or map(int, re.findall(r"(?<=[QH])\d", point.period)))


def _point(period: str, cell: Cell, row: Row) -> Point | None:
    years = years_in(period) or {day.year for day in find_dates(period)[0] if day.year}
    if not years or len(period) > 24:
        return None
    written = current(cell.value)
    figures = find_figures(written)[2]
    if len(figures) != 1 or not figures[0].values:
        return None
    figure = figures[0]
    sign = -1 if figure.sign < 0 or figure.bracketed else 1
    return Point(period, min(years), written, sign * float(figure.values[0].scaleb(figure.number.power)), row)
