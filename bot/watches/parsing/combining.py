"""What a schedule's phrases ask for together. Each of them counts, or the whole is refused."""

import re
from dataclasses import dataclass
from datetime import time
from itertools import groupby, pairwise

from agent.text.messages import translatable, translate
from bot.watches.errors import WatchError
from bot.watches.parsing.hours import named_times, stepped_times, window_of
from bot.watches.parsing.phrases import DAY, ORDINAL, TO, Phrase, value_of
from bot.watches.schedule import DAY_NAMES, EVERY_DAY, LAST, WEEKDAYS, WEEKEND, Dates, PartialSchedule

OFFERED = translatable(
    "A watch can run every few hours, days, weeks or months, on certain days of the week, or on certain days of the "
    "month or quarter."
)
_LONGEST_INTERVAL = {"hour": 23, "day": 183, "week": 26, "month": 6, "quarter": 1}
_UNITS = {"h": "hour", "d": "day", "n": "day", "w": "week", "f": "week", "mo": "month", "q": "quarter", "mi": "minute"}
_TO_NAME = {
    "hour": OFFERED,
    "day": translatable('Name the times, as in "every day at 8:00, 12:00 and 16:00".'),
    "week": translatable('Name the days, as in "every Monday and Thursday".'),
    "month": translatable('Name the days, as in "on the 1st and 15th of every month".'),
    "quarter": OFFERED,
}


@dataclass(frozen=True)
class _Period:
    unit: str
    interval: int
    words: str
    runs: int = 0
    """How many runs in it were asked for, if that was said."""


def schedule_of(phrases: list[Phrase]) -> PartialSchedule:
    said = phrases[0].match.string[phrases[0].match.start() : phrases[-1].match.end()]
    if _joins_two_schedules(phrases):
        raise WatchError(
            translate(
                '"{said}" is more than one schedule. A watch has one, with the same times on all its days.', said=said
            )
        )
    periods = _periods(phrases)
    step = periods.pop("hour", None)
    if len(periods) > 1:
        raise WatchError(translate('"{said}" says how often in two ways. Keep one of them.', said=said))
    period = next(iter(periods.values()), None)
    dates = _dates(phrases, period, said)
    if step:
        times = stepped_times(step.interval, phrases)
        dates = _dates_of_hours(phrases, dates)
    elif any(phrase.kind in ("window", "minute") for phrase in phrases):
        raise WatchError(
            translate(
                '"{said}" names no single time. Give one, or say how often, as in "hourly from 9 to 17".', said=said
            )
        )
    else:
        times = named_times(phrases, "night" if any(one["unit"] == "nightly" for one in phrases) else "")
    if period and (period.unit, period.runs) == ("day", 2) and len(times) < 2:
        times = sorted([*times, times[0].replace(hour=(times[0].hour + 12) % 24)]) if times else [time(9), time(17)]
    for counted in (period, step):
        if counted and counted.runs and counted.runs != _runs_in(counted.unit, dates or Dates(), times):
            raise WatchError(
                translate(
                    'I can\'t tell when "{words}" should be. {advice}',
                    words=counted.words,
                    advice=translate(_TO_NAME[counted.unit]),
                )
            )
    return PartialSchedule(dates=dates, times=tuple(times) or None, once_a_day=bool(period))


def _joins_two_schedules(phrases: list[Phrase]) -> bool:
    """Such as "Mondays at 9 and Fridays at 17", or "hourly and on Fridays"."""
    sides = {"days": "date", "place": "date", "time": "time", "part": "time", "window": "time"}
    for earlier, later in pairwise(phrases):
        is_list = later.kind in sides and earlier.kind in sides
        if later.after_and and not is_list and not (later.kind == "period" and earlier.kind == "period"):
            return True
    dated = [phrase for phrase in phrases if phrase.kind in sides]
    turns = [(side, {one.text.lower() for one in group}) for side, group in groupby(dated, lambda one: sides[one.kind])]
    times = [words for side, words in turns if side == "time"]
    return len(turns) > 3 and any(words != times[0] for words in times)


