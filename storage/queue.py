"""The unfinished runs as a queue. Whoever changes it holds the lock `QUEUE`."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from storage.database import Store
from storage.questions import Question
from storage.runs import UNFINISHED, RunStatus, runs, steps

QUEUE = "queue"


class QueueEntry(NamedTuple):
    id: str
    channel: str
    thread_ts: str
    status: RunStatus
    attempt: int
    announced: bool
    stop_requested: bool
    worker: str | None


class RunQueue(Store):
    async def entries(self) -> list[QueueEntry]:
        """Oldest first."""
        query = sa.select(*(runs.c[name] for name in QueueEntry._fields)).where(runs.c.status.in_(UNFINISHED))
        return [QueueEntry(*row) for row in await self._read(query.order_by(runs.c.number))]

    async def waiting(self, channel: str) -> tuple[int, int]:
        """How many runs wait in all, and how many of them in this channel."""
        query = sa.select(sa.func.count(), sa.func.count().filter(runs.c.channel == channel))
        everywhere, here = (await self._read(query.where(runs.c.status == "queued"))).one()
        return everywhere, here

    async def claim(self, run_ids: Collection[str], worker: str, now: datetime) -> None:
        await self._update(run_ids, status="running", worker=worker, started_at=now, announced=True)

    async def mark_announced(self, run_ids: Collection[str]) -> None:
        await self._update(run_ids, announced=True)

    async def adopt(self, run_id: str, worker: str) -> None:
        await self._update([run_id], worker=worker)

    async def request_stop(self, run_id: str) -> None:
        await self._update([run_id], stop_requested=True)

    async def release(self, run_id: str) -> None:
        """Let a deferred run join the queue."""
        await self._update([run_id], runs.c.status == "deferred", status="queued", announced=False)

    async def reword(self, question: Question) -> None:
        await self._update([question.run_id], question=question.model_dump_json())

    async def start_over(self, run_id: str, attempt: int) -> None:
        """Give up an attempt and queue the next, in the run's old place."""
        values = {"status": "queued", "attempt": attempt + 1, "worker": None, "announced": False}
        async with self._database.write(QUEUE) as connection:
            if await self._update([run_id], runs.c.attempt == attempt, **values):
                await connection.execute(steps.delete().where(steps.c.run_id == run_id))

    async def start_all_over(self) -> None:
        """For a copy of the database, which has no checkpoints and may be behind what was already sent."""
        async with self._database.write(QUEUE) as connection:
            unfinished = runs.c.status.in_(UNFINISHED)
            await connection.execute(steps.delete().where(steps.c.run_id.in_(sa.select(runs.c.id).where(unfinished))))
            await connection.execute(runs.update().where(unfinished).values(attempt=runs.c.attempt + 1, worker=None))
            await connection.execute(runs.update().where(runs.c.status == "running").values(status="queued"))

    async def _update(self, run_ids: Collection[str], *where: sa.ColumnElement[bool], **values: Any) -> int:
        if not run_ids:
            return 0
        update = runs.update().where(runs.c.id.in_(run_ids), runs.c.status != "done", *where).values(values)
        return (await self._write(update)).rowcount
