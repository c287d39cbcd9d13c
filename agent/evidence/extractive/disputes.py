"""Tells a real conflict between sources from an update, a copy or a weak guess."""

import re
from datetime import date

from agent.evidence.extractive.candidates import Candidate, has_figure, holds
from agent.evidence.extractive.voting import Ballot
from agent.evidence.questions import Question
from agent.evidence.ranking import dated
from agent.evidence.reliability import CREDIBLE
from agent.evidence.subjects import names_held
from agent.evidence.timing import can_change, time_window
from agent.passage import Passage

SURE_READING = 2.0
BORNE_OUT = 0.5
CLEARLY_NEWER_DAYS = 21
OUTNUMBERED = 4


def weigh_rivals(question: Question, ballots: list[Ballot], today: date) -> tuple[Ballot, Ballot | None]:
    """The answer, and the one that credible sources set against it, if there is one."""
    leader = ballots[0]
    ours = _witnesses(question, leader)
    for rival in ballots[1:4] if ours else []:
        theirs = [p for p in _witnesses(question, rival) if _is_credible(p) and _sides_with(p, rival, leader)]
        if not theirs or has_figure(leader.candidate.text) != has_figure(rival.candidate.text):
            continue
        if not any(map(_is_credible, leader.candidate.holders)):
            return rival, None
        lead = _days_newer(leader.candidate.holders, theirs, today)
        if can_change(question.asked, today) and abs(lead) > CLEARLY_NEWER_DAYS:
            # "This week" has already weighed in the vote, and a newer page may tell of another event.
            if lead < 0 and time_window(question.asked, today) is None:
                return rival, None
            continue
        our_origins = {passage.origin for passage in ours}
        their_origins = {passage.origin for passage in theirs} - our_origins
        if their_origins and len(our_origins) < OUTNUMBERED * len(their_origins):
            return leader, rival
    return leader, None


def _witnesses(question: Question, ballot: Ballot) -> list[Passage]:
    """Passages that plainly give this answer to this very question."""
    candidate = ballot.candidate
    # The entailment model is weak on figures in sentences built from a question, where the reader model is strong.
    if ballot.entailed < BORNE_OUT and not (has_figure(candidate.text) and question.names):
        return []
    return [
        mention.passage
        for mention in candidate.mentions
        if mention.margin >= SURE_READING and mention.share >= 0.3 and mention.passage in candidate.holders
        if names_held(question, f"{mention.passage.title} {mention.passage.text}") > 0.6
    ]


def _sides_with(passage: Passage, rival: Ballot, leader: Ballot) -> bool:
    """A passage that lists both answers is no witness, unless it sets one against the other."""
    contrasts = re.search(r"\b(?:not|but|although|though|rather than|despite|claim(?:s|ed))\b", passage.text)
    names_both = holds(passage.text, leader.candidate.text)
    return not names_both or bool(contrasts and _margin(rival.candidate, passage) > _margin(leader.candidate, passage))


def _margin(candidate: Candidate, passage: Passage) -> float:
    return max((mention.margin for mention in candidate.mentions if mention.passage is passage), default=-99.0)


def _is_credible(passage: Passage) -> bool:
    return passage.rating.reliability >= CREDIBLE


def _days_newer(first: list[Passage], second: list[Passage], today: date) -> int:
    newest = [max(filter(None, (dated(p, today) for p in side)), default=None) for side in (first, second)]
    return (newest[0] - newest[1]).days if newest[0] and newest[1] else 0
