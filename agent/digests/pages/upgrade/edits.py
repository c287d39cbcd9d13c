"""Tells an edit within a sentence or cell from the ways in which two readers write the same words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from agent.digests.pages.pairing import Pairing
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
            is_filled_in = not was and a == len(old.words) and old.text.endswith(":")  # forms were read as blank
            # Labels for screen readers say a text again, and a line of one large initial was not stored.
            is_repeat = not now and len(was) > 1 and run_together(was) in new.letters
            is_initial = not was and not c and len(run_together(now)) == 1 and now[0].isalpha()
            if is_filled_in or is_repeat or is_initial or _is_rewritten(was, now):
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


def figure_edits(old: list[Piece], new: list[Piece], surplus: frozenset[str]) -> Iterator[Edit]:
    """Figures that took another's place beside the same word, for text whose order the readers differ on."""

    def figures(pieces: list[Piece]) -> Iterator[tuple[Piece, int]]:
        return (
            (one, n) for one in pieces for n, word in enumerate(one.words) if word in surplus and word[-1].isdigit()
        )

    def beside(figure: tuple[Piece, int], before: int, after: int) -> tuple[str, ...] | None:
        piece, n = figure
        words = (*piece.words[max(0, n - before) : n], "", *piece.words[n + 1 : n + 1 + after])
        return words if len(words) > 2 else None

    pairing = Pairing(figures(old), figures(new))
    for before, after in ((3, 3), (2, 0), (0, 2), (1, 1)):
        pairing.by_key(partial(beside, before=before, after=after))
    for (one, a), (other, c) in pairing.pairs:
        if not _is_rewritten([one.words[a]], [other.words[c]]):
            yield _edit(one, other, (a, a + 1), (c, c + 1))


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
    text = old.text[slice(*between(old, *was))]
    # Raised cents were stored with no mark before them.
    cents = re.fullmatch(r"(\d+)([.,])\d\d", new.text[start:end])
    if cents and text.isdecimal() and len(text) == len(cents[1]) + 2:
        text = text[:-2] + cents[2] + text[-2:]
    return Edit(new.span[0] + start, new.span[0] + end, text)
