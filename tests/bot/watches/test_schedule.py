from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.watches.schedule import LAST, WEEKDAYS, Schedule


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
    assert Schedule(places=(31,)).next_after(datetime(2025, 2, 1, tzinfo=UTC)) == datetime(2025, 2, 28, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("fields", "days"),
    [
        ({"days": (1,), "places": (2,)}, "01-14 02-11 03-11 04-08"),
        ({"days": (4,), "places": (LAST,)}, "01-31 02-28 03-28 04-25"),
        ({"days": WEEKDAYS, "places": (1,)}, "01-01 02-03 03-03 04-01"),
        ({"places": (1, 15)}, "01-01 01-15 02-01 02-15"),
        ({"places": (LAST,), "months": (3, 6, 9, 12)}, "03-31 06-30 09-30 12-31"),
        ({"places": (5,), "interval": 2, "unit": "month"}, "01-05 03-05 05-05 07-05"),
        ({"days": (0, 3), "interval": 6}, "01-02 02-10 02-13 03-24 03-27 05-05"),
        ({"interval": 29, "unit": "day"}, "01-01 01-30 02-28 03-29 04-27"),
    ],
)
def test_longer_rhythms_keep_the_local_time_across_a_clock_change(fields, days):
    there = ZoneInfo("Pacific/Auckland")
    start = datetime(2025, 1, 1, tzinfo=there)
    schedule = Schedule(**fields, zone=there.key).starting(start)
    found = [run.astimezone(there) for run in runs(schedule, start, start.replace(year=2026))]
    assert " ".join(f"{run:%m-%d}" for run in found).startswith(days)
    assert {run.time() for run in found} == {time(9)}


@pytest.mark.parametrize(
    ("dates", "words", "day"),
    [
        ('"days":[0],"month_day":null', "every Monday", 3),
        ('"days":[4],"month_day":15', "on day 15 of every month", 15),
        ('"days":[0,1,2,3,4,5,6],"month_day":30', "on day 30 of every month", 28),
    ],
)
def test_schedules_stored_with_a_month_day_fire_as_before(dates, words, day):
    schedule = Schedule.model_validate_json(f'{{{dates},"times":["08:30:00"],"zone":"Europe/Berlin"}}')
    assert str(schedule) == f"{words} at 8:30 (Europe/Berlin)"
    assert schedule.next_after(datetime(2025, 2, 1, tzinfo=UTC)) == datetime(2025, 2, day, 7, 30, tzinfo=UTC)
    assert Schedule.model_validate_json(schedule.model_dump_json()) == schedule
