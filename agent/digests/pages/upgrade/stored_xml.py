"""XML data was stored as the text of its elements alone, one to a line. Its names and attributes were not."""

import re
from collections import Counter
from collections.abc import Iterator

from agent.digests.pages.change import Change
from agent.digests.pages.upgrade.edits import Edit
from agent.digests.pages.wording import says_something
from agent.document import Page
from agent.table import Cell

_REACH = 30
"""A record's values are within so many lines of the one that it is known by."""


def is_xml_data(lines: list[str], page: Page) -> bool:
    is_data = page.kind == "text" and bool(page.tables) and all(b.kind != "paragraph" for b in page.blocks)
    return is_data and not any(re.search(r"[|\t]|^#|: ", line) for line in lines[:3])


def xml_edits(lines: list[str], page: Page) -> tuple[list[Edit], list[Change]]:
    """With the values that are gone, and that no other has taken the place of."""
    records = list(_records(page))
    stored, present = Counter(lines), Counter(cell.value for record in records for cell in record)
    # Short lists are joined into one field.
    present.update(part for value in list(present) if ", " in value for part in value.split(", "))
    present.update(page.text[block.start : block.end] for block in page.blocks if block.kind == "item")
    owners = {
        cell.value: n
        for n, cells in enumerate(records)
        for cell in cells
        if present[cell.value] == 1 == stored[cell.value]
    }
    columns = {cell.column for record in records for cell in record if cell.value in stored}
    gone, came = stored - present, present - stored
    edits, removed, edited = [], [], set()
    for number, line in enumerate(lines):
        if gone[line] <= 0:
            continue
        near = (lines[n] for step in range(1, _REACH) for n in (number - step, number + step) if 0 <= n < len(lines))
        owner = next((owners[text] for text in near if text in owners), 0 if len(records) == 1 else None)
        record = records[owner] if owner is not None else []
        if any(cell.value == line for cell in record):
            continue
        gone[line] -= 1
        rivals = [cell for cell in record if came[cell.value] > 0 and _shape(cell.value) == _shape(line)]
        if cell := max(rivals, key=lambda one: (one.column in columns, -abs(len(one.value) - len(line))), default=None):
            came[cell.value] -= 1
            edited.add(owner)
            edits.append(Edit(cell.start, cell.start + len(cell.value), line))
        elif says_something(line) and line not in present:
            removed.append(line)
    for n, record in enumerate(records):
        if n not in edited and any(
            cell.column in columns for cell in record[:1] if cell.column and cell.value not in stored
        ):
            edits += [Edit(cell.start, cell.start + len(cell.value), "") for cell in record]
    return edits, [Change("text", (), line, "") for line in removed]


def _records(page: Page) -> Iterator[list[Cell]]:
    for table in page.tables:
        rows = table.rows(page.text)
        if table.columns:
            yield from ([cell for cell in row.headers + row.cells if cell.value] for row in rows)
        else:
            yield [cell for row in rows for cell in row.cells if cell.value]


def _shape(value: str) -> bool:
    return bool(re.search(r"\d", value))
