"""Answers a factual question part by part: search, let the sources vote, and search again where they fall short."""

import asyncio
from dataclasses import dataclass

from agent.evidence.extractive.excerpts import excerpt_of, sentence_with
from agent.evidence.extractive.finding import Finding
from agent.evidence.extractive.scoring import SURE, Effort
from agent.evidence.finder import EvidenceFinder
from agent.evidence.timing import time_window
from agent.intent.followups import Standalone, split_parts
from agent.report import RISING_CONFIDENCE
from agent.research.actions import OVERVIEW, Action, Decision, Read, Search
from agent.research.checks.cross_check import cross_check_search
from agent.research.draft import Draft, Statement
from agent.research.limits import is_repeat
from agent.research.messages import translate
from agent.research.state import State
from agent.sources import Sources
from agent.sources.query_shaping import shape_queries, wants_judgement

WEB_SEARCHES_PER_PART = 2
PASSAGES_PER_SEARCH = 20
PAGES_READ_AGAIN = 3


@dataclass(frozen=True)
class Part:
    question: str
    goal: str
    """The question with whatever the asker added during the run."""
    hints: str
    follows_up: bool


async def answer_question(state: State, asked: Standalone, sources: Sources, finder: EvidenceFinder) -> Decision:
    parts = parts_of(state, asked)
    plan = [part.goal for part in parts]
    actions = [action for part in parts for action in first_actions(state, part, sources)]
    if actions and not state.ending:
        for part in parts:
            finder.expect_answering(part.question)
        actions = _routed_for_all(state, asked, parts, sources, actions)
        return Decision(thought="Search for each part of the question.", plan=plan, actions=actions)
    pairs = await _glance_to_cross_check(state, parts, finder) or await find_answers(state, parts, finder)
    reflection = " ".join(_describe(finding) for _, finding in pairs)
    more: list[Action] = [search for part, finding in pairs if (search := _next_search(state, part, finding))]
    more = more if state.searches_left else []
    for part in (part for part, finding in pairs if finding.status == "not_found"):
        more += [Read(url=url, goals=[part.goal]) for url in state.put_off_for(part.goal)]
    if more and not state.ending:
        return Decision(thought="Look for what is missing or rests on one source.", reflection=reflection, actions=more)
    draft = draft_from(state, asked, pairs)
    return Decision(thought="Answer from the passages.", reflection=reflection, plan=plan, draft=draft)


def parts_of(state: State, asked: Standalone) -> list[Part]:
    questions = split_parts(asked.text or OVERVIEW)
    return [Part(q, " ".join([q, *state.steering]), asked.hints, asked.follows_up) for q in questions]


def first_actions(state: State, part: Part, sources: Sources) -> list[Action]:
    if any(part.goal in action.goals for round_ in state.rounds for action in round_.decision.actions):
        return []
    goals = [part.goal]
    # Pages that came with the question are tried before the web.
    given = state.rounds[0].results if state.rounds and not state.rounds[0].decision.actions else []
    if urls := [url for result in given for url in result.covered]:
        return [] if state.results_for(part.goal) else [Read(url=url, goals=goals, passages=12) for url in urls]
    searches = _routed(state, part.goal, goals, sources)
    web = _untried(state, _web_searches(state, part))
    if web and state.request.preferred_domains and not state.in_folder:
        searches.append(web.model_copy(update={"sites": state.request.preferred_domains}))
    actions: list[Action] = [*([web] if web else []), *searches]
    if part.follows_up and not state.in_folder:
        cited = dict.fromkeys(row.url for row in state.request.history[-1].evidence if row.kind == "quote")
        urls = [url for url in cited if url.startswith("http")]
        actions += [Read(url=url, goals=goals, passages=3) for url in urls[:PAGES_READ_AGAIN]]
    return actions


async def find_answers(
    state: State, parts: list[Part], finder: EvidenceFinder, effort: Effort = "enough"
) -> list[tuple[Part, Finding]]:
    return list(zip(parts, await asyncio.gather(*(_find(state, part, finder, effort) for part in parts)), strict=True))


async def _glance_to_cross_check(state: State, parts: list[Part], finder: EvidenceFinder) -> list[tuple[Part, Finding]]:
    """Hasty findings, if they show that a cross-check is due. The slow models then work while it is under way."""
    has_checked = any(search.cross_check for search, _ in state.searches())
    if has_checked or state.in_folder or state.ending or not state.searches_left:
        return []
    pairs = await find_answers(state, parts, finder, "glance")
    searches = [_next_search(state, part, finding) for part, finding in pairs]
    if not all(search and search.cross_check for search in searches):
        return []
    finder.work_ahead(find_answers(state, parts, finder))
    return pairs


async def _find(state: State, part: Part, finder: EvidenceFinder, effort: Effort) -> Finding:
    passages = state.passages_for(part.goal)
    shared = {number for goal, numbers in state.by_goal.items() if goal != part.goal for number in numbers}
    if any(passage.number in shared for passage in passages):
        # A passage keeps its best score for any goal, which says nothing of this one.
        passages = sorted(await finder.rescore(part.goal, passages, state.today), key=lambda p: -p.score)
    if state.request.history or part.goal not in state.by_goal:
        # Earlier answers' quotes, and passages ranked for another reasoner's goals, have no score for this one.
        others = [p for p in state.passages if p.kind != "seen" and p.number not in state.by_goal.get(part.goal, [])]
        rescored = await finder.rescore(part.goal, others, state.today)
        passages = sorted(rescored + (passages if part.goal in state.by_goal else []), key=lambda p: -p.score)
    if not passages:
        return Finding(status="not_found")
    return await finder.find_answer(part.question, passages, state.all_pages, state.today, effort)


