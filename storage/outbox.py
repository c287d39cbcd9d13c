"""Messages that wait to be sent, and the rate limits that all senders share. Deadlines are by `SharedClock`."""

import time
from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel

from storage.clock import SharedClock
from storage.database import Database, Store, metadata

OUTBOX = "outbox"
LAST_CLAIM = "last_claim"
Kind = Literal["post", "ephemeral", "upload"]
Status = Literal["pending", "sending", "delivered", "failed"]
UNSENT = ("pending", "sending")

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("thread_ts", sa.Text),
    sa.Column("ts", sa.Text),
    sa.Column("content", sa.Text),
    sa.Column("priority", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("final", sa.Boolean, nullable=False),
    sa.Column("uncertain", sa.Boolean, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("worker", sa.Text),
    sa.Column("not_before", sa.Double, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Index("outbox_by_status", "status", "created_at"),
    sa.Index("outbox_by_thread", "channel", "thread_ts"),
)

rate_limits = sa.Table(
    "rate_limits",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("rested_at", sa.Double, nullable=False),
    sa.Column("paused_until", sa.Double, nullable=False),
)


class Priority(IntEnum):
    ANSWER = 0
    NOTICE = 1
    DIGEST = 2
    PROGRESS = 3


class OutboxItem(BaseModel):
    key: str
    kind: Kind = "post"
    channel: str
    thread_ts: str | None = None
    ts: str | None = None
    """Set once it is posted; from then on new content is an update."""
    content: str | None
    """Dropped on delivery, so that the outbox keeps no copy."""
    priority: int = Priority.NOTICE
    status: Status = "pending"
    version: int = 1
    final: bool = True
    """Its content will not be replaced."""
    uncertain: bool = False
    """Slack may have it although no reply came: look for it before sending."""
    attempts: int = 0
    """Those that failed or were interrupted."""
    error: str | None = None
    worker: str | None = None
    not_before: float = 0.0
    created_at: float = 0.0
    """By Slack's clock, so that its message can be looked for."""


class ItemSummary(NamedTuple):
    """What it takes to decide whose turn it is."""

    key: str
    kind: Kind
    channel: str
    thread_ts: str | None
    ts: str | None
    priority: int
    status: Status
    final: bool
    worker: str | None
    not_before: float


class RateState(NamedTuple):
    rested_at: float = 0.0
    """When the whole burst is available again."""
    paused_until: float = 0.0


class OutboxStore(Store):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.clock = SharedClock(database)

    async def add(self, item: OutboxItem) -> None:
        """A key that was seen before changes nothing."""
        await self._write(self._database.insert(outbox).on_conflict_do_nothing(), _row(item))

    async def add_or_replace(self, item: OutboxItem) -> None:
        insert = self._database.insert(outbox).values(_row(item))
        upsert = insert.on_conflict_do_update(
            index_elements=["key"], set_=_replacement(item.content), where=~outbox.c.final
        )
        await self._write(upsert)

    async def close(self, key: str, content: str) -> None:
        """Give a replaceable item its last content. One that nobody has seen yet is dropped instead."""
        still_open = sa.and_(outbox.c.key == key, ~outbox.c.final)
        unseen = sa.and_(outbox.c.ts.is_(None), outbox.c.status != "sending", ~outbox.c.uncertain)
        async with self._database.write():
            if not await self._update(
                still_open, unseen, status="failed", error="superseded", content=None, final=True
            ):
                await self._update(still_open, **_replacement(content), final=True, not_before=0.0)

    async def get(self, key: str) -> OutboxItem | None:
        row = (await self._read(outbox.select().where(outbox.c.key == key))).mappings().first()
        return OutboxItem.model_validate(dict(row)) if row else None

    async def unsent(self) -> list[ItemSummary]:
        """Oldest first."""
        query = sa.select(*(outbox.c[name] for name in ItemSummary._fields)).where(outbox.c.status.in_(UNSENT))
        return [ItemSummary(*row) for row in await self._read(query.order_by(outbox.c.number))]

    async def claim(self, keys: Collection[str], worker: str) -> list[OutboxItem]:
        update = outbox.update().where(outbox.c.key.in_(keys), outbox.c.status == "pending")
        async with self._database.write() as connection:
            await self.clock.note(LAST_CLAIM, await self.clock.now())
            rows = await connection.execute(update.values(status="sending", worker=worker).returning(outbox))
            return [OutboxItem.model_validate(dict(row)) for row in rows.mappings()]

    async def delivered(self, item: OutboxItem, ts: str | None, update_gap: float = 0.0, stale: bool = False) -> None:
        """Newer content, or content that is `stale` at the other end, stays pending and goes out as an update."""
        current = sa.and_(outbox.c.version == item.version, sa.literal(not stale))
        await self._update(
            outbox.c.key == item.key,
            status=sa.case((current | outbox.c.content.is_(None), "delivered"), else_="pending"),
            content=sa.case((current, sa.null()), else_=outbox.c.content),
            not_before=sa.case((outbox.c.final, 0.0), else_=self.clock.column() + update_gap),
            channel=item.channel,
            ts=ts,
            uncertain=False,
            attempts=0,
            error=None,
        )

    async def retry(self, item: OutboxItem, error: str, delay: float, *, uncertain: bool, counts: bool = True) -> None:
        await self._update(
            outbox.c.key == item.key,
            outbox.c.status == "sending",
            outbox.c.worker == item.worker,
            status="pending",
            error=error,
            uncertain=uncertain,
            attempts=item.attempts + counts,
            not_before=self.clock.column() + delay,
            channel=item.channel,
        )

    async def failed(self, item: OutboxItem, error: str) -> None:
        await self._update(outbox.c.key == item.key, status="failed", error=error, content=None, final=True)

    async def rewrite(self, item: OutboxItem, content: str) -> None:
        await self._update(
            outbox.c.key == item.key, outbox.c.version == item.version, outbox.c.status == "sending", content=content
        )

    async def cancel(self, key_prefix: str) -> None:
        await self._update(outbox.c.status.in_(UNSENT), outbox.c.key.startswith(key_prefix), **_CANCELLED)

    async def reclaim(self, dead: Collection[str]) -> None:
        """Take back what the dead were sending."""
        await self._update(outbox.c.status == "sending", outbox.c.worker.in_(dead), **_INTERRUPTED)

    async def abandon(self, keys: Collection[str]) -> None:
        """Take back items whose sending was interrupted."""
        await self._update(outbox.c.status == "sending", outbox.c.key.in_(keys), **_INTERRUPTED)

    async def mark_unsent_uncertain(self) -> None:
        """For a copy of the database: whatever it has as unsent may have been sent since."""
        await self._update(outbox.c.status.in_(UNSENT), status="pending", uncertain=True, attempts=0, not_before=0.0)

    async def follow_clock_back(self) -> float:
        """If the clock was set back, move all deadlines with it. Returns by how many seconds.

        The time of the last claim tells how far it jumped.
        """
        if not await self._seconds_set_back():
            return 0.0
        async with self._database.write(OUTBOX) as connection:
            if seconds := await self._seconds_set_back():
                await self._update(outbox.c.not_before > 0, not_before=outbox.c.not_before - seconds)
                moved = {name: rate_limits.c[name] - seconds for name in RateState._fields}
                await connection.execute(rate_limits.update().values(moved))
                await self.clock.note(LAST_CLAIM, await self.clock.now())
        return seconds

    async def _seconds_set_back(self) -> float:
        seconds = (await self.clock.noted(LAST_CLAIM) or 0.0) - await self.clock.now()
        return seconds if seconds > 1 else 0.0

    async def forget(self, channel: str, thread_ts: str) -> None:
        """Cancel a thread's unsent items, except progress replies, which must still be closed."""
        in_thread = sa.and_(outbox.c.channel == channel, outbox.c.thread_ts == thread_ts)
        await self._update(in_thread, outbox.c.status.in_(UNSENT), outbox.c.priority != Priority.PROGRESS, **_CANCELLED)

    async def purge(self, before: float) -> None:
        await self._write(
            outbox.delete().where(
                outbox.c.status.in_(("delivered", "failed")), outbox.c.created_at < before, outbox.c.final
            )
        )

    async def rate_states(self, now: float) -> dict[str, RateState]:
        in_use = sa.or_(rate_limits.c.rested_at > now, rate_limits.c.paused_until > now)
        return {row[0]: RateState(*row[1:]) for row in await self._read(rate_limits.select().where(in_use))}

    async def save_rate_states(self, rate_states: Mapping[str, RateState]) -> None:
        if not rate_states:
            return
        insert = self._database.insert(rate_limits)
        changes = {name: insert.excluded[name] for name in RateState._fields}
        rows = [{"name": name, **rate_state._asdict()} for name, rate_state in rate_states.items()]
        await self._write(insert.on_conflict_do_update(index_elements=["name"], set_=changes), rows)

    async def _update(self, *where: sa.ColumnElement[bool], **values: Any) -> int:
        return (await self._write(outbox.update().where(*where).values(values))).rowcount


_CANCELLED = {"status": "failed", "error": "cancelled", "content": None, "final": True}
_INTERRUPTED = {"status": "pending", "uncertain": True, "attempts": outbox.c.attempts + 1}


def _row(item: OutboxItem) -> dict[str, Any]:
    return item.model_dump() | {"priority": int(item.priority), "created_at": item.created_at or time.time()}


def _replacement(content: str | None) -> dict[str, Any]:
    status = sa.case((outbox.c.status == "sending", "sending"), else_="pending")
    return {"content": content, "version": outbox.c.version + 1, "status": status}
