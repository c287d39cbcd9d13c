"""Answers a factual question part by part: search, let the sources vote, and search again where they fall short."""

import asyncio
from dataclasses import replace

from agent.evidence.bridges import bridges_in
from agent.evidence.confidence import ONLY_LINKED
from agent.evidence.extractive.calibration import MEDIUM
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import in_library
from agent.evidence.timing import time_window
from agent.intent.followups import Standalone
from agent.intent.pairs import Pair, pair_in
from agent.reasoners.local import pairs
from agent.reasoners.local.answered import Answered
from agent.reasoners.local.beside_library import both_answers, find_in_library
from agent.reasoners.local.later_word import search_for_later_word, with_later_word
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.readings import parts_of
from agent.reasoners.local.searching import (
    Part,
    find,
    first_actions,
    given_pages,
    routed,
    untried_search,
    web_searches_for,
)
from agent.reasoners.local.statements import ROOM, further_excerpts, statements_for
from agent.reasoners.local.two_steps import in_steps
from agent.report import RISING_CONFIDENCE
from agent.research.actions import Action, Decision, Read, Search
from agent.research.checks.cross_check import cross_check_search, rests_on_one_origin
from agent.research.draft import Draft
from agent.research.state import State
from agent.sources import Sources
from agent.sources.query_shaping import wants_judgement
from agent.text import relative_dates
from agent.text.messages import translate

SURE = 0.45


async def answer_question(state: State, asked: Standalone, sources: Sources, finder: EvidenceFinder) -> Decision:
    parts = [replace(part, library=False) for part in parts_of(state, asked)]
    plan = [part.goal for part in parts]
    actions = [action for part in parts for action in _first_actions(state, part, sources)]
    if actions and not state.ending:
        for part in parts:
            finder.expect_answering(part.question)
        actions = _routed_for_all(state, asked, parts, sources, actions)
        return Decision(thought=translate("Search for each part of the question."), plan=plan, actions=actions)
    told = await _glance_to_cross_check(state, parts, finder) or await answer_parts(state, parts, finder)
    reflection = " ".join(_describe(one.finding) for one in told)
    more = list({(str(action), *action.goals): action for one in told for action in one.wanted}.values())
    if more and not state.ending:
        return Decision(
            thought=translate("Look for what is missing or rests on one source."), reflection=reflection, actions=more
        )
    draft = draft_from(asked, parts, told)
    return Decision(thought=translate("Answer from the passages."), reflection=reflection, plan=plan, draft=draft)


async def answer_parts(state: State, parts: list[Part], finder: EvidenceFinder) -> list[Answered]:
    findings = await asyncio.gather(*(find(state, part, finder) for part in parts if not _pair(state, part)))
    # One at a time from here, so that the passages that they quote get the same numbers in every run.
    left, room = iter(findings), ROOM // len(parts)
    return [
        await pairs.answer_pair(state, pair, finder)
        if (pair := _pair(state, part))
        else await _answer(state, part, next(left), finder, room)
        for part in parts
    ]


def draft_from(asked: Standalone, parts: list[Part], told: list[Answered]) -> Draft:
    draft = Draft(status="not_found", extractive=True, standalone_question=asked.in_full or asked.text)
    draft.related = [number for one in told for number in one.finding.related]
    draft.notes = [note for one in told for note in one.notes]
    if not (found := [one.finding for one in told if one.is_found]):
        return draft
    for part, one in zip(parts, told, strict=True):
        said = {statement.text for statement in draft.statements}
        new = [statement for statement in one.statements if statement.text not in said]
        cited = {number for statement in draft.statements for number in statement.passages}
        # A passage that answers another part is merely on the same subject as this one.
        new = [] if not one.finding.short_answer and new and cited.issuperset(new[0].passages) else new
        if len(found) > 1 and new and new[0].form == "sentence":
            new[0].form = "paragraph"
        draft.statements += new
        if not (new or one.finding.short_answer or one.notes):
            draft.notes.append(translate("No answer found for: {part}", part=part.question))
    weakest = min(found, key=lambda finding: (RISING_CONFIDENCE.index(finding.confidence), finding.rate))
    draft.status = "disputed" if any(finding.status == "disputed" for finding in found) else "answered"
    draft.opening = " ".join(dict.fromkeys(one.opening for one in told if one.opening))
    draft.short_answer = "; ".join(finding.short_answer for finding in found if finding.short_answer) or None
    draft.confidence, draft.confidence_reason = weakest.confidence, weakest.confidence_reason
    draft.signals = weakest.signals
    if len(found) < len(told) and draft.confidence == "high":
        draft.confidence, draft.confidence_reason = (
            "medium",
            f"{weakest.confidence_reason}; " + translate("not every part was found"),
        )
    draft.settled = weakest.settled if all(one.finding.settled for one in told) else None
    return draft


def _pair(state: State, part: Part) -> Pair | None:
    return None if given_pages(state) else pair_in(part.question)


def _first_actions(state: State, part: Part, sources: Sources) -> list[Action]:
    return pairs.searches_for(state, pair) if (pair := _pair(state, part)) else first_actions(state, part, sources)


async def _answer(state: State, part: Part, finding: Finding, finder: EvidenceFinder, room: int) -> Answered:
    """`finding` is the web's. Only if the library has no answer of its own may it supply one of two steps."""
    in_files = replace(part, library=True)
    own = Answered(Finding(status="not_found"))
    if any(map(in_library, state.passages)):
        own = await _told(state, in_files, await find_in_library(state, in_files, finder), finder, room)
    stepwise = await in_steps(state, part if own.is_found else replace(part, library=None), finding, finder)
    if stepwise and stepwise.is_found and not stepwise.statements:
        return stepwise  # Its second step is still to be searched for.
    web = stepwise or await _told(state, part, finding, finder, room)
    return await both_answers(state, part.question, web, own, finder)


