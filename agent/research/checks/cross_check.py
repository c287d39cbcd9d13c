"""The cross-check: when an answer rests on one origin, one more search looks for another kind of source."""

from typing import Any

from agent.evidence.confidence import assess
from agent.passage import Passage
from agent.research.actions import Search
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.sources.query_shaping import other_kind_query
from agent.text import domain_of


def rests_on_one_origin(state: State, goal: str, cited: list[Passage]) -> bool:
    """A primary source needs no second one, and in a folder there is none to look for."""
    assessment = assess(goal, cited, state.today)
    return assessment.origins == 1 and not assessment.settled and not state.in_folder


def cross_check_search(state: State, goal: str, cited: list[Passage], answer: str = "", **fields: Any) -> Search | None:
    """The search that leaves out the cited sites, unless this run makes none. `fields` are further ones of `Search`."""
    if state.in_folder or state.request.depth == "quick":
        return None
    query = other_kind_query(goal, answer, {passage.rating.source_type for passage in cited})
    sites = sorted({domain_of(passage.url) for passage in cited} - {""})
    search = Search(query=query, goals=[goal], excluded_sites=sites, cross_check=True, **fields)
    return None if is_repeat(state, search) else search
