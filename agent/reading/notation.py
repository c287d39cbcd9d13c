"""Writes raised text and formulas on one line, so that no figure runs into its neighbour."""

import re

ORDINAL = re.compile("st|nd|rd|th|e|er|re|ère|ème|nde?|o|º|ª")
"""Raised after a number, these are no power."""
_RAISED = dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))


def raised(text: str) -> str | None:
    """As a superscript, so that 10⁶ does not read as 106. None if it has no such form."""
    return "".join(_RAISED[sign] for sign in text) if all(sign in _RAISED for sign in text) else None


def term(text: str) -> str:
    """In brackets, unless it is one number or letter: b/2a is not b/(2a)."""
    return text if re.fullmatch(r"[\d.,]*|[^\W\d]|\([^()]*\)", text := text.strip()) else f"({text})"


def above(text: str) -> str:
    return text and (raised(text) or f"^{term(text)}")


def superscript(text: str) -> str:
    """Raised text in prose: a power, or the marks of notes. "1st" and "[1]" stay, but no digit joins a number."""
    if all(marks := [raised(mark.strip()) or "" for mark in text.split(",")]):
        return ",".join(marks)
    return above(text) if any(map(str.isdigit, text)) and not text.startswith("[") else text


def below(text: str) -> str:
    return text and f"_{term(text)}"
