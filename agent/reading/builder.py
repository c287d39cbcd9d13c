"""Puts a page together from its parts, so that every format gives the same model."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import accumulate
from typing import Any

from agent.document import Anchor, Block, BlockKind, Group, GroupKind, Page, Post
from agent.reading.anchors import MAX_LINKS, Link, anchors_in
from agent.reading.entries import dated_entries
from agent.reading.grid import Grid, Span, unit_in
from agent.table import Merge, Table
from agent.text import clean_code, one_line, shortened

LONGEST_STRUCK = 150
LONGEST_TITLE = 200


def struck_out(text: str) -> str:
    """Short enough to stay whole in a quote, so that no part of it is taken for what the page says."""
    text = shortened(text, LONGEST_STRUCK).replace("[", "(").replace("]", ")")
    return text and f"[struck out: {text}]"


class PageBuilder:
    """Parts are added in reading order. Their white space is tidied, and empty ones are left out."""

    def __init__(self) -> None:
        self.offset = 0
        """Where the next part will begin in the text."""
        self._texts: list[str] = []
        self._blocks: list[Block] = []
        self._tables: list[Table] = []
        self._groups: list[Group] = []
        self._posts: list[Post] = []
        self._anchors: list[Anchor] = []

    def heading(self, text: str, level: int) -> None:
        self._add("heading", one_line(text), level)

    def paragraph(self, text: str) -> None:
        self._add("paragraph", one_line(text))

    def item(self, text: str, marker: str = "", level: int = 1) -> None:
        """`marker` is the number that a reader sees, such as "4.", and is empty for a bullet."""
        if text := one_line(text):
            self._add("item", f"{marker} {text}".lstrip(), level, marker)

    def code(self, text: str) -> None:
        self._add("code", clean_code(text))

    def fields(self, pairs: list[tuple[str, str]]) -> None:
        """Values under their names, as in a form or a specification."""
        self.table(Grid([list(pair) for pair in pairs], header_rows=0, header_columns=1))

    def table(self, grid: Grid) -> None:
        """A caption goes before it as a paragraph. The unit is from there, the header, the foot or the lines above."""
        grid = _tidied(grid)
        self.paragraph(grid.caption)
        if not grid.rows:
            return
        lines = ["\t".join(row) for row in grid.rows]
        starts = list(accumulate((len(line) + 1 for line in lines), initial=self.offset))
        header_rows = grid.count_header_rows()
        columns = grid.column_names(header_rows)
        above = [text for text, block in zip(self._texts[-2:], self._blocks[-2:], strict=True) if block.kind != "table"]
        foot = [] if any(grid.rows[-1][1:]) else grid.rows[-1][:1]
        notes = [grid.caption, *columns[:1], *foot, *reversed(above)] if columns else []
        table = Table(
            start=self.offset,
            body=starts[header_rows],
            end=starts[-1] - 1,
            columns=columns,
            header_columns=grid.count_header_columns(header_rows),
            caption=shortened(grid.caption, LONGEST_TITLE),
            unit=next(filter(None, map(unit_in, notes)), ""),
            merges=sorted(_merge(grid, span, starts) for span in grid.spans if span.row >= header_rows),
            bands=[(starts[row], shortened(grid.rows[row][0], LONGEST_TITLE)) for row in _bands(grid, header_rows)],
        )
        self._tables.append(table)
        self._add("table", "\n".join(lines))

    @contextmanager
    def group(self, kind: GroupKind, title: str) -> Iterator[None]:
        """Around the parts that belong to it. The title is not added to the text."""
        start = self.offset
        yield
        self.close_group(kind, start, title)

    def close_group(self, kind: GroupKind, start: int, title: str, published: date | None = None) -> None:
        if self.offset > start:
            self._groups.append(Group(kind, start, self.offset - 1, shortened(title, LONGEST_TITLE), published))

    def close_post(self, start: int, author: str, published: date | None) -> None:
        """What was added since `start` has this author."""
        if self.offset > start:
            self._posts.append(Post(start=start, end=self.offset - 1, author=one_line(author), published=published))

    def place_links(self, start: int, links: Sequence[Link]) -> None:
        """They stand in what was added since `start`."""
        if links and len(self._anchors) < MAX_LINKS:
            first = bisect_left(self._blocks, start, key=lambda block: block.start)
            self._anchors += anchors_in("\n".join(self._texts[first:]), start, links)

    def page(self, url: str, **details: Any) -> Page:
        page = Page(url=url, text="", **details)
        # Set afterwards, since validating a long page's parts would take as long as reading them.
        page.text, page.blocks, page.tables = "\n".join(self._texts), self._blocks, self._tables
        page.groups, page.posts, page.anchors = self._groups, self._posts, sorted(set(self._anchors))
        page.groups = sorted(page.groups + dated_entries(page), key=lambda group: (group.start, -group.end))
        return page

    def _add(self, kind: BlockKind, text: str, level: int = 0, marker: str = "") -> None:
        if text:
            self._texts.append(text)
            self._blocks.append(Block(kind, self.offset, self.offset + len(text), level, marker))
            self.offset += len(text) + 1


def _tidied(grid: Grid) -> Grid:
    """Without empty rows, and with each cell on one line."""
    rows = [[one_line(cell) if cell else "" for cell in row] for row in grid.rows]
    kept_before = list(accumulate((any(row) for row in rows), initial=0))
    spans = [
        Span(kept_before[row], column, kept_before[min(row + height, len(rows))] - kept_before[row], width)
        for row, column, height, width in grid.spans
        if row < len(rows) and column < len(rows[row]) and rows[row][column]
    ]
    header_rows = grid.header_rows and kept_before[min(grid.header_rows, len(rows))]
    return Grid([row for row in rows if any(row)], spans, header_rows, grid.header_columns, one_line(grid.caption))


def _merge(grid: Grid, span: Span, starts: list[int]) -> Merge:
    row = grid.rows[span.row]
    start = starts[span.row] + sum(len(cell) + 1 for cell in row[: span.column])
    return Merge(start, start + len(row[span.column]), starts[span.row + span.rows] - 1, span.column, span.columns)


def _bands(grid: Grid, header_rows: int) -> list[int]:
    """Rows with one cell for their whole width. One that has its cells, though empty, is data with gaps."""
    width = max(map(len, grid.rows))
    wide = {span.row for span in grid.spans if span.column == 0 and span.columns > 1}
    numbered = enumerate(grid.rows[header_rows:-1], header_rows) if width > 1 else ()
    return [n for n, row in numbered if (len(row) == 1 or n in wide) and not any(row[1:])]
