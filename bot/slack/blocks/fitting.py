"""Fits any blocks into messages that Slack accepts. Nothing is left out: what is too large is split."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from agent.report import Chart
from agent.text.messages import translate
from bot.presentation.text import one_line
from bot.slack.blocks.builders import Block, context, paragraph
from bot.slack.blocks.fallback import fallback_text
from bot.slack.blocks.inline import Element, bold, escape

MAX_BLOCKS = 50
MAX_TABLE_ROWS = 100
# Slack's limit on a whole message is undocumented and has been met at 11,341 characters. Counting bytes of JSON
# is the strictest reading of that.
MAX_BYTES = 11_000
# A table's text is limited to 10,000 characters.
MAX_BLOCK_BYTES = 9_800
MAX_FOOTER_BYTES = 5_000
LONGEST_PIECE = 1000
# Where text is best parted between messages, best first.
_ENDINGS = (("\n",), (". ", "。"))


@dataclass(frozen=True)
class Message:
    text: str
    """Escaped mrkdwn that says what the blocks say, as far as a notification has room."""
    blocks: list[Block]
    rest: tuple["Message", ...] = ()
    """What did not fit, which is sent after it."""
    chart: Chart | None = None
    """Follows as a picture, unless Slack shows it among the blocks."""


@dataclass(frozen=True)
class ChartBlock:
    chart: Chart
    block: Block
    """The chart as Slack draws it, or only its title."""


class Unbroken(dict[str, Any]):
    """A block that moves to the next message whole, unless no message can hold it."""


def size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())


def paginate(blocks: Sequence[Block | ChartBlock], footer: Sequence[Block] = ()) -> list[Message]:
    """As many messages as it takes, with one table and one chart in each at most. The (small) footer ends the first."""
    if size(footer) > MAX_FOOTER_BYTES:
        # Its words follow the other blocks; the controls stay where people look for them.
        blocks = [*blocks, *(block for block in footer if block["type"] != "actions")]
        footer = [block for block in footer if block["type"] == "actions"]
    pages = _Pages(MAX_BYTES - size(footer) - 2, MAX_BLOCKS - len(footer))
    for block in blocks:
        pages.add(block)
    pages.filled[0] += footer
    return [Message(fallback_text(page), page, chart=pages.charts.get(at)) for at, page in enumerate(pages.filled)]


def split_blocks(blocks: Sequence[Block], room: int, places: int) -> tuple[list[Block], list[Block]]:
    """What fits in so many bytes and blocks, and the rest."""
    pages = _Pages(room, places)
    for block in blocks:
        pages.add(block)
    first, *rest = pages.filled
    return first, [block for page in rest for block in page]


def message(blocks: Sequence[Block], footer: Sequence[Block] = (), *, text: str = "") -> Message:
    """One message, with its `rest` if the blocks need more. `text` (plain) replaces the fallback text."""
    first, *rest = paginate(blocks, footer=footer)
    if rest:
        first, *rest = paginate(blocks, footer=[context(translate("The rest did not fit in this message.")), *footer])
    return Message(escape(one_line(text, 500)) or first.text, first.blocks, tuple(rest))


class _Pages:
    def __init__(self, room: int, places: int) -> None:
        self.filled: list[list[Block]] = [[]]
        self.charts: dict[int, Chart] = {}
        self._bytes, self._places = room, places

    def add(self, block: Block | ChartBlock) -> None:
        # A chart's picture follows its message, which therefore ends before the next subject.
        if len(self.filled) - 1 in self.charts and (isinstance(block, ChartBlock) or block["type"] == "header"):
            self._turn()
        if isinstance(block, ChartBlock):
            self.add(block.block)
            self.charts[len(self.filled) - 1] = block.chart
        elif block["type"] == "table":
            self._add_table(block)
        elif isinstance(block, Unbroken) and size(block) <= MAX_BLOCK_BYTES:
            self._put(dict(block))
        elif block["type"] == "rich_text" and size(block) > self._room:
            self._add_rich_text(block)
        else:
            self._put(block)

    @property
    def _room(self) -> int:
        return min(self._bytes, MAX_BLOCK_BYTES) if self._places > 0 else 0

    @property
    def _has_content(self) -> bool:
        return not all(map(_is_heading, self.filled[-1]))

    def _turn(self) -> None:
        """Headings move on with what they stand over."""
        page, moved = self.filled[-1], list[Block]()
        while self._has_content and _is_heading(page[-1]) and len(moved) < 2:
            if size([page[-1], *moved]) + 4 > MAX_BYTES - MAX_BLOCK_BYTES:
                break
            moved.insert(0, page.pop())
        self.filled.append(moved)
        self._bytes, self._places = MAX_BYTES - size(moved) - 2, MAX_BLOCKS - len(moved)

    def _put(self, block: Block) -> None:
        if size(block) > self._room:
            self._turn()
        self.filled[-1].append(block)
        self._bytes -= size(block) + 2
        self._places -= 1

    def _spread(self, items: Sequence[Any], block_of: Callable[[int, int], Block], *, is_table: bool = False) -> None:
        """Put runs of the items, each of which fits an empty page, in the blocks that `block_of(start, end)` makes."""
        sizes, start = [size(item) + 2 for item in items], 0
        while start < len(items):
            has_table = is_table and any(block["type"] == "table" for block in self.filled[-1])
            if has_table or size(block_of(start, start + 1)) > self._room:
                self._turn()
            room, end = self._room - size(block_of(start, start + 1)), start + 1
            most = min(len(items), start + MAX_TABLE_ROWS - 1) if is_table else len(items)
            while end < most and (room := room - sizes[end]) >= 0:
                end += 1
            self._put(block_of(start, end))
            start = end

    def _add_table(self, block: Block) -> None:
        headings, *rows = block["rows"]
        room = MAX_BLOCK_BYTES - size({**block, "rows": [headings]}) - 2
        if not rows:
            self.add(paragraph(bold(" | ".join(heading["text"] for heading in headings))))
        for fits, group in groupby(rows, lambda row: size(row) <= room):
            if fits:
                self._add_rows(block, list(group))
                continue
            # A row that no table can hold becomes a line for each of its cells.
            for row in group:
                for heading, cell in zip(headings, row, strict=True):
                    value = [cell["text"]] if cell["type"] == "raw_text" else cell["elements"][0]["elements"]
                    self.add(paragraph(bold(f"{heading['text']}: "), *value))

    def _add_rows(self, block: Block, rows: list[list[Element]]) -> None:
        self._spread(rows, lambda start, end: {**block, "rows": [block["rows"][0], *rows[start:end]]}, is_table=True)

    def _add_rich_text(self, block: Block) -> None:
        parts = block["elements"]
        if len(parts) == 2 and parts[1]["type"] == "rich_text_list":
            # A list's title is not left behind without its first item.
            opening = size([parts[0], parts[1]["elements"][0]]) + 200
            if self._room < opening <= MAX_BLOCK_BYTES and self.filled[-1]:
                self._turn()
        for part in parts:
            if part["type"] == "rich_text_list":
                self._add_list(part)
            else:
                self._add_text(part)

    def _add_list(self, part: Element) -> None:
        room, offset = MAX_BLOCK_BYTES - 200, part.get("offset", 0)
        for fits, group in groupby(part["elements"], lambda item: size(item) <= room):
            items = list(group)
            if fits:
                self._add_items(part, items, offset)
            else:
                for number, item in enumerate(items, offset + 1):
                    self.add(paragraph(f"{number}. " if part["style"] == "ordered" else "• ", *item["elements"]))
            offset += len(items)

    def _add_items(self, part: Element, items: list[Element], offset: int) -> None:
        def block_of(start: int, end: int) -> Block:
            numbering = {"offset": offset + start} if part["style"] == "ordered" and offset + start else {}
            return {"type": "rich_text", "elements": [{**part, **numbering, "elements": items[start:end]}]}

        self._spread(items, block_of)

    def _add_text(self, part: Element) -> None:
        def block_of(pieces: list[Element]) -> Block:
            return {"type": "rich_text", "elements": [{**part, "elements": pieces}]}

        is_code = part["type"] == "rich_text_preformatted"
        # Code is copied, so it stays in one piece if any message can hold it.
        if is_code and size(block_of(part["elements"])) <= MAX_BLOCK_BYTES:
            self._put(block_of(part["elements"]))
            return
        pieces = [piece for element in part["elements"] for piece in _in_pieces(element)]
        sizes, start = [size(piece) + 2 for piece in pieces], 0
        while start < len(pieces):
            room, end = self._room - size(block_of([])), start
            while end < len(pieces) and (room := room - sizes[end]) >= 0:
                end += 1
            if end < len(pieces):
                cuts = (_last_cut(pieces, start, end, endings) for endings in _ENDINGS)
                end = next(cuts) or (start if self._has_content else next(cuts) or end)
            if end > start:
                *kept, last = pieces[start:end]
                if not is_code and (words := last.get("text", "").rstrip("\n")):
                    last = {**last, "text": words}
                self._put(block_of([*kept, last]))
            if end < len(pieces):
                self._turn()
                if is_code and end:
                    self._put(paragraph(bold(translate("The code, continued"))))
            start = end


def _is_heading(block: Block) -> bool:
    parts = block["elements"] if block["type"] == "rich_text" else []
    line = parts[0]["elements"] if len(parts) == 1 else []
    return block["type"] == "header" or (len(line) == 1 and line[0].get("style") == {"bold": True})


def _last_cut(pieces: list[Element], start: int, end: int, endings: tuple[str, ...]) -> int:
    return next((cut for cut in range(end, start, -1) if pieces[cut - 1].get("text", "").endswith(endings)), 0)


def _in_pieces(element: Element) -> Iterator[Element]:
    """Long text, cut after a line, else a sentence, else a word; and any text after its last line or sentence."""
    if element["type"] != "text":
        yield element
        return
    value, start = element["text"], 0
    while start < len(value):
        is_long = len(value) - start > LONGEST_PIECE
        marks = (*_ENDINGS[0], *_ENDINGS[1], *[" "] * is_long)
        found = ((value.rfind(mark, start + 200 * is_long, start + LONGEST_PIECE), mark) for mark in marks)
        end = next((at + len(mark) for at, mark in found if at >= 0), start + LONGEST_PIECE)
        yield {**element, "text": value[start:end]}
        start = end
