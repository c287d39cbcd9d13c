"""Answers a question that describes something: finds its name, searches again with that, and shows both steps."""

import asyncio
from dataclasses import dataclass

from agent.evidence.bridges import Bridge, bridges_in
from agent.evidence.extractive.candidates import same_answer
from agent.evidence.extractive.finding import Finding, signals_for
from agent.evidence.extractive.weighing import over_several
from agent.evidence.finder import EvidenceFinder
from agent.inference.predictions import logit
from agent.passage import Passage
from agent.reasoners.local.answered import Answered
from agent.reasoners.local.searching import Part, passages_for, was_sought
from agent.reasoners.local.statements import stating
from agent.research.actions import Search
from agent.research.draft import Statement
from agent.research.state import State
from agent.text import domain_of, letters_and_digits, term_overlap
from agent.text.messages import translate

MOST_BRIDGES = 2
PASSAGES = 10
LIKELY_BRIDGE, LIKELY_CHAIN = 0.15, 0.25
SETTLED = 0.7
"""An answer so likely from a single passage, and entailed by it, needs no second step."""


@dataclass(frozen=True)
class _Found:
    bridge: Bridge
    name: str
    finding: Finding


async def in_steps(state: State, part: Part, direct: Finding, finder: EvidenceFinder) -> Answered | None:
    """None if the question has no steps, or is better answered without."""
    if direct.statement or (direct.likelihood >= SETTLED and direct.is_entailed):
        return None
    steps: list[_Found] = []
    question, goal, last = part.question, part.goal, direct
    while len(steps) < MOST_BRIDGES and (not steps or last.likelihood < SETTLED):
        if not (found := await _bridge(state, question, goal, finder, part.library)):
            break
        question = goal = found.bridge.second(found.name)
        if not was_sought(state, goal) and not state.ending and state.searches_left:
            return Answered(direct, wanted=[Search(query=goal, goals=[goal], pages=6, passages=PASSAGES)])
        about = [p for p in await passages_for(state, goal, finder, part.library) if _names(p, found.name)][:PASSAGES]
        further = await finder.find_answer(question, about, state.all_pages, state.today)
        if steps and further.likelihood <= last.likelihood:
            break
        steps, last = [*steps, found], further
    if not steps:
        return None
    # The reader model, asked for all at once, is apt to give the thing in between.
    bridges = [step.name for step in steps if step.finding.is_entailed]
    is_doubtful = not direct.is_entailed or steps[0].bridge.before.endswith(" of ")
    is_halfway = is_doubtful and any(same_answer(direct.short_answer or "", name) for name in bridges)
    if last.short_answer and not any(same_answer(last.short_answer, step.name) for step in steps):
        chained = _chained(state, steps, last, question, direct)
        is_better = chained.finding.rate >= (direct.rate if direct.short_answer else LIKELY_CHAIN)
        return chained if is_halfway or is_better else None
    if not bridges or (direct.status != "not_found" and not is_halfway):
        return None
    values = {"description": steps[-1].bridge.description, "found": steps[-1].name, "question": question}
    finding = Finding(status="not_found", related=[*steps[-1].finding.supporting, *direct.related])
    return Answered(
        finding,
        notes=[
            translate(
                "This takes two steps. For “{description}” I found {found}, but no answer to “{question}”", **values
            )
        ],
    )


async def _bridge(
    state: State, question: str, goal: str, finder: EvidenceFinder, library: bool | None
) -> _Found | None:
    if not (bridges := bridges_in(question)):
        return None
    passages = (await passages_for(state, goal, finder, library))[:PASSAGES]

    async def ask(bridge: Bridge) -> Finding:
        scored = await finder.rescore(bridge.first, passages, state.today)
        return await finder.find_answer(bridge.first, scored, state.all_pages, state.today, "name")

    found = [
        _Found(bridge, finding.short_answer, finding)
        for bridge, finding in zip(bridges, await asyncio.gather(*map(ask, bridges)), strict=True)
        if finding.short_answer and finding.likelihood >= LIKELY_BRIDGE
    ]
    best = max(found, key=lambda one: (one.finding.is_entailed, one.finding.likelihood), default=None)
    # Of readings that give the same name, the widest leaves the plainest second question.
    return next((one for one in reversed(found) if best and same_answer(one.name, best.name)), None)


def _names(passage: Passage, name: str) -> bool:
    is_its_site = letters_and_digits(name.split()[0]) == domain_of(passage.url).partition(".")[0]
    return is_its_site or term_overlap(name, f"{passage.title} {passage.heading} {passage.text}") > 0.6


def _chained(state: State, steps: list[_Found], last: Finding, question: str, direct: Finding) -> Answered:
    signals = signals_for("two_steps", last.likelihood) | {
        "two_steps_bridge": logit(min(step.finding.likelihood for step in steps)),
        "two_steps_entailed": float(all(step.finding.is_entailed for step in steps)),
    }
    findings = [*(step.finding for step in steps), last]
    backing, rate = over_several(findings, signals, translate("{count} steps; the weakest has", count=len(findings)))
    rated = {"confidence": backing.confidence, "confidence_reason": backing.reason, "signals": signals, "rate": rate}
    related = list(dict.fromkeys([*direct.supporting, *last.related[:2], *direct.related]))
    shown = [_step(state, step.bridge.first, step.finding) for step in steps] + [_step(state, question, last)]
    shown = list({statement.text: statement for statement in shown}.values())
    for number, statement in enumerate(shown, 1) if len(shown) > 1 else ():
        statement.form, statement.step = "step", number
    if last.rival_answer and last.contradicting:
        rival = stating(state, question, last.rival_answer, last.contradicting)
        shown.append(rival.model_copy(update={"rival": True, "form": "paragraph"}))
    return Answered(last.model_copy(update=rated | {"settled": None, "related": related}), shown)


def _step(state: State, question: str, finding: Finding) -> Statement:
    if finding.statement:
        return Statement(text=finding.statement, passages=finding.supporting)
    return stating(state, question, finding.short_answer or "", finding.supporting)
