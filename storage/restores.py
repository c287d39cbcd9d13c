"""A restored database is behind Slack: the original went on working after the backup, and what it sent is not known."""

from typing import NamedTuple

import sqlalchemy as sa

from storage.clock import SharedClock, moments
from storage.database import Database, Store
from storage.outbox import outbox

BACKED_UP, RESUMED = "backed_up", "resumed"
DAY = 24 * 3600
# How long the work that a backup holds can take to be done again. A run may wait a month for its budget.
IN_THREADS, IN_CHANNELS = 33 * DAY, DAY


class RestoreGap(NamedTuple):
    """The time, by Slack's clock, of which the database knows nothing."""

    start: float
    end: float | None
    """None until a worker has started."""

    def may_hold(self, thread_ts: str | None, written_at: float) -> bool:
        """Whether the original may have sent a message that is written for this place at this time."""
        if self.end is None:
            return True
        if not thread_ts:
            return written_at < self.end + IN_CHANNELS
        return float(thread_ts) < self.end and written_at < self.end + IN_THREADS


class RestoreStore(Store):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._clock = SharedClock(database)

    async def open_gap(self) -> None:
        """Call in the transaction that restores."""
        async with self._database.write() as connection:
            last_posted = await connection.scalar(sa.select(sa.func.max(outbox.c.ts)))
            await connection.execute(moments.delete().where(moments.c.name == RESUMED))
            await self._clock.note(BACKED_UP, float(last_posted or 0))

    async def close_gap(self, now: float) -> None:
        """Only the first worker to start has an effect."""
        async with self._database.write(RESUMED):
            if (gap := await self.gap()) and gap.end is None:
                await self._clock.note(RESUMED, now)

    async def gap(self) -> RestoreGap | None:
        """None for a database that was never restored."""
        start = await self._clock.noted(BACKED_UP)
        return None if start is None else RestoreGap(start, await self._clock.noted(RESUMED))
