"""Thumbs up and down on answers. A vote goes when its run is forgotten."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from storage.database import Store, UtcTime, metadata, storable
from storage.runs import runs

votes = sa.Table(
    "votes",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("user_id", sa.Text, primary_key=True),
    sa.Column("up", sa.Boolean, nullable=False),
    sa.Column("at", UtcTime, nullable=False),
    sa.Column("remark", sa.Text),
    sa.Column("remark_ts", sa.Text),
)

REMARK_FOLLOWS = timedelta(hours=1)
MOST_LISTED = 20


class VoteStore(Store):
    async def cast(self, run_id: str, user: str, up: bool) -> None:
        """A person has one vote on an answer: the latest."""
        now = self._database.clock()
        row = sa.select(runs.c.id, sa.literal(user), sa.literal(up), sa.literal(now, UtcTime))
        insert = self._database.insert(votes).from_select(
            ["run_id", "user_id", "up", "at"], row.where(runs.c.id == run_id)
        )
        await self._write(
            insert.on_conflict_do_update(index_elements=["run_id", "user_id"], set_={"up": up, "at": now})
        )

    async def awaiting_remark(self, channel: str, thread_ts: str, user: str) -> str | None:
        """The run in that thread which this person has lately voted down, and not yet said why."""
        lately = votes.c.at >= self._database.clock() - REMARK_FOLLOWS
        query = sa.select(votes.c.run_id).join(runs).where(runs.c.channel == channel, runs.c.thread_ts == thread_ts)
        query = query.where(votes.c.user_id == user, ~votes.c.up, votes.c.remark_ts.is_(None), lately)
        return (await self._read(query.order_by(votes.c.at.desc()).limit(1))).scalar()

    async def add_remark(self, run_id: str, user: str, ts: str, text: str) -> None:
        update = votes.update().where(votes.c.run_id == run_id, votes.c.user_id == user)
        await self._write(update.values(remark=storable(text), remark_ts=ts))

    async def has_remark(self, channel: str, ts: str) -> bool:
        return (await self._read(sa.select(votes.c.run_id).where(*_said_in(channel, ts)))).first() is not None

    async def change_remark(self, channel: str, ts: str, text: str | None) -> bool:
        """As its message was edited, or with None deleted. False if that message is no remark."""
        update = votes.update().where(*_said_in(channel, ts)).values(remark=text and storable(text))
        return (await self._write(update)).rowcount > 0

    async def remarks(self, run_id: str) -> list[str]:
        query = sa.select(votes.c.remark).where(votes.c.run_id == run_id, ~votes.c.up, votes.c.remark.is_not(None))
        return list((await self._read(query.order_by(votes.c.at))).scalars())

    async def totals(self, since: datetime) -> tuple[int, int]:
        """Up, down."""
        query = sa.select(votes.c.up, sa.func.count()).where(votes.c.at >= since).group_by(votes.c.up)
        counts = {up: count for up, count in await self._read(query)}  # noqa: C416
        return counts.get(True, 0), counts.get(False, 0)

    async def voted_down(self, since: datetime) -> list[str]:
        """Ids of the runs with a thumbs down, latest vote first."""
        query = sa.select(votes.c.run_id).where(~votes.c.up, votes.c.at >= since).group_by(votes.c.run_id)
        return list((await self._read(query.order_by(sa.func.max(votes.c.at).desc()).limit(MOST_LISTED))).scalars())


def _said_in(channel: str, ts: str) -> tuple[sa.ColumnElement[bool], ...]:
    return votes.c.remark_ts == ts, votes.c.run_id.in_(sa.select(runs.c.id).where(runs.c.channel == channel))
