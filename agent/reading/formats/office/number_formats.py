"""A number as its format shows it. xlfmt does the work; the commonest formats take a quicker way."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache, partial

from xlfmt import format_value

Shower = Callable[[float], str]

_LITERAL = r'"[^"]*"|[\\_*].|\[[^\]]*\]'
_FIXED = re.compile(r'(?:"([^"]*)"|\\?([$€£¥]))?(#,##)?0(?:\.(0{1,9}))?(%?)')
_EXACT_BELOW = 1e15


@lru_cache(maxsize=1000)
def shower(code: str, from_1904: bool = False) -> Shower:
    if code.lower() in ("", "general", "@"):
        return _general
    if fixed := _FIXED.fullmatch(code):
        before, commas, places = fixed[1] or fixed[2] or "", "," * bool(fixed[3]), len(fixed[4] or "")
        return partial(_fixed, before, commas, Decimal(10) ** -places, fixed[5])
    return lru_cache(maxsize=10_000)(partial(_formatted, _with_literals_quoted(code), from_1904))


def shown_text(text: str, code: str) -> str:
    """Only a format's fourth section, or an @, applies to text."""
    return str(format_value(text, code)) if code != "@" and ("@" in code or code.count(";") > 2) else text


def is_date(code: str) -> bool:
    return bool(re.search(r"(?i)[dmyhs]", re.sub(_LITERAL, "", _with_codes_quoted(code))))


def _general(value: float) -> str:
    """A whole number keeps all its digits, though a narrow column would show 1.23457E+12."""
    if value.is_integer() and abs(value) < _EXACT_BELOW:
        return str(int(value))
    return text if len(text := repr(value)) <= 11 and "e" not in text else str(format_value(value, "General"))


def _fixed(before: str, commas: str, step: Decimal, percent: str, value: float) -> str:
    if abs(value) >= _EXACT_BELOW:
        return _general(value)
    rounded = (Decimal(f"{value:.15g}") * (100 if percent else 1)).quantize(step, ROUND_HALF_UP)
    return f"{'-' * (rounded < 0)}{before}{abs(rounded):{commas}f}{percent}"


def _formatted(code: str, from_1904: bool, value: float) -> str:
    """Where Excel would fill the cell with #, as for a date before 1900, the bare number says more."""
    try:
        text = format_value(float(f"{value:.15g}"), code, date1904=from_1904).strip()
    except ArithmeticError:
        return _general(value)
    return _general(value) if text.startswith("###") else text


def _with_codes_quoted(code: str) -> str:
    """Programs other than Excel leave the USD of `0.00 USD` bare, where it would be seconds and a day."""
    if not re.search(r"#|(?<![sS]\.)(?<!0)0", re.sub(_LITERAL, "", code)):
        return code
    return re.sub(rf"({_LITERAL}|(?i:general))|[A-Za-z]{{2,}}", lambda found: found[1] or f'"{found[0]}"', code)


def _with_literals_quoted(code: str) -> str:
    """xlfmt drops the dots of dd.mm.yyyy, and knows no Japanese eras."""
    code = _with_codes_quoted(code)
    if not is_date(code):
        return code
    return re.sub(rf"({_LITERAL})|(\.)(?!0)|g+e+", lambda found: found[1] or (r"\." if found[2] else "yyyy"), code)
