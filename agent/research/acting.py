"""Takes a round's actions in parallel, and folds what they bring into the state in list order."""

import asyncio
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from agent.failure import Failure
from agent.llm.metering import Meter
from agent.research.actions import Action, Observation, Round, Search
from agent.research.limits import admit, research_seconds_left
from agent.research.privacy.gate import Gate
from agent.research.run import Nothing, Run

_CUT_SHORT = Observation(failure=Failure(kind="limit_reached", detail="the run ended before this was done"))


class _Origins(BaseModel):
    numbers: list[int]


async def act(run: Run, round_: Round, actions: Sequence[Action]) -> None:
    state = run.state

    async def use(action: Action, meter: Meter) -> Observation:
        await run.journal.show("searching")
        return await run.tools.use(action, state, run.journal.show_reading, meter)

    gate = Gate(state, run.tools.reader.is_internal)
    for action in actions:
        if isinstance(action, Search) and not state.in_folder:
            action.excluded_sites = gate.without_private_sites(action.excluded_sites)
    refusals = await asyncio.to_thread(admit, state, actions, run.tools.sources, gate)
    works = [partial(use, action) for action, refusal in zip(actions, refusals, strict=True) if refusal is None]
    seen = iter(await run.parallel("act", Observation, works, research_seconds_left(state)) if works else [])
    for action, refusal in zip(actions, refusals, strict=True):
        round_.results.append(refusal or state.take_in(action, next(seen) or _CUT_SHORT))
    if not state.searches_left and any(r and r.failure and r.failure.kind == "limit_reached" for r in refusals):
        state.ending = state.ending or "search_limit"
    if any(result.new_passages for result in round_.results):
        await mark_origins(run)


async def record(run: Run, round_: Round, outcome: str = "") -> None:
    records = run.journal.close_round(round_, outcome)

    async def publish(_: Meter) -> Nothing:
        await run.journal.publish(records)
        return Nothing()

    if await run.step("record", Nothing, publish) is None:
        await run.step("record", Nothing, publish)  # a stop cut the first one short; the trace still needs it


async def mark_origins(run: Run) -> None:
    state = run.state

    async def weigh(_: Meter) -> _Origins:
        marked = await run.tools.finder.mark_origins(state.passages, state.all_pages)
        return _Origins(numbers=[passage.origin for passage in marked])

    origins = None if state.ending == "stopped" else await run.step("origins", _Origins, weigh)
    if origins:
        for passage, origin in zip(state.passages, origins.numbers, strict=True):
            passage.origin = origin
