"""Which workers are alive."""

import time

import sqlalchemy as sa

from storage.clock import SharedClock
from storage.database import Database, Store, metadata

WORKERS = "workers"
JUMP_SECONDS = 1.0

workers = sa.Table(
    "workers", metadata, sa.Column("id", sa.Text, primary_key=True), sa.Column("alive_until", sa.Double, nullable=False)
)


class WorkerStore(Store):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._clock = SharedClock(database)
        self._clock_offset: float | None = None
        """How far the shared clock was ahead of this process's monotonic one at the last beat."""

    async def heartbeat(self, worker: str, seconds: float) -> None:
        """Count as alive for so much longer."""
        async with self._database.write(WORKERS, urgent=True) as connection:
            now = await self._clock.now()
            until, undisturbed = now + seconds, self._without_jump(now)
            if seconds > 0:
                # Their time was given by a clock that has since been set back, or forward: they get it anew.
                too_late = workers.c.alive_until > until + JUMP_SECONDS
                too_early = workers.c.alive_until.between(undisturbed, until) if undisturbed < now else sa.false()
                await connection.execute(workers.update().where(too_late | too_early).values(alive_until=until))
            insert = self._database.insert(workers).values(id=worker, alive_until=until)
            await connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_={"alive_until": until}))
            offset = now - time.monotonic()
        self._clock_offset = offset

    async def alive(self) -> set[str]:
        now = self._without_jump(await self._clock.now())
        return set((await self._read(sa.select(workers.c.id).where(workers.c.alive_until > now))).scalars())

    async def purge(self) -> None:
        now = self._without_jump(await self._clock.now())
        await self._write(workers.delete().where(workers.c.alive_until < now))

    def _without_jump(self, now: float) -> float:
        """The time without a jump forward since the last beat, which would make every worker look dead."""
        expected = now if self._clock_offset is None else time.monotonic() + self._clock_offset
        return expected if now - expected > JUMP_SECONDS else now
