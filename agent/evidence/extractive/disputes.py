"""Tells a real conflict between sources from an update, a copy or a weak guess."""

import re
from datetime import date

from agent.evidence.extractive.candidates import AnswerCandidate, contains_answer, has_figure, is_description
from agent.evidence.extractive.scoring import ScoredCandidate
from agent.evidence.look_alikes import names_held
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import date_of
from agent.evidence.reliability import CREDIBLE
from agent.evidence.timing import can_change, time_window
from agent.passage import Passage

ENTAILED, ENTAILED_DESCRIPTION = 0.5, 0.9
CLEARLY_NEWER_DAYS = 21
OUTNUMBERED = 4


def find_rival(
    question: QuestionShape, ranked: list[ScoredCandidate], today: date
) -> tuple[ScoredCandidate, ScoredCandidate | None]:
    """The answer, and the one that credible sources set against it, if there is one."""
    leader = ranked[0]
    ours = _clear_sources(question, leader)
    for rival in ranked[1:4] if ours else []:
        theirs = [p for p in _clear_sources(question, rival) if _is_credible(p) and _supports_rival(p, rival, leader)]
        if not theirs or has_figure(leader.candidate.text) != has_figure(rival.candidate.text):
            continue
        if not any(map(_is_credible, leader.candidate.found_in)):
            return rival, None
        lead = _days_newer(leader.candidate.found_in, theirs, today)
        if can_change(question.asked, today) and abs(lead) > CLEARLY_NEWER_DAYS:
            # "This week" already counted in the score, and a newer page may be about another event.
            if lead < 0 and time_window(question.asked, today) is None:
                return rival, None
            continue
        our_origins = {passage.origin for passage in ours}
        their_origins = {passage.origin for passage in theirs} - our_origins
        if their_origins and len(our_origins) < OUTNUMBERED * len(their_origins):
            return leader, rival
    return leader, None


def _clear_sources(question: QuestionShape, scored: ScoredCandidate) -> list[Passage]:
    """Passages that plainly give this answer to this very question."""
    candidate = scored.candidate
    least = ENTAILED_DESCRIPTION if is_description(candidate.text) else ENTAILED
    # The entailment model is weak on figures in sentences built from a question, where the reader model is strong.
    if scored.entailed < least and not (has_figure(candidate.text) and question.names):
        return []
    return [
        mention.passage
        for mention in scored.plain_mentions
        if mention.passage in candidate.found_in
        if names_held(question, f"{mention.passage.title} {mention.passage.text}") > 0.6
    ]


def _supports_rival(passage: Passage, rival: ScoredCandidate, leader: ScoredCandidate) -> bool:
    """A passage that lists both answers supports neither, unless it contrasts them."""
    contrasts = re.search(r"\b(?:not|but|although|though|rather than|despite|claim(?:s|ed))\b", passage.text)
    names_both = contains_answer(passage.text, leader.candidate.text)
    return not names_both or bool(contrasts and _margin(rival.candidate, passage) > _margin(leader.candidate, passage))


def _margin(candidate: AnswerCandidate, passage: Passage) -> float:
    return max((mention.margin for mention in candidate.mentions if mention.passage is passage), default=-99.0)


def _is_credible(passage: Passage) -> bool:
    return passage.rating.reliability >= CREDIBLE


def _days_newer(first: list[Passage], second: list[Passage], today: date) -> int:
    newest = [max(filter(None, (date_of(p, today) for p in side)), default=None) for side in (first, second)]
    return (newest[0] - newest[1]).days if newest[0] and newest[1] else 0
