"""A message's top-level text: what notifications and screen readers get, and what is sent if blocks are rejected."""

import re
from collections.abc import Iterator, Sequence

from bot.slack.blocks.bricks import Block
from bot.slack.blocks.inline import Element, Inline, elements, to_mrkdwn

MAX_TEXT_BYTES = 3900


def fallback_text(blocks: Sequence[Block]) -> str:
    lines: list[str] = []
    room = MAX_TEXT_BYTES
    for block in blocks:
        if room < 40:
            break
        if (line := _mrkdwn(block, room)) and len(line.encode()) <= room:
            lines.append(line)
            room -= len(line.encode()) + 1
    return "\n".join(lines) or "–"


def _mrkdwn(block: Block, room: int) -> str:
    texts = block["elements"] if block["type"] == "context" else [block["text"]] if "text" in block else []
    if texts:
        return " ".join(
            item["text"] if item["type"] == "mrkdwn" else to_mrkdwn(elements([item["text"]]), room)
            for item in texts
            if "text" in item
        )
    return to_mrkdwn(elements(_flatten(block)), room).rstrip()


def _flatten(node: Element) -> Iterator[Inline]:
    match node["type"]:
        case "table":
            headings, *rows = node["rows"]
            for row in rows:
                for index, cell in enumerate(row):
                    yield "• " if index == 0 else f" | {headings[index]['text']}: "
                    for part in _flatten(cell):
                        is_text = isinstance(part, dict) and part["type"] == "text"
                        yield part["text"].replace("\n", " · ") if is_text and isinstance(part, dict) else part
                yield "\n"
        case "rich_text" | "rich_text_list":
            for index, child in enumerate(node["elements"]):
                yield ("\n" if index else "") + ("• " if node["type"] == "rich_text_list" else "")
                yield from _flatten(child)
        case "rich_text_section" | "rich_text_quote":
            for child in node["elements"]:
                # A citation's long address would crowd out the words; the sources below it keep theirs.
                is_citation = child["type"] == "link" and re.fullmatch(r"\[\d+\]", child["text"])
                yield child["text"] if is_citation else child
