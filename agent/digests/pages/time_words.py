"""Patterns for ages, durations and dates in folded text, made from the locale data of the common languages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from agent.text import UNSPACED, UNSPACED_CHARACTER, fold

_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ro hu el tr ru uk ar he hi id vi th zh zh_Hant ja ko"
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800, "month": 2629800, "year": 31557600}
_LETTER = rf"[^\W\d_{UNSPACED}]"
START, END = rf"(?<!{_LETTER})", rf"(?!{_LETTER})"
"""Of a word. Scripts without spaces have no word edges to ask for."""

# The locale data has figures only.
_COUNT = (
    rf"(?:(?<![\d.,/-])\d{{1,4}}\+?|{START}(?:an?|one|two|three|four|five|six|(?:a )?few|several|eine[mr]|zwei|drei"
    r"|wenigen|un[aeo]?|unos|deux|trois|quelques|dos|tres|due|uma?|dois|een|en|ett)(?= ))"
)
_HEDGE = rf"(?:{START}(?:about|over|almost|less than|etwa|environ|plus de|mas de|circa|cerca de|около) )?"
_TIME = (
    r"(?:\d\d?(?::\d\d(?::\d\d(?:[.,]\d{1,9})?)?|h\d\d|[.]\d\d(?= uhr)|(?= ?[ap]m\b))(?: ?(?:[ap]m|uhr)\b)?"
    r"(?:z\b|[+-]\d\d:?00(?<!-(?:1[3-9]|2\d):00)| \+\d{4}| \(?(?:utc|gmt|[a-z]{1,2}[sd]?t)\b(?:[+-]\d\d?)?\)?)?"
    r"|\d\d?[时時]\d\d?分(?:\d\d?秒)?)"
)
_JOINT = r"[ ,]{0,3}(?:(?:at|on|um|a|a las|as|alle|om|kl\.?|в|t|[-–|·]) ?)?"


def any_of(words: Iterable[str]) -> str:
    """The longest first. They are grouped by their first letters, so that most are never tried."""
    rests = defaultdict(list)
    for word in sorted(set(words) - {""}, key=lambda word: (-len(word), word)):
        rests[word[0]].append(re.escape(word[1:]))
    return "(?:" + "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in rests.items()) + ")"


class TimeWords:
    def __init__(self) -> None:
        from babel import Locale  # its data takes a while to load

        locales = [Locale.parse(language) for language in _LANGUAGES.split()]
        self.units = {"yrs": _SECONDS["year"], "wks": _SECONDS["week"], "hrs": 3600, "mins": 60, "secs": 1}
        """The length of each in seconds."""
        self._marks: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._marks["future", "before"] = {"en", "em"}  # as common as the longer forms in the data
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        for locale in locales:
            for unit, seconds in _SECONDS.items():
                self._learn(locale._data, unit, seconds)  # babel has no public way to list its patterns

        part = rf"{_COUNT} ?{any_of(self.units)}{END}\.?"
        self.duration_part = re.compile(rf"(\d{{1,4}}) ?({any_of(self.units)}){END}")
        self.duration = re.compile(rf"{_HEDGE}{part}(?:[ ,:]{{0,3}}(?:(?:and|und|et|y|e) )?{part}){{0,4}}")
        self.future = re.compile(self._relative("future"))
        past = self._relative("past")
        just_now = "just now|moments ago|gerade eben|soeben|a l.instant|только что|刚刚|たった今|방금 전"
        short = rf"(?<=[·•] )\d\d?(?:[mhdwy]|mo)(?= ?(?:$|[·•]))|{any_of(self.units)} назад"
        at_time = rf"(?:{_JOINT}{_TIME}(?! ?[-–]))?"
        self.age = re.compile(rf"(?<!than )(?:{START}(?:{just_now}){END}|{past}(?!まで|까지)|{short})")
        self.past_day = re.compile(rf"{START}{any_of(self._named['past'])}{END}{at_time}")
        self.present_day = re.compile(rf"{START}{any_of(self._named['present'])}{END}")
        self.present_time = re.compile(self.present_day.pattern + at_time)

        month = any_of(["sept", *_names(locale.months for locale in locales)]) + END + r"\.?"
        days = [name for name in _names(locale.days for locale in locales) if len(name) > 2 or not name.isascii()]
        weekday = rf"{START}(?:{any_of(days)}{END}|[a-z]{{2}}(?=\.))"
        day, year = r"\d\d?(?:st|nd|rd|th|er|\.)?", r"(?:,? (?:de )?[12]\d{3}(?: г\.)?)?"
        date = (
            r"\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
            rf"|(?:\d{{4}}[年년] ?)?\d\d?[月월] ?\d\d?[日일]|{day}[ -](?:of |de )?{month}(?:-\d{{4}}|{year})"
            rf"|{START}{month} {day}(?![\d:]){year}"
        )
        date = rf"(?:{weekday}\.?,? )?(?<!\d)(?:{date})(?!\d)(?: ?\({weekday}\))?"
        time = rf"(?<!\d){_TIME}(?!\d)"
        self.moment = re.compile(rf"(?:{date}(?:{_JOINT}{time})?|{time}(?:{_JOINT}{date})?)")
        """A date, a time or both."""

    def _learn(self, data: Any, unit: str, seconds: int) -> None:
        for patterns in data["unit_patterns"].get(f"duration-{unit}", {}).values():
            for form, pattern in patterns.items():
                if form != "per" and isinstance(pattern, str) and pattern.startswith("{0}"):
                    self._add_unit(fold(pattern[3:]), seconds)
        for field in filter(None, (data["date_fields"].get(unit + width) for width in ("", "-short", "-narrow"))):
            for tense in ("past", "future"):
                for pattern in field.get(tense, {}).values():
                    self._learn_relative(fold(pattern), tense, seconds)
            for offset, name in field.get("relative", {}).items():
                if offset < 0 or unit in ("day", "second"):
                    self._named["past" if offset < 0 else "future" if offset else "present"] |= _spellings(name)

    def _learn_relative(self, pattern: str, tense: str, seconds: int) -> None:
        """Takes "vor {0} tagen" and "{0} days ago" apart into a unit and the words that mark the tense."""
        before, figure, after = (part.strip() for part in pattern.partition("{0}"))
        if not figure or not after or before in ("+", "-", "−"):
            return
        unit, _, mark = after.partition(" ")
        if not before and not mark and UNSPACED_CHARACTER.match(after):
            unit, mark = after[:-1], after[-1]
        self._add_unit(unit, seconds)
        self._marks[tense, "after" if mark else "before"].add(mark or before)
        self._marks[tense, "also before"].add(before if mark else "")

    def _add_unit(self, name: str, seconds: int) -> None:
        if (name := name.strip(" .")) and name[0].isalpha():
            self.units.setdefault(name, seconds)

    def _relative(self, tense: str) -> str:
        before, after, also = (any_of(self._marks[tense, side]) for side in ("before", "after", "also before"))
        span = self.duration.pattern
        named = f"|{START}{any_of(self._named[tense])}{END}" if tense == "future" else ""
        return rf"(?:{START}{before} ?{span}|(?:{START}{also} )?{span} ?{after}{END}{named})"


def _spellings(name: str) -> set[str]:
    return {fold(name), fold(name).replace("’", "'")}


def _names(calendars: Iterable[Any]) -> Iterator[str]:
    for calendar in calendars:
        for width in ("wide", "abbreviated"):
            yield from (fold(name).rstrip(".") for name in calendar["format"][width].values() if name[0].isalpha())


@cache
def time_words() -> TimeWords:
    return TimeWords()
