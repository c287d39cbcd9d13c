"""Cuts a page's text wherever it jumps. Only the ends of words are measured, and letters only where these differ."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

from agent.reading.formats.pdf.drawing import between
from agent.reading.formats.pdf.glyphs import END_HYPHEN, Face, Glyphs
from agent.reading.formats.pdf.parts import Drawing

WIDE_GAP = 0.75
"""In ems. More than a space between words, except in loosely justified text."""
_WORD = re.compile(f"([^ \r\n\t\xa0{END_HYPHEN}]+{END_HYPHEN}?|{END_HYPHEN})")
_LONG_LINE = re.compile(f"(?<![^\n{END_HYPHEN}])[^ \r\n\t{END_HYPHEN}][^\r\n\t{END_HYPHEN}]{{30,}}+{END_HYPHEN}?")
_INNER_FIGURE_END = re.compile(r"[0-9](?![\d\s]|[.,]\d|$)")


class Run(NamedTuple):
    start: int
    end: int
    left: float
    right: float
    base: float
    size: float
    turns: int
    face: Face
    last_face: Face


class Words(NamedTuple):
    starts: list[int]
    ends: list[int]


def _words(glyphs: Glyphs) -> Words:
    """A plain line of prose counts as one word, which spares most of the measuring."""
    text, starts, ends, at = glyphs.text, [], [], 0
    for start, end in [*_plain_lines(glyphs), (len(text), len(text))]:
        if text[at:start].strip(" \r\n"):
            offsets = list(accumulate(map(len, _WORD.split(text[at:start])), initial=at))
            starts += offsets[1:-1:2]
            ends += offsets[2:-1:2]
        starts.append(start)
        ends.append(at := end)
    return Words(starts[:-1], ends[:-1])


def _plain_lines(glyphs: Glyphs) -> list[tuple[int, int]]:
    """Those that are level, have a space drawn in every gap, and are no wider than their letters need."""
    if not glyphs.draws_spaces:
        return []
    text = glyphs.text
    found = [line.span() for line in _LONG_LINE.finditer(text) if "  " not in line[0]]
    spans = [(start, end - (text[end - 1] == " ")) for start, end in found if glyphs.is_level(start, end)]
    (lefts, tops, _, bottoms), rights = glyphs.boxes([s[0] for s in spans]), glyphs.boxes([s[1] - 1 for s in spans])[2]
    return [
        (start, end)
        for (start, end), left, top, right, bottom in zip(spans, lefts, tops, rights, bottoms, strict=True)
        if 0 < right - left < 0.48 * (end - start) * (bottom - top) and not glyphs.has_added_space(start, end)
    ]


def runs_of(glyphs: Glyphs) -> list[Run]:
    starts, ends = words = _words(glyphs)
    if not starts:
        return []
    lefts, tops, _, bottoms = glyphs.boxes(starts)
    _, _, rights, last_bottoms = glyphs.boxes([end - 1 for end in ends])
    cuts: list[tuple[int, int]] = []
    uneven = _with_raised_figures(glyphs, words, bottoms)
    begun, right, bottom, last_end = starts[0], lefts[0], bottoms[0], 0
    for start, end, left, top, first_bottom, next_right, last_bottom, is_apart in zip(
        starts, ends, lefts, tops, bottoms, rights, last_bottoms, _set_apart(glyphs, starts), strict=True
    ):
        height = first_bottom - top
        step = 0.18 * height
        if (
            is_apart or not (-step < left - right < 3 * step and -step < first_bottom - bottom < step)
        ) and start > begun:
            cuts.append((begun, last_end))
            begun = start
        if not (-step < last_bottom - first_bottom < step and 0 < next_right - left < (end - start) * height) or (
            start in uneven
        ):
            for at in _jumps(glyphs, start, end):
                cuts.append((begun, at))
                begun = at
        right, bottom, last_end = next_right, last_bottom, end
    return measured(glyphs, [*cuts, (begun, last_end)])


def measured(glyphs: Glyphs, cuts: list[tuple[int, int]]) -> list[Run]:
    starts, ends, lasts = [cut[0] for cut in cuts], [cut[1] for cut in cuts], [cut[1] - 1 for cut in cuts]
    (lefts, tops, _, bottoms), rights = glyphs.boxes(starts), glyphs.boxes(lasts)[2]
    sizes, turns = glyphs.sizes_and_turns(starts)
    # A font of bitmaps may state any size, and scale its glyphs to suit.
    sizes = [
        size if 2.5 * size > bottom - top and size > 0 else max(round(bottom - top), 1)
        for size, top, bottom in zip(sizes, tops, bottoms, strict=True)
    ]
    bases, faces = glyphs.origins(starts)[1], glyphs.faces(starts + lasts)
    return list(map(Run, starts, ends, lefts, rights, bases, sizes, turns, faces, faces[len(starts) :]))


def cut_at(glyphs: Glyphs, run: Run, places: list[float], between_words: bool) -> list[Run]:
    """At the characters nearest to these places, which are in order."""
    text = glyphs.text
    offsets = [at for at in range(run.start, run.end) if not text[at].isspace()]
    lefts, _, rights, _ = glyphs.boxes(offsets)
    sides = [bisect_right(places, (left + right) / 2) for left, right in zip(lefts, rights, strict=True)]
    cuts, begun = [], run.start
    for n, (last, at) in enumerate(pairwise(offsets)):
        if sides[n] != sides[n + 1] and (not between_words or lefts[n + 1] - rights[n] > 0.1 * run.size):
            cuts.append((begun, last + 1))
            begun = at
    return measured(glyphs, [*cuts, (begun, run.end)]) if cuts else [run]


def rules_through(drawing: Drawing, left: float, right: float, y: float) -> list[float]:
    return [rule.at for rule in between(drawing.upright, left, right) if rule.start < y < rule.end]


def _set_apart(glyphs: Glyphs, starts: list[int]) -> list[int]:
    """Where a file draws its spaces, a gap without one is between cells, however narrow it is."""
    return [0, *glyphs.are_added([start - 1 for start in starts[1:]])] if glyphs.draws_spaces else [0] * len(starts)


def _with_raised_figures(glyphs: Glyphs, words: Words, bottoms: list[float]) -> set[int]:
    """The starts of words such as "$410²," whose first and last characters are level."""
    inner = [found.start() for found in _INNER_FIGURE_END.finditer(glyphs.text, words.starts[0], words.ends[-1])]
    _, tops, _, inner_bottoms = glyphs.boxes(inner)
    numbers = [bisect_right(words.starts, at) - 1 for at in inner]
    levels = zip(numbers, tops, inner_bottoms, strict=True)
    return {words.starts[n] for n, top, bottom in levels if abs(bottom - bottoms[n]) > 0.18 * (bottom - top)}


def _jumps(glyphs: Glyphs, start: int, end: int) -> list[int]:
    offsets = range(start, end)
    (lefts, tops, rights, bottoms), bases = glyphs.boxes(offsets), glyphs.origins(offsets)[1]
    height = max(bottoms) - min(tops)
    return [
        start + n
        for n in range(1, end - start)
        if abs(bases[n] - bases[n - 1]) > 0.1 * (bottoms[n] - tops[n]) or lefts[n] - rights[n - 1] > 0.5 * height
    ]
