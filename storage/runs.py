"""The runs of questions, their reports and traces, and the threads that they form."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel

from agent.host import StepRecord
from agent.report import Report
from storage.database import Store, UtcTime, metadata, storable
from storage.findings import FindingIndex
from storage.questions import HeldDecision, Question, is_finding

RunStatus = Literal["deferred", "queued", "running", "done"]
UNFINISHED = ("deferred", "queued", "running")
HISTORY_LENGTH = 10

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("thread_ts", sa.Text, nullable=False),
    sa.Column("user_id", sa.Text, nullable=False),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("announced", sa.Boolean, nullable=False),
    sa.Column("stop_requested", sa.Boolean, nullable=False),
    sa.Column("worker", sa.Text),
    sa.Column("report", sa.Text),
    sa.Column("searches", sa.Integer, nullable=False),
    sa.Column("cost_usd", sa.Double, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("started_at", UtcTime),
    sa.Column("finished_at", UtcTime),
    sa.Index("runs_by_thread", "channel", "thread_ts"),
    sa.Index("runs_by_status", "status", "finished_at"),
    sa.Index("runs_by_user", "user_id", "created_at"),
)

steering = sa.Table(
    "steering",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("ts", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

steps = sa.Table(
    "steps",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("record", sa.Text, nullable=False),
)


class Run(BaseModel):
    id: str
    number: int
    question: Question
    status: RunStatus
    attempt: int
    """Rises when a run must start over; whatever an earlier attempt still does is ignored."""
    stop_requested: bool
    worker: str | None
    report: Report | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class RunStore(Store):
    async def add(self, question: Question, now: datetime, status: RunStatus = "queued") -> None:
        row = _new_row(question, now) | {"status": status}
        await self._write(self._database.insert(runs).on_conflict_do_nothing(), row)

    async def record(self, question: Question, report: Report, now: datetime, trace: Sequence[StepRecord] = ()) -> str:
        """Keep research that ran outside the queue, so that follow-ups know it. Returns the run's id."""
        row = _new_row(question, now) | _outcome(report, now) | {"announced": True}
        async with self._database.write() as connection:
            await connection.execute(self._database.insert(runs).on_conflict_do_nothing(), row)
            for step in trace:
                await self.save_step(question.run_id, step)
            await self._index(question, report)
        return question.run_id

    async def finish(self, run: Run, report: Report, now: datetime) -> bool:
        """False when the run already has an outcome, has started over or was forgotten."""
        update = runs.update().where(runs.c.id == run.id, runs.c.attempt == run.attempt, runs.c.status != "done")
        async with self._database.write() as connection:
            if (await connection.execute(update.values(_outcome(report, now)))).rowcount != 1:
                return False
            await self._index(run.question, report)
            return True

    async def _index(self, question: Question, report: Report) -> None:
        index = FindingIndex(self._database)
        if is_finding(question, report):
            await index.add(question.run_id, question.channel, question.watch_id, report)
        if report.earlier:
            await index.note_sources(question.run_id, report)

    async def get_each(self, run_ids: Sequence[str]) -> list[Run]:
        """Those that still exist, in the same order."""
        found = {run.id: run for run in await self._select(runs.c.id.in_(run_ids))}
        return [found[run_id] for run_id in run_ids if run_id in found]

    async def get(self, run_id: str) -> Run | None:
        found = await self._select(runs.c.id == storable(run_id), limit=1)
        return found[0] if found else None

    async def thread(self, channel: str, thread_ts: str, limit: int | None = 50) -> list[Run]:
        """The thread's latest runs in any state, oldest first."""
        return (await self._select(_in_thread(channel, thread_ts), limit=limit))[::-1]

    async def unfinished(self, channel: str, thread_ts: str) -> list[Run]:
        return await self._select(_in_thread(channel, thread_ts), runs.c.status != "done", newest=False)

    async def history(
        self, channel: str, thread_ts: str, limit: int = HISTORY_LENGTH, before: int | None = None
    ) -> list[Report]:
        """The thread's latest reports, or those before the run with a number. Oldest first."""
        earlier = sa.true() if before is None else runs.c.number < before
        found = await self._select(_in_thread(channel, thread_ts), runs.c.report.is_not(None), earlier, limit=limit)
        return [run.report for run in reversed(found) if run.report]

    async def watch_run_in(self, channel: str, thread_ts: str) -> Run | None:
        """The first that a watch posted in a thread."""
        found = await self._select(_in_thread(channel, thread_ts), _keyed("watch:"), limit=1, newest=False)
        return found[0] if found else None

    async def of_watch(self, channel: str, watch_id: str, since: datetime, limit: int) -> list[Run]:
        """The latest that a watch posted, oldest first."""
        lately = runs.c.status == "done", runs.c.finished_at >= since
        return (await self._select(runs.c.channel == channel, *lately, _keyed(f"watch:{watch_id}:"), limit=limit))[::-1]

    async def recent(self, user: str | None = None, limit: int = 10) -> list[Run]:
        """Newest first."""
        return await self._select(sa.true() if user is None else runs.c.user_id == user, limit=limit)

    async def with_status(self, status: RunStatus) -> list[Run]:
        return await self._select(runs.c.status == status, newest=False)

    async def usage_of(self, user: str, since: datetime) -> tuple[int, int, float]:
        """A person's runs, searches and dollars."""
        query = sa.select(sa.func.count(), sa.func.sum(runs.c.searches), sa.func.sum(runs.c.cost_usd))
        row = (await self._read(query.where(runs.c.user_id == user, runs.c.created_at >= since))).one()
        return row[0], row[1] or 0, row[2] or 0.0

    async def steer(self, run_id: str, ts: str, text: str) -> bool:
        """Add the asker's steering message, once for each ts. False when the run is over."""
        insert = self._database.insert(steering).values(run_id=run_id, ts=ts, text=storable(text))
        open_run = sa.select(runs.c.id).where(runs.c.id == run_id, runs.c.status != "done").with_for_update()
        async with self._database.write(urgent=True) as connection:
            if await connection.scalar(open_run) is None:
                return False
            await connection.execute(insert.on_conflict_do_nothing())
            return True

    async def steered_by(self, channel: str, ts: str) -> Run | None:
        """The run that this message gave a direction to."""
        given = sa.select(steering.c.run_id).where(steering.c.ts == ts)
        return next(iter(await self._select(runs.c.id.in_(given), runs.c.channel == channel)), None)

    async def drop_steering(self, run_id: str, ts: str) -> str:
        """Returns what it said."""
        delete = steering.delete().where(steering.c.run_id == run_id, steering.c.ts == ts)
        return str((await self._write(delete.returning(steering.c.text))).scalar())

    async def steering(self, run_id: str) -> list[str]:
        query = sa.select(steering.c.text).where(steering.c.run_id == run_id).order_by(steering.c.ts)
        return list((await self._read(query)).scalars())

    async def save_step(self, run_id: str, step: StepRecord, attempt: int | None = None) -> None:
        """Does nothing for a run that was forgotten, or has moved on from `attempt`."""
        record = step.model_dump_json()
        row = sa.select(runs.c.id, sa.literal(step.number), sa.literal(record)).where(runs.c.id == run_id)
        if attempt is not None:
            row = row.where(runs.c.attempt == attempt)
        insert = self._database.insert(steps).from_select(list(steps.c), row.with_for_update(read=True))
        await self._write(insert.on_conflict_do_update(index_elements=["run_id", "number"], set_={"record": record}))

    async def trace(self, run_id: str) -> list[StepRecord]:
        query = sa.select(steps.c.record).where(steps.c.run_id == run_id).order_by(steps.c.number)
        return [StepRecord.model_validate_json(record) for record in (await self._read(query)).scalars()]

    async def delete(self, run_id: str) -> None:
        await self._write(runs.delete().where(runs.c.id == run_id))

    async def finished_before(self, moment: datetime, limit: int) -> list[Run]:
        return await self._select(runs.c.status == "done", runs.c.finished_at < moment, limit=limit, newest=False)

    async def built_on(self, run: Run) -> list[Run]:
        """The later runs of its thread, and of the threads of a DM that carry on from it. Oldest first."""
        later = (runs.c.channel == run.question.channel, runs.c.number > run.number)
        threads, found = [run.question.thread_ts], {}
        for thread_ts in threads:
            carries_on = runs.c.question.contains(f'"earlier_thread":"{thread_ts}"', autoescape=True)
            for other in await self._select(*later, sa.or_(runs.c.thread_ts == thread_ts, carries_on)):
                found[other.number] = other
                if other.question.thread_ts not in threads:
                    threads.append(other.question.thread_ts)
        return [found[number] for number in sorted(found)]

    async def replace_report(self, run_id: str, report: Report, keep_trace: bool = False) -> None:
        """Otherwise its trace goes, as that tells of the old one."""
        index = FindingIndex(self._database)
        async with self._database.write() as connection:
            await connection.execute(runs.update().where(runs.c.id == run_id).values(report=report.model_dump_json()))
            await index.reword(run_id, report)
            await index.note_sources(run_id, report)
            if not keep_trace:
                await connection.execute(steps.delete().where(steps.c.run_id == run_id))

    async def decide_held(self, run_id: str, decision: HeldDecision) -> bool:
        """Note the asker's answer on a run's held searches. False when there is one already."""
        async with self._database.write() as connection:
            run = await self.get(run_id)
            if run is None or run.question.held_decision:
                return False
            question = run.question.model_copy(update={"held_decision": decision}).model_dump_json()
            await connection.execute(runs.update().where(runs.c.id == run_id).values(question=question))
            return True

    async def held_queries(self, channel: str, thread_ts: str, decision: HeldDecision) -> list[str]:
        """Those that were allowed, or declined, in a thread."""
        decided = runs.c.question.contains(f'"held_decision":"{decision}"', autoescape=True)
        found = await self._select(_in_thread(channel, thread_ts), decided, newest=False)
        return [held.query for run in found if run.report for held in run.report.held]

    async def _select(self, *where: sa.ColumnElement[bool], limit: int | None = None, newest: bool = True) -> list[Run]:
        query = runs.select().where(*where).order_by(runs.c.number.desc() if newest else runs.c.number).limit(limit)
        return [_to_run(row) for row in (await self._read(query)).mappings()]


