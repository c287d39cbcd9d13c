"""The scale, currency or percent sign that a header or caption gives the figures under it."""

import re
from functools import lru_cache
from typing import NamedTuple

from agent.text.money import ANY_CURRENCY, CURRENCY
from agent.text.numbers import POWERS, SCALE
from agent.text.words import normalized

THOUSANDS_MARK = re.compile(r"(?<![\d.,])(?<!\d[ '’])['’]?000(?:,000)?(?:['’]?s)?(?![\d.,]\d|\d)")
"""As in "$000" and "£'000", where the digits are no figure."""

_OTHER_POWERS = {"thousands": 3, "milliers": 3, "miles": 3, "tsd": 3, "тыс": 3, "mm": 6, "mln": 6, "mill": 6}
_SCALE_WORD = re.compile(
    rf"(?P<word>{THOUSANDS_MARK.pattern}|(?<![a-z])(?:{'|'.join(_OTHER_POWERS)}|{SCALE}|[kmb])(?![a-z]))\.?", re.I
)
_GLUED = re.compile(r"\b(?:([TkKM])(EUR|USD|CHF|SEK|NOK|DKK|GBP)|([A-Z]{3})(m|bn|k))\b")
_PART_OF_FIGURE = re.compile(r"(?:\d[ -]?|(?:\b(?:per|pro|par|por|je|a)|/|每) ?)$", re.I)
_CURRENCY_BEFORE = re.compile(rf"{CURRENCY}[ ,]{{0,2}}$")
_OPENING = re.compile(r"(?:\b(?:in|en|em)|[(\[]|[单単]位 ?:(?: ?人民币)?) ?$", re.I)
_UNIT_AFTER = re.compile(rf" ?(?:of |de |d')?(?:[A-Z.]{{2,4}} |[美港欧日])?{CURRENCY} ?(?:$|[^\w ])")
_PERCENT = re.compile(r"(?:(?<!\d)(?<!\d )|(?<=\b(?:19|20)\d\d ))(?:%|\b(?:per ?cent(?:age)?|pct|prozent)\b)", re.I)
_EXCEPTION = re.compile(r"\b(?:except|unless|außer|sauf|excepto)\b", re.I)


class Unit(NamedTuple):
    power: int = 0
    """Of ten, where the words plainly give a scale."""
    possible_powers: frozenset[int] = frozenset()
    """Scales that they may give: "(m)" could be metres, and "Millions affected" a title."""
    currency: str = ""
    percent: bool = False
    exceptions: str = ""
    """The words from "except" on."""


@lru_cache(maxsize=2048)
def unit_of(label: str) -> Unit:
    """Of words such as "Revenue (€m)", "in thousands, except per share", "万元" or "Margin (%)"."""
    label = _GLUED.sub(_unglued, normalized("NFKC", label).replace("_", " "))
    rule = _EXCEPTION.split(label, maxsplit=1)[0]
    sure, possible = [], set()
    for match in _SCALE_WORD.finditer(label):
        word = match["word"].lower()
        before, after = label[max(0, match.start() - 12) : match.start()], label[match.end() : match.end() + 24]
        if _PART_OF_FIGURE.search(before) and not re.search(r"\b(?:19|20)\d\d $", before):
            continue
        power = POWERS.get(word) or _OTHER_POWERS.get(word) or word.count("0")
        # A letter is a scale only beside a currency, and "miles" and "mm" are lengths.
        is_doubtful = (len(word) == 1 and word.isascii()) or word in ("miles", "mm", "mil", "mill", "兆")
        is_opened = bool(_OPENING.search(before))
        is_sure = bool(_CURRENCY_BEFORE.search(before)) or "0" in word
        # "M€" is a unit, but "Class B $" is a name with one.
        is_sure |= bool(_UNIT_AFTER.match(after)) and (len(word) > 1 or is_opened or not after.startswith(" "))
        if (is_sure or (is_opened and not is_doubtful)) and match.start() < len(rule):
            sure.append(power)
        elif is_opened or not is_doubtful or not after:
            possible.add(power)
    currency = ANY_CURRENCY.search(rule)
    power = sure[0] if len(set(sure)) == 1 else 0
    others = frozenset({*possible, *sure} - {power})
    return Unit(power, others, currency[0] if currency else "", bool(_PERCENT.search(rule)), label[len(rule) :])


def _unglued(match: re.Match[str]) -> str:
    """ "TEUR" and "SEKm" as "EUR k" and "SEK m"."""
    return f"{match[2]} {match[1].replace('T', 'k')}" if match[1] else f"{match[3]} {match[4]}"
