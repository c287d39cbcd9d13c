"""The claims of a document's table."""

import re
from collections.abc import Iterator

from agent.audit.claim import Claim
from agent.audit.marks import FEW_WORDS, Citations, Mark
from agent.audit.references import SOURCES
from agent.evidence.wording import tick_in_words
from agent.table import Cell, Row, Table
from agent.text import terms

_SOURCE_COLUMN = re.compile(rf"\W*+(?:(?:{SOURCES}|urls?|evidence|proof)\W*+){{1,2}}", re.IGNORECASE)


def claims_of_table(table: Table, text: str, cited: Citations) -> Iterator[Claim]:
    header = text[table.start : table.body].rstrip("\n").rpartition("\n")[2]
    at, columns = table.body - len(header) - 1, []
    for name in header.split("\t") if header else ():
        columns.append((cited.words(at, at + len(name)) or name, cited.marks_in(at, at + len(name))))
        at += len(name) + 1
    for row in table.rows(text):
        yield from _of_row(row, columns, cited)


def _of_row(row: Row, columns: list[tuple[str, list[Mark]]], cited: Citations) -> Iterator[Claim]:
    """A cited row gives a claim for each cell that says something, and an uncited row just one."""
    of_row: list[Mark] = []
    cells: list[tuple[Cell, str, list[Mark]]] = []
    for n, cell in enumerate((*row.headers, *row.cells)):
        end = cell.start + len(cell.value)
        marks, words = cited.marks_in(cell.start, end) if cell.value else [], cited.words(cell.start, end)
        column, of_column = columns[n] if n < len(columns) else (cell.column, [])
        if _SOURCE_COLUMN.fullmatch(column) or (marks and (not words or _SOURCE_COLUMN.fullmatch(words))):
            of_row += marks
        elif words:
            cells.append((cell._replace(column=column if of_column else cell.column), words, marks or of_column))
    # Short words before the first thing that is said of them only name the row.
    named = next((n for n, (_, words, marks) in enumerate(cells) if _says_something(words, marks, n)), len(cells) - 1)
    name = ", ".join(words for _, words, _ in cells[:named])
    nearby = [mark.url for _, _, marks in cells[:named] for mark in marks]
    if not (of_row or nearby or any(marks for _, _, marks in cells)):
        said = "; ".join(f"{cell.column}: {words}".lstrip(": ") for cell, words, _ in cells[named:])
        yield from [Claim(f"{name}, {said}".lstrip(", "), row.start, row.end)] * bool(cells)
        return
    for cell, words, marks in cells[max(named, 0) :]:
        # A column's name is needed by "$27" or a tick, and not by a sentence.
        names = ", ".join(
            filter(None, [name, cell.column * (len(terms(words)) <= FEW_WORDS or len(cells) > named + 1)])
        )
        text = f"{names}: {words}" if names else words
        wording = tick_in_words(name, cell.column, words) if names != name and name else ""
        yield Claim(text, cell.start, cell.start + len(cell.value), wording, cites=marks or of_row, nearby=nearby)


def _says_something(words: str, marks: list[Mark], place: int) -> bool:
    is_name = words[0].isupper() and not any(map(str.isdigit, words)) and len(words.split()) <= 2
    return len(words.split()) > 6 or (place > 0 and (bool(marks) or not is_name or words.lower() in ("yes", "no")))
