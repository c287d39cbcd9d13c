"""The clock that all workers share, and the few moments that must be remembered."""

import time

import sqlalchemy as sa

from storage.database import Store, metadata

moments = sa.Table(
    "moments", metadata, sa.Column("name", sa.Text, primary_key=True), sa.Column("at", sa.Double, nullable=False)
)


class SharedClock(Store):
    """Seconds since 1970 on the database's machine. It can be set back or forward like any other."""

    def column(self) -> sa.ColumnElement[float]:
        if self._database.is_sqlite:
            return sa.literal(time.time())
        return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)

    async def now(self) -> float:
        if self._database.is_sqlite:
            return time.time()
        return (await self._read(sa.select(self.column()))).scalar_one()

    async def note(self, name: str, at: float) -> None:
        insert = self._database.insert(moments).on_conflict_do_update(index_elements=["name"], set_={"at": at})
        await self._write(insert, {"name": name, "at": at})

    async def noted(self, name: str) -> float | None:
        return (await self._read(sa.select(moments.c.at).where(moments.c.name == name))).scalar()
