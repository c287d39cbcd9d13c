"""Fills a comparison without a model: a search for each subject, and another for each cell that is empty or weak."""

from functools import partial

from agent.evidence.finder import EvidenceFinder
from agent.evidence.lookups.aspects import is_about_price
from agent.evidence.reliability import may_be_vendor
from agent.intent.comparisons import USUAL_ASPECTS
from agent.reasoners.local.cell_values import CellFiller
from agent.request import Comparison
from agent.research.actions import Action, Decision, Search
from agent.research.cells import cell_goal, cell_search, open_cells, subject_searches
from agent.research.checks.cross_check import rests_on_one_origin
from agent.research.draft import Draft, DraftCell
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.text import HAN, mentions
from agent.text.messages import translate

SEARCHES_PER_CELL = 2


async def compare(state: State, comparison: Comparison, finder: EvidenceFinder) -> Decision | None:
    """None if no aspects were named and the subjects turn out to have no prices, as TCP and UDP have none."""
    is_tentative = comparison.aspects == USUAL_ASPECTS and not mentions(state.question, "features")
    is_tentative &= not any(report.matrix for report in state.request.history)
    first: list[Action] = [search for search in subject_searches(state, comparison) if not is_repeat(state, search)]
    if first and not state.ending:
        begun = None if is_tentative else comparison
        return Decision(
            thought=translate("Search once for each subject."),
            plan=list(map(str, first)),
            comparison=begun,
            actions=first,
        )

    cells = open_cells(state, comparison)
    fillers = {
        subject: CellFiller(state, finder, subject, [s for s in comparison.subjects if not mentions(subject, s)])
        for subject in comparison.subjects
    }
    filled = [await fillers[s].fill(a) if state.results_for(cell_goal(s, a)) else None for s, a in cells]
    if is_tentative and not any(cell and is_about_price(cell.aspect) for cell in filled):
        return None
    gaps = [cell for cell, found in zip(cells, filled, strict=True) if found is None]
    weak = [(found.subject, found.aspect) for found in filled if found and _is_weak(state, found)]
    reflection = translate(
        "{count} of {other} cells found; {count2} rest on one second-hand source.",
        count=len(cells) - len(gaps),
        other=len(cells),
        count2=len(weak),
    )
    more: list[Action] = [search for cell in gaps + weak if (search := _second_search(state, *cell))]
    decision = partial(Decision, reflection=reflection, comparison=comparison)
    if more and not state.ending and state.searches_left:
        return decision(
            thought=translate("Search for each cell that is empty or weak."), actions=more[: state.searches_left]
        )
    draft = Draft(status="answered", cells=[found for found in filled if found], extractive=True)
    draft.notes += [
        translate("You named no points to compare, so I took price and features. Say “also compare …” for more.")
    ] * is_tentative
    return decision(thought=translate("Fill the table from the passages."), draft=draft)


def _second_search(state: State, subject: str, aspect: str) -> Search | None:
    if state.request.depth == "quick" or len(state.searches_for(cell_goal(subject, aspect))) >= SEARCHES_PER_CELL:
        return None
    official = "官网" if HAN.search(aspect) else "official"
    search = cell_search(subject, [aspect], " ".join([subject, aspect, official, *state.steering]))
    return None if is_repeat(state, search) else search


def _is_weak(state: State, cell: DraftCell) -> bool:
    passages = [state.passage(n) for n in cell.passages]
    if any(may_be_vendor(passage.rating) for passage in passages):
        return False  # A search for the official page would find this one again.
    return rests_on_one_origin(state, cell_goal(cell.subject, cell.aspect), passages)
