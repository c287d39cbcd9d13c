"""A chart as a PNG image."""

import io
import math
import re
import textwrap
import threading
from functools import cache
from typing import TYPE_CHECKING, Any
from unicodedata import category, east_asian_width

from agent.report import Chart
from agent.text.messages import translatable
from bot.presentation import charts
from bot.presentation.charts import LinedUp
from bot.presentation.text import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INCHES, DOTS_PER_INCH = 8, 150
MAX_SERIES, MAX_BARS, MAX_POINTS, MAX_LABEL = 24, 300, 5000, 200
# The widths of so many Latin letters fit under the plot, and so many labels if they are turned.
AXIS_LETTERS, TURNED_LABELS = 84, 30
FONT = "DejaVu Sans"
# After Okabe and Ito, to be told apart by the colour-blind. Further series differ in their marks too.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555", "#b8a800")
MARKERS, DASHES, HATCHES = "os^", ("-", "--", ":"), ("", "///", "...")
STYLE = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8c959f",
    "axes.axisbelow": True,
    "grid.color": "#e4e7eb",
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.12,
}
# matplotlib's settings and fonts are shared by all threads.
_DRAWING = threading.Lock()


class CannotDraw(Exception):
    """With the reason as its text, which quotes nothing of the chart."""


def draw(chart: Chart) -> bytes:
    data = charts.lined_up(chart)
    title, unit = one_line(f"{chart.title} {chart.caveat}"), one_line(chart.unit)
    texts = [title, unit, *data.labels, *data.names]
    _check_size(chart, data, texts)

    from matplotlib import style
    from matplotlib.figure import Figure

    with _DRAWING, style.context(["default", STYLE, {"font.family": _fonts_for("".join(texts))}]):
        figure = Figure(figsize=(INCHES, 4.2), dpi=DOTS_PER_INCH, layout="constrained")
        axes = figure.subplots()
        height = (_bars if chart.kind == "bar" else _lines)(axes, data, unit)
        names = [_wrapped(name, 36) for name in data.names]
        # A single series is named only if that says something that the title does not.
        if len(names) > 1 or one_line(chart.series[0].name).casefold() not in title.casefold():
            columns = max(1, min(len(names), AXIS_LETTERS // (min(36, max(map(_width, data.names))) + 8)))
            handles: list[Any] = [*(axes.containers if chart.kind == "bar" else axes.get_lines()[: len(names)])]
            figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False)
            height += 0.22 * math.ceil(len(names) / columns) * _most_lines(names)
        title = _wrapped(title, 66)
        figure.suptitle(title, x=0.015, ha="left", fontsize=13)
        figure.set_figheight(height + 0.25 * title.count("\n"))
        figure.savefig(output := io.BytesIO(), format="png")
    return output.getvalue()


def _check_size(chart: Chart, data: LinedUp, texts: list[str]) -> None:
    values = [abs(point.y) for row in data.points for point in row if point]
    most = MAX_BARS if chart.kind == "bar" else MAX_POINTS
    if not values:
        raise CannotDraw(translatable("it has no values"))
    if len(data.names) > MAX_SERIES or len(data.names) * len(data.labels) > most:
        raise CannotDraw(
            translatable("a picture holds {most} series and {other:,} values").format(most=MAX_SERIES, other=most)
        )
    if max(map(len, texts)) > MAX_LABEL:
        raise CannotDraw(translatable("a label in a picture holds {most} characters").format(most=MAX_LABEL))
    if max(values) > 1e100:
        raise CannotDraw(translatable("its values are too large for an axis"))


def _lines(axes: "Axes", data: LinedUp, unit: str) -> float:
    """Returns the height that it needs, in inches."""
    places = _places(data.labels)
    for index, row in enumerate(data.points):
        # A missing point leaves a gap, since a line across it would make up a value.
        values, turn = [point.y if point else math.nan for point in row], index // len(COLOURS)
        look: dict[str, Any] = {
            "color": COLOURS[index % len(COLOURS)],
            "marker": MARKERS[turn],
            "linestyle": DASHES[turn],
        }
        axes.plot(places, values, markersize=5 if len(places) <= 40 else 2, **look)
    _value_axis(axes, unit, "y")
    return 4.0 + _label_axis(axes, places, data.labels)


def _places(labels: list[str]) -> list[float]:
    """Years stand as far apart as they are, so that a slope means the same everywhere."""
    years = [float(label) for label in labels if re.fullmatch("[0-9]{4}", label)]
    return years if len(years) == len(labels) and years == sorted(set(years)) else [*map(float, range(len(labels)))]


def _bars(axes: "Axes", data: LinedUp, unit: str) -> float:
    count, groups = len(data.names), len(data.labels)
    # Every bar needs its label, and lying bars have room for any.
    lying = groups > TURNED_LABELS or max(map(_width, data.labels)) > max(10, AXIS_LETTERS / groups - 2)
    thickness = 0.8 / count
    figures = [charts.figure(point.y) for row in data.points for point in row if point]
    for index, row in enumerate(data.points):
        given = {at + (index - (count - 1) / 2) * thickness: point.y for at, point in enumerate(row) if point}
        look: dict[str, Any] = {"color": COLOURS[index % len(COLOURS)], "hatch": HATCHES[index // len(COLOURS)]}
        bars = (axes.barh if lying else axes.bar)(list(given), list(given.values()), thickness, **look)
        if lying or count * groups * (max(map(len, figures)) + 1) <= AXIS_LETTERS * 0.9:
            axes.bar_label(bars, list(map(charts.figure, given.values())), padding=2, fontsize=8)
    _value_axis(axes, unit, "x" if lying else "y")
    if not lying:
        axes.margins(y=0.1)
        return 4.0 + _label_axis(axes, [*map(float, range(groups))], data.labels)
    labels = [_wrapped(label, 34) for label in data.labels]
    axes.set_yticks(range(groups), labels)
    axes.set_ylim(groups - 0.5, -0.5)
    axes.margins(x=0.15)
    axes.locator_params(axis="x", nbins=5)
    return 1.4 + groups * max(0.2 * count + 0.1, 0.18 * _most_lines(labels) + 0.1)


def _value_axis(axes: "Axes", unit: str, name: str) -> None:
    axis = axes.xaxis if name == "x" else axes.yaxis
    axis.set_major_formatter(lambda value, _: charts.figure(float(f"{value:.12g}")))
    axis.set_label_text(_wrapped(unit, 40))
    axis.grid(True)
    low, high = axis.get_data_interval()
    if low < 0 <= high:
        (axes.axvline if name == "x" else axes.axhline)(0, color="#59636e", linewidth=0.8)


def _label_axis(axes: "Axes", places: list[float], labels: list[str]) -> float:
    """Labels that would run into each other are turned, and then thinned out. Returns the height that they take."""
    span, shown = places[-1] - places[0], {places[0]: labels[0]}
    last, nearest = places[0], span or 1
    for place, label in zip(places[1:], labels[1:], strict=True):
        if place - last >= span / TURNED_LABELS:
            shown[place], nearest, last = label, min(nearest, place - last), place
    room = int(AXIS_LETTERS * nearest / (span + nearest)) - 2
    if max(_width(word) for label in shown.values() for word in label.split()) <= room or room >= 16:
        texts = [_wrapped(label, room) for label in shown.values()]
        axes.set_xticks(list(shown), texts)
        return 0.18 * _most_lines(texts)
    # Upright, since slanted labels would need more room at the left than the picture has.
    lines, widest = max(1, room // 3), max(map(_width, shown.values()))
    texts = [_wrapped(label, max(20, widest * 3 // (2 * lines))) for label in shown.values()]
    axes.set_xticks(list(shown), texts, rotation=90)
    return 0.085 * max(_width(line) for text in texts for line in text.split("\n"))


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, max(1, width * len(text) // max(1, _width(text))))


def _most_lines(texts: list[str]) -> int:
    return 1 + max(text.count("\n") for text in texts)


def _fonts_for(text: str) -> list[str]:
    """matplotlib's own font, and installed ones for the letters that it lacks, which it would draw as boxes."""
    from matplotlib import font_manager

    families = [FONT]
    missing = {ord(letter) for letter in text if category(letter) != "Cf"} - _letters(font_manager.findfont(FONT))
    # Installed fonts are looked up afresh, since matplotlib's own list is from the day on which it first ran.
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if missing else []:
        if missing & _letters(path):
            font_manager.fontManager.addfont(path)
            families.append(font_manager.get_font(path).family_name)
            if not (missing := missing - _letters(path)):
                break
    if missing:
        raise CannotDraw(translatable("no font on the machine that runs Footnote has all the letters of its labels"))
    return families


def _plainest_first(path: str) -> tuple[bool, bool, int, str]:
    name = path.lower()
    return "sans" not in name, "regular" not in name, len(name), name


@cache
def _letters(path: str) -> frozenset[int]:
    """Empty for a file that matplotlib cannot draw with, such as a font of coloured emoji."""
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
