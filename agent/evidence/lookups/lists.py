"""A page's lists, each whole and with the words that announce it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from agent.document import STRUCK_OUT, Block, Page
from agent.sections import placed_blocks

ASIDE = 7
"""The level of a bold line such as "Note", which may stand between two steps."""

_STEP_HEADING = re.compile(r"(?:step|schritt|étape|paso) (\d{1,2})\b[.:)]? *", re.IGNORECASE)
_TYPED_NUMBER = re.compile(r"([1-9]\d?)[.)] ")


class Item(NamedTuple):
    start: int
    end: int
    text: str
    """Without its number."""
    number: int = 0
    level: int = 1
    code: Block | None = None


@dataclass
class PageList:
    page: Page
    path: tuple[str, ...]
    lead: Block | None
    """The paragraph or heading just before it."""
    items: list[Item] = field(default_factory=list)

    @property
    def announcement(self) -> str:
        return self.page.text[self.lead.start : self.lead.end] if self.lead else ""

    @property
    def is_numbered(self) -> bool:
        return bool(self.items[0].number)


def lists_in(page: Page) -> list[PageList]:
    """Numbered steps are one list, whatever stands between them, and also when they are headings."""
    lists: list[PageList] = []
    before: Block | None = None
    is_open = False
    for block, path, *_ in placed_blocks(page):
        text, last = page.text[block.start : block.end], lists[-1] if lists else None
        if item := _item(block, text):
            step = max((one.number for one in last.items if one.level == 1), default=0) if last and is_open else 0
            follows = before is not None and before.kind == "item" and not (item.number == 1 == item.level)
            if not (last and (follows or (step and (item.level > 1 or item.number == step + 1)))):
                lists.append(last := PageList(page, path[: -1 if block.kind == "heading" else None], before))
            last.items += [] if STRUCK_OUT.fullmatch(item.text) else [item]
            is_open = True
        elif last and last.items and is_open and last.is_numbered:
            step_so_far = last.items[-1]
            if block.kind == "code" and not step_so_far.code:
                last.items[-1] = step_so_far._replace(code=block)
            elif block.kind == "paragraph" and before and before.kind == "heading" and before.end == step_so_far.end:
                last.items[-1] = step_so_far._replace(end=block.end, text=f"{step_so_far.text}: {text}")
            is_open = block.kind != "heading" or block.level >= ASIDE
        before = block
    return [found for found in lists if found.items]


def lists_within(found: PageList) -> list[PageList]:
    """Those that its items announce."""
    inner = []
    for place, item in enumerate(found.items):
        if item.text.endswith((":", "：")):
            rest = found.items[place + 1 :]
            items = rest[: next((n for n, one in enumerate(rest) if one.level <= item.level), None)]
            inner.append(PageList(found.page, found.path, Block("paragraph", item.start, item.end), items))
    return [one for one in inner if one.items]


def _item(block: Block, text: str) -> Item | None:
    if block.kind == "heading" and (step := _STEP_HEADING.match(text)):
        return Item(block.start, block.end, text[step.end() :], int(step[1]))
    if block.kind == "paragraph" and (typed := _TYPED_NUMBER.match(text)):
        return Item(block.start, block.end, text[typed.end() :], int(typed[1]))
    if block.kind != "item":
        return None
    number = block.marker.strip("(.)")
    if number.isdecimal() and block.level == 1:
        return Item(block.start, block.end, text[len(block.marker) :].strip(), int(number))
    return Item(block.start, block.end, text, level=block.level)
