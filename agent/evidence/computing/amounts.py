"""Reads a column's cells as exact numbers. What a comma, a point or an "m" means is decided for the whole column."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from agent.text import find_values
from agent.text.money import ANY_CURRENCY, CURRENCY

_CELL = re.compile(
    r"(?P<before>[^\d.,]{0,12}|\D{1,11}(?<=[^\W\d]\.) ?)(?P<digits>[.,]?\d(?:[\d.,'’ ]{0,40}\d)?)(?:[.,][-–]{0,2})?"
    r"(?P<exponent>[eE][-+]?\d\d?)?(?P<after>\D{0,30}|\D{0,24}[^\W\d]\d[^\W\d]?)"
)
_NOTE_MARKS = re.compile(r"(?: ?(?:[*†‡]|\[\w{1,3}\])|(?<=[\d)%])(?<!\b10)[¹²³⁴-⁹]){1,4}$")
_BEFORE = re.compile(rf"(?P<sign>[-−–+] ?)?(?P<currency>{CURRENCY})? ?(?P<late_sign>[-−–+])? ?")
_AFTER = re.compile(r"(?P<word>[^\W\d]++)\.? ?(?P<rest>.*)")
_UNIT = re.compile(r"(?:[^\W\d]|[%‰°/$€£¥₹])[\w%°/$€£¥₹. ]*")
_SPELLINGS = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{mark}]\d+)?")
    for mark, group in (".,", ",.")
}
_TO_PLAIN = {mark: str.maketrans(mark, ".", f"{group} '’") for mark, group in (".,", ",.")}
_NARROWED = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
"""Full-width digits and signs. NFKC would also turn a note's raised figure into a digit."""
_SAME_CURRENCY = {"eur": "€", "euro": "€", "euros": "€", "gbp": "£", "usd": "$", "us$": "$", "dollars": "$"}
_ALSO_UNITS = ("m", "b", "t", "T")
"""Metres, bits and tonnes, unless the column holds money or another scale."""


class Style(NamedTuple):
    """What stands around a cell's digits."""

    currency: str = ""
    scale: str = ""
    power: int = 0
    measure: str = ""

    @property
    def unit(self) -> str:
        return f"{self.currency} {self.measure}".strip()


_BARE = Style()


class Amount(NamedTuple):
    value: Decimal
    style: Style


class _Written(NamedTuple):
    digits: str
    exponent: str
    is_negative: bool
    style: Style


@dataclass
class Amounts:
    by_cell: dict[str, Amount] = field(default_factory=dict)
    doubt: str = ""
    """Why the values cannot be relied on."""
    assumption: str = ""
    """How they were read, if the table does not settle it."""


