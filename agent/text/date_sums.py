"""Sums with dates: a date moved by some time, and the time between two dates."""

import re
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from agent.text.dates import ISO_DAY, DateMention, find_dates

_SYNTAX = "write a sum with dates as 2026-10-20 + 18 months, or 2028-08-18 - 2027-02-18"
_LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
_STEP = re.compile(rf"([+-]|,|and)? ?(\d{{1,6}}(?:\.\d+)?|an?|one)[ -]?(?:calendar )?({'|'.join(_LENGTHS)})s?\b ?")
_BETWEEN = re.compile(r"(?:[a-z ]{0,20})?; ?(-|to|and|until) ?;(?: ?(?:in )?(?:day|week|month|year)s)?")
_YEAR_AND_MONTH = re.compile(r"(?<![\d.-])((?:19|20)\d\d)-(0[1-9]|1[0-2])(?![\d.-])")
_DAYS_A_YEAR = 365.25


@dataclass(frozen=True)
class Span:
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days

    @property
    def lengths(self) -> dict[str, float]:
        """The whole of it in each unit. Months and years follow the calendar."""
        whole = relativedelta(self.last, self.first)
        months = whole.years * 12 + whole.months + whole.days * 12 / _DAYS_A_YEAR
        return {"day": self.days, "week": self.days / 7, "month": months, "quarter": months / 3, "year": months / 12}

    @property
    def remainders(self) -> dict[str, int]:
        """As in "1 year, 6 months and 3 days"."""
        whole = relativedelta(self.last, self.first)
        return {"month": whole.months, "day": whole.days}


@dataclass(frozen=True)
class DateSum:
    dates: list[str]
    """Those that it starts from, as written."""
    steps: list[tuple[float, str]]
    """How many of which unit it adds or takes away."""
    result: date | Span
    to_the_day: bool
    """False if a date was only a month."""

    def __str__(self) -> str:
        if isinstance(self.result, date):
            return f"{self.result}" if self.to_the_day else f"{self.result:%B %Y}"
        lengths = self.result.lengths
        unit = "year" if lengths["year"] >= 3 else "month" if lengths["month"] >= 2 else "week"
        longer = f"{round(lengths[unit], 1):g} {unit}s"
        days = f"{self.result.days} day{'s' * (self.result.days != 1)}"
        return longer if not self.to_the_day else f"{days} ({longer})" if self.result.days > 7 else days


def date_sum(expression: str) -> DateSum | None:
    """None if it has no date. Raises ValueError, with the right form in its message, if it cannot be done."""
    expression = _YEAR_AND_MONTH.sub(r"\1年\2月", re.sub(r"[−–]|\bminus\b", "-", expression)).replace("plus", "+")
    # 1500 - 10 - 5 and 1200/12/4 are arithmetic, though both could be dates.
    mentions, rest = find_dates(re.sub(r" ([-/]) ", r"  \1  ", expression))
    is_plain = any(not re.fullmatch(r"[\d/.-]+", m.text) or ISO_DAY.fullmatch(m.text) for m in mentions)
    if not mentions or not (is_plain or _STEP.search(rest)):
        return None
    days = [_day(mention) for mention in mentions]
    written = [re.sub(r"\d{4}年\d\d月$", f"{day:%B %Y}", m.text) for m, day in zip(mentions, days, strict=True)]
    to_the_day = all(mention.full_dates for mention in mentions)
    rest = " ".join(re.sub(r"[()]", " ", rest).lower().split())
    if len(days) == 2 and _BETWEEN.fullmatch(rest):
        return DateSum(written, [], Span(min(days), max(days)), to_the_day)
    if len(days) > 1 or not rest.startswith(";"):
        raise ValueError(_SYNTAX)
    return DateSum(written, *_moved(days[0], rest[1:].strip()), to_the_day)


def _day(mention: DateMention) -> date:
    if len(days := mention.full_dates) == 1:
        return days[0]
    month, day = min(mention.meanings)
    if mention.year and day is None:
        return date(mention.year, month, 1)
    raise ValueError(f"{mention.text} is not one day of the calendar; {_SYNTAX}")


def _moved(day: date, words: str) -> tuple[list[tuple[float, str]], date]:
    steps: list[tuple[float, str]] = []
    at, sign = 0, 0
    while step := _STEP.match(words, at):
        at, sign = step.end(), {"+": 1, "-": -1}.get(step[1], sign)
        count, unit = float(step[2]) if step[2][0].isdigit() else 1, step[3]
        length = _LENGTHS[unit]
        months, days = (length.years * 12 + length.months) * count, length.days * count
        if not sign or months % 1 or days % 1:
            raise ValueError(f"only whole days or months can be added; {_SYNTAX}" if sign else _SYNTAX)
        try:
            day += relativedelta(months=sign * int(months), days=sign * int(days))
        except (OverflowError, ValueError) as error:
            raise ValueError("the date is outside the calendar") from error
        steps.append((count, unit))
    if at < len(words) or not steps:
        raise ValueError(_SYNTAX)
    return steps, day
