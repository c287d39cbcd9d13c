"""Requests that were acknowledged and are not yet handled. Those of one lane are handled in order."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from storage.clock import SharedClock
from storage.database import Database, Store, metadata

HOLD_SECONDS = 8.0

inbox = sa.Table(
    "inbox",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("lane", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("held_until", sa.Double, nullable=False),
)


class InboxItem(NamedTuple):
    key: str
    content: str


class InboxStore(Store):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._clock = SharedClock(database)

    async def add(self, key: str, lane: str, content: str) -> None:
        row = {"key": key, "lane": lane, "content": content, "held_until": 0.0}
        await self._write(self._database.insert(inbox).on_conflict_do_nothing(), row, urgent=True)

    async def holds(self, key: str) -> bool:
        return (await self._read(sa.select(inbox.c.number).where(inbox.c.key == key))).scalar() is not None

    async def claim(self, limit: int) -> list[InboxItem]:
        """Take the first request of each lane, unless a worker holds it. A hold lapses when it is not renewed."""
        firsts = sa.select(sa.func.min(inbox.c.number)).group_by(inbox.c.lane)
        now = self._clock.column()
        # No hold is given for longer, so one that ends later dates from before the clock was set back.
        free = ~inbox.c.held_until.between(now, now + 2 * HOLD_SECONDS)
        wanted = sa.select(inbox.c.number).where(inbox.c.number.in_(firsts), free).order_by(inbox.c.number).limit(limit)
        numbers = list((await self._read(wanted)).scalars())
        if not numbers:
            return []
        hold = inbox.update().where(inbox.c.number.in_(wanted), free).values(held_until=now + HOLD_SECONDS)
        async with self._database.write(urgent=True) as connection:
            rows = await connection.execute(hold.returning(inbox.c.number, inbox.c.key, inbox.c.content))
            return [InboxItem(key, content) for _, key, content in sorted(rows)]

    async def renew(self, keys: Collection[str]) -> None:
        hold = inbox.update().where(inbox.c.key.in_(keys)).values(held_until=self._clock.column() + HOLD_SECONDS)
        await self._write(hold, urgent=True)

    async def remove(self, key: str) -> None:
        await self._write(inbox.delete().where(inbox.c.key == key))
