"""Checks claims without a model: one search each, then the entailment model reads the closest passages."""

import asyncio

from agent.evidence.finder import EvidenceFinder
from agent.evidence.reliability import CREDIBLE
from agent.evidence.wording import labelled, plain_wording
from agent.passage import Passage
from agent.research.actions import Action, Decision, Search
from agent.research.draft import Draft, DraftVerdict, Statement
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.text import names, overlap, split_sentences, term_overlap, terms

PASSAGES_PER_CLAIM = 5
SAME_TOPIC = 0.5
"""The entailment model also calls unrelated texts contradictory, so a refutation must share this much of the claim."""


async def check_facts(state: State, finder: EvidenceFinder) -> Decision:
    searches = [Search(query=claim, goals=[claim], pages=6, passages=PASSAGES_PER_CLAIM) for claim in state.claims]
    tried = {goal for round_ in state.rounds for action in round_.decision.actions for goal in action.goals}
    waiting: list[Action] = [s for s in searches if s.query not in tried and not is_repeat(state, s)]
    if waiting and not state.ending:
        return Decision(thought="Search for each claim.", plan=state.claims, actions=waiting)
    checkable = [claim for claim in state.claims if state.results_for(claim)]
    verdicts = await asyncio.gather(*(_verdict(state, claim, finder) for claim in checkable))
    draft = Draft(status="answered", verdicts=list(verdicts), extractive=True)
    for verdict in verdicts:
        if verdict.contradicting:
            instead = _closest_sentence(verdict.claim, state.passage(verdict.contradicting[0]))
            draft.statements.append(Statement(text=instead, passages=verdict.contradicting[:1], rival=True))
    return Decision(thought="Weigh each claim against its closest passages.", draft=draft)


async def _verdict(state: State, claim: str, finder: EvidenceFinder) -> DraftVerdict:
    passages = [p for p in state.passages_for(claim) if "satire" not in p.rating.labels and _has_subject(claim, p)]
    found = list(
        zip(passages, await asyncio.gather(*(finder.check(claim, plain_wording(p)) for p in passages)), strict=True)
    )
    supporting = [passage for passage, verdict in found if verdict == "supported"]
    against = [passage for passage, verdict in found if verdict == "refuted" and _is_on_topic(claim, passage)]
    if supporting and against:
        # Only a credible source makes a dispute; otherwise the side that has one wins.
        credible = [any(p.rating.reliability >= CREDIBLE for p in side) for side in (supporting, against)]
        if credible[0] != credible[1]:
            supporting, against = (supporting, []) if credible[0] else ([], against)
    against = [passage for passage in against if passage.origin not in {p.origin for p in supporting}]
    return DraftVerdict(
        claim=claim, supporting=[p.number for p in supporting], contradicting=[p.number for p in against]
    )


def _has_subject(claim: str, passage: Passage) -> bool:
    """A text about a similar product or person neither confirms nor refutes."""
    subject = set(terms(next(iter(names(claim)), "")))
    return not subject or overlap(subject, set(terms(f"{passage.title} {passage.heading} {labelled(passage)}"))) > 0.5


def _is_on_topic(claim: str, passage: Passage) -> bool:
    return term_overlap(claim, _closest_sentence(claim, passage)) >= SAME_TOPIC


def _closest_sentence(claim: str, passage: Passage) -> str:
    wanted = set(terms(claim))
    return max(split_sentences(passage.text), key=lambda sentence: overlap(wanted, set(terms(sentence))))
