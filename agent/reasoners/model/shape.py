"""A stretch of a page as a model reads it: all of its words, in its shape, with the numbers of its passages."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from operator import itemgetter

from agent.document import Block, Group, Page
from agent.llm.prompts import as_data, as_lines, without_tags
from agent.sections import placed_blocks
from agent.table import Table
from agent.text import fenced

LONG_TABLE = 15
SAME_CELL = "(same)"
"""For a merged cell after its first place."""
_GROUP_NAMES = {"panel": "tab", "included": "further part"}

Marks = deque[tuple[int, int]]
Notes = deque[tuple[int, str]]


def shaped(page: Page, start: int, end: int, marks: Sequence[tuple[int, int]]) -> str:
    """`marks` has where each passage begins, and its number."""
    numbers, notes, lines = deque(sorted(marks)), _notes(page, start, end), list[str]()
    table_numbers = {table.start: number for number, table in enumerate(page.tables, 1)}
    for block, _, _, table, _ in placed_blocks(page):
        if block.start >= end:
            break
        if block.end <= start:
            continue
        first, last = max(start, block.start), min(end, block.end)
        lines += _due(notes, first)
        if table:
            lines += _table(page, table, table_numbers[table.start], first, last, numbers, notes)
        elif block.kind == "code":
            is_part = (first, last) != (block.start, block.end)
            lines.append(f"{_numbers(numbers, last)}Code{', in part' * is_part}:")
            lines.append(without_tags(fenced(page.text[first:last])))
        else:
            lines += _prose(page.text, block, first, last, numbers, notes)
    return "\n".join([*lines, *_due(notes, end)])


def _notes(page: Page, start: int, end: int) -> Notes:
    """Where pages, posts, cards and the like begin, with those that the stretch begins within."""
    notes = []
    for group in (group for group in page.groups if group.start < end and start < group.end):
        notes.append((group.start, 1, f"({_group_name(group)})"))
        if group.kind in ("card", "panel") and group.end <= end:
            notes.append((group.end, 0, f"(end of {_GROUP_NAMES.get(group.kind, group.kind)})"))
    for post in (post for post in page.posts if post.start < end and start < post.end):
        notes.append((post.start, 1, f"(post by {as_data(post.author) or 'unknown'}, {post.published or 'undated'})"))
    for number, (at, following) in enumerate(zip(page.page_starts, [*page.page_starts[1:], end + 1], strict=False), 1):
        if at < end and start < following:
            notes.append((at, 1, f"(page {number}{'' if at < following else ' has no text'})"))
    return deque((at, note) for at, _, note in sorted(notes, key=lambda note: note[:2]))


def _group_name(group: Group) -> str:
    facts = [as_data(group.title), str(group.published or "")]
    return f"{_GROUP_NAMES.get(group.kind, group.kind)} {', '.join(filter(None, facts))}".strip()


def _due(notes: Notes, at: int) -> Iterator[str]:
    while notes and notes[0][0] <= at:
        yield notes.popleft()[1]


def _numbers(marks: Marks, before: int) -> str:
    taken = []
    while marks and marks[0][0] < before:
        taken.append(marks.popleft()[1])
    return "".join(f"[{number}] " for number in dict.fromkeys(taken))


def _prose(text: str, block: Block, start: int, end: int, marks: Marks, notes: Notes) -> Iterator[str]:
    prefix = "#" * block.level + " " if block.kind == "heading" else ""
    if block.kind == "item":
        prefix = "  " * (block.level - 1) + "- " * (not block.marker)
    while start < end:
        yield from _due(notes, start)
        number = _numbers(marks, start + 1)
        stop = min(end, marks[0][0] if marks else end)
        if words := text[start:stop].strip():
            yield number + prefix + as_lines(words)
        start, prefix = stop, ""


def _table(page: Page, table: Table, number: int, start: int, end: int, marks: Marks, notes: Notes) -> Iterator[str]:
    count = page.text.count("\n", table.body, table.end) + 1 - len(table.bands)
    facts = [table.caption, "" if table.unit in table.caption else table.unit]
    facts += [f"{count:,} rows"] * (count > LONG_TABLE)
    facts += ["only some are shown"] * (start > table.body or end < table.end)
    yield f"Table {number}{''.join(f'; {as_data(fact)}' for fact in facts if fact)}:"
    if any(table.columns):
        yield "Columns: " + " | ".join(as_data(column) or "(row)" for column in table.columns)
    first = max(0, bisect_right(table.bands, start, key=itemgetter(0)) - 1)
    bands = deque((at, f"({as_data(title)})") for at, title in table.bands[first:] if at < end)
    merged: set[int] = set()
    for row in table.rows(page.text, start, end):
        yield from _due(notes, row.start)
        yield from _due(bands, row.start)
        cells = []
        for cell in (*row.headers, *row.cells):
            is_long = len(cell.value) > len(SAME_CELL)
            cells.append(SAME_CELL if is_long and cell.start in merged else as_data(cell.value))
            merged.add(cell.start)
        yield _numbers(marks, row.end + 1) + as_lines(" | ".join(cells))
    yield from _due(bands, end)
