"""Which workers are alive."""

import time

import sqlalchemy as sa

from storage.database import Database
from storage.tables import workers


class WorkerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def beat(self, worker: str, seconds: float) -> None:
        """Count as alive for so much longer."""
        async with self._database.write(urgent=True) as connection:
            until = self._now() + seconds
            insert = self._database.insert(workers).values(id=worker, alive_until=until)
            await connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_={"alive_until": until}))

    async def alive(self) -> set[str]:
        async with self._database.read() as connection:
            return set(await connection.scalars(sa.select(workers.c.id).where(workers.c.alive_until > self._now())))

    async def purge(self) -> None:
        async with self._database.write() as connection:
            await connection.execute(workers.delete().where(workers.c.alive_until < self._now()))

    def _now(self) -> sa.ColumnElement[float]:
        """The server's clock, on which all machines agree."""
        if self._database.path:
            return sa.literal(time.time())
        return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