def draft_from(state: State, asked: Standalone, pairs: list[tuple[Part, Finding]]) -> Draft:
    draft = Draft(status="not_found", extractive=True, standalone_question=asked.text)
    draft.related = [number for _, finding in pairs for number in finding.related]
    found = [finding for _, finding in pairs if finding.status != "not_found"]
    if not found:
        return draft
    for part, finding in pairs:
        if finding.status == "not_found":
            draft.notes.append(translate("part_not_found", state.question, part=part.question))
        else:
            said = {statement.text for statement in draft.statements}
            draft.statements += [s for s in _statements(state, part, finding, len(pairs) == 1) if s.text not in said]
    weakest = min(found, key=lambda finding: RISING_CONFIDENCE.index(finding.confidence))
    draft.status = "disputed" if any(finding.status == "disputed" for finding in found) else "answered"
    draft.short_answer = "; ".join(finding.short_answer for finding in found if finding.short_answer) or None
    draft.confidence, draft.confidence_reason = weakest.confidence, weakest.confidence_reason
    draft.settled = weakest.settled if all(finding.settled for _, finding in pairs) else None
    return draft


def _web_searches(state: State, part: Part) -> list[Search]:
    since = time_window(part.goal, state.today)
    pages = 5 if state.request.depth == "quick" else 10
    queries = [f"{query} {part.hints}".strip() for query in shape_queries(part.goal)]
    windowed = [Search(query=queries[0], since=since)] if since else []
    extent = {"goals": [part.goal], "pages": pages, "passages": PASSAGES_PER_SEARCH}
    return [search.model_copy(update=extent) for search in windowed + [Search(query=query) for query in queries]]


def _routed(state: State, question: str, goals: list[str], sources: Sources) -> list[Search]:
    queries = sources.route(question, state.today)
    return [Search(query=query.text, source=query.source, since=query.since, goals=goals) for query in queries]


def _routed_for_all(
    state: State, asked: Standalone, parts: list[Part], sources: Sources, actions: list[Action]
) -> list[Action]:
    """A primary source that the whole question, or one part, calls for may answer every part."""
    if len(parts) == 1 or not any(isinstance(action, Search) for action in actions):
        return actions
    # An API's figures are neither a comparison nor an opinion, and would crowd out the reviews that are.
    goals = [part.goal for part in parts if not wants_judgement(part.goal)] or [parts[0].goal]
    routed = _routed(state, asked.text, goals, sources)
    asked_already = {search.source for search in routed}
    routed += [s for part in parts for s in _routed(state, part.goal, goals, sources) if s.source not in asked_already]
    unrouted = [action for action in actions if not isinstance(action, Search) or action.source == "web"]
    return [*unrouted, *{str(search): search for search in routed}.values()]


def _next_search(state: State, part: Part, finding: Finding) -> Search | None:
    if any(part.goal in search.goals for search in state.held):
        return None
    done = [search for search in state.searches_for(part.goal) if search.source == "web"]
    # What happened this week is often explained on an older or undated page.
    is_too_narrow = all(search.since for search in done) and finding.likelihood < SURE
    if finding.status == "not_found" or (done and is_too_narrow):
        return _untried(state, _web_searches(state, part)) if len(done) < WEB_SEARCHES_PER_PART else None
    is_settled = finding.settled or finding.origins > 1 or finding.status == "disputed"
    if is_settled or not done or any(search.cross_check for search in done):
        return None
    cited, since = [state.passage(number) for number in finding.supporting], time_window(part.goal, state.today)
    return cross_check_search(state, part.goal, cited, finding.short_answer or "", since=since, pages=4, passages=3)


def _untried(state: State, searches: list[Search]) -> Search | None:
    return next((search for search in searches if not is_repeat(state, search)), None)


def _statements(state: State, part: Part, finding: Finding, is_only: bool) -> list[Statement]:
    if finding.statement:
        return [Statement(text=finding.statement, passages=finding.supporting)]
    if not finding.short_answer:
        best = [state.passage(number) for number in finding.supporting[: 3 if is_only else 2]]
        return [Statement(text=excerpt_of(part.question, passage), passages=[passage.number]) for passage in best]
    sides = [(finding.short_answer, finding.supporting, False)]
    if finding.rival_answer and finding.contradicting:
        sides.append((finding.rival_answer, finding.contradicting, True))
    statements = []
    for answer, numbers, rival in sides:
        sentence, source = sentence_with(part.question, answer, [state.passage(number) for number in numbers])
        ordered = sorted(numbers, key=lambda number: number != source.number)
        statements.append(Statement(text=sentence, passages=ordered, rival=rival))
    return statements


def _describe(finding: Finding) -> str:
    if finding.status == "not_found":
        return "Nothing read so far answers it."
    rival = f", against {finding.rival_answer}" if finding.rival_answer else ""
    return f"Best answer: {finding.short_answer or 'the top passages'}{rival} ({finding.confidence_reason})."
