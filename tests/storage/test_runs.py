from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from agent.host import StepRecord
from agent.report import Report, Usage
from storage import Question, RunStore
from storage.queue import RunQueue
from storage.receipts import Receipts
from storage.runs import steering, steps
from storage.workers import WorkerStore

NOW = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)


def question(ts, text="Why?", channel="C1", thread_ts="1"):
    return Question(channel=channel, thread_ts=thread_ts, ts=ts, user="U1", text=text)


def report(answer):
    usage = Usage(searches=2, cost_usd=0.25)
    return Report(question="Why?", status="answered", answer=answer, stop_reason="sources_agree", usage=usage)


async def test_history_is_the_threads_own_reports_in_order(database):
    runs = RunStore(database)
    for asked in (question("1"), question("2"), question("2"), question("3", channel="C2")):
        await runs.record(asked, report(asked.ts), NOW)
    await runs.add(question("4"), NOW)
    assert [each.answer for each in await runs.history("C1", "1")] == ["1", "2"]
    assert [each.answer for each in await runs.history("C1", "1", limit=1)] == ["2"]
    assert [run.question.ts for run in await runs.unfinished("C1", "1")] == ["4"]
    assert await runs.usage_of("U1", NOW) == (4, 6, 0.75)


async def test_any_text_can_be_stored(database):
    runs, asked = RunStore(database), question("1", "'); DROP TABLE runs; -- 你好 \0\ud83d")
    await runs.add(asked, NOW)
    assert await runs.steer(asked.run_id, "2", "only\0 EU")
    assert (await runs.get(asked.run_id)).question.text == "'); DROP TABLE runs; -- 你好 ?"
    assert await runs.steering(asked.run_id) == ["only EU"]


async def test_only_the_current_attempt_can_finish_a_run_and_only_once(database):
    runs, asked = RunStore(database), question("1")
    await runs.add(asked, NOW)
    first = await runs.get(asked.run_id)
    await RunQueue(database).start_over(first.id, first.attempt)
    await runs.save_step(first.id, StepRecord(number=1, started_at=NOW), first.attempt)
    assert await runs.trace(first.id) == []
    assert not await runs.finish(first, report("stale"), NOW)
    second = await runs.get(asked.run_id)
    assert await runs.finish(second, report("fresh"), NOW)
    assert not await runs.finish(second, report("again"), NOW)
    assert not await runs.steer(second.id, "2", "too late")
    assert (await runs.get(asked.run_id)).report.answer == "fresh"


async def test_forgetting_takes_steps_and_steering_along(database):
    runs, asked, other = RunStore(database), question("1"), question("9", thread_ts="9")
    await runs.add(asked, NOW)
    await runs.add(other, NOW)
    await runs.steer(asked.run_id, "2", "only EU")
    for thought in ("first", "revised"):
        await runs.save_step(asked.run_id, StepRecord(number=1, thought=thought, started_at=NOW))
    assert [step.thought for step in await runs.trace(asked.run_id)] == ["revised"]
    await runs.delete(asked.run_id)
    await runs.save_step(asked.run_id, StepRecord(number=2, started_at=NOW))
    async with database.read() as connection:
        assert [await connection.scalar(sa.select(sa.func.count()).select_from(t)) for t in (steps, steering)] == [0, 0]
    assert [run.id for run in await runs.recent()] == [other.run_id]


async def test_purging_spares_recent_and_unfinished_runs(database):
    runs, long_ago = RunStore(database), NOW - timedelta(days=100)
    await runs.record(question("old"), report("old"), long_ago)
    await runs.record(question("new"), report("new"), NOW)
    await runs.add(question("waiting"), long_ago, "deferred")
    assert [run.id for run in await runs.finished_before(NOW - timedelta(days=90), 9)] == [question("old").run_id]


async def test_a_receipt_is_given_once(database):
    receipts = Receipts(database)
    assert [await receipts.first_time("event", "U1") for _ in range(2)] == [True, False]
    assert [await receipts.count("U1", within) for within in (timedelta(hours=1), timedelta())] == [1, 0]


async def test_a_worker_lives_until_its_beat_lapses(database):
    workers = WorkerStore(database)
    await workers.heartbeat("a", 600)
    await workers.heartbeat("b", 600)
    await workers.heartbeat("b", -1)
    assert await workers.alive() == {"a"}
