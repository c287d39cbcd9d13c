"""When a watch runs."""

import calendar
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pydantic import BaseModel

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)
WEEKDAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)


class Schedule(BaseModel, frozen=True):
    days: tuple[int, ...] = EVERY_DAY
    """Monday is 0."""
    month_day: int | None = None
    """Replaces `days`. A shorter month runs on its last day."""
    times: tuple[time, ...] = (time(9),)
    zone: str = "UTC"

    def next_after(self, moment: datetime) -> datetime:
        """The first run later than `moment`, in UTC.

        A time that the clocks skip runs that much later; one that they repeat runs the first time only.
        """
        zone = ZoneInfo(self.zone)
        day = moment.astimezone(zone).date() - timedelta(days=1)
        while True:
            if self._runs_on(day):
                runs = [datetime.combine(day, at, zone).astimezone(UTC) for at in self.times]
                if later := [run for run in runs if run > moment]:
                    return min(later)
            day += timedelta(days=1)

    def _runs_on(self, day: date) -> bool:
        if self.month_day:
            return day.day == min(self.month_day, calendar.monthrange(day.year, day.month)[1])
        return day.weekday() in self.days

    def local(self, moment: datetime) -> str:
        """A moment as the watch's owner reads it: "Mon 3 Jun, 9:00"."""
        there = moment.astimezone(ZoneInfo(self.zone))
        return f"{there:%a} {there.day} {there:%b}, {_clock(there.time())}"

    def __str__(self) -> str:
        if self.month_day:
            days = f"on day {self.month_day} of every month"
        else:
            named = {EVERY_DAY: "day", WEEKDAYS: "weekday"}.get(self.days)
            days = f"every {named or _listed([DAY_NAMES[day] for day in self.days])}"
        if len(self.times) > 6 and 24 % len(self.times) == 0 and len({at.minute for at in self.times}) == 1:
            gaps = {later.hour - earlier.hour for earlier, later in zip(self.times, self.times[1:], strict=False)}
            if gaps == {24 // len(self.times)}:
                return f"{days}, every {'hour' if gaps == {1} else f'{gaps.pop()} hours'} ({self.zone})"
        return f"{days} at {_listed([_clock(at) for at in self.times])} ({self.zone})"


class Wish(BaseModel, frozen=True):
    """The parts of a schedule that somebody named."""

    days: tuple[int, ...] | None = None
    month_day: int | None = None
    times: tuple[time, ...] | None = None
    zone: str | None = None

    def over(self, defaults: Schedule) -> Schedule:
        return Schedule(
            days=self.days or defaults.days,
            month_day=self.month_day or (None if self.days else defaults.month_day),
            times=self.times or defaults.times,
            zone=self.zone or defaults.zone,
        )


def _clock(at: time) -> str:
    return f"{at.hour}:{at.minute:02}"


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
