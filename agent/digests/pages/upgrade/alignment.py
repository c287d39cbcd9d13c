"""Pairs the pieces of stored lines with those of the page."""

from collections import Counter
from collections.abc import Iterator

from agent.digests.pages.pairing import Pairing
from agent.digests.pages.upgrade.pieces import Piece

_TELLING = 30
"""A piece with so many letters is not on both sides by chance."""
_GRAM = 12
_SEARCHED = 100_000


def align(old: list[Piece], new: list[Piece]) -> Pairing[Piece]:
    counts = [Counter(piece.letters for piece in side) for side in (old, new)]
    once = {letters for letters, count in counts[0].items() if count == 1 == counts[1][letters]}
    neighbours = dict(_neighbours(old)) | dict(_neighbours(new))

    def is_in_place(one: Piece, other: Piece) -> bool:
        return len(one.letters) >= _TELLING or any(map(str.__eq__, neighbours[one], neighbours[other]))

    pieces = Pairing(old, new)
    pieces.by_key(lambda piece: piece.letters if piece.letters in once else None, is_in_place)
    anchors = {piece for pair in pieces.pairs for piece in pair}
    places = dict(_places(old, anchors)) | dict(_places(new, anchors))
    pieces.by_key(lambda piece: (places[piece], piece.letters))
    # A value may have changed to one that stands elsewhere.
    pieces.by_place(lambda a, b: _is_same_slot(a, b, neighbours) and max(len(a.letters), len(b.letters)) < _TELLING)
    pieces.by_key(lambda piece: (places[piece][0], piece.letters))
    pieces.by_key(lambda piece: (neighbours[piece][0], piece.letters))
    pieces.by_key(lambda piece: (neighbours[piece][1], piece.letters))
    pieces.by_likeness(lambda piece: piece.words, 0.6, lambda one, other: places[one] == places[other])
    pieces.by_key(lambda piece: piece.letters)
    pieces.by_place(lambda a, b: _is_same_slot(a, b, neighbours) or _are_alike(a, b) or _are_cells(a, b))
    pieces.by_likeness(lambda piece: piece.words, 0.7, lambda *two: min(len(piece.words) for piece in two) > 5)
    pieces.by_likeness(lambda piece: piece.words, 0.5, lambda one, other: places[one][0] == places[other][0])
    return pieces


def _neighbours(pieces: list[Piece]) -> Iterator[tuple[Piece, tuple[str, str]]]:
    letters = ["", *(piece.letters for piece in pieces), ""]
    return ((piece, (letters[n], letters[n + 2])) for n, piece in enumerate(pieces))


def _places(pieces: list[Piece], anchors: set[Piece]) -> Iterator[tuple[Piece, tuple[str, int]]]:
    """The last anchor before each, and how far back it is."""
    anchor, distance = "", 0
    for piece in pieces:
        anchor, distance = (piece.letters, 0) if piece in anchors else (anchor, distance + 1)
        yield piece, (anchor, distance)


def _is_same_slot(one: Piece, other: Piece, neighbours: dict[Piece, tuple[str, str]]) -> bool:
    # Only the new reader keeps some titles, and look-alike cards give them like neighbours.
    is_title = other.placed and other.placed.block.kind == "heading" and abs(len(one.words) - len(other.words)) > 2
    return neighbours[one] == neighbours[other] and not is_title


def _are_alike(one: Piece, other: Piece) -> bool:
    return 2 * len(set(one.words) & set(other.words)) >= max(len(one.words), len(other.words))


def _are_cells(one: Piece, other: Piece) -> bool:
    return bool(other.placed and other.placed.table) and one.span[0] > 0


class Haystack:
    """Tells whether pieces hold some letters, however they are parted, in a time that does not grow with them."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._text = "".join(piece.letters for piece in pieces)
        is_long = len(self._text) > _SEARCHED
        self._known = {hash(gram) for gram in _grams(self._text)} if is_long else set()
        self._known |= {hash(word) for piece in pieces for word in (piece.letters, *piece.words) if is_long}

    def __contains__(self, letters: str) -> bool:
        return all(hash(gram) in self._known for gram in _grams(letters)) if self._known else letters in self._text


def _grams(text: str) -> Iterator[str]:
    return (text[n : n + _GRAM] for n in range(max(1, len(text) - _GRAM + 1)))
