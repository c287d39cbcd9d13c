"""Stretches of text in one style, and what the style does to their meaning."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from agent.reading.anchors import Link
from agent.reading.builder import struck_out
from agent.reading.notation import superscript
from agent.table import NO, YES

_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_SYMBOL_FONTS = {
    "symbol": str.maketrans(f"{_LATIN}-£³´¸¹»®¬¥Ö·ÒÓÔ", f"{_GREEK}−≤≥×÷≠≈→←∞√•®©™"),
    "wingdings": str.maketrans("üþûýx¨oq§ŸlàèßçáâJL", f"{YES * 2}{NO}☒☒☐☐☐•••→→←←↑↓☺☹"),
    "wingdings 2": str.maketrans("PROST£", f"{YES * 2}{NO}☒☒☐"),
    "webdings": str.maketrans("ar", YES + NO),
}
_PRIVATE_USE = {0xF000 + code: code for code in range(0x20, 0x100)}


class Run(NamedTuple):
    text: str
    is_struck: bool = False
    is_raised: bool = False
    url: str = ""


def in_font(text: str, font: str) -> str:
    """A symbol font draws other signs than its letters: in Wingdings "ü" is a tick."""
    signs = _SYMBOL_FONTS.get(font.lower())
    return text.translate(_PRIVATE_USE).translate(signs) if signs else text


def joined(runs: Iterable[Run]) -> str:
    """Editing splits even a word into runs, so neighbours in one style are taken together."""
    pieces = []
    for is_struck, stretch in groupby((run for run in runs if run.text), lambda run: run.is_struck):
        text = ""
        for is_raised, alike in groupby(stretch, lambda run: run.is_raised):
            words = "".join(run.text for run in alike)
            text += _around(words, superscript(words.strip())) if is_raised else words
        pieces.append(_around(text, struck_out(text)) if is_struck else text)
    return "".join(pieces)


def links_in(runs: Iterable[Run]) -> Iterator[Link]:
    before = ""
    for url, linked in groupby((run for run in runs if run.text), lambda run: run.url):
        words = joined(linked)
        if url:
            yield Link(url, words, before)
        before = (before + words)[-100:]


def _around(text: str, replacement: str) -> str:
    """The replacement, within the text's own white space."""
    return text.replace(text.strip(), replacement, 1)
