"""The phases of one round: plan, act, observe, reflect."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from pydantic import BaseModel

from agent.failure import Failure, GaveUp
from agent.host import StepRecord
from agent.llm.metering import Meter
from agent.research.actions import Action, Decision, Observation, Result
from agent.research.active_run import ActiveRun
from agent.research.library import with_library_searches
from agent.research.limits import admit, research_seconds_left
from agent.research.state import State
from agent.text.messages import translatable

_CUT_SHORT = Observation(
    failure=Failure(kind="limit_reached", detail=translatable("the run ended before this was done"))
)


class Reasoner(Protocol):
    name: str
    """A model's name, or "local" for one that costs nothing and always decides."""

    async def decide(self, state: State, meter: Meter) -> Decision:
        """Runs inside a step and must leave `state` as it is. Once `state.ending` is set, actions are ignored."""


class _Origins(BaseModel):
    numbers: list[int]
    overridden: list[str] = []


async def plan(run: ActiveRun, reasoner: Reasoner) -> Decision:
    """Asks the reasoner what to do next, and begins a round with its decision."""
    state = run.state

    async def decide(meter: Meter) -> Decision:
        await run.tracer.show("thinking" if state.rounds else "planning")
        return await reasoner.decide(state, meter)

    state.begin_decision(reasoner.name)
    # The local reasoner has no deadline: it is what answers once the time is up.
    decision = await run.step("decide", Decision, decide, None if reasoner.name == "local" else run.seconds_left)
    cause = translatable("it was stopped") if state.ending == "stopped" else translatable("the time limit was reached")
    decision = decision or Decision(gave_up=GaveUp(cause="unavailable", detail=cause))
    decision.actions = with_library_searches(decision.actions, state)
    state.add_round(decision)
    if decision.quoted:
        await mark_origins(run)
    return decision


async def act(
    run: ActiveRun, actions: Sequence[Action], parts: Sequence[str] = ()
) -> list[tuple[Action, Observation | Result]]:
    """Runs in parallel the actions that the limits and the privacy gate admit. The others get their refusal."""
    state = run.state

    async def use(action: Action, meter: Meter) -> Observation:
        await run.tracer.show("searching")
        return await run.tools.use(action, state, run.tracer.show_reading, meter, run.host.files)

    checked = list(zip(actions, await asyncio.to_thread(admit, state, actions, run.tools, parts), strict=True))
    works = [partial(use, action) for action, refusal in checked if refusal is None]
    seen = iter(await run.parallel("act", Observation, works, research_seconds_left(state)) if works else [])
    return [(action, refusal or next(seen) or _CUT_SHORT) for action, refusal in checked]


async def observe(run: ActiveRun, outcomes: list[tuple[Action, Observation | Result]]) -> None:
    """Adds the outcomes to the state in list order, so that a replay numbers the passages alike."""
    for action, outcome in outcomes:
        run.state.add_result(action, outcome)
    if any(result.new_passages for result in run.state.rounds[-1].results):
        await mark_origins(run)


async def reflect(run: ActiveRun, conclusion: str = "") -> None:
    """Closes the round in the trace, with the conclusion or else with what the round gained."""
    await publish(run, run.tracer.close_round(conclusion))


async def publish(run: ActiveRun, records: list[StepRecord]) -> None:
    send = partial(run.tracer.publish, records)
    if not await run.notify("record", send):
        await run.notify("record", send)  # a stop cut the first one short; the trace still needs it


async def mark_origins(run: ActiveRun) -> None:
    state = run.state

    async def mark(_: Meter) -> _Origins:
        marked = await run.tools.finder.mark_origins(state.passages, state.all_pages)
        overridden = await run.tools.finder.overridden(state.passages, state.all_pages)
        return _Origins(numbers=[passage.origin for passage in marked], overridden=overridden)

    if state.ending != "stopped" and (origins := await run.step("origins", _Origins, mark)):
        state.set_origins(origins.numbers)
        state.set_overridden(origins.overridden)
