"""Whole passages that only the stored lines have, or only the page. Most are the two readers' choice of main text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Indel

from agent.digests.pages.clocks import without_moments
from agent.digests.pages.lines import STATE
from agent.digests.pages.pairing import Pairing
from agent.digests.pages.upgrade.alignment import Haystack
from agent.digests.pages.upgrade.pieces import Piece
from agent.digests.pages.wording import gist
from agent.document import Page
from agent.text import UNSPACED, WEEKDAY, ends_sentence, fold
from agent.text.money import find_amounts

_PROSE = 60
_VALUE, _COMPARED = 6, 500
"""In words."""
_SMALL_PAGE = 2500
"""Of a page this short, both readers keep everything."""
_FEW_RUNS, _FEW_LINES = 4, 12
_FILES = ("text", "csv", "pdf", "json")


@dataclass(eq=False)
class Run:
    """Pieces in a row that the other side lacks, between two pieces of the page that are on both."""

    pieces: list[Piece]
    is_new: bool
    before: Piece | None
    after: Piece | None
    is_within_line: bool
    rivals: int
    """How many pieces the other side has in its place."""

    @property
    def lines(self) -> list[str]:
        return [" ".join(one.text.strip() for one in line) for _, line in groupby(self.pieces, lambda one: one.line)]


def now_left_out(pairing: Pairing[Piece], left_out: list[Piece]) -> set[Piece]:
    """Stored pieces that the page still has, outside its main text. An old value may stand there by chance."""
    whole, rest = {piece.letters for piece in left_out}, Haystack(left_out)
    replaced = [old for old, new in pairing.pairs if old.letters != new.letters and not _are_values(old, new)]
    return {
        piece
        for piece in pairing.gone + replaced
        if piece.letters in whole or (not _is_value(piece) and piece.letters in rest)
    }


def perhaps_left_out_then(pairing: Pairing[Piece], new: list[Piece], borderline: list[Piece]) -> set[Piece]:
    """Borderline lines of the page of which nothing was stored."""
    known = {piece.letters for piece in borderline}
    lone = {piece for piece in pairing.came if piece.letters in known}
    lines = (list(line) for _, line in groupby(new, lambda piece: piece.line))
    return {piece for line in lines if lone.issuperset(line) for piece in line}


def _are_values(old: Piece, new: Piece) -> bool:
    return _is_value(old) and bool(STATE.search(old.text)) == bool(STATE.search(new.text))


def _is_value(piece: Piece) -> bool:
    return len(piece.words) <= _VALUE and bool(re.search(r"\d", piece.text) or STATE.search(piece.text))


def lone_runs(old: list[Piece], new: list[Piece], pairing: Pairing[Piece], others: list[Haystack]) -> Iterator[Run]:
    """`others` are what the page has of its own, and what the lines have."""
    partner = {a: b for pair in pairing.pairs for a, b in (pair, pair[::-1])}
    for is_new, (own, other) in enumerate(((old, new), (new, old))):
        numbers = {piece: n for n, piece in enumerate(other)}
        for is_paired, group in groupby(enumerate(own), lambda numbered: numbered[1] in partner):
            run = list(group)
            if is_paired or not (pieces := [piece for _, piece in run if piece.letters not in others[is_new]]):
                continue
            before, after = (own[n] if 0 <= n < len(own) else None for n in (run[0][0] - 1, run[-1][0] + 1))
            gap = (numbers[partner[after]] if after else len(other)) - (numbers[partner[before]] if before else -1)
            is_within = {piece.line for piece in pieces} <= {piece.line for piece in (before, after) if piece}
            before, after = (piece and (piece if is_new else partner[piece]) for piece in (before, after))
            yield Run(pieces, bool(is_new), before, after, is_within, abs(gap - 1))


def could_be_stored(run: Run) -> bool:
    """Lines of dates, times and counters were not."""
    bare = (WEEKDAY.sub("", re.sub(r"\d{1,2}\.\d{1,2}\.\d{2,4}", "", fold(line))) for line in run.lines)
    return run.is_within_line or any(re.search(rf"\w{{3}}|[$€£{UNSPACED}]", gist(without_moments(one))) for one in bare)


class Judge:
    """Tells which runs the page's author added or removed."""

    def __init__(self, page: Page, new: list[Piece], pairing: Pairing[Piece], runs: list[Run]) -> None:
        self._page = page
        known = [piece.placed for _, piece in pairing.pairs if piece.placed]
        self._known_groups = {group for placed in known for group in placed.groups}
        self._counts = Counter(piece.letters for piece in new)
        # Where the readers agree on all else, they would have agreed on this too.
        self._is_quiet = page.kind not in ("product", "listing", "forum") and len(runs) <= _FEW_RUNS
        self._is_quiet &= sum(len(run.lines) for run in runs) <= 2 * _FEW_LINES
        self._is_only_one = len(runs) == 1
        self._fitting = set(filter(self._fits, runs))
        # Where they chose other text in one place, they may have in another.
        self._agrees = all(run in self._fitting or self._is_newly_readable(run) for run in runs)

    def is_sure(self, run: Run) -> bool:
        if not run.is_new and len("".join(run.lines)) >= _PROSE and not run.is_within_line:
            return True  # it is nowhere on the page
        is_in_table = bool(run.before and run.before.placed and run.before.placed.table)
        stands_alone = all(len(line) >= _PROSE for line in run.lines) or (is_in_table and _is_row(run))
        return run in self._fitting and (self._agrees or stands_alone or run.is_within_line)

    def is_edited(self, old: Piece, new: Piece) -> bool:
        """Whether the one became the other, or each reader kept another text in the same place."""
        if self._page.kind in _FILES or (self._agrees and self._page.kind != "product"):
            return True
        if [word for word in old.words if word.isalpha()] == [word for word in new.words if word.isalpha()]:
            return True
        is_value = max(len(old.words), len(new.words)) <= _VALUE
        if is_value and ((new.placed and new.placed.table) or any(STATE.search(one.text) for one in (old, new))):
            return True
        return Indel.normalized_similarity(old.words[:_COMPARED], new.words[:_COMPARED]) >= 0.7

    def _fits(self, run: Run) -> bool:
        if self._is_newly_readable(run):
            return False
        if self._page.kind in _FILES:
            return True
        if self._is_quiet and len(self._page.text) <= _SMALL_PAGE:
            return not run.rivals or all(map(ends_sentence, run.lines))
        if run.rivals > len(run.pieces) * self._is_quiet * 2 or len(run.lines) > _FEW_LINES:
            return False
        return self._is_like_its_neighbours(run) or (self._is_quiet and run.is_new and _has_body(run))

    def _is_newly_readable(self, run: Run) -> bool:
        """Frames, closed panels, front matter, the fields of forms, and icons in place of their labels."""
        kinds = [piece.placed.block.kind for piece in (run.before, run.after) if piece and piece.placed]
        if run.is_within_line and "table" in kinds and self._page.kind != "csv":
            return True
        placed = [piece.placed for piece in run.pieces if piece.placed]
        groups = {group for one in placed for group in one.groups if group.kind in ("included", "panel")}
        is_front_matter = self._page.kind == "text" and not run.before and any(one.table for one in placed)
        is_label = self._page.kind not in _FILES and _introduces(run.pieces[-1])
        return is_front_matter or is_label or not groups <= self._known_groups

    def _is_like_its_neighbours(self, run: Run) -> bool:
        """Both readers keep a list, a table or a stretch of prose whole."""
        around = [piece.placed.block for piece in (run.before, run.after) if piece and piece.placed]
        own = {piece.placed.block for piece in run.pieces if piece.placed}
        telling = [run.pieces[0], *(piece for piece in run.pieces if len(piece.text) >= _PROSE)]
        if any(self._counts[piece.letters] > run.is_new for piece in telling):
            return False
        if run.is_within_line or (own and own <= set(around)) or (len(around) == 2 and around[0] == around[1]):
            return True
        if all(block.kind == "item" for block in own or around) and any(block.kind == "item" for block in around):
            return self._page.kind != "product" or self._is_only_one
        prose = [block for block in around if block.kind == "paragraph" and block.end - block.start >= _PROSE]
        is_prose = all(len(line) >= _PROSE and ends_sentence(line) for line in run.lines)
        if run.is_new:
            return is_prose and bool(prose) and (self._is_quiet or len(around) == 2)
        return is_prose and len(around) == 2 and (self._is_quiet or bool(prose))


def _is_row(run: Run) -> bool:
    last = run.pieces[-1]
    return bool(last.placed.table) if last.placed else last.span[0] > 0


def _introduces(piece: Piece) -> bool:
    """A heading or a table's header. The reader now keeps them wherever it keeps what follows."""
    placed = piece.placed
    return bool(placed and (placed.block.kind == "heading" or (placed.table and piece.span[0] < placed.table.body)))


def _has_body(run: Run) -> bool:
    """A new section or card: a heading, and under it a list, a sentence or a price."""
    first = run.pieces[0].placed
    has_title = bool(first and first.block.kind == "heading")
    has_list = any(piece.placed and piece.placed.block.kind == "item" for piece in run.pieces)
    return has_title and any(has_list or ends_sentence(line) or find_amounts(line) for line in run.lines[1:])
