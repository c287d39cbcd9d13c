"""Calendar dates: finding them in text, reading one from a timestamp or from what a person typed, and writing one."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache

EDIT_DATE_MARGIN = timedelta(days=3)
"""Pages carry the date of their last edit, so one dated a little after a day may have existed on it."""
_MONTH_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "ru")
_ABBREVIATED_LANGUAGES = ("en", "de", "es")
"""The other languages' abbreviations include English words, such as "set", "out" and "mag"."""
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?!\d)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_NUMBER_START = r"(?<!\d)(?<!\d[.,:])"
_COMPACT = re.compile(r"\A(?:D:)?([12]\d{3})(\d\d)(\d\d)(?=$|T|\d{4})", re.I)
_LONE_YEAR = re.compile(r"(?<![\d.,$])(?:19|20)\d\d(?![\d%]|[.,]\d)")
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
TIME_OF_DAY = re.compile(
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z| ?[+-]\d\d:?\d\d| (?:utc|gmt|[a-z]{1,2}[sd]?t)\b)?", re.I
)
_TYPED_TIME = re.compile(rf"(?<=[\d ])T[\d:.+Z-]+$|{TIME_OF_DAY.pattern}|\d\d? ?[ap]m\b", re.I)
WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b", re.I)


@dataclass(frozen=True)
class DateMention:
    """A date as a text gives it, which may be in part."""

    text: str
    start: int
    year: int | None
    meanings: frozenset[tuple[int, int | None]]
    """Month and day. 03/04/2025 can mean two; "March 2025" has no day."""

    @property
    def full_dates(self) -> list[date]:
        """The days that it can mean. There are none if it is partial or impossible."""
        found = []
        for month, day in self.meanings:
            with suppress(ValueError):
                found.append(date(self.year or 0, month, day or 0))
        return sorted(found)

    def is_matched_by(self, other: "DateMention", other_years: set[int]) -> bool:
        """A date without its year may take one that stands elsewhere in the text."""
        if self.year and (self.year != other.year if other.year else self.year not in other_years):
            return False
        return any(month == m and day in (None, d) for month, day in self.meanings for m, d in other.meanings)


@cache
def month_numbers(*languages: str) -> dict[str, int]:
    """By lower-case name or abbreviation; without `languages`, in all whose dates are read."""
    from babel import Locale  # its data takes a tenth of a second to load

    return {
        name.lower().rstrip("."): number
        for language in languages or _MONTH_LANGUAGES
        for width in (("wide", "abbreviated") if language in _ABBREVIATED_LANGUAGES else ("wide",))
        for number, name in Locale(language).months["format"][width].items()
    }


def is_month_or_day(word: str, *languages: str) -> bool:
    return word.lower() in month_numbers(*languages) or (word.lower().endswith("day") and bool(WEEKDAY.fullmatch(word)))


@cache
def _patterns(with_names: bool) -> list[re.Pattern[str]]:
    """Earlier ones take their text first."""
    name, number = rf"\b(?P<month>{'|'.join(month_numbers())})\b\.?", r"(?P<month>1[0-2]|0?[1-9])"
    numeric = (
        rf"{_NUMBER_START}{_YEAR}(?P<mark> ?[-/.] ?){number}(?:(?P=mark)|(?<=-\d\d)/){_DAY}(?:T[\d:.]+Z?)?",
        rf"(?:{_YEAR} ?[年년] ?)?(?<!\d){number} ?[月월](?: ?{_DAY}(?: ?[日号일]|(?=$| \d\d?:)))?",
        rf"{_NUMBER_START}(?P<either>3[01]|[12]\d|0?[1-9])(?P<mark>[-/.]){_DAY}(?P=mark){_YEAR}",
    )
    named = (
        rf"{_NUMBER_START}{_DAY}-{name}-{_YEAR}",
        rf"{name} {_DAY},? {_YEAR}",
        rf"{_NUMBER_START}{_DAY}\.? (?:of |de )?{name}(?! \d\d?\b)(?:,? (?:de )?{_YEAR})?",
        rf"{name} {_DAY}(?![.,]\d|%)",
        rf"{name},? (?:of |de )?{_YEAR}",
    )
    return [re.compile(pattern, re.IGNORECASE) for pattern in (numeric + named if with_names else numeric)]


