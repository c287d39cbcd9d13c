"""Tells an edit within a sentence or cell from the ways in which two readers write the same words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from agent.digests.pages.upgrade.alignment import Haystack
from agent.digests.pages.upgrade.pieces import Piece, run_together

_LONGEST_ALIGNED = 2000
_CONTEXT = 2
_LONGEST_VALUE = 5


class Edit(NamedTuple):
    """What stood, when the lines were stored, in a span of the page's text."""

    start: int
    end: int
    was: str


@dataclass
class Editor:
    stored: Haystack
    """The stored pieces that the page does not have word for word."""
    present: Haystack
    """And the reverse."""
    surplus: frozenset[str] | None
    """If the readers differ in the order of words, those that one side has more often than the other."""

    def has_own_words(self, words: list[str], share: float) -> bool:
        return self.surplus is None or sum(word in self.surplus for word in words) > share * len(words)

    def edits(self, old: Piece, new: Piece) -> Iterator[Edit]:
        if old.words == new.words:
            return
        for (a, b), (c, d) in _differences(old.words, new.words):
            was, now = old.words[a:b], new.words[c:d]
            at_edge = not c or d == len(new.words)
            if _is_rewritten(was, now):
                continue
            if len(old.words) <= _LONGEST_VALUE >= len(new.words) and was and now:
                yield _edit(old, new, (a, b), (c, d))
                continue
            # The readers may end a line or a sentence at different places.
            reach = 0 if at_edge and not (was and now) and len(run_together(was + now)) > 8 else _CONTEXT
            is_kept = not was or run_together(old.words[max(0, a - reach) : b + reach]) in self.present
            is_known = not now or run_together(new.words[max(0, c - reach) : d + reach]) in self.stored
            if not (is_kept and is_known) and self.has_own_words(was + now, 0.3):
                yield _edit(old, new, (a, b), (c, d))


def _differences(old: list[str], new: list[str]) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    whole = [((start, len(old) - end), (start, len(new) - end))]
    if max(len(old), len(new)) - start - end > _LONGEST_ALIGNED:
        return whole
    found, a, c = [], start, start
    for same in Indel.opcodes(old[start : len(old) - end], new[start : len(new) - end]).as_matching_blocks():
        if same.size > 1 or not same.size:  # one word is in both by chance
            b, d = start + same.a, start + same.b
            found += [((a, b), (c, d))] * (b > a or d > c)
            a, c = b + same.size, d + same.size
    return found


def _is_rewritten(was: list[str], now: list[str]) -> bool:
    old, new = run_together(was), run_together(now)
    if old == new:  # but a decimal mark that has moved is an edit
        return not (len(was) == len(now) == 1 and all("." in word for word in was + now))
    is_formula_twice = bool(new) and old in (new * 2, new * 3) and len(now) > 1
    is_turned = any("\u0590" <= letter <= "\u06ff" for letter in old) and sorted(old) == sorted(new)
    return is_formula_twice or is_turned


def _edit(old: Piece, new: Piece, was: tuple[int, int], now: tuple[int, int]) -> Edit:
    """Where words only came or went, it reaches to the words beside them, so that spaces and marks come along."""

    def between(piece: Piece, first: int, last: int) -> tuple[int, int]:
        places = piece.places
        if was[0] < was[1] and now[0] < now[1]:
            return places[first][0], places[last - 1][1]
        start = places[first - 1][1] if first else len(piece.text) - len(piece.text.lstrip())
        return start, places[last][0] if last < len(places) else len(piece.text.rstrip())

    start, end = between(new, *now)
    return Edit(new.span[0] + start, new.span[0] + end, old.text[slice(*between(old, *was))])
