"""A font may have raised digits of its own, which are set on the line, at full size, and named as plain ones."""

import re

from agent.reading.formats.pdf.glyphs import Glyphs
from agent.reading.notation import raised

_FIGURE = re.compile("[0-9]+")


def raise_figures(glyphs: Glyphs) -> None:
    spans = [figure.span() for figure in _FIGURE.finditer(glyphs.text)]
    last_digits = set(_above_the_line(glyphs, [end - 1 for _, end in spans]))
    if not last_digits:
        return
    digits = _above_the_line(glyphs, [at for start, end in spans if end - 1 in last_digits for at in range(start, end)])
    signs = list(glyphs.text)
    for at, turns in zip(digits, glyphs.sizes_and_turns(digits)[1], strict=True):
        if turns == glyphs.turns:
            signs[at] = raised(signs[at]) or signs[at]
    glyphs.text = "".join(signs)


def _above_the_line(glyphs: Glyphs, offsets: list[int]) -> list[int]:
    (_, tops, _, bottoms), bases = glyphs.ink(offsets), glyphs.origins(offsets)[1]
    levels = zip(offsets, tops, bottoms, bases, strict=True)
    return [at for at, top, bottom, base in levels if 0 < 0.4 * (bottom - top) < base - bottom < 2 * (bottom - top)]
