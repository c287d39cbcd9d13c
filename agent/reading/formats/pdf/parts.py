"""What is found on a page. Positions are in points, with the text upright and y growing downwards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from agent.reading.anchors import Link
from agent.reading.grid import Grid
from agent.text import UNSPACED_CHARACTER


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Rule(NamedTuple):
    """A straight line, across or upright. `at` is its y or x, and it runs from `start` to `end` the other way."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Drawing:
    """Each list is sorted."""

    across: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    dots: list[tuple[float, float]] = field(default_factory=list)
    """The y and x of shapes small enough to be bullets."""


@dataclass(slots=True, eq=False)
class Line:
    """Words on one baseline, with no wide gap or rule between them."""

    text: str
    left: float
    right: float
    base: float
    size: float
    order: int
    """When the file draws it."""
    bold: bool = False
    fixed_width: bool = False
    table: "Tabular | None" = None
    """A ruled table or a form's field that stands here, in place of text."""


Row = list[Line]
"""Lines on one baseline, from the left."""


@dataclass(slots=True, eq=False)
class Tabular:
    grid: Grid
    columns: list[tuple[float, float]]
    """Where each begins and ends. A form's fields have none."""
    page: int = 0
    page_turns: list[tuple[int, int]] = field(default_factory=list)
    """Each later page that it goes on to, and the first row there."""


@dataclass(slots=True, eq=False)
class Paragraph:
    lines: list[Line]
    page: int
    marker: str | None = None
    """For an item of a list, its number; empty for a bullet."""
    level: int = 0
    """Of a heading or an item."""
    opens_column: bool = False
    is_turned: bool = False
    """Whether it runs another way than the rest of its page."""
    fills_last_line: bool = False
    cells: Row = field(default_factory=list)
    """If it is a single row with wide gaps, which may belong to a table on the next or last page."""
    page_turns: list[tuple[int, int]] = field(default_factory=list)
    """Each later page that it goes on to, and the first line there."""

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def is_heading(self) -> bool:
        return self.level > 0 and self.marker is None

    @property
    def rough_text(self) -> str:
        """With the hyphens at its lines' ends not yet looked at."""
        return " ".join([line.text for line in self.lines])


Part = Paragraph | Tabular


@dataclass(slots=True)
class Sheet:
    """One page."""

    rows: list[Row]
    drawing: Drawing
    top: float
    bottom: float
    asides: list[Line]
    """Text that runs another way than the rest, such as a stamp in the margin."""
    links: list[Link]


def rows_of(lines: Iterable[Line]) -> list[Row]:
    rows: list[Row] = []
    for line in sorted(lines, key=attrgetter("base")):
        if rows and line.base - rows[-1][0].base < 0.35 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    for row in rows:
        if len(row) > 1:
            row.sort(key=attrgetter("left"))
    return rows


def joined(row: Row) -> Line:
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda line: len(line.text))
    text, bold = " ".join([line.text for line in row]), all(line.bold for line in row)
    fixed_width = all(line.fixed_width for line in row)
    return Line(text, row[0].left, row[-1].right, main.base, main.size, row[0].order, bold, fixed_width)


def usual_size(lines: Iterable[Line]) -> float:
    """The size of type that most characters have."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def drawn_together(rows: list[Row]) -> list[list[Row]]:
    """Cut wherever all above is drawn before all below. Columns, or a table's row of wrapped cells, stay whole."""
    orders = [[line.order for line in row] for row in rows]
    earliest = list(accumulate(map(min, reversed(orders)), min))
    groups: list[list[Row]] = []
    last = float("-inf")
    for row, first, latest in zip(rows, reversed(earliest), map(max, orders), strict=True):
        if last < first:
            groups.append([])
        groups[-1].append(row)
        last = max(last, latest)
    return groups


def first_word_width(line: Line) -> float:
    """Estimated, with a space. In a script without spaces a line may break anywhere."""
    letters = 1 if UNSPACED_CHARACTER.match(line.text) else len(line.text.partition(" ")[0])
    return (line.right - line.left) * (letters + 1) / max(len(line.text), 1)
