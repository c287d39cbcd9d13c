"""Reads one page into rows of lines, upright and from the left."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter

from pypdfium2 import PdfPage

from agent.reading.formats.pdf.accents import place_accents
from agent.reading.formats.pdf.drawing import drawing_of, upright_boxes
from agent.reading.formats.pdf.forms import with_fields
from agent.reading.formats.pdf.glyphs import END_HYPHEN, SLANTED, Glyphs
from agent.reading.formats.pdf.lines import lines_of
from agent.reading.formats.pdf.links import links_on
from agent.reading.formats.pdf.parts import Drawing, Line, Row, Rule, Sheet, joined, rows_of
from agent.reading.formats.pdf.raised_figures import raise_figures
from agent.reading.formats.pdf.right_to_left import (
    RIGHT_TO_LEFT,
    in_reading_order,
    put_in_visual_order,
    reads_from_the_right,
)
from agent.reading.formats.pdf.runs import Run, runs_of
from agent.reading.formats.pdf.widgets import widgets_of

_SAMPLES = 15
_MOST_LINKS = 200


def sheet_of(page: PdfPage, is_reversed: bool) -> Sheet:
    """In a file that says it is bound on the right, PDFium reverses the words of every line, in any script."""
    text_page = page.get_textpage()
    glyphs = Glyphs(text_page)
    glyphs.turns = _usual_turns(glyphs)
    raise_figures(glyphs)
    place_accents(glyphs)
    has_right_to_left = is_reversed or (not glyphs.text.isascii() and RIGHT_TO_LEFT.search(glyphs.text))
    if has_right_to_left:
        put_in_visual_order(glyphs)
    runs = runs_of(glyphs)
    drawing = drawing_of(page, glyphs.turns)
    widgets, strokes = widgets_of(page, glyphs.turns)
    drawing.across = sorted(drawing.across + strokes)
    lines = lines_of(glyphs, [run for run in runs if run.turns == glyphs.turns], drawing)
    asides = _asides(glyphs, runs)
    if has_right_to_left:
        from_the_right = reads_from_the_right(glyphs.text)
        for line in lines + asides:
            line.text = in_reading_order(line.text, from_the_right)
        if from_the_right:
            lines, drawing = [replace(line, left=-line.right, right=-line.left) for line in lines], _mirrored(drawing)
            widgets = [widget.mirrored() for widget in widgets]
    if widgets:
        lines = with_fields(lines, widgets)
    _, top, _, bottom = upright_boxes([page.get_bbox()], glyphs.turns)[0]
    links = list(islice(links_on(page, text_page), _MOST_LINKS))
    text_page.close()
    return Sheet([_once(row) if row[1:] else row for row in rows_of(lines)], drawing, top, bottom, asides, links)


def _usual_turns(glyphs: Glyphs) -> int:
    text = glyphs.text
    sample = [at for at in range(0, len(text), len(text) // _SAMPLES + 1) if not text[at].isspace()]
    counts = Counter(turns for turns in glyphs.sizes_and_turns(sample)[1] if turns != SLANTED)
    return max(counts, key=counts.__getitem__, default=0)


def _asides(glyphs: Glyphs, runs: list[Run]) -> list[Line]:
    """In the order in which they are drawn."""
    asides = []
    for turns, group in groupby(runs, attrgetter("turns")):
        if turns != glyphs.turns:
            stretch = list(group)
            first = stretch[0]
            text = " ".join(glyphs.text[first.start : stretch[-1].end].replace(END_HYPHEN, "-").split())
            asides.append(Line(text, first.left, first.left, first.base, first.size, first.start))
    return asides


def _once(row: Row) -> Row:
    """Joins lines that touch but were not drawn in turn. Text that is printed twice, to look bold, counts once."""
    lines = [row[0]]
    for line in row[1:]:
        last = lines[-1]
        if line.table or last.table or line.left - last.right > 0.1 * line.size:
            lines.append(line)
        elif line.text != last.text or line.left - last.left > 0.2 * line.size:
            lines[-1] = joined([last, line])
    return lines


def _mirrored(drawing: Drawing) -> Drawing:
    """So that columns and cells are met in the order in which they are read."""
    across = sorted(Rule(rule.at, -rule.end, -rule.start) for rule in drawing.across)
    upright = sorted(Rule(-rule.at, rule.start, rule.end) for rule in drawing.upright)
    return Drawing(across, upright, sorted((y, -x) for y, x in drawing.dots))
