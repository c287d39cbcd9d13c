"""The times of day that a schedule's phrases name."""

import re
from dataclasses import dataclass
from datetime import time

from agent.text.messages import translate
from bot.watches.errors import WatchError
from bot.watches.parsing.phrases import PART, Phrase, value_of

_PART_HOURS = {"morning": 9, "afternoon": 14, "evening": 18, "night": 21}
_FRACTIONS = {"half past": 30, "quarter past": 15, "quarter to": -15}
_WORKING_DAY = (time(9), time(17))


@dataclass(frozen=True)
class _Time:
    at: time
    may_be_pm: bool = False
    """The hour may be after noon, as is the 5 of "9 to 5"."""
    says_pm: bool = False


def named_times(phrases: list[Phrase], part: str = "") -> list[time]:
    """Each time is in the part of the day named before it, if any. A part that has no time gets its usual one."""
    parts = [phrase["part"] for phrase in phrases if phrase.kind == "part"]
    if len(parts) == 1:
        part = parts[0]
    readings, timed = [], set()
    for phrase in phrases:
        if phrase.kind == "part":
            part = phrase["part"]
        elif phrase.kind == "time":
            readings.append(_read(phrase["first"], part))
            timed.add(part)
    if "" in timed and len(parts) > 1:
        raise WatchError(translate('Put each time after its part of the day, as in "mornings at 7 and evenings at 6".'))
    return sorted({*_in_order(readings), *(time(_PART_HOURS[name]) for name in {*parts, part} - timed - {""})})


def stepped_times(hours: int, phrases: list[Phrase]) -> list[time]:
    """Every so many hours: within a window, or round the clock."""
    windows, minutes = ([phrase for phrase in phrases if phrase.kind == kind] for kind in ("window", "minute"))
    named = named_times(phrases)
    on_the_minute = hours == 1 and named and not named[0].minute
    if any(phrase.kind == "part" for phrase in phrases) or len(named) + max(len(windows), len(minutes)) > 1:
        raise WatchError(translate('Give the hours as one span, as in "every 2 hours from 8:00 to 18:00".'))
    if on_the_minute or len(windows) > 1:
        raise WatchError(translate('Say when the hours begin and end, as in "hourly from 9:00 to 17:00".'))
    if not windows and 24 % hours:
        raise WatchError(translate("Round the clock, a watch can run every 1, 2, 3, 4, 6, 8 or 12 hours."))
    first, last = window_of(windows[0]) if windows else (named[0] if named else time(9),) * 2
    begin, end = _in_minutes(first), _in_minutes(last)
    end += 24 * 60 * (end <= begin)
    begin += (_minute_of(minutes[0]) - first.minute) % 60 if minutes else 0
    steps = range(begin, min(end + 1, begin + 24 * 60), 60 * hours)
    if len(steps) < 2:
        raise WatchError(translate("Those hours leave no room for a second run. Name the time of day instead."))
    return sorted(time(minute // 60 % 24, minute % 60) for minute in steps)


def window_of(phrase: Phrase) -> tuple[time, time]:
    if not phrase["first"]:
        return _WORKING_DAY
    first, last = _in_order([_read(phrase["first"]), _read(phrase["last"])])
    return first, last


def _in_minutes(at: time) -> int:
    return 60 * at.hour + at.minute


def _minute_of(phrase: Phrase) -> int:
    words = phrase.text.lower()
    digits = re.search(r"\d+", words)
    minute = int(digits[0]) if digits else 30 if "half" in words else 15 if "quarter" in words else 0
    if minute > 59:
        raise WatchError(translate("An hour has no minute {minute}.", minute=minute))
    return minute


def _in_order(readings: list[_Time]) -> list[time]:
    """People list times as the day goes, so "9 and 5" ends at 17:00, and "2 to 4pm" begins at 14:00."""
    times: list[time] = []
    for number, reading in enumerate(readings):
        at = reading.at
        if reading.may_be_pm:
            later, following = at.replace(hour=at.hour + 12), readings[number + 1 : number + 2]
            if (times and at <= times[-1] < later) or any(one.says_pm and later < one.at for one in following):
                at = later
        times.append(at)
    return times


def _read(words: str, part: str = "") -> _Time:
    if named := re.search(r"\b(?:12)?(noon|midday|midnight)", words):
        return _Time(time(0 if named[1] == "midnight" else 12))
    part = own[0] if (own := re.search(PART, words)) else part
    fraction = next((name for name in _FRACTIONS if name in words), "")
    numbers = words.partition(f"{fraction} ")[2] if fraction else words
    digits = re.findall(r"\d+", numbers) or [str(value_of(numbers))]
    is_24_hour = len(digits[0]) > 2 or digits[0].startswith("0")
    if len(digits[0]) > 2:
        digits = [digits[0][:-2], digits[0][-2:]]
    hour, minute = int(digits[0]), digits[1] if len(digits) > 1 else "00"
    half = found[1] if (found := re.search(r"([ap])\.?m\b", numbers)) else ""
    if hour > 24 or (hour == 24 and int(minute)) or len(minute) != 2 or int(minute) > 59 or (hour > 12 and half == "a"):
        raise WatchError(translate('"{words}" is not a time of day. Write it like 9:00, 17:30 or 8am.', words=words))
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    elif part == "night" and hour == 12:
        hour = 0
    elif part and part != "morning" and (5 if part == "night" else 1) <= hour < 12:
        hour += 12
    if part and part != "night" and (part == "morning") != (hour < 12):
        raise WatchError(
            translate(
                '"{words}" is not in the {part}. Name just the times, as in "every day at 9:00 and 17:00".',
                words=words,
                part=part,
            )
        )
    total = 60 * hour + int(minute) + _FRACTIONS.get(fraction, 0)
    at = time(total // 60 % 24, total % 60)
    return _Time(at, may_be_pm=not (half or part or is_24_hour) and 0 < at.hour < 12, says_pm=half == "p")
