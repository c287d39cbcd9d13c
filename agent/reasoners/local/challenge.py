"""Looks again at a doubted answer: its question anew, its pages anew, other sites, and the asker's own version."""

from collections.abc import Awaitable, Callable

from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.finder import EvidenceFinder
from agent.evidence.timing import is_old
from agent.reasoners.local.searching import PASSAGES_PER_SEARCH
from agent.report import Report, cited_evidence
from agent.research.actions import Action, Decision, Read, Search
from agent.research.draft import Draft, Statement
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.sources.query_shaping import shape_queries
from agent.text import domain_of, is_web_address, mentions, term_overlap
from agent.text.messages import translate

PAGES_READ_AGAIN = 4
FURTHER_SEARCHES = 4
SENTENCES_WEIGHED = 20


async def look_again(
    state: State, research: Callable[[State], Awaitable[Decision]], finder: EvidenceFinder
) -> Decision:
    """`state` must be a sketch, as this takes the thread from it."""
    doubted, theirs = state.challenged, state.intent.about
    assert doubted
    state.request = state.request.model_copy(update={"question": state.question, "history": [], "intent": None})
    state.steering = [*doubted.steered_by, *state.steering]
    decision = await research(state)
    is_first = not any(round_.decision.actions for round_ in state.rounds)
    goals = [goal for action in decision.actions or [r.action for r in state.results] for goal in action.goals]
    if is_first and not state.ending and (further := _further(state, doubted, theirs, list(dict.fromkeys(goals)))):
        actions = decision.actions + [action for action in further if str(action) not in map(str, decision.actions)]
        thought = translate("Ask again, read the cited pages again, and look for other sources.")
        return decision.model_copy(update={"thought": thought, "actions": actions, "draft": None})
    if decision.draft and decision.draft.cited_statements and theirs:
        await _add_their_version(decision.draft, state, theirs, finder)
    return decision


def _further(state: State, doubted: Report, theirs: str, goals: list[str]) -> list[Action]:
    rows = [row for row in cited_evidence(doubted) if is_web_address(row.url)]
    urls = [url for url in dict.fromkeys(row.url for row in rows) if url in state.addresses.values()]
    actions: list[Action] = [Read(url=url, goals=goals, passages=4) for url in urls[:PAGES_READ_AGAIN] if goals]
    if state.comparison or state.in_folder or not (doubted.searched or rows):
        return actions
    sites, searches = sorted({domain_of(row.url) for row in rows}), list[Search]()
    for goal in goals[:FURTHER_SEARCHES]:
        query = shape_queries(goal)[0]
        searches += [Search(query=query, goals=[goal], excluded_sites=sites, cross_check=True)] * bool(sites)
        searches += [Search(query=f"{query} {theirs}", goals=[goal])] * bool(theirs and goal == goals[0])
    extent = {"pages": 6, "passages": PASSAGES_PER_SEARCH // 2}
    room = max(0, state.searches_left - len(goals))
    return actions + [search.model_copy(update=extent) for search in searches if not is_repeat(state, search)][:room]


async def _add_their_version(draft: Draft, state: State, theirs: str, finder: EvidenceFinder) -> None:
    """What the pages say with the asker's figure or name, which often explains the mix-up."""
    if any(mentions(statement.text, theirs) for statement in draft.statements):
        return
    cited = {state.passage(number).url for statement in draft.statements for number in statement.passages}
    passages = sorted(state.passages, key=lambda passage: (passage.url not in cited, -passage.score))
    found = [(p, one) for p in passages for one in sentences_of(p) if term_overlap(theirs, one) == 1]
    found = [(p, one) for p, one in found if p.url in cited or term_overlap(state.question, one) >= 0.5]
    if not (found := found[:SENTENCES_WEIGHED]):
        draft.notes.append(translate("No passage that I found on this gives “{words}”.", words=theirs))
        return
    scores = await finder.relevance(f"{state.question} {theirs}", [f"{p.title}: {one}" for p, one in found])
    passage, sentence = found[scores.index(max(scores))]
    text = translate("On “{words}”, a page says: {sentence}", words=theirs, sentence=sentence)
    if passage.published and is_old(state.question, passage.published, state.today):
        text = translate(
            "On “{words}”, a page from {year} says: {sentence}",
            words=theirs,
            year=passage.published.year,
            sentence=sentence,
        )
    draft.statements.append(Statement(text=text, passages=[passage.number], form="paragraph"))
