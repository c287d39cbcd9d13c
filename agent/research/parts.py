"""Deep research: follows the parts of a plan side by side, each in a conversation of its own.

They go in step, a round at a time, over the run's one state. So they share its limits, its privacy gate and its
numbering of passages, and each model call is a checkpoint of its own.
"""

from collections.abc import Callable
from functools import partial

from agent.llm.metering import Meter
from agent.llm.prices import Tokens
from agent.research.actions import Decision, Part
from agent.research.active_run import ActiveRun
from agent.research.library import with_library_searches
from agent.research.rounds import Reasoner, act, mark_origins, publish
from agent.research.state import State

STEPS_KEPT = 2
SEARCHES_KEPT, TIME_KEPT, MONEY_KEPT = 0.25, 0.5, 0.4
"""Shares of the run's limits that the parts leave for settling gaps and contradictions, and for the report."""
PART_CALL = Tokens(cache_write=16_000, output=2000)

ForPart = Callable[[str], Reasoner]


async def research_parts(run: ActiveRun, questions: list[str], for_part: ForPart) -> None:
    """Until each has its findings, a limit ends the research, or the asker says something that may change the plan."""
    state = run.state
    _set_plan(state, questions)
    steps_before = state.usage.steps
    while not state.ending and (unfinished := [question for question, part in state.parts.items() if not part.is_done]):
        if len(state.steering) > state.steering_seen:
            break
        await _take_round(run, unfinished[: _affordable_at_once(run)], for_part)
    if state.usage.steps == steps_before:
        state.count_step()  # or a model could plan for ever


def _affordable_at_once(run: ActiveRun) -> int | None:
    """Each call sets its highest cost aside, so with little money the parts take turns."""
    state = run.state
    price = run.models.main.prices.cost(PART_CALL) if run.models else 0
    dollars = state.limits.cost_usd * (1 - MONEY_KEPT) - state.usage.cost_usd
    return max(1, int(dollars / price)) if price else None


def _set_plan(state: State, questions: list[str]) -> None:
    """What is finished stays in the plan. A part that is named again keeps its place, and goes on from where it was."""
    kept = {question: part for question, part in state.parts.items() if part.is_done or question in questions}
    state.parts = kept | {question: Part() for question in questions if question not in kept}
    unfinished = [part for part in state.parts.values() if not part.is_done]
    searches = state.searches_left - int(state.searches_left * SEARCHES_KEPT)
    for number, part in enumerate(unfinished):
        part.searches_left = searches // len(unfinished) + (number < searches % len(unfinished))


async def _take_round(run: ActiveRun, questions: list[str], for_part: ForPart) -> None:
    state, limits = run.state, run.state.limits

    async def decide(question: str, meter: Meter) -> Decision:
        await run.tracer.show("thinking")
        return await for_part(question).decide(state, meter)

    is_late = state.usage.seconds >= limits.seconds * (1 - TIME_KEPT)
    rounds_left = 0 if is_late else max(0, max(1, limits.steps - STEPS_KEPT) - state.usage.steps)
    for part in map(state.parts.__getitem__, questions):
        part.rounds_left = min(part.rounds_left, rounds_left)
    works = [partial(decide, question) for question in questions]
    decided = await run.parallel("decide", Decision, works, run.seconds_left, limits.cost_usd * MONEY_KEPT)
    decisions = {question: decision for question, decision in zip(questions, decided, strict=True) if decision}
    for decision in decisions.values():
        decision.actions = with_library_searches(decision.actions, state)
    actions = [(question, action) for question, decision in decisions.items() for action in decision.actions]
    outcomes = []
    if actions and not state.ending:
        state.count_step()
        outcomes = await act(run, [action for _, action in actions], [question for question, _ in actions])
    records, known = [], len(state.passages)
    for question, decision in decisions.items():
        state.add_round(decision, question)
        for (asker, _), outcome in zip(actions, outcomes, strict=False):
            if asker == question:
                state.add_result(*outcome)
        part = state.parts[question]
        part.rounds_left = 0 if decision.last_affordable else part.rounds_left - bool(decision.actions)
        part.findings, part.failure = decision.draft, decision.gave_up.detail if decision.gave_up else ""
        ending = f"This part ended early: {part.failure}." if part.failure else "This part is done." * part.is_done
        records += run.tracer.close_round(ending)
    if len(state.passages) > known:
        await mark_origins(run)
    if records:
        await publish(run, records)
