"""Finds dated entries, such as the releases of a changelog: like sections that each bear a date of their own."""

from collections import Counter
from datetime import date

from agent.document import Block, Group, Page
from agent.text import find_dates, publication_date

_LONGEST_DATELINE = 80
_WORDS_BESIDE_DATE = 4
"""With more, it is a heading that mentions a date."""


def dated_entries(page: Page) -> list[Group]:
    blocks = page.blocks
    places = [n for n, block in enumerate(blocks) if block.kind == "heading"]
    if len(places) < 2 or page.posts or any(group.kind == "entry" for group in page.groups):
        return []
    dates = {n: day for n in places if (day := _date_of(page, blocks[n]) or _date_under(page, blocks[n + 1 : n + 2]))}
    level, count = Counter(blocks[n].level for n in dates).most_common(1)[0] if dates else (0, 0)
    if count < 2:
        return []
    starts = [n for n in places if blocks[n].level <= level]
    ends = [blocks[n].start - 1 for n in starts[1:]] + [len(page.text)]
    entries = []
    for n, end in zip(starts, ends, strict=True):
        if n in dates and (heading := blocks[n]).level == level:
            end = _without_crossing(page.groups, heading.start, end)
            entries.append(Group("entry", heading.start, end, page.text[heading.start : heading.end][:200], dates[n]))
    return entries


def _date_under(page: Page, following: list[Block]) -> date | None:
    return next((_date_of(page, block) for block in following if block.kind == "paragraph"), None)


def _date_of(page: Page, block: Block) -> date | None:
    text = page.text[block.start : block.end]
    if len(text) > _LONGEST_DATELINE or not ("19" in text or "20" in text) or not (day := publication_date(text)):
        return None
    return day if sum(word[0].isalpha() for word in find_dates(text)[1].split()) <= _WORDS_BESIDE_DATE else None


def _without_crossing(groups: list[Group], start: int, end: int) -> int:
    for group in groups:
        if group.start <= start < group.end:
            end = min(end, group.end)
        elif start < group.start < end < group.end:
            end = group.start - 1
    return end
