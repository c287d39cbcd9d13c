"""What a question says about time, and what that means for the age of its evidence."""

import math
import re
from datetime import date, timedelta
from functools import lru_cache

from agent.text import EDIT_DATE_MARGIN, years_in
from agent.text.messages import translate, translate_count

UNDATED_AGE = 120

_UNIT_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 31, "year": 366}
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10, "few": 4, "couple of": 3}
_LAST_N = re.compile(rf"\b(?:last|past) (\d{{1,3}}|{'|'.join(_COUNTS)}) (hour|day|week|month|year)s?\b", re.I)
_WINDOWS = [
    (r"\b(?:today|tonight|this morning|heute|aujourd['’]hui|hoy)\b|今天|今日", 1),
    (r"\b(?:yesterday|last night|gestern|ayer)\b|昨天|昨日", 2),
    (r"\b(?:(?:this|past|next) week(?:end)?|diese woche|cette semaine|esta semana)\b|本周|这周|今週", 7),
    (r"\b(?:last week(?:end)?|letzte woche|semaine dernière|semana pasada)\b|上周|先週", 14),
    (r"\b(?:(?:this|past) month|diesen monat|ce mois|este mes)\b|本月|这个月", 31),
    (r"\b(?:last month|letzten monat|mois dernier|mes pasado)\b|上个月|上月", 62),
    (r"\bpast year\b", 366),
]
_THIS_YEAR = re.compile(r"\b(?:this year|dieses jahr|cette année|este año)\b|今年", re.I)
_FRESH = re.compile(
    r"\b(?:latest|newest|current(?:ly)?|now|nowadays|recent(?:ly)?|still|so far|upcoming|these days|at the moment"
    r"|aktuell\w*|neueste\w*|actuel\w*|actual(?:mente)?(?= de|\?))\b|最新|目前|现在|当前|最近|现任",
    re.I,
)
_CHANGING = re.compile(
    r"\b(?:prices?|pricing|costs?|version|release|ceo|weather|exchange rate|interest rate|population|worth|record"
    r"|won|winner|elected|named|best|top|most|who (?:is|are|leads|runs|heads|owns))\b"
    r"|^(?>.*?\bhow (?:much|many)\b).*\b(?:is|are|do|does|has|have)\b|价格|多少钱|版本",
    re.I | re.MULTILINE,
)


def time_window(question: str, today: date) -> date | None:
    """The earliest day that "this week" and the like can mean."""
    if match := _LAST_N.search(question):
        count = int(match[1]) if match[1].isdigit() else _COUNTS[match[1].lower()]
        return today - timedelta(math.ceil(count * _UNIT_DAYS[match[2].lower()]))
    days = [days for pattern, days in _WINDOWS if re.search(pattern, question, re.I)]
    if days:
        return today - timedelta(max(days))
    return today.replace(month=1, day=1) if _THIS_YEAR.search(question) else None


@lru_cache(maxsize=256)
def wants_fresh(question: str) -> bool:
    """The question asks how things stand now, so cached pages must be checked again."""
    return bool(_FRESH.search(question)) or time_window(question, date(2000, 6, 1)) is not None


@lru_cache(maxsize=256)
def is_about_the_past(question: str, today: date) -> bool:
    years = years_in(question)
    return bool(years) and max(years) < today.year - 1 and not wants_fresh(question)


def can_change(question: str, today: date) -> bool:
    return not is_about_the_past(question, today) and (wants_fresh(question) or bool(_CHANGING.search(question)))


def is_old(question: str, published: date | None, today: date) -> bool:
    """Old for this question: from before the time it names, or over a year old when the matter can change."""
    if published is None:
        return False
    if since := time_window(question, today):
        return published < since - timedelta(7)
    return can_change(question, today) and (today - published).days > 365


def describe_age(published: date, today: date) -> str:
    days = (today - published).days
    if days <= 0:
        return translate("from today") if days == 0 else translate("dated {published}", published=published)
    if days >= 730:
        return translate("{count} years old", count=days // 365)
    if days >= 60:
        return translate("{count} months old", count=days // 30)
    return translate_count(days, "{count} day old", "{count} days old")


@lru_cache(maxsize=1024)
def freshness(question: str, published: date | None, today: date) -> float:
    """From 1 for today's page, through 0.5 at a fortnight, to about 0.1 at a year. A past year favours its own."""
    if is_about_the_past(question, today):
        years = years_in(question)
        if published and published.year in years:
            return 0.7
        return 0.3 if published is None or published.year > min(years) else 0.1
    days = UNDATED_AGE if published is None else (today - published).days
    if days < -EDIT_DATE_MARGIN.days:
        return 0.0
    days = max(days, 0)
    return 0.45 * math.exp(-days / 14) + 0.55 * max(0.0, 1 - math.log1p(days) / 8.2)
