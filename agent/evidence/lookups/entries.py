"""A changelog's or a news page's entries, each with its own date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from agent.document import Block, Page
from agent.evidence.wording import current
from agent.text import find_dates, one_line, shortened

LONGEST_ENTRY, LONGEST_HEAD = 300, 120
LEAST_ENTRIES = 2
_SEPARATORS = " ;:–—-·|,()"


class DatedEntry(NamedTuple):
    day: date
    text: str
    """Its opening, without the date."""
    start: int
    end: int


def dated_entries(page: Page) -> list[DatedEntry]:
    marked = [
        (group.published, [block for block in page.blocks if group.start <= block.start < group.end])
        for group in page.groups
        if group.kind == "entry" and group.published
    ]
    entries = [entry for day, blocks in marked or _by_leading_dates(page) if (entry := _entry(page, day, blocks))]
    return entries if len(entries) >= LEAST_ENTRIES else []


def _by_leading_dates(page: Page) -> Iterator[tuple[date, list[Block]]]:
    """Lines that begin with a date, which may take its year from a heading above."""
    year, day, blocks = 0, None, list[Block]()
    for block in page.blocks:
        head = page.text[block.start : min(block.end, block.start + LONGEST_HEAD)]
        is_year = bool(re.fullmatch(r"20\d\d", head))
        found = next((one for one in find_dates(head[:40])[0] if one.start == 0 and len(one.meanings) == 1), None)
        if day and (found or is_year):
            yield day, blocks
            day = None
        year = int(head) if is_year else year
        for month, number in found.meanings if found else ():
            with suppress(ValueError):
                day, blocks = date((found and found.year) or year, month, number or 0), []
        blocks.append(block)
    if day:
        yield day, blocks


def _entry(page: Page, day: date, blocks: list[Block]) -> DatedEntry | None:
    lines: list[tuple[str, Block]] = []
    for block in blocks:
        words = one_line(current(page.text[block.start : block.end]))
        if (
            not lines
            and (days := find_dates(words[:LONGEST_HEAD])[0])
            and (days[0].start == 0 or len(words) < LONGEST_HEAD)
        ):
            words = words.replace(days[0].text, "", 1).strip(_SEPARATORS)
        if words:
            lines.append((words + "." * (words[-1] not in ".!?。:"), block))
    lengths = accumulate(len(words) for words, _ in lines)
    if not (
        kept := [line for line, length in zip(lines, lengths, strict=True) if length <= LONGEST_ENTRY] or lines[:1]
    ):
        return None
    text = shortened(" ".join(words for words, _ in kept), LONGEST_ENTRY) + " …" * (len(kept) < len(lines))
    start = kept[0][1].start
    return DatedEntry(day, text, start, min(kept[-1][1].end, start + LONGEST_ENTRY + LONGEST_HEAD // 2))
