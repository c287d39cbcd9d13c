"""The local models' opinion on claims that a judge passed, where that judge is not known to be strong.

They miss much that is true, so they take nothing out but a citation or a short answer: they mark it as unverified.
"""

from dataclasses import replace

from pydantic import BaseModel

from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.questions import analyse
from agent.llm.metering import Meter
from agent.research.active_run import ActiveRun
from agent.research.checks.by_code import problem_with
from agent.research.checks.claims import Claim
from agent.research.checks.figures import evidence_text
from agent.research.checks.judge import GRACE_SECONDS
from agent.research.state import State
from agent.text import term_overlap, without_addresses

SAME_ANSWER = 0.6
PASSAGES_READ = 16


class _Opinion(BaseModel):
    backing: list[list[int]]
    """For each claim, the passages that bear it out alone."""
    together: list[bool]
    finding: Finding | None
    """The local reader's own answer to the question."""


async def second_opinion(run: ActiveRun, claims: list[Claim]) -> None:
    """Given all of a draft's claims, since whether they answer the question depends on which comes first."""
    state, finder = run.state, run.tools.finder
    claims = [c for c in claims if c.passages and not c.problem and not state.any_picture(c.passages)]
    if not claims:
        return
    stated = [claim for claim in claims if claim.role != "short_answer"]
    question = _plain_question(state)

    async def ask(_: Meter) -> _Opinion:
        backing = [[n for n in claim.passages if await _bears_out(finder, state, claim, [n])] for claim in stated]
        together = [
            bool(alone) or (len(claim.passages) > 1 and await _bears_out(finder, state, claim, claim.passages))
            for claim, alone in zip(stated, backing, strict=True)
        ]
        finding = await _read(finder, state, question) if question else None
        return _Opinion(backing=backing, together=together, finding=finding)

    opinion = await run.step("second opinion", _Opinion, ask, max(run.seconds_left, GRACE_SECONDS))
    if opinion is None:
        for claim in claims:
            claim.unverified = True
        return
    for claim, backing, holds in zip(stated, opinion.backing, opinion.together, strict=True):
        claim.unverified = not holds
        # A weak judge lets every citation stand, and each would count as a source that agrees.
        if backing and not problem_with(replace(claim, passages=backing), state):
            claim.passages[:] = backing
    finding = opinion.finding
    for claim in claims:
        if claim.role == "short_answer":
            claim.unverified = claim.text.endswith("…") or not (finding and _says(claim.text, finding))
    if finding and stated and not _answers(stated[0], finding, question):
        # A true sentence that answers nothing would get the confidence of its sources.
        for claim in stated:
            claim.unverified = True


def _plain_question(state: State) -> str:
    """What a draft of a few sentences must answer; empty for any other draft, or if only the thread says what."""
    draft = state.rounds[-1].decision.draft
    if not draft or not draft.is_plain or state.claims or state.parts or state.intent.action == "summary":
        return ""
    if not state.request.history:
        return without_addresses(state.question)
    return draft.standalone_question or next((search.goals[0] for search, _ in state.searches() if search.goals), "")


async def _bears_out(finder: EvidenceFinder, state: State, claim: Claim, numbers: list[int]) -> bool:
    evidence = "\n".join(evidence_text(state.passage(number)) for number in numbers)
    return await finder.check(claim.text, evidence) == claim.expected


async def _read(finder: EvidenceFinder, state: State, question: str) -> Finding:
    scored = await finder.rescore(question, [p for p in state.passages if p.kind != "seen"], state.today)
    best = sorted(scored, key=lambda passage: -passage.score)[:PASSAGES_READ]
    return await finder.find_answer(question, best, state.all_pages, state.today)


def _says(text: str, finding: Finding) -> bool:
    found = finding.short_answer or ""
    is_same = max(term_overlap(found, text), term_overlap(text, found)) >= SAME_ANSWER
    return bool(found) and (is_same or found.casefold() == text.casefold().strip(" ."))


def _answers(lead: Claim, finding: Finding, question: str) -> bool:
    if finding.confidence == "low":
        return False
    if finding.short_answer and analyse(question).form != "yes_no":
        return _says(lead.text, finding)
    return bool(set(lead.passages) & set(finding.supporting))
