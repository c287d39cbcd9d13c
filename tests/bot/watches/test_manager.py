"""Scheduling against both databases, with a controlled clock. Two connections stand for two workers."""

import asyncio
from datetime import UTC, datetime, time

import pytest

from agent.digests.digest import Digest
from agent.digests.subject import Subject
from bot.watches.errors import WatchError
from bot.watches.manager import WatchManager
from bot.watches.options import WatchOptions
from bot.watches.schedule import Dates, PartialSchedule, Schedule
from bot.watches.watch import WatchSpec
from storage import Database
from tests.storage.conftest import database_url  # noqa: F401


@pytest.fixture
async def workers(database_url, clock):  # noqa: F811
    async with Database(database_url) as one, Database(database_url) as other:
        yield [WatchManager(database, WatchOptions(watches_per_channel=3), clock) for database in (one, other)]


def plan(topic="vans", **schedule):
    return WatchSpec(subject=Subject(topic=topic), schedule=Schedule(**schedule))


async def tick(workers):
    """The checks that the workers get to finish."""
    offered = await asyncio.gather(*(manager.checks_to_run(in_terminal=False) for manager in workers))
    ending = [(manager, check) for manager, checks in zip(workers, offered, strict=True) for check in checks]
    ended = await asyncio.gather(*(manager.store.end_check(check.id) for manager, check in ending))
    return sum(ended)


@pytest.mark.parametrize("eve", [datetime(2025, 3, 29, 22, tzinfo=UTC), datetime(2025, 10, 25, 22, tzinfo=UTC)])
async def test_one_check_on_the_night_that_the_clocks_change(workers, clock, eve):
    clock.now = eve
    await workers[0].create("C1", "U1", plan(times=(time(2, 30),), zone="Europe/Berlin"), PartialSchedule())
    checks = 0
    for _ in range(14):
        clock.advance(minutes=30)
        checks += await tick(workers)
    assert checks == 1


async def test_downtime_gives_one_catch_up(workers, clock):
    await workers[0].create("C1", "U1", plan(), PartialSchedule())
    clock.advance(days=9)
    assert [await tick(workers), await tick(workers)] == [1, 0]
    assert (await workers[1].numbered("C1", 1)).next_due == datetime(2025, 6, 11, 9, tzinfo=UTC)


@pytest.mark.parametrize("weeks_later", [0, 1])
async def test_every_other_week_starts_at_once_and_keeps_its_rhythm(workers, clock, weeks_later):
    clock.advance(weeks=weeks_later)
    manager, requested = workers[0], PartialSchedule(dates=Dates(days=(2,), interval=2))
    watch, _ = await manager.create("C1", "U1", plan(days=(2,), interval=2), requested)
    assert watch.next_due == datetime(2025, 6, 4 + 7 * weeks_later, 9, tzinfo=UTC)
    clock.advance(days=3)
    assert await tick(workers) == 1
    assert (await manager.create("C1", "U1", plan(days=(2,), interval=2), requested)).before == watch.spec
    moved = await manager.reschedule("C1", 1, PartialSchedule(times=(time(8),)))
    assert moved.next_due == datetime(2025, 6, 18 + 7 * weeks_later, 8, tzinfo=UTC)


async def test_simultaneous_requests_keep_to_one_watch_and_to_the_cap(workers):
    await asyncio.gather(*(manager.create("C1", "U1", plan(), PartialSchedule()) for manager in workers * 2))
    assert len(await workers[0].in_channel("C1")) == 1
    creations = [
        manager.create("C1", "U1", plan(f"topic {n}"), PartialSchedule()) for n, manager in enumerate(workers * 2)
    ]
    outcomes = await asyncio.gather(*creations, return_exceptions=True)
    assert sum(isinstance(outcome, WatchError) for outcome in outcomes) == 2
    assert [watch.number for watch in await workers[0].in_channel("C1")] == [1, 2, 3]


async def test_a_failed_check_is_retried_twice_and_its_days_are_not_lost(workers, clock):
    manager = workers[0]
    await manager.create("C1", "U1", plan(), PartialSchedule())
    clock.advance(hours=3)
    failure = Digest(title="vans", since="2025-05-26", day="2025-06-02", failure="no network")
    health = []
    for _ in range(6):
        if await tick(workers):
            health.append(await manager.record(await manager.numbered("C1", 1), failure))
        clock.advance(hours=1)
    assert health == [None, "failing", None]
    assert str((await manager.numbered("C1", 1)).covered_until) == "2025-05-28"


async def test_a_dead_source_does_not_hide_an_outage(workers):
    manager = workers[0]
    await manager.create("C1", "U1", plan(), PartialSchedule())
    well = Digest(title="vans", since="2025-05-26", day="2025-06-02")
    partly, down = (
        well.model_copy(update={"gaps": ["Could not check the feed."]}),
        well.model_copy(update={"failure": "no network"}),
    )
    days = [partly, partly, partly, down, down, partly, well]
    health = [await manager.record(await manager.numbered("C1", 1), digest) for digest in days]
    assert health == [None, "incomplete", None, None, "failing", "recovered", "recovered"]
