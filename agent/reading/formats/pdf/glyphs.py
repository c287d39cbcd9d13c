"""A page's characters, and where and in what type each is drawn."""

import ctypes
import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, count, islice, repeat
from operator import add, sub
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw

from agent.reading.formats.pdf.pdfium import Edges, filled_in, handle, handles, unchecked, upright

END_HYPHEN = "\ufffe"
"""PDFium gives this for a hyphen after a letter at a line's end, and no line break."""
SLANTED = 4
"""In place of a number of quarter turns."""
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)(?:ss)?bx|cmb\d|[-.]bd?(?:it?)?$", re.I)
_FIXED_WIDTH = re.compile(rb"mono(?!type)|courier|consol|menlo|nimbusmon|(?:cm|sf|ec)(?:sl)?tt", re.I)
_SPACE_IN_PROSE = re.compile(r"[^\W\d] (?=[^\W\dA-Z])")
_box, _origin = unchecked("FPDFText_GetLooseCharBox"), unchecked("FPDFText_GetCharOrigin")
_matrix, _size = unchecked("FPDFText_GetMatrix"), unchecked("FPDFText_GetFontSize", ctypes.c_double)
_unicode, _generated = unchecked("FPDFText_GetUnicode"), unchecked("FPDFText_IsGenerated")
_ink = unchecked("FPDFText_GetCharBox")
_pieces, _piece = unchecked("FPDFText_CountRects"), unchecked("FPDFText_GetRect")
_object = unchecked("FPDFText_GetTextObject", ctypes.c_void_p)
_font, _font_name = unchecked("FPDFTextObj_GetFont", ctypes.c_void_p), unchecked("FPDFFont_GetBaseFontName")


class Face(NamedTuple):
    bold: bool
    fixed_width: bool


class Glyphs:
    """Characters are named by their offsets in `text`, which may be rewritten."""

    def __init__(self, page: PdfTextPage) -> None:
        self._page = handle(page.raw)
        self._places: list[int] | None = None
        self._faces: dict[int | None, Face] = {None: Face(False, False)}
        self.turns = 0
        """Positions are given as if text that is turned so many quarters left were upright."""
        length = max(page.count_chars(), 0)
        units = (ctypes.c_ushort * (2 * length + 1))()
        written = raw.FPDFText_GetText(page, 0, length, units) if length else 1
        self.text = ctypes.string_at(units, 2 * max(written - 1, 0)).decode("utf-16-le", "replace")
        if len(self.text) != length:  # some were left out, or take two places
            codes = map(_unicode, repeat(self._page), range(length))
            self.text = "".join([chr(code) if 0 < code < 0x110000 else "\0" for code in codes])
            self.text = self.text.replace("\x02", END_HYPHEN)

    def rewrite(self, text: str, offsets: Sequence[int]) -> None:
        """Each character of the new text stands where the one at that offset in the old did."""
        self.text, self._places = text, list(self._at(offsets))

    def boxes(self, offsets: Sequence[int]) -> Edges:
        """Mostly as high as the font and as wide as the step to the next character, but some fit the ink."""
        found = filled_in(_box, self._page, self._at(offsets), 4)
        return upright(found[0::4], found[1::4], found[2::4], found[3::4], self.turns)

    def ink(self, offsets: Sequence[int]) -> Edges:
        found = filled_in(_ink, self._page, self._at(offsets), 4, 4, "d")
        return upright(found[0::4], found[3::4], found[1::4], found[2::4], self.turns)

    def origins(self, offsets: Sequence[int]) -> tuple[list[float], list[float]]:
        found = filled_in(_origin, self._page, self._at(offsets), 2, 2, "d")
        return upright(found[0::2], found[1::2], found[0::2], found[1::2], self.turns)[:2]

    def sizes_and_turns(self, offsets: Sequence[int]) -> tuple[list[float], list[int]]:
        places = self._at(offsets)
        found = filled_in(_matrix, self._page, places, 6)
        sizes, turns = [], []
        for size, a, b, c, d in zip(
            map(_size, repeat(self._page), places), *(found[n::6] for n in range(4)), strict=True
        ):
            if size < 0:
                size, a, b = -size, -a, -b
            if abs(b) <= 0.15 * abs(a):
                turns.append(0 if a >= 0 else 2)
                sizes.append(round(size * abs(d), 1))
            else:
                turns.append(SLANTED if abs(a) > 0.15 * abs(b) else 1 if b > 0 else 3)
                sizes.append(round(size * math.hypot(c, d), 1))
        return sizes, turns

    def faces(self, offsets: Sequence[int]) -> list[Face]:
        fonts = list(map(_font, handles(map(_object, repeat(self._page), self._at(offsets)))))
        for font in set(fonts) - self._faces.keys():
            name = ctypes.create_string_buffer(256)
            _font_name(ctypes.c_void_p(font), name, ctypes.c_size_t(256))
            self._faces[font] = Face(bool(_BOLD.search(name.value)), bool(_FIXED_WIDTH.search(name.value)))
        return [self._faces[font] for font in fonts]

    def are_added(self, offsets: Sequence[int]) -> list[int]:
        """Whether each is a space or line break that PDFium put into a gap, and not one that the file draws."""
        return list(map(_generated, repeat(self._page), self._at(offsets)))

    @cached_property
    def draws_spaces(self) -> bool:
        """Some programs, such as TeX, only leave gaps."""
        sample = [found.end() - 1 for found in islice(_SPACE_IN_PROSE.finditer(self.text), 24)]
        if len(sample) > 5:
            return sum(self.are_added(sample)) < 0.6 * len(sample)
        return not all(self.are_added([found.start() for found in islice(re.finditer(" ", self.text), 200)]))

    def is_level(self, start: int, end: int) -> bool:
        """Whether the pieces in which this is drawn follow each other closely, with none raised."""
        pieces = 0 if self._places else _pieces(self._page, start, end - start)
        if pieces < 2 or self.turns:
            return pieces == 1
        found = filled_in(_piece, self._page, range(pieces), 4, 4, "d")
        lefts, tops, rights, bottoms = found[0::4], found[1::4], found[2::4], found[3::4]
        height, gaps = max(map(sub, tops, bottoms)), list(map(sub, lefts[1:], rights))
        # Measured by the ink, so only letters that hang below the line may make a difference.
        return -0.2 * height < min(gaps) <= max(gaps) < 0.55 * height and max(bottoms) - min(bottoms) < 0.28 * height

    def has_added_space(self, start: int, end: int) -> bool:
        words = self.text[start:end].split(" ")[:-1]
        spaces = map(add, accumulate(map(len, words)), count(start))
        return any(map(_generated, repeat(self._page), spaces))

    def _at(self, offsets: Sequence[int]) -> Sequence[int]:
        return offsets if self._places is None else list(map(self._places.__getitem__, offsets))