def _periods(phrases: list[Phrase]) -> dict[str, _Period]:
    periods: dict[str, _Period] = {}
    for phrase in phrases:
        if not (phrase["unit"] or phrase["n"]):
            continue
        period = _period(phrase, phrases)
        other = periods.setdefault(period.unit, period)
        if other.interval != period.interval and not phrase["of"] and 1 not in (other.interval, period.interval):
            raise WatchError(
                translate(
                    '"{other}" and "{words}" cannot both hold. Keep one of them.', other=other.words, words=period.words
                )
            )
        longer = max(other, period, key=lambda one: one.interval)
        periods[period.unit] = _Period(longer.unit, longer.interval, longer.words, other.runs or period.runs)
    return periods


def _period(phrase: Phrase, phrases: list[Phrase]) -> _Period:
    word = phrase["unit"] or "week"  # "every other Monday"
    unit = next((name for start, name in _UNITS.items() if word.startswith(start)), "")
    interval = (value_of(phrase["n"]) if phrase["n"] else 1) * (2 if word.startswith("f") else 1)
    if phrase["prefix"]:
        days = [day for one in phrases if one.kind == "days" for day in _days(one["days"])]
        if (phrase["prefix"], unit, len(days)) != ("bi", "week", 1):
            raise WatchError(
                translate(
                    'People mean different things by "{words}". Say it as in "every 2 weeks", "every Monday and '
                    'Thursday" or "on the 1st and 15th of every month".',
                    words=phrase.text,
                )
            )
        interval = 2
    for smaller, larger, ratio in (("minute", "hour", 60), ("hour", "day", 24), ("day", "week", 7)):
        # "Every 7 days" starts today, unless a day of the week is named.
        if unit == smaller and interval % ratio == 0 and (unit != "day" or any(one["days"] for one in phrases)):
            unit, interval = larger, interval // ratio
    if not 1 <= interval <= _LONGEST_INTERVAL.get(unit, 0):
        raise WatchError(
            translate(
                'I can\'t do "{words}". {offered} Runs are from an hour to six months apart.',
                words=phrase.text,
                offered=translate(OFFERED),
            )
        )
    return _Period(unit, interval, phrase.text, value_of(phrase["count"]) if phrase["count"] else 0)


def _dates(phrases: list[Phrase], period: _Period | None, said: str) -> Dates | None:
    named, excepted = _named_days(phrases, said)
    places = [phrase for phrase in phrases if phrase.kind == "place"]
    unit, interval = (period.unit, period.interval) if period else ("", 1)
    if places or unit in ("month", "quarter"):
        if named or excepted or unit in ("day", "week"):
            raise WatchError(
                translate(
                    'I can\'t tell which days "{said}" means. Say it as in "the first Monday of every month".',
                    said=said,
                )
            )
        return _dates_in_month(places, unit, interval, said)
    if unit == "day" and interval > 1:
        if named or excepted:
            raise WatchError(
                translate('I can\'t do "{said}". Name the days, as in "every Monday, Wednesday and Friday".', said=said)
            )
        return Dates(interval=interval, unit="day")
    if any(phrase["n"] and phrase["days"].endswith("day") and len(_days(phrase["days"])) == 5 for phrase in phrases):
        raise WatchError(
            translate('I can\'t do "{said}". Name the days, as in "every Monday, Wednesday and Friday".', said=said)
        )
    if not (named or excepted or period or any(phrase.kind == "part" for phrase in phrases)):
        return None
    on_mondays = period and unit == "week" and period.runs != 7 and not (excepted and period.runs)
    days = (named or ({0} if on_mondays else set(EVERY_DAY))) - excepted
    if not days:
        raise WatchError(translate("That leaves no day to run on."))
    return Dates(days=tuple(sorted(days)), interval=interval)


