"""CSV and TSV as spreadsheets save them: one table or several, with titles and notes around them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from agent.document import Page
from agent.reading.builder import LONGEST_TITLE, PageBuilder
from agent.reading.formats.delimiters import delimiter_of, rows_of
from agent.reading.formats.file_details import file_name
from agent.reading.formats.headers import Rows, grid_of, has_header, names_columns
from agent.reading.formats.sniff import unfenced
from agent.reading.grid import unit_in
from agent.text import shortened

_COMMENT = re.compile(r"(?:#+|//|%)(?: |$)")
_NOTE = re.compile(r"[*†¹²³(#©]|[^:：]{1,30}(?:: |：)|(?:\S+ ){3}.*\.$|(?:\S+ ){5}")
_DIGIT = re.compile(r"\d")
_MOST_NOTES = 40
"""Above a table. More lines than this are rows that happen to be short."""


@dataclass
class _Section:
    above: list[str]
    rows: Rows
    below: list[str] = field(default_factory=list)
    bands: list[int] = field(default_factory=list)
    """The rows that only title those after them."""


def read_csv(text: str, url: str) -> Page:
    text = unfenced(text)
    delimiter = delimiter_of(text) or "\t"
    builder = PageBuilder()
    sections = _sections(rows_of(text, delimiter), delimiter)
    for section in sections:
        for note in section.above:
            builder.paragraph(note)
        builder.table(grid_of(section.rows, section.bands))
        for note in section.below:
            builder.paragraph(note)
    page = builder.page(url, title=file_name(url), kind="csv")
    # Any note of a file is about its table, however far above or below it stands.
    for table, section in zip(page.tables, (section for section in sections if section.rows), strict=False):
        table.caption = shortened(section.above[0], LONGEST_TITLE) if section.above else ""
        table.unit = table.unit or next(filter(None, map(unit_in, section.above + section.below)), "")
    return page


def _sections(rows: Rows, delimiter: str) -> list[_Section]:
    """An empty row ends a table only if another begins after it."""
    if len(rows) > 4 and not any(rows[1::2]):  # Line ends that were converted twice leave every other row empty.
        rows = rows[::2]
    runs = [
        part
        for filled, run in groupby(rows, lambda row: bool("".join(row).strip()))
        if filled
        for part in _cut_at_titles(list(run))
    ]
    if not runs:
        return []
    longest = max(runs, key=len)
    width = _usual_width(longest)
    sections: list[_Section] = []
    notes: Rows = []
    for run in runs:
        # A few short lines before the main table, such as an account's number and period, are no table of their own.
        if not sections and run is not longest and _is_preamble(run, width):
            notes += run
            continue
        above, body, below = _parts(run, sections[-1].rows[0] if sections else None)
        notes += above
        if sections and notes and len(body) == 1 and _width(body[0]) < _width(sections[-1].rows[0]):
            notes += body + below  # one more note, in two cells
            continue
        if body and sections and not _begins_table(body, sections[-1].rows, bool(notes)):
            _continue(sections[-1], notes, body, delimiter)
            notes = []
        elif body:
            sections.append(_Section(_as_notes(notes, delimiter), body))
            notes = []
        if body:
            sections[-1].below += _as_notes(below, delimiter)
    sections = sections or [_Section([], [])]
    sections[-1].below += _as_notes(notes, delimiter)
    for section in sections:
        # Exports that were joined, or printed page by page, repeat their header.
        rows = section.rows
        if rows and not section.bands and rows.count(rows[0]) > 1 and names_columns(rows[:2]):
            rows[1:] = [row for row in rows[1:] if row != rows[0]]
    return sections


def _cut_at_titles(run: Rows) -> list[Rows]:
    """A title over a row of names begins another table, even with no empty row before it."""
    cuts = [0]
    for n in range(2, len(run) - 2):
        if (len(run[n]) < 2 or not run[n][1]) and _filled(run[n]) == 1 < _filled(run[n - 1]):
            names, values = "".join(run[n + 1][1:]), "".join(run[n + 2][1:])
            if names and not _DIGIT.search(names) and _DIGIT.search(values) and names_columns(run[n + 1 : n + 5]):
                cuts.append(n)
    return [run[start:end] for start, end in pairwise([*cuts, len(run)])]


def _continue(section: _Section, notes: Rows, body: Rows, delimiter: str) -> None:
    if notes and _filled(notes[-1]) == 1 and not _COMMENT.match(notes[-1][0]):
        section.bands.append(len(section.rows))
        section.rows.append(notes.pop())
    section.below += _as_notes(notes, delimiter)
    section.rows += body[1:] if body[0] == section.rows[0] else body


def _is_preamble(run: Rows, width: int) -> bool:
    if len(run) == 1 and (_is_prose(run[0]) or _filled(run[0]) < 2):
        return True
    is_short = len(run) <= _MOST_NOTES and all(_filled(row) <= 2 and _width(row) < width for row in run)
    return is_short and not any(names_columns(run[start:]) for start in range(len(run) - 1))


def _parts(run: Rows, header: list[str] | None) -> tuple[Rows, Rows, Rows]:
    """The notes above a table, its rows, and the notes within and below it. `header` is that of the table before."""
    width = _usual_width(run)
    if header and len(run) == 1 and _is_remark(run[0], header):
        return run, [], []
    if width < 2:
        return run, [], []
    start, end = _first_row(run, width), len(run)
    while end > start + 1 and _is_remark(run[end - 1], run[start]):
        end -= 1
    body = run[start:end]
    comments = [row for row in body[1:] if row[0][:1] in "#/" and _is_comment(row, body[0])]
    if comments:
        body[1:] = [row for row in body[1:] if not _is_comment(row, body[0])]
    return run[:start], body, comments + run[end:]


def _first_row(run: Rows, width: int) -> int:
    start = next(n for n, row in enumerate(run) if _filled(row) > 1)
    if width == 2 and start and not run[start - 1][0].strip() and run[start][0].strip():
        return start - 1  # a header with nothing in its corner
    for n in range(start, min(len(run) - 1, start + _MOST_NOTES)):
        row, rest = run[n], run[n + 1 : n + 1 + _MOST_NOTES]
        is_marked = _COMMENT.match(row[0]) and row[0].strip() != "#"
        if _filled(row) < 2 or (is_marked and _width(row) != width):
            continue
        if is_marked or (_is_prose(row) and not all(map(_is_prose, rest))):
            # It may yet be the header, typed with spaces or marked as a comment.
            is_wordy = not is_marked and not _DIGIT.search("".join(row)) and not _NOTE.match(",".join(row))
            if _width(row) == width and (is_wordy or names_columns([row, *rest])) and not names_columns(rest):
                return n
        elif _width(row) >= width or not row[0].strip() or (len(row) >= width and _width(row) > _filled(row)):
            return n if names_columns([row, *rest]) or n == start else _last_header(run, start, n)
    return start


def _last_header(run: Rows, start: int, full: int) -> int:
    """The first full row holds data, or the table has only words. So the header may be a shorter row above it."""
    above = run[full - 1]
    is_header = _filled(above) > 1 and not _COMMENT.match(above[0]) and not _is_prose(above)
    if not is_header:
        return full
    return full - 1 if names_columns(run[full - 1 : full + _MOST_NOTES]) else start


def _begins_table(body: Rows, before: Rows, has_title: bool) -> bool:
    if body[0] == before[0]:
        return has_title
    if len(body) < 2 or len(before) < 2:
        return False
    if names_columns(body) or (has_title and has_header(body)):
        return True
    return len(body[0]) != len(before[0]) and _usual_width(body) not in (_width(before[0]), _width(before[-1]))


def _is_remark(row: list[str], header: list[str]) -> bool:
    """A row of data may have only its name filled in, so a remark must also read as one."""
    if _filled(row) == 1:
        return len(row) == 1 < len(header) - 1 or bool(_NOTE.match("".join(row).strip()))
    return _is_comment(row, header) or (_is_prose(row) and not _is_prose(header) and bool(_NOTE.match(",".join(row))))


def _is_comment(row: list[str], header: list[str]) -> bool:
    return bool(_COMMENT.match(row[0])) and (_filled(row) == 1 or len(row) != len(header) or _is_prose(row))


def _is_prose(row: list[str]) -> bool:
    """Cut at the commas of a sentence, each of which has a space after it."""
    return _filled(row) > 1 and all(cell.startswith(" ") for cell in row[1:] if cell)


def _as_notes(rows: Rows, delimiter: str) -> list[str]:
    notes = ((delimiter if _is_prose(row) else " ").join(filter(str.strip, row)).strip() for row in rows)
    return [note.lstrip("#/% ") if _COMMENT.match(note) else note for note in notes]


def _filled(row: list[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def _width(row: list[str]) -> int:
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def _usual_width(rows: Rows) -> int:
    """Of the rows with several cells. Of two that are as usual, the greater."""
    widths = Counter(_width(row) for row in rows[: 5 * _MOST_NOTES] if _filled(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)