async def _told(state: State, part: Part, finding: Finding, finder: EvidenceFinder, room: int) -> Answered:
    quoter = Quoter(state, finder)
    told = Answered(finding, wanted=_next_actions(state, part, finding))
    if not told.is_found:
        return told
    told.statements = statements_for(state, part.question, finding, quoter, room)
    if finding.short_answer and finding.rate < MEDIUM and _is_from_a_manual(state, finding) and not finding.explaining:
        told.statements += await further_excerpts(state, part, told.statements, finder, quoter, room)
    told.notes = _date_notes(state, told)
    cited = list(map(state.passage, finding.supporting))
    is_given = {passage.url for passage in cited} <= set(given_pages(state)) and finding.status == "answered"
    if is_given and finding.short_answer and finding.confidence == "low" and finding.rate >= MEDIUM:
        finding.confidence, finding.confidence_reason = "medium", translate(ONLY_LINKED)
    updated = await with_later_word(state, part, told, finder, quoter)
    updated.wanted = [*told.wanted, *search_for_later_word(state, cited)] if updated is told else []
    return updated


def _date_notes(state: State, told: Answered) -> list[str]:
    """A page's "last year" is not the reader's."""
    lead = told.statements[0]
    written = state.passage(lead.passages[0]).published
    if not written or written.year == state.today.year:
        return []
    years = [one for one in relative_dates(lead.text, written) if one.meanings[0].isdecimal()][:1]
    return [
        translate("By that page's date, “{words}” means {year}.", words=one.words, year=one.meanings[0])
        for one in years
    ]


async def _glance_to_cross_check(state: State, parts: list[Part], finder: EvidenceFinder) -> list[Answered]:
    """Hasty findings, if they show that a cross-check is due. The slow models then work while it is under way."""
    has_checked = any(search.cross_check for search, _ in state.searches())
    has_steps = any(_pair(state, part) or bridges_in(part.question) for part in parts)
    if has_checked or has_steps or state.in_folder or state.ending or not state.searches_left:
        return []
    findings = await asyncio.gather(*(find(state, part, finder, "glance") for part in parts))
    told = [Answered(one, wanted=_next_actions(state, part, one)) for part, one in zip(parts, findings, strict=True)]
    if not all(one.wanted and isinstance(one.wanted[0], Search) and one.wanted[0].cross_check for one in told):
        return []
    for part, one in zip(parts, told, strict=True):
        finder.work_ahead(find(state, part, finder))
        one.wanted += search_for_later_word(state, list(map(state.passage, one.finding.supporting)))
    return told


def _routed_for_all(
    state: State, asked: Standalone, parts: list[Part], sources: Sources, actions: list[Action]
) -> list[Action]:
    """A primary source that the whole question, or one part, calls for may answer every part."""
    if len(parts) == 1 or not any(isinstance(action, Search) for action in actions):
        return actions
    # An API's figures are neither a comparison nor an opinion, and would crowd out the reviews that are.
    goals = [part.goal for part in parts if not wants_judgement(part.goal)] or [parts[0].goal]
    searches = routed(state, asked.text, goals, sources)
    asked_already = {search.source for search in searches}
    searches += [s for part in parts for s in routed(state, part.goal, goals, sources) if s.source not in asked_already]
    unrouted = [action for action in actions if not isinstance(action, Search) or action.source == "web"]
    return [*unrouted, *{str(search): search for search in searches}.values()]


def _next_actions(state: State, part: Part, finding: Finding) -> list[Action]:
    search = _next_search(state, part, finding) if state.searches_left else None
    put_off = state.put_off_for(part.goal) if finding.status == "not_found" else []
    return [*filter(None, [search]), *(Read(url=url, goals=[part.goal]) for url in put_off)]


def _next_search(state: State, part: Part, finding: Finding) -> Search | None:
    if any(part.goal in search.goals for search in state.held):
        return None
    done = web_searches_for(state, part)
    # What happened this week is often explained on an older or undated page.
    is_too_narrow = all(search.since for search in done) and finding.likelihood < SURE
    if finding.status == "not_found" or (done and is_too_narrow):
        return untried_search(state, part)
    # A manual has no second source, but another of its pages may say it plainly.
    if done and finding.rate < MEDIUM and _is_from_a_manual(state, finding):
        return untried_search(state, part)
    is_settled = finding.settled or finding.origins > 1 or finding.status == "disputed"
    if is_settled or not done or any(search.cross_check for search in done):
        return None
    cited, since = [state.passage(number) for number in finding.supporting], time_window(part.goal, state.today)
    if not rests_on_one_origin(state, part.goal, cited):
        return None
    return cross_check_search(state, part.goal, cited, finding.short_answer or "", since=since, pages=4, passages=3)


def _is_from_a_manual(state: State, finding: Finding) -> bool:
    page = state.pages.get(state.passage(finding.supporting[0]).url)
    return bool(page and page.kind == "documentation")


def _describe(finding: Finding) -> str:
    if finding.status == "not_found":
        return translate("Nothing read so far answers it.")
    rival = (
        ", " + translate("against {rival_answer}", rival_answer=finding.rival_answer) if finding.rival_answer else ""
    )
    answer = (finding.short_answer or translate("the top passages")) + rival
    return translate("Best answer: {answer} ({grounds}).", answer=answer, grounds=finding.confidence_reason)
