"""Reads the value of each number in a text, in digits or in words: 24.5k is 2.45万."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from agent.text.dates import DateMention, find_dates
from agent.text.words import normalized

_SCALES = {
    3: "thousand tausend mille mil k 千",
    2: "hundred 百",
    4: "万 萬",
    5: "lakh lakhs 十万",
    6: "million millions millionen millones millón milhões milioni mio mn m 百万 млн",
    7: "crore crores 千万",
    8: "亿 億",
    9: "billion billions milliarden milliarde milliard milliards mrd bn b 十亿 млрд",
    10: "百亿",
    11: "千亿",
    12: "trillion trillions tn trn t 万亿 兆",
}
SCALE_NAMES = {3: "thousand", 4: "万", 5: "lakh", 6: "million", 7: "crore", 8: "亿", 9: "billion", 12: "trillion"}
POWERS = {word: power for power, words in _SCALES.items() for word in words.split()}
"""Of ten, for each word or letter that scales a figure."""
SCALE = "|".join(sorted((word for word in POWERS if len(word) > 1 or not word.isascii()), key=len, reverse=True))
_POWER_OF_TEN = re.compile(r"(?<![\d.])(?:(\d{1,3}(?:\.\d{1,9})?) ?[×x·*] ?)?10\^([-−]?\d\d?)(?!\d)")
NUMERAL = re.compile(
    r"(?P<sign>(?<![\w%)])[-−](?=[$€£¥]?\d))?[$€£¥]?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    rf"(?:[ -]?[多余]?(?P<scale>{SCALE})(?![a-z米克瓦卡])|(?P<letter>[kmbt])(?![a-z]))?"
    r"(?P<percent> ?(?:%|per ?cent(?!age)|prozent|pour ?cent|por ciento))?",
    re.I,
)
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_WORD_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {
    w: 20 + 10 * n for n, w in enumerate(_TENS.split())
}
_INCIDENTAL_WORDS = {word: n + 1 for n, word in enumerate(_ORDINALS.split())} | {"twice": 2, "both": 2, "dozen": 12}
_WORD = "|".join(_WORD_VALUES)
_BIG = "hundred|thousand|million|billion|trillion"
_SPELLED = re.compile(
    rf"\b(?:(?:{_WORD})|(?:half )?a(?= (?:{_BIG})))"
    rf"(?:[ -](?:(?<=hundred )and )?(?:{_WORD}|{_BIG})){{0,40}}\b( per ?cent\b)?",
    re.I,
)
_HAN_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_HAN = re.compile(r"(百分之)?([一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]*)")
ROUGHLY = re.compile(r"(?:about|around|roughly|nearly|almost|approximately|some|circa|etwa|rund|~|约|近)\s*$", re.I)
ABOVE = re.compile(r"(?:over|more than|above|at least|超过|超|逾)\s*$", re.I)
_VERSION = re.compile(r"(?:\bversion |\bv|版本 ?)$", re.I)


@dataclass(frozen=True)
class Number:
    text: str
    meanings: tuple[Decimal, ...]
    """Likeliest first: "1,234" may be either side of a thousand. Empty for a version such as 3.11.2."""
    percent: bool = False
    step: Decimal = Decimal(0)
    """The place of its last digit, when it is offered as a rounded figure."""
    is_floor: bool = False
    incidental: bool = False
    """A word such as "one" or "second": it can confirm a figure, but often is not meant as one."""
    start: int = field(default=0, compare=False)
    """In the text's NFKC form."""
    plain: tuple[Decimal, ...] = field(default=(), compare=False)
    """What its digits alone can mean, with no sign or scale."""
    power: int = field(default=0, compare=False)
    """Of the scale that is written with it."""

    def is_matched_by(self, other: "Number") -> bool:
        if not self.meanings or not other.meanings:
            return f"{other.text}.".startswith(f"{self.text}.")
        if self.percent and not other.percent:
            return False
        if self.text == other.text or self.meanings[0] in other.meanings:
            return True
        gap = other.meanings[0] - self.meanings[0]
        return 0 <= gap < self.step if self.is_floor else abs(gap) <= self.step / 2


def find_values(text: str) -> tuple[list[DateMention], list[Number]]:
    days, rest = find_dates(normalized("NFKC", text))
    numbers = [number for match in NUMERAL.finditer(rest) for number in _from_digits(match)]
    for power in _POWER_OF_TEN.finditer(rest):
        value = Decimal(power[1] or 1).scaleb(int(power[2].replace("−", "-")))
        numbers.append(Number(power[0], (value,), incidental=True))
    rest = NUMERAL.sub(lambda match: " " * len(match[0]), rest)
    numbers += [_from_words(match) for match in _SPELLED.finditer(rest)]
    numbers += [_from_han(match) for match in _HAN.finditer(rest)]
    incidental = [word for word in re.findall(r"[a-z]+", rest.lower()) if word in _INCIDENTAL_WORDS]
    return days, numbers + [Number(word, (Decimal(_INCIDENTAL_WORDS[word]),), incidental=True) for word in incidental]


