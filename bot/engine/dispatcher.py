"""Moves recorded questions into workflows, says which ones wait, and passes stop requests on to running ones."""

import time
from collections import Counter

from bot.engine import metrics, replies
from bot.engine.answering import Answering
from bot.engine.fairness import next_runs
from bot.service import Service
from storage.queue import QUEUE, Entry
from storage.runs import UNFINISHED

# Acknowledgements wait for the same lock, so one transaction does only so much.
ANNOUNCED_AT_ONCE = 5


class Dispatcher:
    def __init__(self, service: Service, answering: Answering, worker: str) -> None:
        self._service = service
        self._answering = answering
        self._worker = worker
        self._last_served: dict[str, float] = {}

    async def turn(self) -> None:
        service = self._service
        active = dict(self._answering.halts)
        entries = await service.queue.entries()
        wanted = {(entry.id, entry.attempt) for entry in entries if not entry.stop_requested}
        for attempt in active.keys() - wanted:
            active[attempt].set()
        counts = Counter(entry.status for entry in entries)
        for status in UNFINISHED:
            metrics.UNFINISHED.labels(status).set(counts[status])  # type: ignore[index]
        if not self._startable(entries) and all(entry.announced for entry in entries):
            return
        async with service.database.write(QUEUE):
            entries = await service.queue.entries()
            starting = self._startable(entries)
            await service.queue.claim([entry.id for entry in starting], self._worker, service.clock())
            for entry in starting:
                await service.questions.replies.announce(entry, None)
            waiting = [entry for entry in entries if not entry.announced and entry not in starting]
            for entry in waiting[:ANNOUNCED_AT_ONCE]:
                await service.questions.replies.announce(entry, _why_waiting(entry, entries))
            await service.queue.mark_announced([entry.id for entry in waiting[:ANNOUNCED_AT_ONCE]])
        for entry in starting:
            self._last_served[entry.channel] = time.monotonic()
            await self._answering.start(entry)
        service.questions.changed.set()

    def _startable(self, entries: list[Entry]) -> list[Entry]:
        if self._service.halted:
            return []
        mine = sum(entry.status == "running" and entry.worker == self._worker for entry in entries)
        return next_runs(entries, self._service.settings.concurrent_runs - mine, self._last_served)


def _why_waiting(entry: Entry, entries: list[Entry]) -> str:
    if entry.status == "deferred":
        return replies.FOR_BUDGET
    thread = (entry.channel, entry.thread_ts)
    first = next(each for each in entries if (each.channel, each.thread_ts) == thread and each.status != "deferred")
    return replies.BEHIND_OTHERS if first == entry else replies.BEHIND_THREAD
