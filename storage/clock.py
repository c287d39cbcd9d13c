"""The clock that all workers share, and the few moments that must be remembered."""

import time

import sqlalchemy as sa

from storage.database import Store
from storage.tables import metadata

moments = sa.Table(
    "moments",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("at", sa.Double, nullable=False),
)


class SharedClock(Store):
    """Seconds since 1970 on the database's machine. It can be set back or forward like any other."""

    def column(self) -> sa.ColumnElement[float]:
        if self._database.path:
            return sa.literal(time.time())
        return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)

    async def now(self) -> float:
        if self._database.path:
            return time.time()
        async with self._database.read() as connection:
            return (await connection.execute(sa.select(self.column()))).scalar_one()

    async def note(self, name: str, at: float) -> None:
        insert = self._database.insert(moments).on_conflict_do_update(index_elements=["name"], set_={"at": at})
        async with self._database.write() as connection:
            await connection.execute(insert, {"name": name, "at": at})

    async def noted(self, name: str) -> float | None:
        async with self._database.read() as connection:
            return await connection.scalar(sa.select(moments.c.at).where(moments.c.name == name))
