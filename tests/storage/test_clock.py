"""A clock that is set back an hour leaves every stored deadline an hour too late, and so do these tests."""

import time

from structlog.testing import capture_logs

from bot.slack.outbox.clock import SlackClock
from storage.clock import moments
from storage.inbox import InboxStore, inbox
from storage.outbox import OutboxItem, OutboxStore, RateState, outbox, rate_limits
from storage.restores import DAY, RestoreGap
from storage.workers import WorkerStore, workers

HOUR = 3600


async def shift(database, seconds, *columns):
    async with database.write() as connection:
        for column in columns:
            await connection.execute(column.table.update().where(column > 0).values({column: column + seconds}))


async def test_the_outbox_s_deadlines_follow_the_clock_back(database):
    store = OutboxStore(database)
    await store.add(OutboxItem(key="a", channel="C1", content="text"))
    (item,) = await store.claim(["a"], "one")
    await store.retry(item, "ratelimited", 300, uncertain=False)
    await store.save_rate_states({"post": RateState(await store.clock.now() + 1, await store.clock.now() + 300)})
    assert await store.follow_clock_back() == 0
    await shift(database, HOUR, outbox.c.not_before, rate_limits.c.rested_at, rate_limits.c.paused_until, moments.c.at)
    assert HOUR - 60 < await store.follow_clock_back() <= HOUR
    now = await store.clock.now()
    assert 240 < (await store.get("a")).not_before - now < 360
    assert 240 < (await store.rate_states(now))["post"].paused_until - now < 360
    assert await store.follow_clock_back() == 0


async def test_a_hold_from_before_the_clock_was_set_back_has_lapsed(database):
    store = InboxStore(database)
    await store.add("a", "lane", "{}")
    assert (len(await store.claim(5)), await store.claim(5)) == (1, [])
    await shift(database, HOUR, inbox.c.held_until)
    assert len(await store.claim(5)) == 1


async def test_a_dead_worker_is_not_alive_for_the_hour_that_the_clock_was_set_back(database):
    await WorkerStore(database).heartbeat("dead", 20)
    await shift(database, HOUR, workers.c.alive_until)
    store = WorkerStore(database)
    await store.heartbeat("live", 20)
    assert await store.alive() == {"dead", "live"}
    await shift(database, -21, workers.c.alive_until)
    assert await store.alive() == set()


async def test_a_jump_forward_kills_no_worker_and_revives_none(database):
    await WorkerStore(database).heartbeat("other", 20)
    await WorkerStore(database).heartbeat("gone", -5)
    store = WorkerStore(database)
    await store.heartbeat("this", 20)
    await shift(database, -HOUR, workers.c.alive_until)
    store._clock_offset -= HOUR
    assert await store.alive() == {"this", "other"}
    await store.heartbeat("this", 20)
    assert await store.alive() == {"this", "other"}


async def test_slack_s_time_is_kept_and_each_jump_is_logged():
    error = 0

    async def ask_slack():
        return time.time()

    clock = SlackClock(lambda: time.time() + error)
    with capture_logs() as logs:
        for error in (0, -HOUR, -HOUR, 0):  # noqa: B007
            await clock.keep_in_step(ask_slack)
            assert abs(clock.now() - time.time()) < 5
    assert [(line["event"], line.get("direction")) for line in logs] == [
        ("clock_changed", "back"),
        ("clock_differs_from_slack", None),
        ("clock_changed", "forward"),
    ]


def test_after_a_restore_only_places_that_the_original_knew_are_read_and_not_for_ever():
    gap = RestoreGap(100, 200)
    assert gap.may_hold("150.0", 30 * DAY) and gap.may_hold(None, 300)
    assert not (gap.may_hold("250.0", 300) or gap.may_hold("150.0", 40 * DAY) or gap.may_hold(None, 2 * DAY))
