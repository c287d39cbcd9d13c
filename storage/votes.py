"""Thumbs up and down on answers. A vote goes when its run is forgotten."""

from datetime import datetime

import sqlalchemy as sa

from storage.database import Store, UtcTime, metadata
from storage.runs import runs

votes = sa.Table(
    "votes",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("user_id", sa.Text, primary_key=True),
    sa.Column("up", sa.Boolean, nullable=False),
    sa.Column("at", UtcTime, nullable=False),
)


class VoteStore(Store):
    async def cast(self, run_id: str, user: str, up: bool) -> None:
        """A person has one vote on an answer: the latest."""
        now = self._database.clock()
        row = sa.select(runs.c.id, sa.literal(user), sa.literal(up), sa.literal(now, UtcTime))
        insert = self._database.insert(votes).from_select(list(votes.c), row.where(runs.c.id == run_id))
        await self._write(
            insert.on_conflict_do_update(index_elements=["run_id", "user_id"], set_={"up": up, "at": now})
        )

    async def totals(self, since: datetime) -> tuple[int, int]:
        """Up, down."""
        query = sa.select(votes.c.up, sa.func.count()).where(votes.c.at >= since).group_by(votes.c.up)
        counts = {up: count for up, count in await self._read(query)}  # noqa: C416
        return counts.get(True, 0), counts.get(False, 0)

    async def voted_down(self, since: datetime, limit: int = 20) -> list[str]:
        """Ids of the runs with a thumbs down, latest vote first."""
        query = sa.select(votes.c.run_id).where(~votes.c.up, votes.c.at >= since).group_by(votes.c.run_id)
        return list((await self._read(query.order_by(sa.func.max(votes.c.at).desc()).limit(limit))).scalars())
