"""Fills a comparison's matrix: every cell has its citation, or the reason why it has none."""

from agent.evidence.confidence import is_primary
from agent.report import Cell, CellStatus, Confidence, Matrix
from agent.request import Comparison
from agent.research.cells import cell_goal, cell_key, earlier_cell, truncated
from agent.research.compose.evidence_table import EvidenceTable
from agent.research.draft import Draft, DraftCell
from agent.research.state import State
from agent.text import host_of
from agent.text.messages import translatable, translate, translate_count


def comparison_made(state: State, drafted: list[DraftCell]) -> Comparison | None:
    """None if the reasoner answered in prose, although the question read like a comparison."""
    if state.begun_comparison or not drafted:
        return state.begun_comparison
    return Comparison(
        subjects=list(dict.fromkeys(cell.subject for cell in drafted)),
        aspects=list(dict.fromkeys(cell.aspect for cell in drafted)),
    )


def fill_matrix(state: State, comparison: Comparison, draft: Draft | None, table: EvidenceTable) -> Matrix:
    drafted = {cell_key(cell.subject, cell.aspect): cell for cell in (draft.cells if draft else [])}
    comparison = truncated(comparison)
    cells = []
    for subject in comparison.subjects:
        for aspect in comparison.aspects:
            cell = Cell(subject=subject, aspect=aspect, status="found")
            if found := drafted.get(cell_key(subject, aspect)):
                caveats, cell.citations = table.cite_finding(found, f"{subject}, {aspect}: {found.value}")
                cell.value = " ".join([found.value, *caveats])
            elif earlier := earlier_cell(state, subject, aspect):
                kept, rows = earlier
                cell = kept.model_copy(update={"citations": [table.cite_again(row) for row in rows]})
            else:
                cell.status = _why_empty(state, subject, aspect) if draft else "not checked: limit reached"
            cells.append(cell)
    return Matrix(subjects=comparison.subjects, aspects=comparison.aspects, cells=cells)


def matrix_confidence(
    state: State, matrix: Matrix, drafted: list[DraftCell], table: EvidenceTable
) -> tuple[Confidence, str]:
    found = [cell for cell in matrix.cells if cell.status == "found"]
    origins = {table.rows[n - 1].origin for cell in found for n in cell.citations}
    first_hand = sum(
        not cell.unverified
        and any(is_primary(cell_goal(cell.subject, cell.aspect), state.passage(n)) for n in cell.passages)
        for cell in drafted
    )
    level: Confidence = "low" if 2 * len(found) < len(matrix.cells) else "medium"
    reason = translate_count(len(origins), "{count} source", "{count} sources")
    left_out = _left_out(comparison_made(state, drafted) or matrix, matrix)
    if first_hand == len(matrix.cells):
        # How often code picks the right words for a cell has not been measured.
        return "medium" if state.reasoner == "local" else "high", translate(
            "{sources}, each the primary source", sources=reason
        ) + left_out
    gaps = len(matrix.cells) - len(found)
    missing = "; " + translate("{gaps} of {count} facts missing", gaps=gaps, count=len(matrix.cells)) if gaps else ""
    return level, f"{reason}{missing}{left_out}"


def _left_out(asked: Comparison | Matrix, matrix: Matrix) -> str:
    sides = (
        (
            translatable("only the first {shown} of the {wanted} subjects were compared"),
            matrix.subjects,
            asked.subjects,
        ),
        (translatable("only the first {shown} of the {wanted} aspects were compared"), matrix.aspects, asked.aspects),
    )
    return "".join(
        "; " + translate(words, shown=len(shown), wanted=len(wanted))
        for words, shown, wanted in sides
        if len(shown) < len(wanted)
    )


def _why_empty(state: State, subject: str, aspect: str) -> CellStatus:
    results = state.results_for(cell_goal(subject, aspect))
    if not results:
        return "not checked: limit reached" if state.ending or not state.searches_left else "not found"
    unread = {entry.url for result in results for entry in result.unread} - set(state.pages)
    # A subject's own page behind a wall matters more than any number of other pages that are silent.
    own = [hit.url for result in results for hit in result.hits if _is_own_page(hit.url, subject)]
    own_page_unread = bool(own) and all(url in unread for url in own)
    search_broke = any(result.failure and result.failure.kind != "empty" for result in results)
    nothing_read = not any(result.covered for result in results)
    return "could not read" if own_page_unread or (nothing_read and (unread or search_broke)) else "not found"


def _is_own_page(url: str, subject: str) -> bool:
    return any(len(word) > 2 and word in host_of(url) for word in subject.casefold().split()[:2])
