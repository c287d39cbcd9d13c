"""The cells of a comparison: which are still open, and the searches that fill them."""

from agent.intent.comparisons import comparison_of
from agent.intent.situation import last_with_matrix
from agent.report import Cell, Evidence
from agent.request import Comparison
from agent.research.actions import Search
from agent.research.reuse import reusable_rows
from agent.research.state import State
from agent.text import mentions

PASSAGES_PER_CELL = 4
PAGES_PER_SUBJECT = 6
MAX_CELLS, MAX_ASPECTS = 300, 30


def extend_comparison(state: State, subjects: list[str], aspects: list[str]) -> Comparison:
    """What a model asked for, added to the table that it has begun in this run."""
    begun = state.begun_comparison or Comparison(subjects=[], aspects=[])
    return comparison_of(begun.subjects + subjects, begun.aspects + aspects)


def earlier_cell(state: State, subject: str, aspect: str) -> tuple[Cell, list[Evidence]] | None:
    """The thread's earlier result for a cell and its rows, unless a limit or an unreadable page left it open."""
    earlier = last_with_matrix(state.request.history)
    if not (earlier and earlier.matrix) or state.challenged:
        return None
    key = cell_key(subject, aspect)
    for cell in earlier.matrix.cells:
        same = cell_key(cell.subject, cell.aspect) == key
        if same and (cell.status == "found" or (cell.status == "not found" and state.request.depth != "deep")):
            rows = reusable_rows(earlier, cell.citations, state)
            return None if rows is None else (cell, rows)
    return None


def truncated(comparison: Comparison) -> Comparison:
    """The part of the table that is researched. Its cells are a product, so a short message can ask for millions."""
    aspects = comparison.aspects[:MAX_ASPECTS]
    return Comparison(subjects=comparison.subjects[: MAX_CELLS // (len(aspects) or 1)], aspects=aspects)


def open_cells(state: State, comparison: Comparison) -> list[tuple[str, str]]:
    comparison = truncated(comparison)
    cells = ((subject, aspect) for subject in comparison.subjects for aspect in comparison.aspects)
    return [cell for cell in cells if not earlier_cell(state, *cell)]


def cell_goal(subject: str, aspect: str) -> str:
    return f"{subject} {aspect}"


def cell_key(subject: str, aspect: str) -> str:
    """Equal for one cell, however a model or an earlier report capitalised it."""
    return cell_goal(subject, aspect).casefold()


def cells_named_in(text: str, comparison: Comparison) -> list[tuple[str, str]]:
    comparison = truncated(comparison)
    aspects = [aspect for aspect in comparison.aspects if mentions(text, aspect)]
    return [(s, a) for s in comparison.subjects if mentions(text, s) for a in aspects or comparison.aspects]


def subject_searches(state: State, comparison: Comparison) -> list[Search]:
    """One search for each subject, ranked for each of its cells that nothing has been searched for yet."""
    waiting: dict[str, list[str]] = {}
    for subject, aspect in open_cells(state, comparison):
        if not state.searches_for(cell_goal(subject, aspect)):
            waiting.setdefault(subject, []).append(aspect)
    return [
        cell_search(subject, aspects, " ".join([subject, *aspects, *state.steering]))
        for subject, aspects in waiting.items()
    ]


def cell_search(subject: str, aspects: list[str], query: str) -> Search:
    goals = [cell_goal(subject, aspect) for aspect in aspects]
    return Search(query=query, goals=goals, passages=PASSAGES_PER_CELL, pages=PAGES_PER_SUBJECT)
