"""Moves recorded questions into workflows, says which ones wait, and passes stop requests on to running ones."""

import time
from collections import Counter
from collections.abc import Callable

from agent.text.messages import in_language, translatable, translate
from bot.engine import metrics
from bot.engine.answering import Answering
from bot.engine.fairness import next_runs
from bot.engine.questions import Questions
from storage import QUEUE, UNFINISHED, QueueEntry

# Acknowledgements wait for the same lock, so one transaction does only so much.
ANNOUNCED_AT_ONCE = 5

BEHIND_THREAD = translatable("Queued as a follow-up. Waiting for the earlier question in this thread.")
BEHIND_OTHERS = translatable("Waiting for my turn: other questions came first.")
FOR_BUDGET = translatable("Waiting until there is budget again. I will start by myself and answer here.")


class Dispatcher:
    def __init__(self, questions: Questions, answering: Answering, is_paused: Callable[[], bool]) -> None:
        self._questions, self._answering, self._is_paused = questions, answering, is_paused
        self._worker = answering.workflows.worker
        self._last_served: dict[str, float] = {}

    async def turn(self) -> None:
        questions = self._questions
        active = dict(self._answering.stops)
        entries = await questions.queue.entries()
        wanted = {(entry.id, entry.attempt) for entry in entries if not entry.stop_requested}
        for attempt in active.keys() - wanted:
            active[attempt].set()
        counts = Counter(entry.status for entry in entries)
        for status in UNFINISHED:
            metrics.UNFINISHED.labels(status).set(counts[status])  # type: ignore[index]
        if not self._startable(entries) and all(entry.announced for entry in entries):
            return
        async with questions.database.write(QUEUE):
            entries = await questions.queue.entries()
            starting = self._startable(entries)
            await questions.queue.claim([entry.id for entry in starting], self._worker, questions.database.clock())
            for entry in starting:
                await self._announce(entry, None)
            waiting = [entry for entry in entries if not entry.announced and entry not in starting]
            for entry in waiting[:ANNOUNCED_AT_ONCE]:
                await self._announce(entry, _why_waiting(entry, entries))
            await questions.queue.mark_announced([entry.id for entry in waiting[:ANNOUNCED_AT_ONCE]])
        for entry in starting:
            self._last_served[entry.channel] = time.monotonic()
            await self._answering.start(entry)
        questions.changed.set()

    async def _announce(self, entry: QueueEntry, waiting: str | None) -> None:
        run = await self._questions.runs.get(entry.id)
        with in_language(run.question.language if run else "en"):
            await self._questions.replies.announce(entry, waiting and translate(waiting))

    def _startable(self, entries: list[QueueEntry]) -> list[QueueEntry]:
        if self._is_paused():
            return []
        mine = sum(entry.status == "running" and entry.worker == self._worker for entry in entries)
        return next_runs(entries, self._questions.options.concurrent_runs - mine, self._last_served)


def _why_waiting(entry: QueueEntry, entries: list[QueueEntry]) -> str:
    if entry.status == "deferred":
        return FOR_BUDGET
    thread = (entry.channel, entry.thread_ts)
    first = next(each for each in entries if (each.channel, each.thread_ts) == thread and each.status != "deferred")
    return BEHIND_OTHERS if first == entry else BEHIND_THREAD
