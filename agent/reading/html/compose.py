"""Turns the chosen blocks of a web page into the parts of a document."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from agent.document import GroupKind
from agent.reading.anchors import Link
from agent.reading.builder import PageBuilder
from agent.reading.grid import Grid
from agent.reading.html.blocks import Block, Box
from agent.reading.html.cards import HEADINGS
from agent.reading.html.lists import markers_of
from agent.reading.html.metadata import absolute
from agent.reading.html.posts import PostBlocks
from agent.reading.html.table_grids import TableGrids
from agent.reading.html.tables import TableRow
from agent.reading.html.tree import Element, parse_html, short_text, text_before
from agent.reading.html.view import View
from agent.text import one_line

MINOR_HEADING = 7
"""The level of a line that only its type or its use makes a heading."""
_LONGEST_HEADING = 120
_TYPED_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_TYPED_RULE = re.compile(r"\|[ :|-]+\|")


def add_markup(builder: PageBuilder, markup: str, base: str | None = None) -> None:
    """All that a fragment of HTML shows."""
    view = View(parse_html(markup))
    compose(builder, view, view.shown, base=base)


def compose(
    builder: PageBuilder, view: View, chosen: list[int], posts: Sequence[PostBlocks] = (), base: str | None = None
) -> dict[int, int]:
    """Adds these blocks, and gives the offset in the text at which each one's part begins.

    With the address that links are relative to, their places are noted too.
    """
    return _Composer(builder, view, chosen, posts).run(base)


class _Composer:
    def __init__(self, builder: PageBuilder, view: View, chosen: list[int], posts: Sequence[PostBlocks]) -> None:
        self._builder, self._view, self._chosen = builder, view, chosen
        self._blocks = view.outline.blocks
        self._grids = TableGrids(view.outline)
        self._markers: dict[Element, dict[Element, str]] = {}
        self._begun_items: set[Element] = set()
        self._titles = {title for cards in view.cards for title in cards.titles.values()}
        self._spans: dict[int, list[tuple[int, Callable[..., None], str]]] = {}
        """By the chosen block where each group or post begins: where it ends, how to close it, and its label."""
        self._open: list[tuple[int, Callable[..., None], int]] = []
        self._last_text = ""
        for post in posts:
            self._expect(post, partial(builder.close_post, author=post.author, published=post.published))
        for box, label in view.panel_labels.items():
            self._expect(box, partial(builder.close_group, "panel", title=label), label)
        for cards in view.cards:
            for box, title in cards.titles.items():
                day = cards.datelines[box][1] if cards.datelines else None
                kind: GroupKind = "entry" if day else "card"
                self._expect(box, partial(builder.close_group, kind, title=title.text, published=day))

    def _expect(self, part: Box | PostBlocks, close: Callable[..., None], label: str = "") -> None:
        first = bisect_left(self._chosen, part.first)
        if first < len(self._chosen) and self._chosen[first] < part.last:
            self._spans.setdefault(self._chosen[first], []).append((part.last, close, label))

    def run(self, base: str | None) -> dict[int, int]:
        offsets: dict[int, int] = {}
        for numbers in self._parts():
            self._close_until(numbers[0])
            first = self._blocks[numbers[0]]
            for last, close, label in (span for number in numbers for span in self._spans.get(number, ())):
                if last > numbers[-1]:
                    self._open.append((last, close, self._builder.offset))
                    # A tab's name stands far from its panel, whose prices mean nothing without it.
                    if label and label not in (first.text, self._last_text):
                        self._builder.heading(label, MINOR_HEADING)
            offsets |= dict.fromkeys(numbers, self._builder.offset)
            blocks = [self._blocks[number] for number in numbers]
            if any(block.row for block in blocks):
                self._add_table(blocks)
            elif len(blocks) > 1 and first.box.element.tag != "caption":
                self._add_typed_table(blocks)
            else:
                for block in blocks:
                    self._add(block)
            if base is not None:
                self._builder.place_links(offsets[numbers[0]], [*_links_in(blocks, base)])
            self._last_text = blocks[-1].text
        self._close_until(len(self._blocks))
        return offsets

    def _close_until(self, number: int) -> None:
        for last, close, start in self._open:
            if last <= number:
                close(start=start)
        self._open = [span for span in self._open if span[0] > number]

    def _parts(self) -> list[list[int]]:
        """One block each, but a table's rows together."""

        def table_of(number: int) -> object:
            block = self._blocks[number]
            if block.row:
                return block.row.table
            element = block.box.element
            if element.tag == "caption":
                return element.getparent()
            is_typed = block.text.startswith("|") and block.text.endswith("|") and element.tag != "pre"
            return "typed" if is_typed else number

        return [list(numbers) for _, numbers in groupby(self._chosen, table_of)]

    def _add_table(self, blocks: list[Block]) -> None:
        rows: list[TableRow] = [block.row for block in blocks if block.row]
        if not self._grids.is_lone_header(rows[0]):
            self._builder.table(self._grids.grid_of(rows, " ".join(block.text for block in blocks if not block.row)))

    def _add_typed_table(self, blocks: list[Block]) -> None:
        """Markdown that was pasted into a page is a table to its readers all the same."""
        rows = [re.split(r"(?<!\\)\|", block.text[1:-1]) for block in blocks if not _TYPED_RULE.fullmatch(block.text)]
        self._builder.table(Grid(rows, header_rows=1 if _TYPED_RULE.fullmatch(blocks[1].text) else None))

    def _add(self, block: Block) -> None:
        element, text = block.box.element, block.text
        if element.tag == "pre":
            self._builder.code(text)
            return
        item = _item_of(block.box)
        marker = self._marker_of(item) if item is not None and item not in self._begun_items else ""
        marker = "" if re.match(r"\(?\w{1,3}[.)] |step \d", text, re.IGNORECASE) else marker
        if typed := _TYPED_HEADING.fullmatch(text):
            self._builder.heading(typed[2], len(typed[1]))
        elif (level := self._level_of(block)) and (not marker or level < MINOR_HEADING):
            self._builder.heading(f"{marker} {text}", level)
        elif item is not None:
            self._builder.item(text, marker, sum(1 for _ in item.iterancestors("ol", "ul")) or 1)
        else:
            self._builder.paragraph(text)
        if item is not None:
            self._begun_items.add(item)

    def _marker_of(self, item: Element) -> str:
        container = item.getparent()
        if container not in self._markers:
            self._markers[container] = markers_of(container, self._view.styles)
        return self._markers[container].get(item, "")

    def _level_of(self, block: Block) -> int:
        """0 for a block that is no heading."""
        for box in filter(None, (block.box, block.box.parent)):
            if box.element.tag in HEADINGS and len(block.text) <= 3 * _LONGEST_HEADING:
                return HEADINGS[box.element.tag]
            if box.element.get("role") == "heading":
                return HEADINGS.get(f"h{box.element.get('aria-level')}", 2)
        element = block.box.element
        if len(block.text) > _LONGEST_HEADING or not any(map(str.isalpha, block.text)):
            return 0
        is_opener = element.tag == "dt" or block.is_opener
        bold = next((x for x in block.inline[:3] if x.tag in ("b", "strong")), None)
        is_bold = bold is not None and (short_text(bold, _LONGEST_HEADING) or "").strip() == block.text
        is_bold = is_bold and element.tag != "li" and not block.text.endswith((".", "!", "。", "！"))
        return MINOR_HEADING if is_opener or is_bold or block in self._titles else 0


def _links_in(blocks: list[Block], base: str) -> Iterator[Link]:
    for block in blocks:
        for element in block.inline:
            target = element.get("href", "#") if element.tag == "a" else "#"
            if not target.startswith("#") and (url := absolute(base, target)):
                words = one_line("".join(element.itertext()))
                before = text_before(element)
                if block.row and not before.strip():
                    before = f"{block.text.partition(words or block.text)[0]} "
                # A link around a whole card holds several blocks.
                yield Link(url, block.text) if block.text in words else Link(url, words, before)


def _item_of(box: Box) -> Element | None:
    return next(
        (x.element for x in (box, box.parent, box.parent and box.parent.parent) if x and x.element.tag == "li"), None
    )
