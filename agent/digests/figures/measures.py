"""Figures with all that makes two of them comparable: currency or unit, and what they are for."""

import re
from decimal import Decimal
from typing import NamedTuple

from agent.text import STOP_WORDS, Quantity, language_of, normalized, quantities_in, unit_after, unit_of
from agent.text.money import ANY_CURRENCY, CURRENCY, price_value

_NAMES = {
    "$": "dollar dollars buck bucks",
    "USD": "us$ usd$ 美元",
    "CAD": "c$ ca$ cad$",
    "AUD": "a$ au$ aud$",
    "NZD": "nz$",
    "SGD": "s$ sg$",
    "HKD": "hk$",
    "TWD": "nt$",
    "MXN": "mx$",
    "BRL": "r$",
    "EUR": "€ euro euros 欧元",
    "GBP": "£ pound pounds quid",
    "JPY": "円 yen 日元",
    "CNY": "元 rmb yuan",
    "INR": "₹ rs rupee rupees",
    "CHF": "fr franc francs",
    "PLN": "zł zloty",
    "CZK": "kč",
    "RUB": "₽ руб рублей рубля р",
    "KRW": "₩ 원",
    "TRY": "₺ tl",
    "KR": "kr kronor kroner",
}
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}
_SHARED = {"$": {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"}, "¥": {"JPY", "CNY"}, "KR": {"SEK", "NOK", "DKK"}}
"""Signs that several currencies use."""
POINT_OR_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_CURRENCY_AFTER = re.compile(
    rf"(?:[.,][-–]{{1,2}})? ?(?P<name>[美欧日]元|{CURRENCY}(?! ?\d)"
    r"|(?i:usd|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln|bucks?|quid|pounds?|yen|yuan|rupees?|francs?|zloty|kron[eo]r)\b)"
)
_SMALL_CODE = re.compile(r"(?<![a-z])(?:usd|eur|gbp|chf|jpy|cny)(?![a-z])")
"""As the keys of data have them: "price_usd"."""
_CENTS = re.compile(r" ?(?:cents?\b|¢)")
_PER = re.compile(
    r" ?(?:/ ?|\b(?:per|an?|each|pro|par|por|al|im) )(?P<count>1(?:0{1,3}|,000)?[kKM]? ?)?(?P<word>[^\W\d_]+)", re.I
)
_PERIODS = {
    "duration-month": "mo mth month months monat mois mes mese mês 月",
    "duration-year": "yr year years annum jahr an año anno 年",
}
_PERIOD_OF = {word: period for period, words in _PERIODS.items() for word in words.split()}
_BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,20})[)\]]")


class Dimension(NamedTuple):
    """What a figure is counted in. Nothing is ever converted."""

    currency: str = ""
    unit: str = ""
    """ "%", or a unit of measure."""
    period: str = ""
    per: str = ""
    """A unit of measure that it is for: the kWh of "$60/kWh"."""

    @property
    def in_words(self) -> str:
        """CLDR's names begin with what they measure: "energy-kilowatt-hour"."""
        parts = [self.currency.strip("?") or self.unit, self.per, self.period]
        return " / ".join(part.partition("-")[2] or part for part in parts if part)

    def is_same(self, other: "Dimension") -> bool:
        """As one page would write it on two days. A bare "$" that becomes "CA$" is another currency."""
        own, others = ("USD" if one.currency == "$" else one.currency for one in (self, other))
        return own == others and self[1:] == other[1:]

    def admits(self, found: "Dimension") -> bool:
        """Whether a figure can be what somebody meant by this. People, and pages, leave out the obvious."""
        pair = (self.currency, found.currency)
        is_shared = any(one in _SHARED.get(sign, ()) for sign, one in (pair, pair[::-1]))
        return (
            (self.currency in ("", found.currency) or is_shared)
            and self.unit in ("", found.unit)
            and self.per in ("", found.per)
            and (self.period == found.period or not (self.period and found.period))
        )


class Measure(NamedTuple):
    text: str
    start: int
    end: int
    """In the text's NFKC form, and with what it is for."""
    value: Decimal
    dimension: Dimension
    is_year: bool = False
    """As far as its digits tell."""


def measures_in(text: str) -> list[Measure]:
    text, found = normalized("NFKC", text), list[Measure]()
    for quantity in quantities_in(text):
        if quantity.value is not None and (not found or quantity.start >= found[-1].end):
            found.append(_measure(quantity, quantity.value, text))
    return found


