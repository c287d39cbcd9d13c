"""Joins the lines of a column into paragraphs and the items of lists."""

from dataclasses import replace
from itertools import groupby, pairwise

from agent.reading.formats.pdf.aligned_tables import with_aligned_tables
from agent.reading.formats.pdf.lists import follows, is_bullet, marker_of
from agent.reading.formats.pdf.parts import (
    Drawing,
    Line,
    Paragraph,
    Part,
    Row,
    Tabular,
    first_word_width,
    joined,
)
from agent.reading.formats.pdf.wording import NOTE_MARK, ends_sentence, is_unfinished

_NARROWEST = 14
"""In ems. If no line is wider, none is taken to have been broken for lack of room."""


def parts_of(rows: list[Row], drawing: Drawing, page: int) -> list[Part]:
    parts: list[Part] = []
    right = max(row[-1].right for row in rows)
    pieces = (part for piece in with_aligned_tables(rows, drawing) for part in _with_tables_apart(piece))
    for is_table, run in groupby(pieces, lambda piece: isinstance(piece, Tabular)):
        if is_table:
            parts += [replace(table, page=page) for table in run if isinstance(table, Tabular)]
        else:
            parts += _paragraphs([row for row in run if isinstance(row, list)], drawing, page, right)
    if isinstance(parts[0], Paragraph):
        parts[0].opens_column = True
    return parts


def _with_tables_apart(piece: Row | Tabular) -> list[Row | Tabular]:
    if isinstance(piece, list) and any(line.table for line in piece):
        return [line.table or [line] for line in piece]
    return [piece]


def _paragraphs(rows: list[Row], drawing: Drawing, page: int, column_right: float) -> list[Paragraph]:
    lines = [joined(row) for row in rows]
    steps = sorted((line.base - above.base) / line.size for above, line in pairwise(lines))
    # Wide line spacing is known by lines that run on. Without any, steps as wide are gaps between paragraphs.
    running = sorted((b.base - a.base) / b.size for a, b in pairwise(lines) if b.text[:1].islower())
    usual_step = running[len(running) // 3] if running else min(steps[len(steps) // 4], 1.6) if steps else 1.2
    widest_step = max(1.2 * min(usual_step, 2.6), 1.35)
    paragraphs: list[Paragraph] = []
    last_number, rights = "", [line.right for line in lines]
    for number, (row, line) in enumerate(zip(rows, lines, strict=True)):
        marker = None if line.fixed_width and not line.text[:1].isdigit() else marker_of(line, row, drawing)
        if paragraphs:
            last = paragraphs[-1]
            right = max(rights[max(number - 3, 0) : number + 3])
            goes_on = _goes_on(last, lines[number - 1], line, right, widest_step, bool(marker))
            if goes_on and marker and not is_bullet(line, marker):
                is_next = follows(marker[0], last_number) if marker[0] else last.marker == ""
                before = last.lines[-1].text
                is_first = before.endswith(":") or (
                    ends_sentence(before) and marker[0].strip("()[].") in ("1", "a", "i")
                )
                marker = marker if (is_next and last.marker is not None) or is_first or len(row) == 2 else None
            if goes_on and not marker:
                last.lines.append(line)
                last.cells = []
                continue
        paragraphs.append(Paragraph([line], page, cells=row if len(row) > 1 else []))
        if marker:
            paragraphs[-1].marker, last_number = marker[0], marker[0] or last_number
            paragraphs[-1].lines[0] = replace(
                line, text=line.text[marker[1] :], left=line.left - (0 if marker[1] else line.size)
            )
    for paragraph in paragraphs:
        end = paragraph.lines[-1]
        width = column_right - end.left
        paragraph.fills_last_line = width > _NARROWEST * end.size and end.right - end.left > 0.8 * width
    return paragraphs


def _goes_on(paragraph: Paragraph, above: Line, line: Line, right: float, widest_step: float, is_marked: bool) -> bool:
    size = line.size
    is_ended = ends_sentence(above.text)
    # A raised mark or a formula may push the lines of a sentence apart.
    if line.base - above.base > (widest_step + (0 if is_ended else 0.15)) * size:
        return False
    if above.fixed_width and line.fixed_width:
        return True
    runs_on = line.text[:1].islower() and not is_ended and not is_marked
    if abs(above.size - size) > (0.2 if runs_on and not above.bold else 0.08) * size:
        return False
    if line.left > above.right or line.right < above.left or NOTE_MARK.match(line.text) or line.text[:3] == "DOI":
        return False
    if runs_on and (" " in above.text or above.text.endswith("-")) and above.fixed_width == line.fixed_width:
        return True
    if above.bold != line.bold and (len(paragraph.lines) == 1 if above.bold else is_ended):
        return False
    is_centred = abs(above.left + above.right - line.left - line.right) < size and abs(above.left - line.left) > 0.5
    if is_centred and above.right - above.left > _NARROWEST * size:
        return not is_ended and not paragraph.cells
    if above.right + 1.3 * first_word_width(line) + (1 if is_ended else 2.5) * size < right:
        return False
    if (
        right - above.left < _NARROWEST * size
        and not above.text.endswith("-")
        and (is_marked or not is_unfinished(above.text))
    ):
        return len(paragraph.lines) > 1
    if len(paragraph.lines) > 1 and abs(line.left - above.left) > 0.7 * size:  # an indent begins, or a hanging one ends
        return not is_ended and (line.left > above.left or paragraph.marker is None)
    return True
