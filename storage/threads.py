"""What is kept about a thread beside its runs: whose follow-ups count, and questions that await a confirmation."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from storage.database import Store, UtcTime, metadata
from storage.questions import Question

followed_threads = sa.Table(
    "followed_threads",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("thread_ts", sa.Text, primary_key=True),
    sa.Column("asker", sa.Text, nullable=False),
    sa.Column("others_spoke", sa.Boolean, nullable=False),
    sa.Column("at", UtcTime, nullable=False),
    sa.Index("followed_threads_by_age", "at"),
)

proposals = sa.Table(
    "proposals",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("thread_ts", sa.Text, nullable=False),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("at", UtcTime, nullable=False),
)


class FollowedThread(NamedTuple):
    asker: str
    others_spoke: bool
    """Since the bot was last addressed. Who spoke, and what they said, is not kept."""


class ThreadStore(Store):
    async def follow(self, channel: str, thread_ts: str, asker: str) -> None:
        now = self._database.clock()
        row = {"channel": channel, "thread_ts": thread_ts, "asker": asker, "others_spoke": False, "at": now}
        await self._write(self._database.insert(followed_threads).on_conflict_do_nothing(), row, urgent=True)

    async def followed(self, channel: str, thread_ts: str) -> FollowedThread | None:
        query = followed_threads.select().where(_in(followed_threads, channel, thread_ts))
        row = (await self._read(query)).first()
        return FollowedThread(row.asker, row.others_spoke) if row else None

    async def mark(self, channel: str, thread_ts: str, *, others_spoke: bool) -> None:
        update = followed_threads.update().where(_in(followed_threads, channel, thread_ts))
        await self._write(update.values(others_spoke=others_spoke, at=self._database.clock()), urgent=True)

    async def propose(self, question: Question) -> None:
        """Keep a question, under the id of its future run, until its asker confirms it."""
        now = self._database.clock()
        row = {"id": question.run_id, "channel": question.channel, "thread_ts": question.thread_ts, "at": now}
        await self._write(
            self._database.insert(proposals).on_conflict_do_nothing(), row | {"question": question.model_dump_json()}
        )

    async def place_proposal(self, run_id: str, channel: str, thread_ts: str) -> None:
        """Where `forget` finds one that had no thread until it was posted."""
        update = proposals.update().where(proposals.c.id == run_id).values(channel=channel, thread_ts=thread_ts)
        await self._write(update)

    async def proposal(self, run_id: str) -> Question | None:
        found = (await self._read(sa.select(proposals.c.question).where(proposals.c.id == run_id))).scalar()
        return Question.model_validate_json(found) if found else None

    async def drop_proposal(self, run_id: str) -> bool:
        """False when it was gone already."""
        return (await self._write(proposals.delete().where(proposals.c.id == run_id))).rowcount == 1

    async def forget(self, channel: str, thread_ts: str) -> None:
        async with self._database.write() as connection:
            for table in (followed_threads, proposals):
                await connection.execute(table.delete().where(_in(table, channel, thread_ts)))

    async def purge(self, threads_before: datetime | None, proposals_before: datetime) -> bool:
        """True if a proposal went."""
        async with self._database.write() as connection:
            lapsed = await connection.execute(proposals.delete().where(proposals.c.at < proposals_before))
            if threads_before:
                await connection.execute(followed_threads.delete().where(followed_threads.c.at < threads_before))
        return lapsed.rowcount > 0


def _in(table: sa.Table, channel: str, thread_ts: str) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.channel == channel, table.c.thread_ts == thread_ts)
