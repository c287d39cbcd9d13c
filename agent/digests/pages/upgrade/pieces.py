"""Stored lines and a page, cut into sentences and cells that look the same whichever reader wrote them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agent.digests.pages.change import Span
from agent.document import DISABLED, Page
from agent.sections import Placed, placed_blocks
from agent.table import NO, YES
from agent.text import UNSPACED, fold, sentence_spans

_WORD = re.compile(rf"(?:(?<![^\s(])[-−])?\d+(?:[.,]\d+)*|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|[$€£¥%]")
_DRAWN = re.compile(rf"\[struck out:|{re.escape(DISABLED)}|[{YES}{NO}]")
_NUMBER = re.compile(r"(?:#{1,6} )?\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)] (?=\D)")
_TYPED_CELL = re.compile(r"[^\t|]+")
_LONGEST_UNCUT = 60


@dataclass(eq=False, slots=True)
class Piece:
    text: str
    span: Span
    line: int
    placed: Placed | None = None
    """None for a stored one."""
    words: list[str] = field(default_factory=list)
    places: list[Span] = field(default_factory=list)
    """Of each word in `text`."""
    letters: str = ""
    """Its words run together, since the readers differ in where they part them."""


def stored_pieces(lines: list[str]) -> list[Piece]:
    return [piece for number, line in enumerate(lines) for piece in _pieces(line, 0, number, None)]


def block_pieces(texts: Iterable[str]) -> list[Piece]:
    return stored_pieces([line for text in texts for line in text.split("\n")])


def page_pieces(page: Page) -> list[Piece]:
    pieces: list[Piece] = []
    for placed in placed_blocks(page):
        for line in re.finditer(r"[^\n]+", page.text[placed.block.start : placed.block.end]):
            start = placed.block.start + line.start()
            # A PDF's rows were stored without their cells' edges.
            pieces += _pieces(line[0].replace("\t", " ") if page.kind == "pdf" else line[0], start, start, placed)
    return pieces


def _pieces(line: str, offset: int, number: int, placed: Placed | None) -> Iterator[Piece]:
    bare = _DRAWN.sub(lambda mark: " " * len(mark[0]), line)
    if marker := _NUMBER.match(bare):
        bare = " " * marker.end() + bare[marker.end() :]
    for cell in _TYPED_CELL.finditer(bare):
        for start, end in sentence_spans(cell[0]) if len(cell[0]) > _LONGEST_UNCUT else [(0, len(cell[0]))]:
            start, end = cell.start() + start, cell.start() + end
            found = list(_WORD.finditer(bare[start:end]))
            words = [word[0].lower() if word[0].isascii() else fold(word[0]).replace("−", "-") for word in found]
            if words:
                span, places = (offset + start, offset + end), [word.span() for word in found]
                yield Piece(line[start:end], span, number, placed, words, places, run_together(words))


def run_together(words: list[str]) -> str:
    return re.sub(r"[.,^ ]", "", "".join(words))
