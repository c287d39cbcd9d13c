"""Arabic and Hebrew. Files and PDFium reverse them in many ways, so the order is taken from the positions alone."""

import re
from bisect import bisect_left
from itertools import groupby
from typing import NamedTuple
from unicodedata import combining

from agent.reading.formats.pdf.glyphs import Glyphs
from agent.text import normalized

_LETTERS = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_OTHER_LETTER = rf"[^\W\d_{_LETTERS}]"
_LEFT_TO_RIGHT = re.compile(_OTHER_LETTER)
_FIGURE = r"[$€£₪#]?\d+(?:[.,:/٫٬-]\d+)*[%°]?"
_WORD = rf"[^\W{_LETTERS}]"
_PHRASE = re.compile(rf"(?:{_FIGURE})?{_OTHER_LETTER}(?:[^\w{_LETTERS}]{{0,3}}{_WORD})*+|{_FIGURE}")
_STRETCH = re.compile(rf"[{_LETTERS}](?:[^\w{_LETTERS}]{{0,60}}+(?:\d[\d\W]{{0,60}}+)?[{_LETTERS}])*+")
_ARABIC_RANGE = re.compile(r"([\u0620-\u064a\u0671-\u06d3\ufb50-\ufefc]\W{1,3})(\d+(?:-\d+)+)")
"""After Arabic, unlike Hebrew, figures that hyphens join are set from the right."""
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_BRACKET = re.compile(r"[()]|[\[\]]|[«»]")
_ALEFS = "اأإآ"


class _Glyph(NamedTuple):
    origin: float
    left: float
    right: float
    offset: int
    text: str


def put_in_visual_order(glyphs: Glyphs) -> None:
    """Each line's characters from the left, as they are seen."""
    text = glyphs.text
    drawn = [at for at, added in enumerate(glyphs.are_added(range(len(text)))) if not added]
    (left, _, right, _), (xs, bases) = glyphs.boxes(drawn), glyphs.origins(drawn)
    sizes = glyphs.sizes_and_turns(drawn)[0]
    lines: list[tuple[float, float, list[_Glyph]]] = []
    # The letters and marks of a ligature share their origin.
    for _, group in groupby(
        range(len(drawn)), lambda n: (xs[n], bases[n], bool(RIGHT_TO_LEFT.match(text[drawn[n]])) or -n)
    ):
        members = sorted(group, key=lambda n: (not combining(text[drawn[n]]), left[n]))
        first, signs = members[0], "".join([text[drawn[n]] for n in members])
        if not lines or (abs(bases[first] - lines[-1][0]) > 0.7 * lines[-1][1] and not combining(signs[-1])):
            lines.append((bases[first], sizes[first], []))
        start, end = min(left[n] for n in members), max(right[n] for n in members)
        lines[-1][2].append(_Glyph(xs[first], start, end, drawn[members[-1]], _ligature(signs)))
    placed = [glyph for _, size, line in lines for glyph in _from_the_left(line, size)]
    glyphs.rewrite("".join([signs for _, signs in placed]), [at for at, signs in placed for _ in signs])


def _ligature(signs: str) -> str:
    """From the left. No font joins an alef to the lam after it, so such a pair is always lam, then alef."""
    is_reversed = signs[-2:-1] == "ل" and signs[-1] in _ALEFS and not signs[-3:-2].isalpha()
    return f"{signs[:-2]}{signs[-1]}ل" if is_reversed else signs


def _from_the_left(line: list[_Glyph], size: float) -> list[tuple[int, str]]:
    letters = sorted(g for g in line if not combining(g.text[-1]) and (g.text != " " or g.right - g.left > 0.1 * size))
    marks: dict[int, str] = {}
    for mark in (glyph for glyph in line if combining(glyph.text[-1]) and letters):
        after = bisect_left(letters, mark)
        near = letters[max(after - 2, 0) : after + 2]
        under = min(near, key=lambda glyph: (glyph.text == " ", abs(glyph.left + glyph.right - mark.left - mark.right)))
        marks[under.offset] = marks.get(under.offset, "") + mark.text
    placed: list[tuple[int, str]] = []
    end = float("inf")
    for glyph in letters:
        if max(glyph.left, glyph.origin) - end > 0.22 * size:  # the ink may reach back over a space
            placed.append((glyph.offset, " "))
        above = marks.get(glyph.offset, "")
        placed.append((glyph.offset, above + glyph.text if RIGHT_TO_LEFT.match(glyph.text) else glyph.text + above))
        end = max(end, glyph.right) if len(placed) > 1 else glyph.right
    return [*placed, (line[0].offset, "\n")]


def reads_from_the_right(text: str) -> bool:
    return len(RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def in_reading_order(visual: str, on_such_a_page: bool) -> str:
    """Of a line as it is seen from the left. Figures and words in other scripts keep their direction."""
    if not RIGHT_TO_LEFT.search(visual):
        return _BRACKET.sub(_facing_its_words, visual)
    if reads_from_the_right(visual) or (on_such_a_page and _is_at_an_end(visual)):
        text = _reversed(visual)
    else:
        text = _STRETCH.sub(lambda stretch: _reversed(stretch[0]), visual)
    return _SHAPED.sub(lambda shaped: normalized("NFKC", shaped[0]), _BRACKET.sub(_facing_its_words, text))


def _is_at_an_end(visual: str) -> bool:
    letters = [sign for sign in visual if sign.isalpha()]
    return bool(RIGHT_TO_LEFT.search("".join(letters[:1] + letters[-1:])))


def _reversed(visual: str) -> str:
    text = _PHRASE.sub(lambda phrase: phrase[0][::-1], visual)[::-1]
    return _ARABIC_RANGE.sub(_range_from_the_right, text)


def _range_from_the_right(found: re.Match[str]) -> str:
    """Unless it is plainly a date, or a span of years, that was set from the left."""
    figures = found[2].split("-")
    is_right = len(figures[0]) == 4 and (len(figures[-1]) < 3 or (len(figures) == 2 and figures[0] < figures[1]))
    return found[0] if is_right else found[1] + "-".join(reversed(figures))


def _facing_its_words(bracket: re.Match[str]) -> str:
    """A bracket may have been mirrored once, twice or never. The space beside it tells which it is."""
    text, at = bracket.string, bracket.start()
    pair = next(pair for pair in ("()", "[]", "«»") if bracket[0] in pair)
    before, after = text[at - 1 : at].strip(), text[at + 1 : at + 2].strip(" .,:;!?،؛؟")
    return pair[0] if after and not before else pair[1] if before and not after else bracket[0]
