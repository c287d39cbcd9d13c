"""The dates that words such as "yesterday" and "on Monday" mean in a text of a known day."""

import re
from datetime import date
from functools import cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from agent.text.dates import find_dates
from agent.text.language import HAN
from agent.text.numbers import find_values

_LANGUAGES = ("en", "de", "fr", "es", "zh")
_FIXED = {
    ("day", -1): "yesterday|last night|gestern|hier soir|ayer|昨天|昨日|昨晚",
    ("day", 0): "today|tonight|this morning|this afternoon|this evening|heute|aujourd'hui|hoy|今天|今日",
    ("day", 1): "tomorrow|demain|明天|明日",
    ("month", -1): "last month|上个月|上月",
    ("month", 0): "this month|本月",
    ("month", 1): "next month|下个月|下月",
    ("year", -1): "last year|vergangenen jahr|letzten jahr|l'an dernier|año pasado|去年",
    ("year", 0): "this year|diesem jahr|cette année|este año|今年",
    ("year", 1): "next year|nächsten jahr|l'an prochain|próximo año|明年",
}
_SHIFTS = {words: shift for shift, all_words in _FIXED.items() for words in all_words.split("|")}
_PERIOD_WORDS = "|".join(words for words, (unit, _) in _SHIFTS.items() if unit != "day")
_PERIODS = re.compile(
    rf"(?<![a-z])(?<!the )(?<!its )(?<!his )(?<!her )(?<!our )(?<!my )(?<!their )(?<![’']s )"
    r"(?P<link>(?:in|for|of|from|since|until|by|than|during|to|with) )?"
    rf"(?:earlier |later )?(?P<words>{_PERIOD_WORDS})(?P<owner>['’]s)?(?![a-z])",
    re.IGNORECASE,
)
_FORMATS = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%B %Y", "year": "%Y"}


class RelativeDate(NamedTuple):
    words: str
    meanings: tuple[str, ...]
    """A day, month or year, written out. A weekday has two, since only the tense tells the last from the next."""


@cache
def _weekdays() -> dict[str, int]:
    from babel import Locale  # its data takes a tenth of a second to load

    forms = [(language, "wide") for language in _LANGUAGES] + [("zh", "abbreviated")]
    return {name.lower(): n for language, width in forms for n, name in Locale(language).days["format"][width].items()}


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?<![a-z])(?:(?P<fixed>{'|'.join(_SHIFTS)})"
        rf"|(?:(?P<which>last|next) )?(?P<weekday>{'|'.join(_weekdays())})(?![ ,(]{{0,14}};)"
        r"|(?P<count>\d{1,3}|[a-z]{1,9}) (?P<unit>day|week|month|year)s? ago)(?![a-z])"
    )


def relative_dates(text: str, written_on: date) -> list[RelativeDate]:
    """A weekday that has its date beside it is left out."""
    if not 1000 < written_on.year < 9000:
        return []
    matches = _pattern().finditer(find_dates(text.replace(";", ","))[1].lower().replace("’", "'"))
    return list(dict.fromkeys(RelativeDate(m[0], meant) for m in matches if (meant := _meanings(m, written_on))))


def with_periods_named(text: str, written_on: date | None, units: tuple[str, ...] = ("year", "month")) -> str:
    """ "Last year" becomes "in 2025", for a reader who cannot see when the text was written."""

    def named(found: re.Match[str]) -> str:
        unit, count = _SHIFTS.get(found["words"].lower(), ("", 0))
        if unit not in units or found["words"].istitle() or not written_on or not 1000 < written_on.year < 9000:
            return found[0]
        day = written_on + relativedelta(**{f"{unit}s": count})
        if HAN.match(found["words"]):
            return f"{day.year}年" + f"{day.month}月" * (unit == "month")
        link = found["link"] or (
            "" if not found["words"].endswith(("ar", "th")) else "the " if found["owner"] else "in "
        )
        return (link.title() if found[0][0].isupper() else link) + day.strftime(_FORMATS[unit])

    return _PERIODS.sub(named, text)


def _meanings(match: re.Match[str], day: date) -> tuple[str, ...]:
    if match["fixed"]:
        unit, count = _SHIFTS[match["fixed"]]
        counts = [count]
    elif match["weekday"]:
        unit, ahead = "day", (_weekdays()[match["weekday"]] - day.weekday()) % 7
        # "Last Monday" is the latest one, or that of the week before.
        ways = {"last": [ahead - 7, ahead - 14], "next": [ahead, ahead + 7], None: [ahead - 7, ahead] if ahead else [0]}
        counts = [count for count in ways[match["which"]] if -7 - day.weekday() <= count <= 13 - day.weekday()]
        counts = [count for count in counts if count or not match["which"]]
    else:
        numbers = find_values("1" if match["count"] == "a" else match["count"])[1]
        unit, counts = match["unit"], [-int(n.meanings[0]) for n in numbers if n.meanings and n.meanings[0] < 1000]
    return tuple((day + relativedelta(**{f"{unit}s": count})).strftime(_FORMATS[unit]) for count in counts)
