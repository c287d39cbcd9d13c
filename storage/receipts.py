"""Keys that were seen before, so that nothing is done twice. A key may belong to a counter, for limits by time."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from storage.database import Store, UtcTime, metadata

# Holds no text, and outlives `forget`: a late redelivery must not bring a forgotten question back.
receipts = sa.Table(
    "receipts",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("asker", sa.Text),  # the counter
    sa.Column("at", UtcTime, nullable=False),
    sa.Index("receipts_by_asker", "asker", "at"),
    sa.Index("receipts_by_age", "at"),
)


class Receipts(Store):
    async def first_time(self, key: str, counter: str | None = None) -> bool:
        """True once for each key. Call it inside the transaction whose work must happen only once."""
        row = {"key": key, "asker": counter, "at": self._database.clock()}
        insert = self._database.insert(receipts).values(row).on_conflict_do_nothing()
        return (await self._write(insert.returning(receipts.c.key))).scalar() is not None

    async def replace(self, counter: str, key: str) -> None:
        """Keep only the latest key of a counter."""
        async with self._database.write() as connection:
            await connection.execute(receipts.delete().where(receipts.c.asker == counter))
            await self.first_time(key, counter)

    async def keys_of(self, counter: str) -> list[str]:
        query = sa.select(receipts.c.key).where(receipts.c.asker == counter).order_by(receipts.c.key)
        return list((await self._read(query)).scalars())

    async def count(self, counter: str, within: timedelta) -> int:
        since = self._database.clock() - within
        query = sa.select(sa.func.count()).where(receipts.c.asker == counter, receipts.c.at > since)
        return (await self._read(query)).scalar() or 0

    async def uncount(self, key: str) -> None:
        """The receipt stays, so a redelivery is still known."""
        await self._write(receipts.update().where(receipts.c.key == key).values(asker=None))

    async def remove(self, key: str) -> None:
        await self._write(receipts.delete().where(receipts.c.key == key))

    async def purge(self, before: datetime) -> None:
        await self._write(receipts.delete().where(receipts.c.at < before))
