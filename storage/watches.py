"""Watches, the checks that are due, and the stories that were delivered."""

import asyncio
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel

from agent.digests.digest import Detail, Digest, SentStory, WatchMemory
from agent.digests.memory import NEWEST_KEPT, with_less_detail
from storage.database import Store, UtcTime, metadata, storable

WATCHES = "watches"
"""The lock under which watches and checks change."""
STORIES_PER_BATCH = 200

watches = sa.Table(
    "watches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.Column("run_id", sa.Text),
    sa.Column("next_due", UtcTime),
    sa.Column("covered_until", sa.Date),
    sa.Column("checked_at", UtcTime),
    sa.Column("result", sa.Text, nullable=False),
    sa.Column("pause_reason", sa.Text, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("failure_told", sa.Boolean, nullable=False),
    sa.Column("notebook", sa.Text),
    sa.Index("watches_by_channel", "channel", "number", unique=True),
    sa.Index("watches_by_due", "next_due"),
)

checks = sa.Table(
    "watch_checks",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("watch_id", sa.Text, sa.ForeignKey("watches.id"), nullable=False),
    sa.Column("asked_by", sa.Text),
    sa.Column("thread_ts", sa.Text),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("digest", sa.Text),
)

stories = sa.Table(
    "watch_stories",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("watch_id", sa.Text, sa.ForeignKey("watches.id"), nullable=False),
    sa.Column("told", sa.Text, nullable=False),
    sa.Index("watch_stories_by_watch", "watch_id"),
)


class WatchRow(BaseModel):
    id: str
    channel: str
    number: int
    owner: str
    state: Literal["active", "paused", "deleted"] = "active"
    plan: str
    """What to check and when, as the application's JSON."""
    run_id: str | None = None
    """The answer that is watched."""
    next_due: datetime | None = None
    covered_until: date | None = None
    """The day of the last check that left no gap."""
    checked_at: datetime | None = None
    result: str = ""
    pause_reason: str = ""
    failures: int = 0
    failure_told: bool = False
    """The channel knows that one of the watch's sources keeps failing."""


class Check(BaseModel):
    """Exists from when it falls due until its outcome is recorded."""

    id: str
    watch_id: str
    asked_by: str | None = None
    """None for a scheduled check."""
    thread_ts: str | None = None
    attempts: int = 0


class WatchStore(Store):
    LOCK = WATCHES

    async def add(self, channel: str, owner: str, plan: str, due: datetime, run_id: str | None = None) -> WatchRow:
        """Deleted watches keep their rows, so a number is never given twice."""
        highest = sa.select(sa.func.max(watches.c.number)).where(watches.c.channel == channel)
        async with self._database.write(WATCHES) as connection:
            number = (await connection.scalar(highest) or 0) + 1
            row = WatchRow(
                id=f"{channel}:{number}",
                channel=channel,
                number=number,
                owner=owner,
                plan=plan,
                next_due=due,
                run_id=run_id,
            )
            await connection.execute(watches.insert(), row.model_dump())
        return row

    async def get(self, watch_id: str) -> WatchRow | None:
        return next(iter(await self._select(watches.c.id == storable(watch_id))), None)

    async def in_channel(self, channel: str) -> list[WatchRow]:
        return await self._select(watches.c.channel == channel)

    async def owned_by(self, user: str) -> list[WatchRow]:
        return await self._select(watches.c.owner == user)

    async def of_runs(self, run_ids: Sequence[str]) -> list[WatchRow]:
        return await self._select(watches.c.run_id.in_(run_ids))

    async def everywhere(self) -> list[WatchRow]:
        return await self._select()

    async def due(self, now: datetime) -> list[WatchRow]:
        return await self._select(watches.c.next_due <= now, watches.c.state == "active")

    async def update(self, watch_id: str, **values: Any) -> None:
        await self._write(watches.update().where(watches.c.id == watch_id).values(values))

    async def delete(self, watch_id: str) -> None:
        async with self._database.write(WATCHES) as connection:
            await connection.execute(stories.delete().where(stories.c.watch_id == watch_id))
            await connection.execute(checks.delete().where(checks.c.watch_id == watch_id))
            await self.update(watch_id, state="deleted", owner="", plan="", result="", notebook=None, next_due=None)

    async def memory(self, watch_id: str) -> WatchMemory:
        stored = (await self._read(sa.select(watches.c.notebook).where(watches.c.id == watch_id))).scalar()
        return WatchMemory.model_validate_json(stored) if stored else WatchMemory()

    async def sent_stories(self, watch_id: str) -> list[SentStory]:
        """Oldest first. Stories that were stored without a limit are brought within it before they are loaded."""
        await self._shorten_stories(watch_id)
        query = sa.select(stories.c.told).where(stories.c.watch_id == watch_id).order_by(stories.c.number)
        stored = list((await self._read(query)).scalars())
        return await asyncio.to_thread(lambda: [SentStory.model_validate_json(told) for told in stored])

    async def remember(self, watch_id: str, sent: Sequence[SentStory], memory: WatchMemory) -> None:
        async with self._database.write(WATCHES) as connection:
            for story in sent:
                await connection.execute(stories.insert(), {"watch_id": watch_id, "told": story.model_dump_json()})
            await self.update(watch_id, notebook=memory.model_dump_json())
            await self._shorten_stories(watch_id)

    async def _shorten_stories(self, watch_id: str) -> None:
        mine = stories.c.watch_id == watch_id

        def past(detail: Detail) -> sa.ColumnElement[bool]:
            newest = sa.select(stories.c.number).where(mine).order_by(stories.c.number.desc())
            return sa.and_(mine, stories.c.number <= newest.offset(NEWEST_KEPT[detail]).limit(1).scalar_subquery())

        def has(detail: Detail) -> sa.ColumnElement[bool]:
            return stories.c.told.startswith(f'{{"detail":"{detail}"')

        await self._write(stories.delete().where(past("fingerprints")))
        await self._rewrite_stories(past("opening") & ~has("fingerprints"), "fingerprints")
        await self._rewrite_stories(past("whole") & ~has("fingerprints") & ~has("opening"), "opening")

    async def _rewrite_stories(self, which: sa.ColumnElement[bool], detail: Detail) -> None:
        def shorter(rows: Sequence[Any]) -> list[dict[str, Any]]:
            return [
                {"row": number, "told": with_less_detail(SentStory.model_validate_json(told), detail).model_dump_json()}
                for number, told in rows
            ]

        batch = sa.select(stories.c.number, stories.c.told).where(which).limit(STORIES_PER_BATCH)
        update = stories.update().where(stories.c.number == sa.bindparam("row"))
        while True:
            async with self._database.write(WATCHES) as connection:
                if not (rows := (await connection.execute(batch)).all()):
                    return
                await connection.execute(update, await asyncio.to_thread(shorter, rows))

    async def add_check(self, check: Check) -> None:
        await self._write(self._database.insert(checks).on_conflict_do_nothing(), check.model_dump())

    async def checks(self, watch_id: str | None = None) -> list[Check]:
        """Oldest first."""
        query = sa.select(*(checks.c[name] for name in Check.model_fields)).order_by(checks.c.number)
        async with self._database.read() as connection:
            rows = await connection.execute(query.where(checks.c.watch_id == watch_id) if watch_id else query)
            return [Check.model_validate(dict(row)) for row in rows.mappings()]

    async def count_attempt(self, check_id: str) -> Check | None:
        """Count a start. None when the check is over."""
        update = checks.update().where(checks.c.id == check_id).values(attempts=checks.c.attempts + 1)
        row = (await self._write(update.returning(checks))).mappings().first()
        return Check.model_validate(dict(row)) if row else None

    async def save_digest(self, check_id: str, digest: Digest) -> Digest | None:
        """Keep what a check found until it is delivered. The first one stays; None when the check is over."""
        update = checks.update().where(checks.c.id == check_id, checks.c.digest.is_(None))
        async with self._database.write(WATCHES) as connection:
            await connection.execute(update.values(digest=digest.model_dump_json()))
            return await self.saved_digest(check_id)

    async def saved_digest(self, check_id: str) -> Digest | None:
        stored = (await self._read(sa.select(checks.c.digest).where(checks.c.id == check_id))).scalar()
        return Digest.model_validate_json(stored) if stored else None

    async def end_check(self, check_id: str) -> bool:
        """True once. Call it in the transaction that records the outcome."""
        return (await self._write(checks.delete().where(checks.c.id == check_id))).rowcount == 1

    async def drop_scheduled_checks(self, watch_id: str) -> None:
        """Those whose digest is already on its way stay, so that it is remembered."""
        waiting = sa.and_(checks.c.watch_id == watch_id, checks.c.asked_by.is_(None), checks.c.digest.is_(None))
        await self._write(checks.delete().where(waiting))

    async def _select(self, *where: sa.ColumnElement[bool]) -> list[WatchRow]:
        query = sa.select(*(watches.c[name] for name in WatchRow.model_fields)).where(
            watches.c.state != "deleted", *where
        )
        async with self._database.read() as connection:
            rows = await connection.execute(query.order_by(watches.c.channel, watches.c.number))
            return [WatchRow.model_validate(dict(row)) for row in rows.mappings()]
