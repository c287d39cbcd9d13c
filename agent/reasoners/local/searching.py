"""The searches for one part of a question, and what their passages say."""

from dataclasses import dataclass

from agent.document import Page
from agent.evidence.extractive.finding import Finding
from agent.evidence.extractive.scoring import Effort
from agent.evidence.extractive.thread_fit import Thread
from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import in_library
from agent.evidence.timing import time_window
from agent.passage import Passage
from agent.research.actions import Action, Read, Search
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.sources import Sources
from agent.sources.query_shaping import shape_queries

WEB_SEARCHES_PER_PART = 2
PASSAGES_PER_SEARCH = 20
PAGES_READ_AGAIN = 3


@dataclass(frozen=True)
class Part:
    question: str
    goal: str
    """The question with whatever the asker added during the run."""
    thread: Thread | None = None
    urls: tuple[str, ...] = ()
    """Pages that the thread cited, to be read again."""
    library: bool | None = None
    """Whether to answer from the team's library alone, or from all else. None for both together."""


def first_actions(state: State, part: Part, sources: Sources) -> list[Action]:
    if was_sought(state, part.goal):
        return []
    goals = [part.goal]
    # Pages that came with the question are tried before the web.
    if urls := given_pages(state):
        return [] if state.results_for(part.goal) else [Read(url=url, goals=goals, passages=12) for url in urls]
    searches = routed(state, part.goal, goals, sources)
    web = untried_search(state, part)
    preferred = [site for site in state.request.preferred_domains if not state.is_blocked(f"https://{site}")]
    if web and preferred and not state.in_folder:
        searches.append(web.model_copy(update={"sites": preferred}))
    actions: list[Action] = [*([web] if web else []), *searches]
    if not state.in_folder:
        urls = [url for url in part.urls if url.startswith("http")]
        actions += [Read(url=url, goals=goals, passages=3) for url in urls[:PAGES_READ_AGAIN]]
    return actions


def was_sought(state: State, goal: str) -> bool:
    return any(goal in action.goals for round_ in state.rounds for action in round_.decision.actions)


def given_pages(state: State) -> list[str]:
    given = state.rounds[0].results if state.rounds and not state.rounds[0].decision.actions else []
    return [url for result in given for url in result.covered]


def pages_read(state: State) -> list[Page]:
    read = {url for result in state.results for url in result.covered}
    return [page for page in state.pages.values() if page.url in read]


def untried_search(state: State, part: Part) -> Search | None:
    """The next way to put it to the web, unless enough have been tried."""
    is_held = any(part.goal in search.goals for search in state.held)
    if is_held or len(web_searches_for(state, part)) >= WEB_SEARCHES_PER_PART:
        return None
    since = time_window(part.goal, state.today)
    pages = 5 if state.request.depth == "quick" else 10
    queries = shape_queries(part.goal)
    windowed = [Search(query=queries[0], since=since)] if since else []
    extent = {"goals": [part.goal], "pages": pages, "passages": PASSAGES_PER_SEARCH}
    searches = (search.model_copy(update=extent) for search in windowed + [Search(query=query) for query in queries])
    return next((search for search in searches if not is_repeat(state, search)), None)


def web_searches_for(state: State, part: Part) -> list[Search]:
    return [search for search in state.searches_for(part.goal) if search.source == "web"]


def routed(state: State, question: str, goals: list[str], sources: Sources) -> list[Search]:
    queries = sources.route(question, state.today, state.request.only_domains)
    return [Search(query=query.text, source=query.source, since=query.since, goals=goals) for query in queries]


async def passages_for(state: State, goal: str, finder: EvidenceFinder, library: bool | None = None) -> list[Passage]:
    """Best first, each with its score for this goal. `library` is as a part's."""
    passages = state.passages_for(goal)
    shared = {number for other, numbers in state.by_goal.items() if other != goal for number in numbers}
    if any(passage.number in shared for passage in passages):
        # A passage keeps its best score for any goal, which says nothing of this one.
        passages = await finder.rescore(goal, passages, state.today)
    if state.request.history or goal not in state.by_goal:
        # Earlier answers' quotes, and passages ranked for another reasoner's goals, have no score for this one.
        others = [p for p in state.passages if p.kind != "seen" and p.number not in state.by_goal.get(goal, [])]
        passages = await finder.rescore(goal, others, state.today) + (passages if goal in state.by_goal else [])
    return sorted((p for p in passages if library in (None, in_library(p))), key=lambda passage: -passage.score)


async def find(state: State, part: Part, finder: EvidenceFinder, effort: Effort = "all") -> Finding:
    if not (passages := await passages_for(state, part.goal, finder, part.library)):
        return Finding(status="not_found")
    pages = [page for page in state.all_pages if part.library in (None, in_library(page))]
    return await finder.find_answer(part.question, passages, pages, state.today, effort, part.thread)
