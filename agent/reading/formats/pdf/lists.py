"""The bullets and numbers of lists."""

import re
from bisect import bisect_left

from agent.reading.formats.pdf.parts import Drawing, Line, Row

_BULLETS = "•◦▪▫■●○‣⁃∙·►▸➢➤"
_DASHES = "-–—*"
_NUMBER = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})\)|(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})\.|\[\d{1,3}\]"
_MARKER = re.compile(rf"[{_BULLETS}] *|(?:[{_DASHES}]|({_NUMBER}))(?: +|$)")


def is_marker(text: str) -> bool:
    return bool(_MARKER.fullmatch(text))


def is_bare_number(row: Row) -> bool:
    """Whether the row is a number without a full stop, and then words."""
    is_number = len(row) == 2 and len(row[0].text) < 3 and row[0].text.isdecimal()
    return is_number and row[1].left - row[0].right < 2.5 * row[0].size and row[1].text[:1].isalpha()


def marker_of(line: Line, row: Row, drawing: Drawing) -> tuple[str, int] | None:
    """The number that it begins with, empty for a bullet, and where its own words begin."""
    if found := _MARKER.match(line.text):
        return (found[1] or "", found.end()) if found.end() < len(line.text) else None
    if is_bare_number(row):
        return row[0].text, len(row[0].text) + 1
    dots = drawing.dots
    if dots:
        level = dots[bisect_left(dots, (line.base - 0.65 * line.size,)) : bisect_left(dots, (line.base,))]
        if any(0 < line.left - x < 1.6 * line.size for _, x in level):
            return "", 0
    return None


def is_bullet(line: Line, marker: tuple[str, int]) -> bool:
    """A number or a dash may also begin a line in the middle of a sentence."""
    return marker[1] == 0 or line.text[0] in _BULLETS


def follows(number: str, last: str) -> bool:
    """Whether it is the next in the same list: "4." after "3.", or "(b)" after "(a)"."""
    own, other = number.strip("()[]."), last.strip("()[].")
    if own.isdecimal() and other.isdecimal():
        return int(own) == int(other) + 1
    return own.isalpha() == other.isalpha() and number[-1:] == last[-1:]
