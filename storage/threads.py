"""What is kept about a thread beside its runs: whose follow-ups count, and questions that await a confirmation."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from storage.database import Store
from storage.runs import Question
from storage.tables import UtcTime, metadata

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
        async with self._database.write(urgent=True) as connection:
            await connection.execute(self._database.insert(followed_threads).on_conflict_do_nothing(), row)

    async def followed(self, channel: str, thread_ts: str) -> FollowedThread | None:
        query = followed_threads.select().where(_in(followed_threads, channel, thread_ts))
        async with self._database.read() as connection:
            row = (await connection.execute(query)).first()
        return FollowedThread(row.asker, row.others_spoke) if row else None

    async def mark(self, channel: str, thread_ts: str, *, others_spoke: bool) -> None:
        update = followed_threads.update().where(_in(followed_threads, channel, thread_ts))
        async with self._database.write(urgent=True) as connection:
            await connection.execute(update.values(others_spoke=others_spoke, at=self._database.clock()))

    async def propose(self, question: Question) -> None:
        """Keep a question, under the id of its future run, until its asker confirms it."""
        now = self._database.clock()
        row = {"id": question.run_id, "channel": question.channel, "thread_ts": question.thread_ts, "at": now}
        async with self._database.write() as connection:
            await connection.execute(
                self._database.insert(proposals).on_conflict_do_nothing(),
                row | {"question": question.model_dump_json()},
            )

    async def place_proposal(self, run_id: str, channel: str, thread_ts: str) -> None:
        """Where `forget` finds one that had no thread until it was posted."""
        update = proposals.update().where(proposals.c.id == run_id).values(channel=channel, thread_ts=thread_ts)
        async with self._database.write() as connection:
            await connection.execute(update)

    async def proposal(self, run_id: str) -> Question | None:
        async with self._database.read() as connection:
            found = await connection.scalar(sa.select(proposals.c.question).where(proposals.c.id == run_id))
        return Question.model_validate_json(found) if found else None

    async def drop_proposal(self, run_id: str) -> bool:
        """False when it was gone already."""
        async with self._database.write() as connection:
            return (await connection.execute(proposals.delete().where(proposals.c.id == run_id))).rowcount == 1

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
