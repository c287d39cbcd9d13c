"""XML data was stored as the text of its elements alone, one to a line. Its names and attributes were not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from agent.digests.pages.change import Change
from agent.digests.pages.pairing import Pairing
from agent.digests.pages.upgrade.edits import Edit
from agent.digests.pages.wording import says_something
from agent.document import Page
from agent.table import Cell

_SAMPLED = 200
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
    gone, came = stored - present, present - stored
    edits, edited = [], set()
    for number, (record, held) in enumerate(zip(records, _stored_values(records, lines), strict=True)):
        for cell in record:
            was = held.get(cell.column, cell.value)
            if was != cell.value and (gone[was] > 0 or came[cell.value] > 0):
                edits.append(_edit(cell, was))
                gone[was], came[cell.value] = gone[was] - 1, came[cell.value] - 1
                edited.add(number)
    columns = {cell.column for record in records for cell in record[:1] if cell.value in stored}
    for number, record in enumerate(records):
        if number not in edited and record[0].column in columns - {""} and record[0].value not in stored:
            edits += [_edit(cell, "") for cell in record]
            edited.add(number)
    # Where too few records show the order of the fields, a value's form must do.
    cells = [cell for n, record in enumerate(records) if n not in edited for cell in record if came[cell.value] > 0]
    values = Pairing[Cell]((Cell("", line, -n) for n, line in enumerate(+gone, 1)), cells)
    values.by_key(lambda cell: re.sub(r"\d+", "0", cell.value))
    values.by_likeness(lambda cell: cell.value.lower().split(), 0.5)
    values.by_key(lambda cell: len(values.gone) == 1 == len(values.came) or None)
    edits += [_edit(new, old.value) for old, new in values.pairs]
    removed = [cell.value for cell in values.gone if says_something(cell.value)]
    return edits, [Change("text", (), "; ".join(removed), "")] if removed else []


def _edit(cell: Cell, was: str) -> Edit:
    return Edit(cell.start, cell.start + len(cell.value), was)


def _stored_values(records: list[list[Cell]], lines: list[str]) -> Iterator[dict[str, str]]:
    """Each record's, by column. A field stands equally far from the record's name in every record."""
    counts = Counter(lines)
    places = {line: number for number, line in enumerate(lines) if counts[line] == 1}
    named = [(record, places.get(record[0].value)) for record in records]
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for record, place in named[:_SAMPLED]:
        for number in range(max(0, place - _REACH), min(place + _REACH, len(lines))) if place is not None else ():
            for cell in record:
                votes[cell.column][number - (place or 0)] += cell.value == lines[number]
    steps: dict[str, int] = {}
    ranked = (
        (-count, step < 0, abs(step), step, name) for name, found in votes.items() for step, count in (+found).items()
    )
    for *_, step, column in sorted(ranked):
        if column and column not in steps and step not in steps.values():
            steps[column] = step
    widths = Counter(map(len, records))
    for record, place in named:
        if place is None or widths[len(record)] * 2 <= len(records):  # one that lacks a field has the rest shifted
            yield {}
        else:
            yield {column: lines[place + step] for column, step in steps.items() if 0 <= place + step < len(lines)}


def _records(page: Page) -> Iterator[list[Cell]]:
    """A table of fields is one."""
    for table in page.tables:
        rows = list(table.rows(page.text))
        records = [row.headers + row.cells for row in rows] if table.columns else [[c for r in rows for c in r.cells]]
        yield from filter(None, ([cell for cell in record if cell.value] for record in records))
