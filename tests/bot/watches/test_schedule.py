from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.watches.schedule import WEEKDAYS, Schedule


def runs(schedule, start, end):
    moment = schedule.next_after(start)
    while moment < end:
        yield moment
        moment = schedule.next_after(moment)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"])
@pytest.mark.parametrize("at", [time(0, 30), time(1, 30), time(2, 15), time(9), time(23, 30)])
def test_one_run_on_each_day_of_a_year_with_clock_changes(zone, at):
    there = ZoneInfo(zone)
    start = datetime(2025, 1, 1, tzinfo=there)
    found = [run.astimezone(there) for run in runs(Schedule(times=(at,), zone=zone), start, start.replace(year=2026))]
    assert [run.date() for run in found] == [start.date() + timedelta(days) for days in range(365)]
    assert sum(run.time() != at for run in found) <= 1


def test_weekdays_skip_the_weekend():
    friday = datetime(2025, 6, 6, 9, tzinfo=UTC)
    assert Schedule(days=WEEKDAYS).next_after(friday) == friday + timedelta(days=3)


def test_a_short_month_runs_on_its_last_day():
    assert Schedule(month_day=31).next_after(datetime(2025, 2, 1, tzinfo=UTC)) == datetime(2025, 2, 28, 9, tzinfo=UTC)