def _named_days(phrases: list[Phrase], said: str) -> tuple[set[int], set[int]]:
    """Those to run on, and those after an "except"."""
    named: set[int] = set()
    excepted: set[int] = set()
    into = named
    for number, phrase in enumerate(phrases):
        if phrase.kind == "except":
            following = [one.kind for one in phrases[number + 1 : number + 3]]
            if following[:1] != ["days"] or following[1:] == ["part"] or phrases[number + 1]["n"]:
                raise WatchError(
                    translate('I can\'t do "{said}". A watch can only leave out whole days of the week.', said=said)
                )
            into = excepted
        elif phrase.kind == "days":
            into |= _days(phrase["days"])
        else:
            into = named
    if len({phrase["n"] for phrase in phrases if phrase.kind == "days" and phrase.repeats}) > 1:
        raise WatchError(translate('"{said}" says how often in two ways. Keep one of them.', said=said))
    return named, excepted


def _dates_in_month(phrases: list[Phrase], unit: str, interval: int, said: str) -> Dates:
    places = sorted({place for phrase in phrases for place in _places(phrase["places"])}) or [1]
    kinds = {tuple(sorted(_days(phrase["days"]))) or EVERY_DAY for phrase in phrases} or {EVERY_DAY}
    days = min(kinds)
    if len(kinds) > 1 or days == WEEKEND:
        raise WatchError(
            translate(
                'I can\'t do "{said}". Name one kind of day, as in "the first and third Monday of the month".',
                said=said,
            )
        )
    if not unit and not phrases[0].repeats and not (len(days) == 1 and len(places) > 1):
        raise WatchError(translate('Does "{said}" repeat? If so, add "of every month".', said=said))
    if not unit and len(days) == 1 and len(places) == 1 and places[0] not in (1, LAST):
        day = DAY_NAMES[days[0]]
        raise WatchError(
            translate(
                '"{words}" can mean two things. Say "every {count} weeks on {day}", or "the {place} {day} '
                'of every month".',
                words=phrases[0].text,
                count=places[0],
                day=day,
                place=phrases[0]["places"],
            )
        )
    if any(4 * len(days) < place < LAST for place in places) and days != EVERY_DAY:
        raise WatchError(translate('Not every month has that day. Say "last", as in "the last Friday of every month".'))
    if unit != "quarter":
        return Dates(days=days, places=tuple(places), interval=interval, unit="month")
    at_end = [bool(re.search("last|final|end", phrase["places"])) for phrase in phrases]
    if any(at_end) and len(places) > 1:
        raise WatchError(
            translate(
                'I can\'t do "{said}". A quarterly watch runs in the first month of a quarter or in its last.',
                said=said,
            )
        )
    return Dates(days=days, places=tuple(places), months=(3, 6, 9, 12) if any(at_end) else (1, 4, 7, 10))


def _dates_of_hours(phrases: list[Phrase], dates: Dates | None) -> Dates:
    window = next((phrase for phrase in phrases if phrase.kind == "window"), None)
    if dates is None:
        return Dates(days=WEEKDAYS if window and not window["first"] else EVERY_DAY)
    if window and dates != Dates() and (span := window_of(window))[1] < span[0]:
        raise WatchError(
            translate(
                '"{words}" runs into the next day. On certain days only, end it before midnight.', words=window.text
            )
        )
    return dates


def _runs_in(unit: str, dates: Dates, times: list[time]) -> int:
    return {"day": len(times) or 1, "week": len(dates.days), "hour": 1}.get(unit, len(dates.places))


def _places(words: str) -> list[int]:
    places = []
    for word in re.findall(rf"\b(?:{ORDINAL}|\d+|start|beginning|end)\b", words):
        place = LAST if word in ("last", "final", "end") else 1 if word in ("start", "beginning") else value_of(word)
        if not 1 <= place <= LAST:
            raise WatchError(translate("A month has no day {place}.", place=place))
        places.append(place)
    return places


def _days(words: str) -> set[int]:
    if words and not re.match(DAY, words):
        return set(WEEKEND if "weekend" in words else WEEKDAYS)
    numbers = {name[:3].lower(): number for number, name in enumerate(DAY_NAMES)}
    days: set[int] = set()
    for first, last in re.findall(rf"({DAY})(?=(?:{TO}({DAY}))?)", words):
        start, end = numbers[first[:3]], numbers[(last or first)[:3]]
        days |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    return days
