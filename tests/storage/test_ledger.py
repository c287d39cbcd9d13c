import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from storage import Caps, Database, Ledger
from storage.ledger import Spent, day_of, month_of

NOW = datetime(2026, 3, 31, 23, 0, tzinfo=UTC)


@pytest.mark.parametrize(
    ("caps", "channels"), [(Caps(daily_usd=1.0), ["C1"]), (Caps(daily_usd=5, monthly_usd=1.0), ["C1", "C2", "D3"])]
)
async def test_two_workers_cannot_overspend_together(database, database_url, caps, channels):
    async with Database(database_url) as other:
        ledgers = [Ledger(database), Ledger(other)]
        granted = await asyncio.gather(
            *(ledgers[n % 2].reserve(f"call{n}", channels[n % len(channels)], 0.1, caps, NOW) for n in range(30))
        )
    assert sum(granted) == 10
    assert (await Ledger(database).spent(None, month_of(NOW))).cost_usd == 1.0


async def test_settling_returns_what_was_not_used_and_bears_repeating(database):
    ledger, caps = Ledger(database), Caps(daily_usd=1.0)
    assert await ledger.reserve("a", "C1", 0.8, caps, NOW)
    assert await ledger.reserve("a", "C1", 0.8, caps, NOW)
    assert not await ledger.reserve("b", "C1", 0.8, caps, NOW)
    await ledger.settle("a", 0.15)
    await ledger.settle("a", 0.15)
    assert await ledger.remaining("C1", caps, NOW) == 0.85
    assert await ledger.reserve("b", "C1", 0.8, caps, NOW)


async def test_caps_renew_with_the_utc_day_and_month(database):
    ledger, caps = Ledger(database), Caps(daily_usd=1.0, monthly_usd=1.5)
    assert await ledger.reserve("a", "C1", 1.0, caps, NOW - timedelta(days=1))
    assert await ledger.remaining("C1", caps, NOW) == 0.5
    assert await ledger.reserve("b", "C2", 0.5, caps, NOW)
    assert not await ledger.reserve("c", "C3", 0.01, caps, NOW)
    assert await ledger.reserve("free", "C3", 0, caps, NOW)
    assert await ledger.remaining("C1", caps, NOW + timedelta(hours=2)) == 1.0


async def test_usage_is_by_channel_and_outlives_single_reservations(database):
    ledger = Ledger(database)
    await ledger.reserve("a", "C1", 0.1, Caps(), NOW)
    await ledger.reserve("b", "C2", 0.3, Caps(), NOW)
    await ledger.count_run("C1", 4, NOW)
    await ledger.purge(day_of(NOW) + timedelta(days=1))
    assert list((await ledger.by_channel(day_of(NOW))).items()) == [
        ("C2", Spent(cost_usd=0.3)),
        ("C1", Spent(runs=1, searches=4, cost_usd=0.1)),
    ]
    assert await ledger.spent(None, day_of(NOW)) == Spent(runs=1, searches=4, cost_usd=0.4)
