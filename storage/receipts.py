"""Remembers which deliveries were already handled."""

from datetime import datetime

import sqlalchemy as sa

from storage.database import Database
from storage.tables import receipts


class Receipts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def first_time(self, key: str, now: datetime, asker: str | None = None) -> bool:
        """True once for each key. Call it inside the transaction whose work must happen only once."""
        insert = self._database.insert(receipts).values(key=key, asker=asker, at=now).on_conflict_do_nothing()
        async with self._database.write() as connection:
            return await connection.scalar(insert.returning(receipts.c.key)) is not None

    async def replace(self, asker: str, key: str, now: datetime) -> None:
        """Keep only the latest key under a name."""
        async with self._database.write() as connection:
            await connection.execute(receipts.delete().where(receipts.c.asker == asker))
            await self.first_time(key, now, asker)

    async def keys_of(self, asker: str) -> list[str]:
        query = sa.select(receipts.c.key).where(receipts.c.asker == asker).order_by(receipts.c.key)
        async with self._database.read() as connection:
            return list(await connection.scalars(query))

    async def count(self, asker: str, since: datetime) -> int:
        query = sa.select(sa.func.count()).where(receipts.c.asker == asker, receipts.c.at > since)
        async with self._database.read() as connection:
            return await connection.scalar(query) or 0

    async def discount(self, key: str) -> None:
        """A refused question does not count against its asker."""
        async with self._database.write() as connection:
            await connection.execute(receipts.update().where(receipts.c.key == key).values(asker=None))

    async def purge(self, before: datetime) -> None:
        async with self._database.write() as connection:
            await connection.execute(receipts.delete().where(receipts.c.at < before))
