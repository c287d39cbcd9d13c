"""Tells the host what a run is doing: progress for the asker, and a record of each step for the trace."""

from collections.abc import Sequence
from typing import Literal

import structlog

from agent.host import Observer, Progress, StepRecord
from agent.research.actions import Result, Round
from agent.research.limits import added_something
from agent.research.state import State

log = structlog.get_logger()


class Tracer:
    def __init__(self, state: State, observer: Observer) -> None:
        self._state = state
        self._observer = observer
        self._records: list[StepRecord] = []
        self._reading: list[str] = []
        self._seconds = self._cost = 0.0
        self._began = state.now

    async def show(self, phase: Literal["planning", "searching", "thinking", "checking"]) -> None:
        if phase != "searching":
            self._reading = []
        await self._publish_progress(phase)

    async def show_reading(self, urls: Sequence[str]) -> None:
        if urls:
            self._reading = list(dict.fromkeys([*self._reading, *urls]))
            await self._publish_progress("reading")

    def close_round(self, round_: Round, outcome: str = "") -> list[StepRecord]:
        """The records to publish for a round that has ended. A reasoner's reflection belongs to the round before."""
        state, decision = self._state, round_.decision
        changed = []
        if decision.reflection and self._records:
            self._records[-1].reflection += " " + decision.reflection
            changed.append(self._records[-1])
        record = StepRecord(
            number=len(self._records) + 1,
            thought=decision.thought,
            actions=(["answer"] if decision.draft else []) + [f"{r.action.kind} “{r.action}”" for r in round_.results],
            observations=[*decision.complaints.values(), *round_.feedback, *map(_describe, round_.results)],
            reflection=outcome or self._take_stock(round_),
            started_at=self._began,
            seconds=round(state.usage.seconds - self._seconds, 3),
            cost_usd=round(state.usage.cost_usd - self._cost, 6),
        )
        self._records.append(record)
        self._began, self._seconds, self._cost = state.now, state.usage.seconds, state.usage.cost_usd
        return [*changed, record]

    async def publish(self, records: list[StepRecord]) -> None:
        for record in records:
            await self._observer.record(record)
        # No words: a log outlives `forget`. The run's trace has them.
        last = records[-1]
        figures = last.model_dump(include={"number", "seconds", "cost_usd"})
        log.info("step", run=self._state.request.id, actions=len(last.actions), **figures)

    def _take_stock(self, round_: Round) -> str:
        state = self._state
        origins = len({passage.origin for passage in state.passages})
        gain = "" if added_something(state, round_) else "This added nothing. "
        return f"{gain}Origins so far: {origins}. Searches left: {state.searches_left}."

    async def _publish_progress(
        self, phase: Literal["planning", "searching", "reading", "thinking", "checking"]
    ) -> None:
        state = self._state
        await self._observer.show(
            Progress(
                phase=phase,
                plan=state.plan,
                searches=state.searched,
                reading=self._reading,
                pages_read=state.usage.pages,
            )
        )


def _describe(result: Result) -> str:
    if result.failure:
        return f"“{result.action}”: {result.failure}"
    unread = "".join(f"; could not read {entry.url} ({entry.reason})" for entry in result.unread)
    return f"“{result.action}”: {len(result.covered)} pages, {len(result.new_passages)} new passages{unread}"