def read_amounts(cells: Iterable[str], marks_elsewhere: Callable[[], set[str]] = set) -> Amounts:
    """`marks_elsewhere` gives the decimal marks of the table's other columns, for one that does not show its own."""
    written = {cell: parts for cell in cells if (parts := _written(cell))}
    amounts = Amounts()
    mark = _decimal_mark([parts.digits for parts in written.values()], marks_elsewhere, amounts)
    styles = {parts.style for parts in written.values()}
    has_scales = any(style.currency or (style.scale and style.scale not in _ALSO_UNITS) for style in styles)
    is_spelled, to_plain = _SPELLINGS[mark].fullmatch, _TO_PLAIN[mark]
    for cell, (digits, exponent, is_negative, style) in written.items():
        if not digits.isdecimal():
            if not is_spelled(digits):
                continue
            digits = digits.translate(to_plain)
        if style.power and not has_scales:
            style = Style(measure=f"{style.scale} {style.measure}".strip())
        if style.power:
            exponent = f"e{int(exponent[1:] or 0) + style.power}"
        amounts.by_cell[cell] = Amount(Decimal(f"{'-' * is_negative}{digits}{exponent}"), style)
    return amounts


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells cannot be read without."""
    return set(_proofs(parts.digits for cell in cells if (parts := _written(cell))))


def is_currency(text: str) -> bool:
    return bool(ANY_CURRENCY.fullmatch(text))


def names_currency(text: str) -> bool:
    return bool(ANY_CURRENCY.search(text.replace("_", " ").upper()))


@lru_cache(maxsize=1000)
def power_of(word: str) -> int:
    """6 for "million" or "m"; 0 for a word that is no scale."""
    numbers = find_values(f"1{word}")[1]
    return numbers[0].meanings[0].adjusted() if numbers and numbers[0].text == f"1{word}" else 0


def written_as(value: Decimal, styles: Collection[Style]) -> str:
    """With a decimal point, in the unit of the cells that it came from, and in their scale if they share one."""
    currency, measure = max(style.currency for style in styles), max(style.measure for style in styles)
    scale = ""
    if len({style.power for style in styles}) == 1:
        shared = max(styles)
        value, scale = value.scaleb(-shared.power), shared.scale
    size = abs(value)
    digits = f"{size:,f}" if size >= 10_000 else f"{size:f}"  # so that a year has no comma
    before = f"{currency} " if currency[-1:].isalpha() else currency
    after = (scale if len(scale) < 2 else f" {scale}") + (measure if measure in ("", "%") else f" {measure}")
    return f"{'-' * (value < 0)}{before}{digits}{after}"


def _written(cell: str) -> _Written | None:
    if len(cell) > 80:
        return None
    cell = cell if cell.isascii() else cell.translate(_NARROWED)
    if cell.replace(".", "", 1).isdecimal() and cell[-1] != ".":
        return _Written(cell, "", False, _BARE)
    found = _CELL.fullmatch(cell if cell[-1:].isdecimal() else _NOTE_MARKS.sub("", cell))
    around = found and _around(found["before"], found["after"])
    return _Written(found["digits"], found["exponent"] or "", *around) if found and around else None


@lru_cache(maxsize=1000)
def _around(before: str, after: str) -> tuple[bool, Style] | None:
    """Whether the number is negative, and its style. None if these words make it no exact number, as "<" does."""
    is_bracketed = "(" in before and ")" in after
    if is_bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    after = after.strip()
    has_late_minus = after.endswith(("-", "−"))
    after = after.rstrip("-− ")
    if not (start := _BEFORE.fullmatch(before.strip())):
        return None
    currency, scale = start["currency"] or "", ""
    if (word := _AFTER.fullmatch(after)) and power_of(word["word"]) and not word["rest"].startswith("/"):
        scale, after = word["word"], word["rest"]
    if not currency and is_currency(after):
        currency, after = after, ""
    if after and not _UNIT.fullmatch(after):
        return None
    is_negative = is_bracketed or has_late_minus or (start["sign"] or start["late_sign"] or "+")[0] != "+"
    measure = (
        "%" if after and any(number.percent for number in find_values(f"1 {after}")[1]) and len(after) < 10 else after
    )
    currency = _SAME_CURRENCY.get(currency.lower(), currency)
    return is_negative, Style(currency, scale, power_of(scale) if scale else 0, measure)


def _proofs(numerals: Iterable[str]) -> dict[str, str]:
    """For each decimal mark, a numeral that can be read only with it."""
    proofs: dict[str, str] = {}
    for digits in numerals:
        if not digits.isdecimal():
            with_point, with_comma = _SPELLINGS["."].fullmatch(digits), _SPELLINGS[","].fullmatch(digits)
            if bool(with_point) != bool(with_comma):
                proofs.setdefault("." if with_point else ",", digits)
    return proofs


def _decimal_mark(numerals: list[str], marks_elsewhere: Callable[[], set[str]], amounts: Amounts) -> str:
    proofs = _proofs(numerals)
    if len(proofs) == 2:
        amounts.doubt = f'it has both decimal points and decimal commas: "{proofs["."]}" and "{proofs[","]}"'
    if proofs:
        return max(proofs)
    open_ones = [digits for digits in numerals if digits[-4:-3] in (".", ",") and _SPELLINGS["."].fullmatch(digits)]
    if not open_ones:
        return "."
    example, whole = open_ones[0], [digits for digits in numerals if digits.isdecimal() and int(digits)]
    if len(elsewhere := marks_elsewhere()) == 1:
        mark = elsewhere.pop()
    elif "," in example:
        mark = "."  # far more tables part thousands with a comma than give three decimals after one
    elif not whole or any(len(digits) > 3 for digits in whole):
        mark = "."
    elif any(digits.endswith("0") for digits in open_ones):
        mark = ","  # no format for decimals gives both 950 and 1.250
    else:
        amounts.doubt = f'nothing shows whether the point in "{example}" marks thousands or decimals'
        return "."
    if not (mark == "." and "," in example):
        amounts.assumption = f'"{example}" is read as {"a decimal" if mark in example else "thousands"}'
    return mark
