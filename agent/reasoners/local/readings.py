"""Chooses among the readings of a message in a thread, by what a search for each one finds."""

from dataclasses import replace

from agent.evidence.extractive.thread_fit import FITS, FITS_WELL, Fit, Thread
from agent.evidence.finder import EvidenceFinder
from agent.evidence.ranking import in_context
from agent.intent.followups import Standalone
from agent.intent.question_parts import split_parts
from agent.intent.subjects import asked_in, recent_turns
from agent.reasoners.local.searching import Part, first_actions, passages_for
from agent.research.actions import OVERVIEW, Decision
from agent.research.state import State
from agent.sources import Sources
from agent.text import mentions
from agent.text.messages import translate

HEAD_START = 0.1
"""By how much a later reading must fit better."""


async def choose_reading(
    state: State, readings: list[Standalone], sources: Sources, finder: EvidenceFinder
) -> Standalone | Decision:
    """One is tried at a time, so that a message which stands alone is never searched for with the old subject."""
    if len(readings) == 1:
        return readings[0]
    best, best_fit = readings[0], None
    for reading in readings:
        parts = parts_of(state, reading)
        if actions := [action for part in parts for action in first_actions(state, part, sources)]:
            if state.ending:
                break
            return Decision(thought=translate("Search for one reading of the message."), actions=actions)
        fit = await _best_fit(state, parts[0], finder)
        if reading is readings[0] or _likelihood(fit) > _likelihood(best_fit) + HEAD_START:
            best, best_fit = reading, fit
        if _likelihood(best_fit) >= (FITS if best.subject or best.may_change_subject else FITS_WELL):
            break
    if best.subject or not best_fit or best_fit.likelihood < FITS:
        return best
    fuller = (one.text for one in readings if one.subject and mentions(in_context(best_fit.passage), one.subject))
    return replace(best, in_full=next(fuller, ""))


def parts_of(state: State, asked: Standalone) -> list[Part]:
    questions = split_parts(asked.text or OVERVIEW)
    return [Part(one, " ".join([one, *state.steering]), _thread(state, asked), asked.urls) for one in questions]


def _thread(state: State, asked: Standalone) -> Thread | None:
    if not asked.turn:
        return None
    history = state.request.history
    return Thread(
        said=recent_turns(history),
        asked=" ".join(map(asked_in, history)),
        turn=asked.turn,
        subject=asked.subject,
        may_change_subject=asked.may_change_subject,
        already_shown=" ".join(one.answer for one in history) if asked.wants_more else "",
    )


async def _best_fit(state: State, part: Part, finder: EvidenceFinder) -> Fit | None:
    passages = await passages_for(state, part.goal, finder)
    fits = await finder.fits(part.question, part.thread, passages, state.all_pages, state.today) if part.thread else []
    return next((fit for fit in fits if not fit.is_beside_the_point), None)


def _likelihood(fit: Fit | None) -> float:
    return fit.likelihood if fit else 0.0