def _in_thread(channel: str, thread_ts: str) -> sa.ColumnElement[bool]:
    return sa.and_(runs.c.channel == channel, runs.c.thread_ts == thread_ts)


def _keyed(start: str) -> sa.ColumnElement[bool]:
    """Whether the question's key begins so. In what a person typed, these quotation marks would be escaped."""
    return runs.c.question.contains(f'"ts":"{start}', autoescape=True)


def _new_row(question: Question, now: datetime) -> dict[str, Any]:
    return {
        "id": question.run_id,
        "channel": question.channel,
        "thread_ts": question.thread_ts,
        "user_id": question.user,
        "question": question.model_dump_json(),
        "attempt": 1,
        "announced": False,
        "stop_requested": False,
        "searches": 0,
        "cost_usd": 0.0,
        "created_at": now,
    }


def _outcome(report: Report, now: datetime) -> dict[str, Any]:
    return {
        "status": "done",
        "report": report.model_dump_json(),
        "searches": report.usage.searches,
        "cost_usd": report.usage.cost_usd,
        "finished_at": now,
    }


def _to_run(row: sa.RowMapping) -> Run:
    question = Question.model_validate_json(row["question"])
    report = Report.model_validate_json(row["report"]) if row["report"] else None
    return Run.model_validate({**row, "question": question, "report": report})
