"""Finds a schedule in English words, and leaves "Black Friday", "Python 3.12" and "daily active users" alone."""

import re
from datetime import time

from bot.watches.errors import WatchError
from bot.watches.schedule import DAY_NAMES, EVERY_DAY, WEEKDAYS, WEEKEND, Dates, Wish
from bot.watches.wording.zones import zone_named

_DAY = r"(?:mon|tue|tues|wed|weds|wednes|thu|thur|thurs|fri|sat|satur|sun)(?:days?)?\b"
_AND = r"(?: ?[,&/+] ?(?:and )?| and | )"
_TO = r"(?: ?[-–] ?| to | through | thru )"
_GROUP = r"(?:week ?days?|work(?:ing)? ?days?|business days?|weekends?)\b"
_DAYS = rf"(?:{_GROUP}|{_DAY}(?:(?:{_TO}|{_AND}){_DAY})*)"
_PART = r"(?:morning|afternoon|evening|night)s?"
_EVERY = r"(?:every|each|once (?:a|per|every))"
_NTH = r"(?:the )?(?:\d{1,2}(?:st|nd|rd|th)|first|last|day \d{1,2})(?: day)?"
_FREQUENCY = (
    rf"(?:(?:{_EVERY} ?day|daily)(?:,? (?:except|but not|but)(?: on)? {_DAYS}| on {_DAYS})?"
    rf"|(?:{_EVERY} week|weekly)(?:,? (?:on |every )?{_DAYS})?"
    rf"|(?:on )?{_NTH} of (?:every|each|the) month|(?:{_EVERY} month|monthly)(?: on {_NTH})?"
    rf"|(?:(?:every|each|on) )?{_DAYS}|{_EVERY} {_PART}|nightly|hourly|{_EVERY} hour|twice (?:a day|daily)"
    r"|every (?:\d+|other|second|two|three|four|six|twelve|few) ?(?:hours?|h|days?|weeks?|months?|min(?:ute)?s?|"
    rf"sec(?:ond)?s?|{_DAY})|{_EVERY} (?:minute|second|year|quarter|fortnight)|fortnightly|bi-?weekly)\b"
    rf"(?: (?:in the )?{_PART})?"
)
_HALF = r"(?: ?[ap]\.?m\b\.?| ?o'?clock| ?h\b| uhr)"
_TIME = rf"(?:noon|midday|midnight|\d{{1,4}}(?:[:.h]\d{{1,2}}(?::00)?)?{_HALF}?)(?: (?:in the|at) {_PART})?(?![\w:])"
_SURE_TIME = rf"(?:(?:at|@) ?|(?=\d{{1,2}}:\d\d|\d{{1,2}}(?:\.\d\d)? ?[ap]\.?m\b)){_TIME}"
_MORE_TIMES = rf"(?:(?:, ?| and | & )(?:at )?{_TIME})*"
_SCHEDULE = re.compile(
    rf"(?<![\w/.:+-])(?:(?P<frequency>{_FREQUENCY})(?:,? (?:at |@ ?|around )?(?P<times>{_TIME}{_MORE_TIMES}))?"
    rf"|(?P<first>{_SURE_TIME}{_MORE_TIMES})(?:(?P<zone>(?: \S+){{0,3}}?),? (?P<then>{_FREQUENCY}))?)(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_HOURS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SPOKEN_TIME = re.compile(
    rf"\bat (?:(?:a )?(?P<part>half past|quarter past|quarter to) )?(?P<hour>{'|'.join(_HOURS)}|\d\d?)"
    r"(?=$|,| ?[ap]\.?m\b| o'?clock| in the | every | on | (?-i:[A-Z]))",
    re.IGNORECASE,
)
_PART_HOURS = {"morning": 9, "afternoon": 14, "evening": 18, "night": 21}
_COUNTS = {"two": 2, "other": 2, "second": 2, "three": 3, "four": 4, "six": 6, "twelve": 12}
_OFFERED = "A watch can run every few hours, every day, on certain days of the week, or once a month."


def split_schedule(text: str, own_zone: str = "UTC") -> tuple[Wish | None, str]:
    """The schedule that the text names, and the text without it."""
    text = _SPOKEN_TIME.sub(_in_digits, text)
    for match in reversed(list(_SCHEDULE.finditer(text))):
        before, after = text[: match.start()].strip(), text[match.end() :].strip(" ,.!")
        frequency = (match["frequency"] or match["then"] or "").lower()
        times = (match["times"] or match["first"] or "").lower()
        zone, after = _split_zone(match["zone"] or "", after, own_zone, timed=bool(times))
        explicit = bool(re.search(r"\b(every|each|once|twice)", frequency)) or bool(frequency and times)
        lone_day = re.fullmatch(rf"{_DAY}(?<!days)|weekend|week ?day", frequency) and before
        if explicit or not (after or lone_day or (not frequency and _is_a_count(times))):
            if unread := re.search(r"\b(?:every|each) \S+$", "" if frequency else before, re.I):
                raise WatchError(f'I can\'t read "{unread[0]}". {_OFFERED}')
            if before and times and re.fullmatch(r"\S+|.* time|(UTC|GMT).*", after):
                raise WatchError(f'I don\'t know the time zone "{after}". Use a name like Europe/Berlin, or UTC+2.')
            return _wish(frequency, times, zone), f"{before} {after}".strip()
    return None, text


