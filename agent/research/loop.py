"""Plan, act, observe, reflect. The reasoner proposes; the loop owns limits, tools, evidence and stopping."""

from typing import Protocol

from agent.failure import GaveUp
from agent.llm.metering import Meter
from agent.research.acting import act, record
from agent.research.actions import Decision, Round
from agent.research.checks.review import Review
from agent.research.limits import reason_to_end, search_is_down
from agent.research.messages import phrase
from agent.research.opening import open_given_pages
from agent.research.run import Run
from agent.research.state import State

MOST_PLAN_ITEMS = 8


class Reasoner(Protocol):
    name: str
    """A model's name, or "local" for one that costs nothing and always decides."""

    async def decide(self, state: State, meter: Meter) -> Decision:
        """Runs inside a step and must leave `state` as it is. Once `state.ending` is set, actions are ignored."""


async def explore(run: Run, reasoner: Reasoner, fallback: Reasoner | None = None) -> None:
    """Research until the reasoner is done or must stop. The accepted answer, if any, is left in `run.draft`."""
    await open_given_pages(run)
    await _take_rounds(run, reasoner, fallback)
    if run.state.ending not in ("stopped", "time_limit") and search_is_down(run.state):
        run.state.ending = "search_failed"


async def _take_rounds(run: Run, reasoner: Reasoner, fallback: Reasoner | None) -> None:
    state, review = run.state, Review(run)
    while state.ending != "stopped":
        state.reasoner = reasoner.name
        state.ending = state.ending or reason_to_end(state)
        state.steering_heard = len(state.steering)
        decision = await _decide(run, reasoner)
        round_ = _begin_round(state, decision)
        if decision.gave_up:
            await record(run, round_, f"{reasoner.name} did not decide: {decision.gave_up.detail}.")
            run.draft = review.settle_for_less(decision.gave_up)
            if run.draft or fallback is None or not _hand_over(state, decision.gave_up):
                return
            reasoner, fallback = fallback, None
        elif decision.draft:
            run.draft = await review.consider(
                round_, decision.draft, steered=len(state.steering) > state.steering_heard
            )
            await record(run, round_, "The answer stands." if run.draft else "")
            if run.draft:
                return
        elif decision.complaints and not decision.actions:
            await record(run, round_)
        elif decision.actions and not state.ending:
            state.usage.steps += 1
            await act(run, round_, decision.actions)
            await record(run, round_)
            if decision.last_affordable:
                state.ending = state.ending or "cost_limit"
        else:
            await record(run, round_, "Nothing more to look up.")
            return


async def _decide(run: Run, reasoner: Reasoner) -> Decision:
    async def decide(meter: Meter) -> Decision:
        await run.journal.show("thinking" if run.state.rounds else "planning")
        return await reasoner.decide(run.state, meter)

    # The local reasoner has no deadline: it is what answers once the time is up.
    decision = await run.step("decide", Decision, decide, None if reasoner.name == "local" else run.seconds_left)
    cause = "it was stopped" if run.state.ending == "stopped" else "the time limit was reached"
    return decision or Decision(gave_up=GaveUp(cause="unavailable", detail=cause))


def _begin_round(state: State, decision: Decision) -> Round:
    state.plan = list(dict.fromkeys(state.plan + decision.plan))[:MOST_PLAN_ITEMS]
    state.comparison = decision.comparison or state.comparison
    state.rounds.append(Round(decision=decision))
    return state.rounds[-1]


def _hand_over(state: State, gave_up: GaveUp) -> bool:
    """Whether the local reasoner should finish the run; the reader is told why it did."""
    if state.ending == "stopped":
        return False
    is_hard = state.request.depth == "deep" or bool(state.comparison or state.claims)
    if gave_up.cause == "budget_spent" and is_hard and not state.usage.searches:
        state.ending = "budget_spent"
        return False
    if gave_up.cause == "cost_limit" and state.usage.searches:
        state.ending = state.ending or "cost_limit"
    state.notes.append(phrase(f"fallback_{gave_up.cause}", state.question, detail=gave_up.detail))
    return True