def under_header(measure: Measure, header: str) -> Measure:
    """With the currency, scale and unit that words such as "Price ($/kWh)" give the figures under them."""
    own, said = measure.dimension, unit_of(header)
    named = [unit for words in _BRACKETED.findall(header) if (unit := _unit_named(words))]
    code = _SMALL_CODE.search(header)
    is_bare = not (own.currency or own.unit)
    currency = currency_code(said.currency or (code[0] if code else "")) if is_bare and not said.percent else ""
    unit = ("%" if said.percent else "".join(named[:1])) if is_bare and not currency else ""
    first = _PER.search(header)
    period, per = _per(header, first.start())[1:] if first else ("", "")
    dimension = Dimension(own.currency or currency, own.unit or unit, own.period or period, own.per or per * (not unit))
    is_scaled = not own.unit and bool(re.search(r"\d ?[^\W\d]", ANY_CURRENCY.sub("", measure.text)))
    value = measure.value if is_scaled else measure.value.scaleb(said.power)
    return measure._replace(value=value, dimension=dimension, is_year=measure.is_year and not any(dimension))


def currency_code(written: str) -> str:
    name = written.replace(" ", "").rstrip(".").lower()
    # Other capitals before a dollar sign are the end of a product's name.
    return _CODES.get(name) or ("$" if name.endswith("$") else name.upper())


def _measure(quantity: Quantity, value: Decimal, text: str) -> Measure:
    end, currency, unit, value = quantity.end, "", "", _with_points(quantity, value, text)
    if quantity.kind == "money" and quantity.unit:
        currency = currency_code(named[0] if (named := re.search("[美欧日]元", quantity.text)) else quantity.unit)
    digits_end = quantity.start + len(quantity.text.rpartition(" ")[0] if quantity.is_measure else quantity.text)
    if (after := _CURRENCY_AFTER.match(text, digits_end)) and (not currency or currency in _SHARED):
        end, currency = after.end(), currency_code(after["name"])
    elif not currency and (cents := _CENTS.match(text, end)):
        end, currency, value = cents.end(), "$", value / 100
    elif quantity.kind == "percent":
        unit = "%"
    elif quantity.is_measure:
        unit = quantity.unit
    elif quantity.kind in ("count", "year") and (word := re.compile(r" ?([^\W\d_]+(?:/\w+)?)").match(text, end)):
        unit = _unit_named(word[1]) if word[1].islower() and len(word[1]) > 1 and word[1] != "in" else ""
        is_counted_per = word[1] == quantity.unit and _per(text, word.end())[0] > word.end()
        end = word.end() if unit or is_counted_per else end
    end, period, per = _per(text, end)
    dimension = Dimension(currency, unit, period, per)
    is_year = quantity.kind == "year" and not any(dimension)
    return Measure(text[quantity.start : end], quantity.start, end, value, dimension, is_year)


def _with_points(quantity: Quantity, value: Decimal, text: str) -> Decimal:
    """ "1.299 €" and "12.500 Stück" are thousands, but "$1.299" and the "1.085 USD" of an English sentence are not."""
    if not (digits := POINT_OR_THOUSANDS.fullmatch(ANY_CURRENCY.sub("", quantity.text).strip())):
        return value
    if quantity.kind != "money":
        return value if language_of(text) in ("en", "zh", "ja", "ko") else price_value(digits[0])
    is_english = not STOP_WORDS.isdisjoint(text.lower().split()) and language_of(text) == "en"
    is_decimal = quantity.text[0] in "$£" or (is_english and (quantity.text[0] == "€" or quantity.unit.isupper()))
    return value if is_decimal else price_value(digits[0])


def _per(text: str, end: int) -> tuple[int, str, str]:
    """Where "per seat / month" ends, its period, and its unit of measure."""
    period = per = ""
    at = end
    while found := _PER.match(text, at):
        unit, at = _PERIOD_OF.get(found["word"].lower()) or _unit_named(found["word"]), found.end()
        if unit.startswith("duration") and not found["count"]:
            period = period or unit
        elif unit or found["count"]:
            per = per or f"{found['count'] or ''}{unit}".replace(" ", "")
        elif found[0].lstrip().lower().startswith(("a ", "an ")) and not _PER.match(text, at):
            break  # "$5 a few years ago"
        end = at
    return end, period, per


def _unit_named(word: str) -> str:
    """People type "kwh" and "gb"."""
    small = [word[0] + word[1:].title(), word[:2].upper() + word[2:], word.title()] if word.islower() else []
    for spelling in [word, *(small if 1 < len(word) < 4 or "/" in word else [])]:
        if (found := unit_after(spelling, 0)) and found[0] == len(spelling):
            return found[2]
    return ""
