"""A page as it is compared: sections within sections, each with its lines and tables."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from agent.digests.pages.change import Span
from agent.document import STRUCK_OUT, Block, BlockKind, Page
from agent.sections import Placed, placed_blocks
from agent.table import NO, YES, Cell, Table
from agent.text.money import PERIOD, find_amounts

SHORT = 80
"""A line of at most this length may be a name or a value."""
_NUMBERING = re.compile(r"(?:\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2}){1,3}\.|[a-z]\)|Step \d{1,3}[.:]) (?=[^\W\d])")

TextAt = Callable[[int, int], str]


@dataclass(eq=False, slots=True)
class Line:
    text: str
    """Without its number in a list, which an item above it may change."""
    span: Span
    kind: BlockKind
    block: int = 0
    """Where its block begins."""


@dataclass(eq=False, slots=True)
class Record:
    """A table's row."""

    values: list[str]
    span: Span
    starts: list[int]
    band: str = ""


@dataclass(eq=False)
class Sheet:
    """A table. If its columns have names, they are `header`."""

    header: Record | None
    rows: list[Record]
    naming: int
    """So many of the first columns say what a row is about."""
    span: Span


@dataclass(eq=False)
class Section:
    title: str = ""
    parent: "Section | None" = None
    start: int = 0
    heading: Line | None = None
    is_card: bool = False
    """Its bounds are the page's own. Other sections take in whatever follows them."""
    lines: list[Line] = field(default_factory=list)
    tables: list[Sheet] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @cached_property
    def path(self) -> tuple[str, ...]:
        return (*self.parent.path, self.title) if self.parent else ()

    @cached_property
    def content(self) -> list[str]:
        """Every line and row in it, and in the sections within it."""
        own = [line.text for line in self.lines] + ["\t".join(r.values) for one in self.tables for r in one.rows]
        return own + [text for child in self.children for text in (child.title, *child.content)]

    @cached_property
    def has_prices(self) -> bool:
        """Recurring ones, as a plan has."""
        opening = " ".join(text for text in self.content[:10] if len(text) <= SHORT)
        return bool(PERIOD.search(opening) and find_amounts(opening))

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline_of(page: Page, text_at: TextAt | None = None) -> Section:
    """`text_at` gives other words for a span of the page's text."""
    read = text_at or (lambda start, end: page.text[start:end])
    open_sections, titles = [root := Section()], list[str]()
    for placed in placed_blocks(page):
        block, path = placed.block, placed.path
        kept = _shared_depth(titles, placed, page)
        del open_sections[kept + 1 :]
        for title in path[kept:]:
            is_card = any(group.kind != "included" and group.title == title for group in placed.groups)
            section = Section(_unnumbered(title), open_sections[-1], block.start, is_card=is_card)
            open_sections[-1].children.append(section)
            open_sections.append(section)
        titles, section = list(path), open_sections[-1]
        if placed.table:
            section.tables.append(_sheet(page, placed.table, text_at))
            bands = ((start, start + len(title)) for start, title in placed.table.bands)
            section.lines += [Line(read(*span), span, "table", span[0]) for span in bands]
        elif block.kind == "heading" and path and not section.heading and _is_title(page, block, path[-1]):
            section.heading = next(_lines(page, block, read))
            section.title = STRUCK_OUT.sub("", section.heading.text).strip()
        else:
            section.lines += [line for line in _lines(page, block, read) if line.text]
    return root


def _shared_depth(titles: list[str], placed: Placed, page: Page) -> int:
    """How many of the open sections go on. Two in a row may have the same title."""
    path, block = placed.path, placed.block
    depth = next((n for n, (a, b) in enumerate(zip(titles, path, strict=False)) if a != b), min(len(titles), len(path)))
    begun = [g.title for g in placed.groups if g.start == block.start and g.title in path and g.kind != "included"]
    if block.kind == "heading" and len(path) > 1 and not placed.groups and _is_title(page, block, path[-1]):
        begun.append(path[-1])
    return min([depth, *map(path.index, begun)])


def _is_title(page: Page, block: Block, title: str) -> bool:
    return title[:SHORT] in STRUCK_OUT.sub("", page.text[block.start : block.end])


def _unnumbered(title: str) -> str:
    return title[number.end() :] if (number := _NUMBERING.match(title)) else title


def _lines(page: Page, block: Block, read: TextAt) -> Iterator[Line]:
    if block.kind == "code":
        for found in re.finditer(r"\S[^\n]*", page.text[block.start : block.end]):
            span = block.start + found.start(), block.start + found.end()
            yield Line(read(*span), span, "code", block.start)
        return
    text = page.text[block.start : block.end]
    skipped = len(block.marker) + 1 if block.marker else len(text) - len(_unnumbered(text))
    yield Line(read(block.start + skipped, block.end), (block.start + skipped, block.end), block.kind, block.start)


def _sheet(page: Page, table: Table, text_at: TextAt | None) -> Sheet:
    def value(cell: Cell) -> str:
        return text_at(cell.start, cell.start + len(cell.value)) if text_at else cell.value

    rows = []
    for row in table.rows(page.text):
        cells = row.headers + row.cells
        rows.append(Record(list(map(value, cells)), (row.start, row.end), [cell.start for cell in cells], row.band))
    header = None
    if table.columns:
        above = page.text[table.start : table.body]
        cells = tuple(Cell("", name, table.start + max(above.find(name), 0)) for name in table.columns)
        names = [value(cell) if cell.value in above else cell.value for cell in cells]
        header = Record(names, (table.start, table.body - 1), [cell.start for cell in cells])
    if text_at:
        rows = [row for row in rows if set(row.values) - {"", YES, NO}]
    return Sheet(header, rows, table.header_columns, (table.start, table.end))
