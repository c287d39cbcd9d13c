"""Figures with what they measure: "640 g" is a mass, "€49" is money, and "12人" counts people."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from agent.text.figures import Figure, find_figures
from agent.text.language import language_of
from agent.text.money import CURRENCY
from agent.text.words import STOP_WORDS

_CURRENCY_AFTER = re.compile(rf"[多余]? ?[美港欧日]?{CURRENCY}(?! ?\d)")
_SYMBOL = re.compile(r" ?([A-Za-z]{1,4}/[A-Za-z]{1,4}|[kKMGT]i?[A-Z][a-z]{0,2}|[KMGT]bps|Wh|Ah)\b")
"""Of units that are made of others, which no list has: Wh/kg, GWh, MiB."""
_MEASURE_WORD = re.compile(r"[多余]?(人次|[人名位个次家枚块辆架台岁项座场倍])")
"""Chinese counts with one of these."""
_NOUN = re.compile(r"[ -]([^\W\d_]+)")
_NOT_UNITS = STOP_WORDS | {"st", "rd", "pm", "part", "parts", "item", "items", "point", "points"}


class Quantity(NamedTuple):
    text: str
    """With its unit."""
    start: int
    end: int
    value: Decimal | None
    """None for a version."""
    kind: str
    """money, percent, year, count, number, or what the unit measures: mass, length, duration and so on."""
    unit: str
    """The same for "kg" and "kilograms". For a count, the word for what is counted."""

    @property
    def is_measure(self) -> bool:
        return self.kind not in ("money", "percent", "year", "count", "number")


@lru_cache(maxsize=1024)
def quantities_in(text: str) -> tuple[Quantity, ...]:
    """Offsets are in the text's NFKC form. The figures of a date are left out."""
    text, _, figures = find_figures(text)
    language = language_of(text) if figures else ""
    return tuple(_quantity(one, text, language) for one in figures if one.end > one.start and not one.number.incidental)


def unit_after(text: str, end: int, language: str = "en") -> tuple[int, str, str] | None:
    """If a unit of measure stands here, where it ends, what it measures, and its name."""
    pattern, units = _units(language)
    symbol, found = _SYMBOL.match(text, end), pattern.match(text, end)
    name = found and (units.get(found[1]) or units.get(found[1].lower()))
    if found and name and found.end() >= (symbol.end() if symbol else 0):
        return found.end(), name.partition("-")[0], name
    return (symbol.end(), "measure", symbol[1]) if symbol else None


def _quantity(figure: Figure, text: str, language: str) -> Quantity:
    end, kind, unit = figure.end, "number", ""
    if figure.currency:
        end = after.end() if (after := _CURRENCY_AFTER.match(text, end)) and figure.text[0].isdigit() else end
        kind, unit = "money", sign[0] if (sign := re.search(CURRENCY, text[figure.start : end])) else ""
    elif figure.number.percent or text.startswith("‰", end):
        end, kind = end + text.startswith("‰", end), "percent"
    elif figure.is_year and not _SYMBOL.match(text, end):
        end, kind = end + text.startswith("年", end), "year"
    elif measure := unit_after(text, end, language):
        end, kind, unit = measure
    elif counted := _MEASURE_WORD.match(text, end):
        end, kind, unit = counted.end(), "count", counted[1]
    elif (noun := _NOUN.match(text, end)) and noun[1].lower() not in STOP_WORDS:
        kind, unit = "count", noun[1].lower()
    value = figure.number.meanings[0] if figure.number.meanings else None
    return Quantity(text[figure.start : end], figure.start, end, value, kind, unit)


@cache
def _units(language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    """Unicode's names and symbols for units, in this language and in English."""
    from babel import Locale, UnknownLocaleError  # its data takes a tenth of a second to load
    from babel.units import format_unit

    locales = [Locale("en"), Locale("en", "GB")]
    with suppress(UnknownLocaleError):
        locales.append(Locale(language))
    units: dict[str, str] = {}
    for locale in locales:
        for name in map(str, Locale("en").unit_display_names):
            for count, length in ((1, "long"), (2, "long"), (1, "short"), (2, "short")):
                written = format_unit(count, name, length, locale=locale)  # type: ignore[arg-type]
                word = written.removeprefix(str(count)).strip()
                if written[0] == str(count) and word and word.lower() not in _NOT_UNITS and not word[0].isdigit():
                    units.setdefault(word.lower() if len(word) > 3 else word, name)
    words = sorted(units, key=len, reverse=True)
    either = "|".join(f"(?i:{re.escape(word)})" if len(word) > 3 else re.escape(word) for word in words)
    return re.compile(rf"[多余]?[ -]?({either})(?![A-Za-z])"), units