def _in_digits(spoken: re.Match[str]) -> str:
    hour = int(spoken["hour"]) if spoken["hour"].isdigit() else _HOURS.index(spoken["hour"].lower()) + 1
    minutes = {"half past": 30, "quarter past": 15, "quarter to": -15}.get((spoken["part"] or "").lower())
    if minutes is None:
        return f"at {hour}" if spoken["hour"].isalpha() else spoken[0]
    return f"at {hour - (minutes < 0)}:{minutes % 60}"


def _is_a_count(times: str) -> bool:
    """ "Biden at 80" names no time."""
    bare = re.fullmatch(r"(?:at|@) ?(\d+)", times)
    return bool(bare and int(bare[1]) > 24)


def _split_zone(between: str, after: str, own_zone: str, timed: bool) -> tuple[str | None, str]:
    if between.strip():
        if zone := zone_named(between, own_zone):
            return zone, after
        raise WatchError(f'I don\'t know the time zone "{between.strip()}". Use a name like Europe/Berlin, or UTC+2.')
    words = after.split()
    for count in range(min(4, len(words)), 0, -1):
        name = " ".join(words[:count])
        # "house prices daily in Berlin" is about Berlin; so is "every day at 9 Berlin house prices".
        plain = "/" in name or name.lower().endswith("time") or name.isupper()
        if (plain or (timed and count == len(words))) and (zone := zone_named(name, own_zone)):
            return zone, " ".join(words[count:])
    return None, after


def _wish(frequency: str, times: str, zone: str | None) -> Wish:
    part = next((name for name in _PART_HOURS if name in f"{frequency} {times}".replace("midnight", "")), None)
    hours = tuple(sorted({_time(words, part) for words in re.findall(_TIME, times)}))
    if not hours and part:
        hours = (time(_PART_HOURS[part]),)
    if frequency.startswith("twice") and len(hours) != 2:
        hours = _every(12, hours[0]) if hours else (time(9), time(17))
    counted = re.match(r"every (\d+|other|second|two|three|four|six|twelve|few) ?(\w*)", frequency)
    count = 1 if not counted else int(counted[1]) if counted[1].isdigit() else _COUNTS.get(counted[1], 0)
    if "hour" in frequency or (counted and counted[2] == "h"):
        if not count or 24 % count:
            raise WatchError("A watch can run every 1, 2, 3, 4, 6, 8 or 12 hours.")
        return Wish(dates=Dates(), times=_every(count, hours[0] if hours else time(9)), zone=zone)
    if count != 1 or re.search(r"min|sec|year|quarter|fortnight|bi-?week", frequency):
        raise WatchError(f'I can\'t do "{frequency}". {_OFFERED}')
    if "month" in frequency:
        named = None if counted else re.search(r"\d+", frequency)
        day = int(named[0]) if named else 31 if "last" in frequency else 1
        if not 1 <= day <= 31:
            raise WatchError(f"A month has no day {day}.")
        return Wish(dates=Dates(places=(day,)), times=hours or None, zone=zone)
    return Wish(dates=Dates(days=_days(frequency)) if frequency else None, times=hours or None, zone=zone)


def _every(hours: int, first: time) -> tuple[time, ...]:
    return tuple(time(hour, first.minute) for hour in range(first.hour % hours, 24, hours))


def _days(frequency: str) -> tuple[int, ...]:
    days: set[int] = set()
    if group := re.search(_GROUP, frequency):
        days |= set(WEEKEND if "weekend" in group[0] else WEEKDAYS)
    for first, last in re.findall(rf"\b({_DAY})(?:{_TO}({_DAY}))?", frequency):
        start, end = _day_number(first), _day_number(last or first)
        days |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    if re.search("except|but", frequency):
        days = set(EVERY_DAY) - days
        if not days:
            raise WatchError("That leaves no day to run on.")
    return tuple(sorted(days)) or ((0,) if "week" in frequency else EVERY_DAY)


def _day_number(name: str) -> int:
    return [day[:3].lower() for day in DAY_NAMES].index(name[:3])


def _time(words: str, part: str | None) -> time:
    if words.startswith(("noon", "mid")):
        return time(0 if words.startswith("midnight") else 12)
    digits = re.findall(r"\d+", words)
    if len(digits[0]) > 2:
        digits = [digits[0][:-2], digits[0][-2:]]
    hour, minute = int(digits[0]), digits[1] if len(digits) > 1 else "00"
    half = re.search(r"\d ?([ap])\.?m", words)
    contradictory = half and hour > 12 and half[1] == "a"
    if hour > 24 or (hour == 24 and int(minute)) or len(minute) != 2 or int(minute) > 59 or contradictory:
        raise WatchError(f'"{words.strip()}" is not a time of day. Write it like 9:00, 17:30 or 8am.')
    if half and hour <= 12:
        hour = hour % 12 + (12 if half[1] == "p" else 0)
    elif part == "night" and hour == 12:
        hour = 0
    elif part and part != "morning" and (5 if part == "night" else 1) <= hour < 12:
        hour += 12
    return time(hour % 24, int(minute))
