"""Works out what the page said when its lines were stored, in the shape that it has now, and compares the two."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

from agent.digests.pages.change import Change
from agent.digests.pages.compare import changes_between, outline_changes, ranked
from agent.digests.pages.offers import with_one_price
from agent.digests.pages.outline import TextAt, outline_of
from agent.digests.pages.upgrade.alignment import Haystack, align
from agent.digests.pages.upgrade.edits import Edit, Editor, figure_edits
from agent.digests.pages.upgrade.passages import (
    Judge,
    Run,
    could_be_stored,
    lone_runs,
    now_left_out,
    perhaps_left_out_then,
)
from agent.digests.pages.upgrade.pieces import Piece, block_pieces, page_pieces, stored_pieces
from agent.digests.pages.upgrade.stored_json import stored_json
from agent.digests.pages.upgrade.stored_lines import mended
from agent.digests.pages.upgrade.stored_xml import is_xml_data, xml_edits
from agent.digests.pages.wording import Setting, gist
from agent.document import Page

LINES_KEPT = 3000
"""By the first release. Blank lines and adverts counted towards that, but were not kept."""


@dataclass
class FirstCheck:
    changes: list[Change] = field(default_factory=list)
    unsure: int = 0
    """Passages that only one side has, where that may be the readers' doing."""


def changes_since_lines(lines: list[str], passing: list[str], is_whole: bool, page: Page) -> FirstCheck:
    may_be_cut = not is_whole and len(lines) + len(passing) > LINES_KEPT * 0.45
    if page.kind == "json" and (earlier := stored_json(lines, passing, page)).kind == "json":
        found = changes_between(earlier, page, passing)
        # The place of a line that rotated is not known.
        sure = [one for one in found if one.old or not (passing or (may_be_cut and len(lines) > LINES_KEPT * 0.95))]
        return FirstCheck(sure, len(found) - len(sure))
    if is_xml_data(lines, page):
        (edits, removed), unsure = xml_edits(lines, page), 0
        edits = [edit for edit in edits if edit.was or not may_be_cut]
    else:
        edits, removed, unsure = _text_edits(mended(lines, page), passing, may_be_cut, page)
    found = (
        outline_changes(outline_of(page, _undoing(edits, page)), outline_of(page), passing, Setting()) if edits else []
    )
    return FirstCheck(ranked(with_one_price(found, page) + removed), unsure)


def _text_edits(
    lines: list[str], passing: list[str], may_be_cut: bool, page: Page
) -> tuple[list[Edit], list[Change], int]:
    old, new = stored_pieces(lines), page_pieces(page)
    pairing = align(old, new)
    aside = now_left_out(pairing, block_pieces(one.text for one in page.left_out))
    doubted = perhaps_left_out_then(pairing, new, block_pieces(page.borderline))
    if aside or doubted:
        old, new = [one for one in old if one not in aside], [one for one in new if one not in doubted]
        pairing = align(old, new)
    same = {piece for pair in pairing.pairs if pair[0].words == pair[1].words for piece in pair}
    stored, present = (Haystack([piece for piece in side if piece not in same]) for side in (old, new))
    editor = Editor(stored, present, _surplus(old, new) if page.kind == "pdf" else None)
    runs = [run for run in lone_runs(old, new, pairing, [present, stored]) if could_be_stored(run)]
    runs = [run for run in runs if editor.has_own_words([word for piece in run.pieces for word in piece.words], 0.5)]
    rotating = {"", *map(gist, passing)}
    runs = [run for run in runs if not rotating.issuperset(map(gist, run.lines))]
    judge = Judge(page, new, pairing, runs)
    differing = {pair: found for pair in pairing.pairs if (found := list(editor.edits(*pair)))}
    edited = [found for pair, found in differing.items() if judge.is_edited(*pair)]
    edits = [edit for found in edited for edit in found]
    edits += figure_edits(pairing.gone, pairing.came, editor.surplus) if editor.surplus else ()
    sure = [run for run in runs if judge.is_sure(run) and not (may_be_cut and run.is_new and _is_the_rest(run))]
    edits += [Edit(*piece.span, "") for run in sure if run.is_new for piece in run.pieces]
    return (
        edits,
        [_removal(run) for run in sure if not run.is_new],
        len(runs) - len(sure) + len(differing) - len(edited) + len({piece.line for piece in doubted}),
    )


def _surplus(old: list[Piece], new: list[Piece]) -> frozenset[str]:
    counts = Counter(word for piece in old for word in piece.words)
    counts.subtract(word for piece in new for word in piece.words)
    return frozenset(word for word, count in counts.items() if count)


def _is_the_rest(run: Run) -> bool:
    return not run.after or len(run.pieces) > LINES_KEPT // 100


def _removal(run: Run) -> Change:
    where = run.before.placed.path if run.before and run.before.placed else ()
    return Change("text", where, " ".join(run.lines), "")


def _undoing(edits: list[Edit], page: Page) -> TextAt:
    edits = sorted(edits)

    def text_at(start: int, end: int) -> str:
        parts, number = [], bisect_left(edits, start, key=lambda edit: edit.end)
        while number < len(edits) and (edit := edits[number]).start <= end:
            parts += [page.text[start : edit.start], edit.was]
            start, number = max(start, edit.end), number + 1
        return ("".join(parts) + page.text[start:end]).strip()

    return text_at
