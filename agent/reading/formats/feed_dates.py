"""The dates of a feed's entries, which often follow no standard."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from email.utils import parsedate

from agent.text import find_dates, month_numbers, parse_date, parse_typed_date

_STANDARD = re.compile(r"(?:\w{3}, )?\d\d? [A-Z][a-z]{2} \d\d(?:\d\d)? \d\d:\d\d")
_MONTH_WORD = re.compile(r"(?<=\d )([^\W\d]{3,5})\.?(?= \d{4})")
_LONGEST = 80
_UNSET_CLOCK = date(1970, 1, 2)


def days_of(written: list[str], language: str) -> list[date | None]:
    """On the writer's calendar. Which way round 03/04/2024 is read, the other entries or the feed's language say."""
    written = [text.strip()[:_LONGEST] for text in written]
    days = list(map(_day, written))
    orders = {
        int(found[1]) == day.day
        for text, day in zip(written, days, strict=True)
        if day and day.day > 12 and (found := re.search(r"(?<!\d)(\d\d?)[/-]\d\d?[/-]\d{4}", text))
    }
    if not orders and language.lower() not in ("", "en"):
        orders = {language.lower().replace("_", "-") != "en-us"}
    if len(orders) == 1:
        days = [day or _in_order(text, day_first=True in orders) for text, day in zip(written, days, strict=True)]
    return [day if day and day > _UNSET_CLOCK else None for day in days]


def _day(text: str) -> date | None:
    with suppress(ValueError):
        if _STANDARD.match(text) and (parts := parsedate(text)):
            return date(*parts[:3])
        if re.fullmatch(r"\d{10}(?:\d{3})?", text):
            return datetime.fromtimestamp(int(text[:10]), UTC).date()
        if text:
            return parse_date(text) or parse_typed_date(_MONTH_WORD.sub(_full_month, re.sub(r"^\D{2,12}, ", "", text)))
    return None


def _full_month(word: re.Match[str]) -> str:
    """Servers shorten the month in their own language: "gio, 05 set 2024"."""
    months = {number: name for name, number in month_numbers().items() if name.startswith(word[1].lower())}
    return months.popitem()[1] if len(months) == 1 else word[0]


def _in_order(text: str, day_first: bool) -> date | None:
    mentions = find_dates(text)[0]
    first = re.match(r"\d+", mentions[0].text) if mentions else None
    days = mentions[0].full_dates if first else []
    return next((day for day in days if first and (day.day if day_first else day.month) == int(first[0])), None)
