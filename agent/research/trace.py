"""Tells the host what a run is doing: progress for the asker, and a record of each step for the trace."""

from collections.abc import Sequence

import structlog

from agent.host import Observer, Phase, Progress, StepRecord
from agent.research.actions import Result, Round
from agent.research.limits import made_progress
from agent.research.state import State
from agent.text.messages import translatable, translate, translate_stored

log = structlog.get_logger()

_ACTIONS = {
    "search": translatable("search"),
    "read": translatable("read"),
    "look": translatable("look"),
    "compute": translatable("compute"),
}


class Tracer:
    def __init__(self, state: State, observer: Observer) -> None:
        self._state = state
        self._observer = observer
        self._count = 0
        self._last_records: dict[str, StepRecord] = {}
        self._reading: list[str] = []
        self._seconds = self._cost = 0.0
        self._began = state.now

    async def show(self, phase: Phase) -> None:
        if phase not in ("searching", "reading"):
            self._reading = []
        state = self._state
        progress = Progress(
            phase=phase, plan=state.plan, searches=state.searched, reading=self._reading, pages_read=state.usage.pages
        )
        if state.parts:
            progress.plan = list(state.parts)
            progress.parts_done = [question for question, part in state.parts.items() if part.findings]
        await self._observer.show(progress)

    async def show_reading(self, urls: Sequence[str]) -> None:
        if urls:
            self._reading = list(dict.fromkeys([*self._reading, *urls]))
            await self.show("reading")

    def close_round(self, conclusion: str) -> list[StepRecord]:
        """The records to publish for the last round. A reasoner's reflection belongs to the round before."""
        state, round_ = self._state, self._state.rounds[-1]
        decision = round_.decision
        changed = []
        if decision.reflection and (before := self._last_records.get(round_.part)):
            before.reflection += " " + decision.reflection
            changed.append(before)
        actions = [translate("answer")] * bool(decision.draft) + [
            translate("plan “{question}”", question=question) for question in decision.parts
        ]
        self._count += 1
        record = StepRecord(
            number=self._count,
            thought=translate("On “{part}”: {thought}", part=round_.part, thought=decision.thought).strip()
            if round_.part
            else decision.thought,
            actions=actions + [f"{translate(_ACTIONS[r.action.kind])} “{r.action}”" for r in round_.results],
            observations=[*decision.reply_errors.values(), *round_.feedback, *map(_describe, round_.results)],
            reflection=conclusion or self._summary(round_),
            started_at=self._began,
            seconds=round(state.usage.seconds - self._seconds, 3),
            cost_usd=round(state.usage.cost_usd - self._cost, 6),
        )
        self._last_records[round_.part] = record
        self._began, self._seconds, self._cost = state.now, state.usage.seconds, state.usage.cost_usd
        return [*changed, record]

    async def publish(self, records: list[StepRecord]) -> None:
        for record in records:
            await self._observer.record(record)
        # Only figures are logged, because `forget` cannot erase a log.
        last = records[-1]
        figures = last.model_dump(include={"number", "seconds", "cost_usd"})
        log.info("step", run=self._state.request.id, actions=len(last.actions), **figures)

    def _summary(self, round_: Round) -> str:
        state = self._state
        origins = len({passage.origin for passage in state.passages})
        gain = "" if made_progress(state, round_) else translate("This added nothing.") + " "
        return gain + translate(
            "Origins so far: {origins}. Searches left: {searches_left}.",
            origins=origins,
            searches_left=state.searches_left,
        )


def _describe(result: Result) -> str:
    if result.failure:
        return f"“{result.action}”: {translate_stored(str(result.failure))}"
    unread = "".join(
        "; " + translate("could not read {url} ({reason})", url=entry.url, reason=translate_stored(entry.reason))
        for entry in result.unread
    )
    unread += "".join(
        "; " + translate("left {url} unread, as it needs the browser and promised less", url=url)
        for url in result.put_off
    )
    return (
        translate(
            "“{action}”: {pages} pages, {passages} new passages",
            action=result.action,
            pages=len(result.covered),
            passages=len(result.new_passages),
        )
        + unread
    )
