"""Joins paragraphs and tables that go on in the next column or on the next page."""

import re
from itertools import pairwise

from agent.reading.formats.pdf.parts import Paragraph, Part, Tabular
from agent.reading.formats.pdf.wording import CAPTION, NOTE_MARK, ends_sentence, is_unfinished
from agent.reading.grid import Grid, is_figure, unit_in

_CONTINUED = re.compile(r"\b(?:continued|cont['’.]?d|cont\.|fortsetzung|suite|continuación)", re.I)
_FARTHEST = 12
"""How many footnotes, captions and tables may lie between the halves of a paragraph."""


def with_halves_joined(parts: list[Part]) -> list[Part]:
    whole: list[Part] = []
    for part in parts:
        if isinstance(part, Tabular):
            is_taken = _add_field(whole, part) if not part.columns else _add_to_table(whole, part)
        else:
            is_taken = _add_as_row(whole, part) or _add_to_paragraph(whole, part)
        if not is_taken:
            whole.append(part)
    return whole


def _last_page(part: Part) -> int:
    return part.page_turns[-1][0] if part.page_turns else part.page


def _add_field(whole: list[Part], field: Tabular) -> bool:
    last = whole[-1] if whole else None
    if not isinstance(last, Tabular) or last.columns or last.page != field.page:
        return False
    last.grid.rows += field.grid.rows
    return True


def _add_to_paragraph(whole: list[Part], half: Paragraph) -> bool:
    if half.is_heading or half.marker is not None or _is_aside(half, half.size):
        return False
    passed: list[Part] = []
    for first in reversed(whole[-_FARTHEST:]):
        if isinstance(first, Paragraph) and not _is_aside(first, half.size):
            break
        passed.insert(0, first)
    else:
        return False
    if not (half.opens_column or passed) or first.is_heading or half.page - _last_page(first) > 2:
        return False
    end, start = first.lines[-1], half.lines[0]
    if ends_sentence(end.text) or abs(end.size - start.size) > 0.08 * end.size or end.fixed_width != start.fixed_width:
        return False
    has_moved = half.page > _last_page(first) or start.base < end.base
    is_cut = first.fills_last_line or is_unfinished(end.text)
    is_sentence = is_cut and end.bold == start.bold and not first.cells and not half.cells
    if not has_moved or not (is_sentence or (start.text[:1].islower() and end.text.count(" ") > 1)):
        return False
    # The first page's footnotes go before the paragraph, so that they stay on their page.
    before = [part for part in passed if part.page == first.page < half.page]
    whole[-len(passed) - 1 :] = [*before, first, *(part for part in passed if part not in before)]
    if half.page > _last_page(first):
        first.page_turns.append((half.page, len(first.lines)))
    first.lines += half.lines
    first.fills_last_line = half.fills_last_line
    return True


def _is_aside(part: Paragraph, size: float) -> bool:
    text = part.lines[0].text

    return bool(part.size < 0.93 * size or part.is_turned or NOTE_MARK.match(text) or CAPTION.match(text))


def _table_before(whole: list[Part], page: int) -> tuple[Tabular, list[Part]] | None:
    """The table that the last page ends with, and the notes or repeated caption since then."""
    passed: list[Part] = []
    for part in reversed(whole[-_FARTHEST:]):
        if isinstance(part, Tabular):
            return (part, passed) if part.columns and _last_page(part) == page - 1 else None
        text = part.rough_text
        is_note = part.page < page and (NOTE_MARK.match(text) or part.is_turned)
        if not is_note and not (len(text) < 150 and (_CONTINUED.search(text) or (passed == [] and _is_unit(text)))):
            return None
        passed.insert(0, part)
    return None


def _is_unit(text: str) -> bool:
    return 2 * len(unit_in(text)) > len(text)


def _add_to_table(whole: list[Part], half: Tabular) -> bool:
    found = _table_before(whole, half.page)
    if not found:
        return _add_stranded_header(whole, half)
    first, passed = found
    rows, own = half.grid.rows, first.grid.rows
    if any(isinstance(part, Paragraph) and _is_unit(part.rough_text) for part in passed):
        return False  # it may be another unit, and the half has all that it needs to stand alone
    repeated = next((n for n, (a, b) in enumerate(zip(own, rows, strict=False)) if _words(a) != _words(b)), 0)
    places = _places(first, half.columns, is_same=bool(repeated))
    has_figures = any(is_figure(cell) for row in rows[1:6] for cell in row[1:])
    if not places or (not repeated and (half.grid.header_rows or (has_figures and half.grid.count_header_rows()))):
        return False
    shift = len(own) - repeated
    first.grid.spans += [
        s._replace(row=s.row + shift, column=places[s.column]) for s in half.grid.spans if s.row >= repeated
    ]
    _extend(first, rows[repeated:], places, half.page)
    return True


def _words(row: list[str]) -> list[str]:
    return " ".join(row).split()


def _add_as_row(whole: list[Part], line: Paragraph) -> bool:
    """A table's last row, alone on its page."""
    found = _table_before(whole, line.page) if line.cells and not line.is_heading else None
    places = found and _places(found[0], [(cell.left, cell.right) for cell in line.cells], is_same=False)
    if found and places:
        _extend(found[0], [[cell.text for cell in line.cells]], places, line.page)
    return bool(places)


def _add_stranded_header(whole: list[Part], table: Tabular) -> bool:
    """A table's first row, alone at the foot of the page before."""
    last = whole[-1] if whole else None
    if (
        not isinstance(last, Paragraph)
        or not last.cells
        or last.page != table.page - 1
        or table.grid.count_header_rows()
    ):
        return False
    places = _places(table, [(cell.left, cell.right) for cell in last.cells], is_same=False)
    if not places:
        return False
    whole[-1] = first = Tabular(Grid([]), table.columns, last.page)
    first.grid.rows.append(_spread([cell.text for cell in last.cells], places, len(table.columns)))
    first.grid.spans = [span._replace(row=span.row + 1) for span in table.grid.spans]
    _extend(first, table.grid.rows, list(range(len(table.columns))), table.page)
    return True


def _places(table: Tabular, columns: list[tuple[float, float]], is_same: bool) -> list[int] | None:
    """Which of the table's columns each of these is. One that is empty on this page is missing among them."""
    if is_same and len(columns) == len(table.columns):
        return list(range(len(columns)))
    for shift in (0, table.columns[0][0] - columns[0][0]):  # facing pages have different margins
        shared = [[min(end, b + shift) - max(start, a + shift) for start, end in table.columns] for a, b in columns]
        places = [widths.index(max(widths)) for widths in shared]
        is_clear = all(max(widths) > 0 and sum(width > 4 for width in widths) < 2 for widths in shared)
        if is_clear and all(a < b for a, b in pairwise(places)):
            return places
    return None


def _extend(table: Tabular, rows: list[list[str]], places: list[int], page: int) -> None:
    table.page_turns.append((page, len(table.grid.rows)))
    table.grid.rows += [_spread(row, places, len(table.columns)) for row in rows]


def _spread(cells: list[str], places: list[int], width: int) -> list[str]:
    placed = dict(zip(places, cells, strict=True))
    return [placed.get(column, "") for column in range(width)]