def _from_digits(match: re.Match[str]) -> list[Number]:
    digits, (start, end) = match["digits"], match.span()
    before, after = match.string[max(0, start - 20) : start], match.string[end : end + 40]
    is_version = "." in digits and _VERSION.search(before)
    plain = _possible_values(digits) if len(digits) < 25 and not is_version else []
    if not plain:
        parts = digits.split(",") if re.fullmatch(r"\d{1,20}(?:,\d{1,20})+", digits) else []
        return [Number(part, (Decimal(part),), start=start) for part in parts] or [Number(digits, (), start=start)]
    scale, percent = match["scale"] or match["letter"] or "", bool(match["percent"])
    power = POWERS.get(scale.lower(), 0)
    # In "5 to 7 million" and "5-7%", the first figure borrows from the second.
    link = re.match(r" ?(?:[-–]|to|至|到) ?", after)
    if link and not scale and not percent and plain[0] < 1000 and (second := NUMERAL.match(after[link.end() :])):
        scale, percent = second["scale"] or second["letter"] or "", bool(second["percent"])
    factor = Decimal(10) ** POWERS.get(scale.lower(), 0) * (-1 if match["sign"] else 1)
    meanings = [value * factor for value in plain]
    if match["letter"]:
        meanings += plain  # "100m" may be metres.
    if match["sign"]:
        meanings += [-value for value in meanings]  # A dash, or a fall that the claim puts in words.
    is_floor = bool(ABOVE.search(before))
    step = Decimal(0)
    if is_floor or ROUGHLY.search(before):
        last_place = int(plain[0].as_tuple().exponent) or int(plain[0].normalize().as_tuple().exponent)
        step = min(Decimal(10) ** last_place * abs(factor), abs(meanings[0]) / 5)
    elif scale and len(plain[0].as_tuple().digits) > 1:
        step = Decimal(10) ** int(plain[0].as_tuple().exponent) * abs(factor)
    numbers = [Number(match[0].strip(), tuple(meanings), percent, step, is_floor, False, start, tuple(plain), power)]
    if " " in digits:  # Perhaps two figures side by side.
        numbers += [Number(p, (Decimal(p),), incidental=True) for p in digits.split() if p.isdecimal()]
    return numbers


def _possible_values(digits: str) -> list[Decimal]:
    digits = re.sub(r"[ '’]", "", digits)
    meanings = []
    if re.fullmatch(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?", digits):
        meanings.append(Decimal(digits.replace(",", "")))
    if re.fullmatch(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?", digits):
        meanings.append(Decimal(digits.replace(".", "").replace(",", ".")))
    return list(dict.fromkeys(meanings))


def _from_words(match: re.Match[str]) -> Number:
    total = group = Decimal(0)
    for word in re.findall(r"[a-z]+", match[0].lower()):
        if word in _WORD_VALUES:
            group += _WORD_VALUES[word]
        elif word in ("half", "a"):
            group = group or Decimal("0.5" if word == "half" else 1)
        elif word == "hundred":
            group *= 100
        elif word in POWERS:
            total, group = total + group * 10 ** POWERS[word], Decimal(0)
    incidental = match[0].lower() in ("one", "zero")
    # Whole, or "half a billion" would seem exact to a tenth.
    return Number(match[0], (Decimal(int(total + group)),), bool(match[1]), incidental=incidental, start=match.start())


def _from_han(match: re.Match[str]) -> Number:
    total = section = digit = 0
    for character in match[2][:20]:
        unit = _HAN_UNITS.get(character)
        if unit is None:
            digit = digit * 10 + _HAN_DIGITS[character]
        elif unit < 10**4:
            section, digit = section + (digit or 1) * unit, 0
        else:
            total = (total + section + digit) * unit if total < unit else total + (section + digit) * unit
            section = digit = 0
    # Single characters also make up ordinary words: 一些, 十分, 四川.
    counts = match[2] != "一" and re.match(r"[个人名次位家年天枚倍项座艘]", match.string[match.end() : match.end() + 1])
    incidental = len(match[2]) == 1 and not match[1] and not counts
    return Number(
        match[0], (Decimal(total + section + digit),), bool(match[1]), incidental=incidental, start=match.start()
    )
