"""Fits any blocks into messages that Slack accepts."""

import copy
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.presentation.text import clip, one_line
from bot.slack.blocks.bricks import Block, context
from bot.slack.blocks.fallback import fallback_text
from bot.slack.blocks.inline import Element, escape

MAX_BLOCKS = 50
MAX_TABLE_ROWS = 100
# Slack's limit on a whole message is undocumented and has been met at 11,341 characters. Counting bytes of JSON
# is the strictest reading of that.
MAX_BYTES = 11_000
# A table's text is limited to 10,000 characters.
MAX_BLOCK_BYTES = 9_800


@dataclass(frozen=True)
class Message:
    text: str
    """Escaped mrkdwn that says what the blocks say, so that it can be sent alone."""
    blocks: list[Block]


def size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())


def paginate(blocks: Sequence[Block], footer: Sequence[Block] = ()) -> list[Message]:
    """As many messages as it takes, one table in each at most. The footer (a few small blocks) ends the first."""
    pages: list[list[Block]] = [[]]
    waiting = list(reversed(blocks))
    while waiting:
        block, page = waiting.pop(), pages[-1]
        taken = [*page, *footer] if len(pages) == 1 else page
        room = min(MAX_BYTES - size(taken) - 2, MAX_BLOCK_BYTES)
        second_table = block["type"] == "table" and any(other["type"] == "table" for other in page)
        if len(taken) >= MAX_BLOCKS or second_table:
            pages.append([])
            waiting.append(block)
            continue
        first, rest = _split(block, room)
        if size(first) <= room or not page:
            page.append(_shrink(first, room))
            waiting += rest
        else:
            pages.append([])
            waiting.append(block)
    pages[0] += footer
    return [Message(fallback_text(page), page) for page in pages]


def message(blocks: Sequence[Block], footer: Sequence[Block] = (), *, text: str = "") -> Message:
    """Exactly one message, which says so if the end had to be left out. `text` (plain) replaces the fallback text."""
    pages = paginate(blocks, footer=footer)
    if len(pages) > 1:
        pages = paginate(blocks, footer=[context("The rest did not fit in one message."), *footer])
    return Message(escape(one_line(text, 500)) or pages[0].text, pages[0].blocks)


def _split(block: Block, room: int) -> tuple[Block, list[Block]]:
    """As much of a table, list or paragraph as fits, and the rest."""
    if block["type"] == "table":
        headings, *rows = block["rows"]
        count = _fitting(rows[: MAX_TABLE_ROWS - 1], room - size({**block, "rows": [headings]}))
        rest = [{**block, "rows": [headings, *rows[count:]]}] if rows[count:] else []
        return {**block, "rows": [headings, *rows[:count]]}, rest
    if block["type"] != "rich_text" or size(block) <= room:
        return block, []
    *title, last = block["elements"]
    items = last["elements"] if last["type"] == "rich_text_list" else list(_in_pieces(last["elements"]))
    count = _fitting(items, room - size({**block, "elements": [*title, {**last, "elements": []}]}))
    tail = {**last, "elements": items[count:]}
    if last.get("style") == "ordered":
        tail["offset"] = last.get("offset", 0) + count
    first = {**block, "elements": [*title, {**last, "elements": items[:count]}]}
    return first, [{"type": "rich_text", "elements": [tail]}] if items[count:] else []


def _in_pieces(parts: list[Element]) -> Iterator[Element]:
    for part in parts:
        value = part["text"] if part["type"] == "text" else ""
        while len(value) > 1000:
            cut = max(value.rfind("\n", 200, 1000), value.rfind(". ", 200, 1000) + 1)
            cut = cut or max(value.rfind(" ", 200, 1000), 0) or 1000
            yield {**part, "text": value[:cut]}
            value = value[cut:]
        yield {**part, "text": value} if value else part


def _fitting(items: Sequence[object], room: int) -> int:
    """How many of the items fit; one at least, so that every round gets further."""
    for count, item in enumerate(items):
        room -= size(item) + 2
        if room < 0:
            return max(count, 1)
    return len(items)


def _shrink(block: Block, room: int) -> Block:
    """The last resort, for a single row or item that no message can hold: cut its longest parts."""
    block = copy.deepcopy(block)
    while size(block) > room:
        longest = max(_leaves(block), key=size, default=None)
        if longest is None or (longest["type"] != "link" and len(longest["text"]) < 16):
            return context("This part is too large for Slack to show.")
        if longest["type"] == "link" and "#" in longest["url"]:
            longest["url"] = longest["url"].split("#")[0]
        elif longest["type"] == "link":
            longest["type"] = "text"
            del longest["url"]
        else:
            longest["text"] = clip(longest["text"], len(longest["text"]) * 3 // 4)
    return block


def _leaves(node: Any) -> Iterator[Element]:
    if isinstance(node, dict) and node.get("type") in ("text", "link", "raw_text", "plain_text"):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _leaves(child)
