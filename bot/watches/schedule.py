"""When a watch runs."""

import calendar
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, model_validator

from agent.text.messages import current_language, in_language, translate, translate_date

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)
WEEKDAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)
LAST = 31
"""As a place in a month: any place past the month's end stands for its last."""
DEFAULT_TIMES = (time(9),)

Unit = Literal["day", "week", "month"]


class Dates(BaseModel, frozen=True):
    """The days on which a watch runs."""

    days: tuple[int, ...] = EVERY_DAY
    """Monday is 0."""
    places: tuple[int, ...] = ()
    """If any, only these of a month's `days`, counted from 1: the 15th of all its days, or the 2nd of its Tuesdays."""
    months: tuple[int, ...] = ()
    """If any, only in these. January is 1."""
    interval: int = 1
    unit: Unit = "week"
    """With `interval`: only every so many days, weeks or months."""


class Schedule(Dates, frozen=True):
    times: tuple[time, ...] = DEFAULT_TIMES
    zone: str = "UTC"
    first_day: date | None = None
    """What an interval is counted from."""

    @model_validator(mode="before")
    @classmethod
    def _read_month_day(cls, stored: Any) -> Any:
        """Stored schedules may have one `month_day`, which overrode their `days`."""
        if isinstance(stored, dict) and stored.get("month_day"):
            return stored | {"places": (stored["month_day"],), "days": EVERY_DAY}
        return stored

    @property
    def dates(self) -> Dates:
        return Dates(**self.model_dump(include=set(Dates.model_fields)))

    def starting(self, now: datetime) -> Self:
        """With an interval counted from the first day that fits, unless it is being counted already."""
        if self.interval == 1 or self.first_day:
            return self
        first = self.model_copy(update={"interval": 1}).next_after(now)
        return self.model_copy(update={"first_day": first.astimezone(ZoneInfo(self.zone)).date()})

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
        if day.weekday() not in self.days or (self.months and day.month not in self.months):
            return False
        if self._units_since_first(day) % self.interval:
            return False
        if not self.places:
            return True
        begins_on, length = calendar.monthrange(day.year, day.month)
        fitting = [n + 1 for n in range(length) if (begins_on + n) % 7 in self.days]
        return any(day.day == fitting[min(place, len(fitting)) - 1] for place in self.places)

    def _units_since_first(self, day: date) -> int:
        first = self.first_day or date.min
        if self.unit == "month":
            return 12 * (day.year - first.year) + day.month - first.month
        return (day - first).days if self.unit == "day" else ((day - first).days + first.weekday()) // 7

    def local(self, moment: datetime) -> str:
        """A moment as the watch's owner reads it: "Mon 3 Jun, 9:00"."""
        there = moment.astimezone(ZoneInfo(self.zone))
        day = translate_date(there.date(), f"{there:%a} {there.day} {there:%b}", "MMMEd")
        return f"{day}, {_clock(there.time())}"

    def __str__(self) -> str:
        """Always English, so that it can be parsed again."""
        with in_language("en"):
            return self.spoken

    @property
    def spoken(self) -> str:
        return f"{self._dates_in_words()}{self._times_in_words()} ({self.zone})"

    def _dates_in_words(self) -> str:
        names = _listed([_day_name(day) for day in self.days])
        every = {
            "day": translate("every {interval} days", interval=self.interval),
            "week": translate("every {interval} weeks", interval=self.interval),
            "month": translate("every {interval} months", interval=self.interval),
        }[self.unit]
        if self.places:
            which = self._places_in_words(names)
            if self.interval > 1:
                return translate("{which} of the month, {every}", which=which, every=every)
            if not self.months:
                return translate("{which} of every month", which=which)
            months = [translate_date(date(2001, month, 1), calendar.month_name[month], "LLLL") for month in self.months]
            return translate("{which} of {months}", which=which, months=_listed(months))
        if self.interval == 1:
            return {EVERY_DAY: translate("every day"), WEEKDAYS: translate("every weekday")}.get(
                self.days
            ) or translate("every {days}", days=names)
        if self.unit == "day":
            return every
        return (
            translate("{every} on weekdays", every=every)
            if self.days == WEEKDAYS
            else translate("{every} on {days}", every=every, days=names)
        )

    def _places_in_words(self, names: str) -> str:
        if self.days == EVERY_DAY and LAST not in self.places:
            return translate("on day {places}", places=_listed([str(place) for place in self.places]))
        days = {EVERY_DAY: translate("day"), WEEKDAYS: translate("weekday")}.get(self.days, names)
        return translate("on the {places} {days}", places=_listed(list(map(_ordinal, self.places))), days=days)

    def _times_in_words(self) -> str:
        first, last = self.times[0], self.times[-1]
        gaps = {later.hour - earlier.hour for earlier, later in zip(self.times, self.times[1:], strict=False)}
        if len(self.times) <= 6 or len(gaps) > 1 or any(at.minute != first.minute for at in self.times):
            return " " + translate("at {times}", times=_listed([_clock(at) for at in self.times]))
        (gap,) = gaps
        every = ", " + (translate("every hour") if gap == 1 else translate("every {gap} hours", gap=gap))
        all_day = gap * len(self.times) == 24 and not first.minute
        return (
            every
            if all_day
            else every + " " + translate("from {first} to {last}", first=_clock(first), last=_clock(last))
        )


class PartialSchedule(BaseModel, frozen=True):
    """The parts of a schedule that somebody named."""

    dates: Dates | None = None
    times: tuple[time, ...] | None = None
    zone: str | None = None
    once_a_day: bool = False
    """True for "daily" or "weekly", which an hourly watch cannot be; false for "on weekdays", which it can."""

    def applied_to(self, defaults: Schedule) -> Schedule:
        dates = self.dates or defaults.dates
        return Schedule(
            **dates.model_dump(),
            times=self.times or (DEFAULT_TIMES if self.once_a_day and len(defaults.times) > 1 else defaults.times),
            zone=self.zone or defaults.zone,
            first_day=defaults.first_day if dates == defaults.dates else None,
        )


def _ordinal(place: int) -> str:
    if place in (1, LAST):
        return translate("1st") if place == 1 else translate("last")
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 10 if place not in (11, 12, 13) else 0, "th")
    return f"{place}{ending}" if current_language() == "en" else translate("{place}th", place=place)


def _day_name(day: int) -> str:
    monday = date(2001, 1, 1)
    return translate_date(monday + timedelta(days=day), DAY_NAMES[day], "EEEE")


def _clock(at: time) -> str:
    return f"{at.hour}:{at.minute:02}"


def _listed(words: list[str]) -> str:
    return translate("{first} and {last}", first=", ".join(words[:-1]), last=words[-1]) if len(words) > 1 else words[0]
