"""Puts accents that are drawn as glyphs of their own, as TeX does, on their letters."""

import re
from collections import defaultdict

from agent.reading.formats.pdf.glyphs import Glyphs
from agent.text import normalized

_COMBINING = dict(
    zip(
        "´ˊ`ˋ¨ˆ^˜~¯ˉ˘˙˚°˝ˇ¸˛",
        "\u0301\u0301\u0300\u0300\u0308\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u030a\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
_DOTTED = {"ı": "i", "ȷ": "j"}
_NEAR, _SAME_LINE = 3, 100


def place_accents(glyphs: Glyphs) -> None:
    text = glyphs.text
    accents: defaultdict[int, str] = defaultdict(str)
    dropped: set[int] = set()
    for found in _ACCENT.finditer(text):
        at = found.start()
        letter = _letter_under(glyphs, at, _NEAR)
        if letter is None and found[0] not in "`^~°":  # these are mostly signs in their own right
            letter = _letter_under(glyphs, at, _SAME_LINE)
        if letter is not None:
            accents[letter] += _COMBINING[found[0]]
            dropped.add(at)
            # The jumps to an accent and back may have been taken for spaces. Real gaps are found again by position.
            beside = [n for n in range(max(at - 2, 0), min(at + 3, len(text))) if text[n].isspace()]
            dropped.update(n for n in beside if _is_inside_word(glyphs, n, at))
    if dropped:
        signs = list(text)
        for at, marks in accents.items():
            signs[at] = normalized("NFC", _DOTTED.get(text[at], text[at]) + marks)
        kept = [at for at in range(len(text)) if at not in dropped]
        glyphs.rewrite("".join([signs[at] for at in kept]), [at for at in kept for _ in signs[at]])


def _letter_under(glyphs: Glyphs, accent: int, reach: int) -> int | None:
    text = glyphs.text
    near = range(max(accent - reach, 0), min(accent + reach + 1, len(text)))
    letters = [at for at in near if text[at].isalpha() and text[at] not in _COMBINING]
    (left, top, right, bottom), *boxes = zip(*glyphs.boxes([accent, *letters]), strict=True)
    middle, height = (left + right) / 2, bottom - top
    under = [
        (abs(middle - (box[0] + box[2]) / 2) / (box[2] - box[0]), at)
        for at, box in zip(letters, boxes, strict=True)
        if box[0] < middle < box[2] and abs(box[3] - bottom) < 0.6 * max(height, box[3] - box[1]) + _slack(height, box)
    ]
    return min(under)[1] if under and min(under)[0] < 0.4 else None


def _slack(height: float, letter: tuple[float, ...]) -> float:
    """A box that fits the accent's ink lies wholly above its letter."""
    return letter[3] - letter[1] if height < (letter[3] - letter[1]) * 0.6 else 0


def _is_inside_word(glyphs: Glyphs, space: int, accent: int) -> bool:
    text = glyphs.text
    before = [at for at in range(max(space - 5, 0), space) if at != accent and not text[at].isspace()]
    after = [at for at in range(space + 1, min(space + 6, len(text))) if at != accent and not text[at].isspace()]
    if not before or not after:
        return False
    left, top, right, bottom = glyphs.boxes([before[-1], after[0]])
    return max(abs(left[1] - right[0]), abs(bottom[1] - bottom[0]) / 3) < 0.12 * (bottom[0] - top[0])