def find_dates(text: str) -> tuple[list[DateMention], str]:
    """The dates in their order, and the text with each blanked out."""
    found: list[DateMention] = []

    def take(match: re.Match[str]) -> str:
        parts = match.groupdict()
        if not (meanings := _months_and_days(parts)):
            return match[0]
        year = int(parts["year"]) if parts.get("year") else None
        found.append(DateMention(match[0].strip(), match.start(), year, frozenset(meanings)))
        return ";".center(len(match[0]))

    if re.search(r"\d", text):
        # Looking for a hundred names at every word is slow, and few texts have one.
        has_name = not month_numbers().keys().isdisjoint(re.findall(r"[^\W\d]+", text.lower()))
        for pattern in _patterns(has_name):
            text = pattern.sub(take, text)
    return sorted(found, key=lambda mention: mention.start), text


def _months_and_days(parts: dict[str, str]) -> list[tuple[int, int | None]]:
    day = int(parts["day"]) if parts.get("day") else None
    if parts.get("either") and day:
        # With dots, the day always comes first.
        pairs = [(day, int(parts["either"])), (int(parts["either"]), day)][: 1 if parts["mark"] == "." else 2]
        return [pair for pair in pairs if pair[0] <= 12]
    month, year = parts["month"], parts.get("year")
    # These are also English words, so they are months only in a fuller date.
    if (month in ("may", "march", "mar") and not year) or (month.lower() == "ago" and not (day and year)):
        return []
    number = int(month) if month.isdecimal() else month_numbers().get(month.lower())
    return [(number, day)] if number else []


def _full_dates(text: str) -> list[tuple[date, int]]:
    mentions = find_dates(_COMPACT.sub(r"\1-\2-\3 ", text))[0] if re.search(r"[12]\d{3}", text) else []
    return [(days[0], mention.start) for mention in mentions if len(days := mention.full_dates) == 1]


def parse_date(text: object) -> date | None:
    """The first full and unambiguous date, on the writer's calendar: no time zone is applied. None for a non-string."""
    if not isinstance(text, str):
        return None
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    return next((day for day, _ in _full_dates(text)), None)


def find_publication_date(text: str) -> tuple[date, int] | None:
    """With its offset. Unset clocks give 1970, and a date ahead of today is an event's or a mistake."""
    latest = datetime.now(UTC).date() + timedelta(days=2)
    return next((found for found in _full_dates(text) if date(1970, 1, 2) < found[0] <= latest), None)


def publication_date(text: str) -> date | None:
    return found[0] if (found := find_publication_date(text)) else None


def parse_typed_date(text: str) -> date:
    """For text that is one date and no more, in any usual spelling. Raises ValueError with a message for the typist."""
    if len(text) > 80:
        raise ValueError(f'"{text[:80]}…" is not a date. Write it as 2026-03-31.')
    bare = re.sub(r"^(\d\d)(?= ?年)", r"20\1", _COMPACT.sub(r"\1-\2-\3 ", text.strip()))
    bare = WEEKDAY.sub(" ", _TYPED_TIME.sub(" ", bare))
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th|er)|\b(?:of|de|at)\b|[年月日]", " ", bare))
    if re.fullmatch(r"\d{6}", bare.strip()):
        parts = re.findall(r"\d\d", bare)
    orders = [parts]
    if len(parts) == 3 and not re.search(r"\d{4}", " ".join(parts)):  # A year of two digits may stand at either end.
        ends = [end for end in (0, 2) if re.fullmatch(r"\d\d", parts[end])]
        orders = [[*parts[:end], str(datetime.strptime(parts[end], "%y").year), *parts[end + 1 :]] for end in ends]
    days = sorted({day for order in orders for day in _days_meant(order, "." if "." in bare else "-")})
    if len(days) == 1:
        return days[0]
    if days:
        raise ValueError(f'"{text}" could be {" or ".join(map(str, days))}. Write it year first, with all four digits.')
    problem = "lacks a day, month or year" if len(parts) < 3 and re.search(r"\b\d{1,4}\b", bare) else "is not a date"
    raise ValueError(f'"{text}" {problem}. Write it as 2026-03-31.')


def _days_meant(parts: list[str], mark: str) -> list[date]:
    year_last = sorted(parts, key=lambda part: part.isdecimal() and len(part) == 4)
    mentions, rest = find_dates(mark.join(parts) if all(map(str.isdecimal, parts)) else " ".join(year_last).title())
    days = mentions[0].full_dates if len(mentions) == 1 and rest.strip() == ";" else []
    return days or (_days_meant(parts, "-") if mark == "." else [])  # 12.31.2026 can only have its month first


def years_in(text: str) -> set[int]:
    return {int(year) for year in _LONE_YEAR.findall(text)}


def format_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
