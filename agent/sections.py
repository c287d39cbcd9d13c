"""Where each block of a page stands: under which headings, and in which card, tab, sheet or slide."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from agent.document import STRUCK_OUT, Block, Group, Page
from agent.table import Table

LONGEST_HEADING = 200


class Placed(NamedTuple):
    block: Block
    path: tuple[str, ...]
    """The titles above it, outermost first. A heading's own is the last."""
    groups: tuple[Group, ...]
    table: Table | None
    lead: str = ""
    """For an item of a list, the words that announce the list: "Do not enable these modes:"."""


def placed_blocks(page: Page) -> Iterator[Placed]:
    """A heading inside a group ends with the group, and displaces none from outside it."""
    tables, ahead = {table.start: table for table in page.tables}, page.groups[::-1]
    headings: list[tuple[int, str]] = []
    outside: list[tuple[Group, list[tuple[int, str]]]] = []
    path: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    lead = ""
    for block in page.blocks:
        before = headings
        while outside and outside[-1][0].end <= block.start:
            headings = outside.pop()[1]
        while ahead and ahead[-1].start <= block.start:
            outside.append((group := ahead.pop(), headings))
            rank = block.level if block.kind == "heading" else math.inf
            kept = [] if group.kind in ("sheet", "slide") else [(0, text) for level, text in headings if level < rank]
            headings = kept + [(0, group.title)] * (group.kind in ("card", "panel", "sheet", "entry"))
        if block.kind == "heading":
            text = STRUCK_OUT.sub("", page.text[block.start : min(block.end, block.start + LONGEST_HEADING)]).strip()
            headings = [*(one for one in headings if one[0] < block.level), (block.level, text)]
        if headings is not before:
            path = tuple(dict.fromkeys(text for _, text in headings if text))
            groups = tuple(group for group, _ in outside)
        if block.kind != "item":
            lead = _announcement(page, block)
        yield Placed(block, path, groups, tables.get(block.start), lead if block.kind == "item" else "")


def _announcement(page: Page, block: Block) -> str:
    if block.kind != "paragraph" or page.text[block.end - 1] not in ":：":
        return ""
    start = max(block.start, block.end - LONGEST_HEADING)
    sentence = page.text[start : block.end].rpartition(". ")
    return STRUCK_OUT.sub("", sentence[2]) if sentence[1] or start == block.start else ""


def place_of(groups: tuple[Group, ...]) -> str:
    """The sheet or slide, in words."""
    names = {"sheet": "sheet “{}”", "slide": "slide {}"}
    return next((names[group.kind].format(group.title) for group in groups if group.kind in names), "")
