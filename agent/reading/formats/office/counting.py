"""The number of a list's item, in each of the ways that Word names."""

from string import ascii_lowercase

from agent.reading.numbering import numeral

_MOST_ROUNDS = 30
"""After z come aa and bb, and so on to this length."""
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ganada": "가나다라마바사아자차카타파하",
    "chicago": "*†‡§",
}
_HAN = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand")
_HAN_DIGITS = ["", *"一二三四五六七八九"]


def counted(number: int, form: str) -> str:
    """In digits if the form is not known, or has no such number."""
    if form == "none":
        return ""
    if form in _ALPHABETS and 0 < number <= _MOST_ROUNDS * len(_ALPHABETS[form]):
        rounds, place = divmod(number - 1, len(_ALPHABETS[form]))
        return _ALPHABETS[form][place] * (rounds + 1)
    if form in ("lowerRoman", "upperRoman"):
        return numeral(number, form.replace("Roman", "-roman"))
    if form in _HAN and 0 < number < 100:
        tens, ones = divmod(number, 10)
        return _HAN_DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _HAN_DIGITS[ones]
    if form == "ordinal":
        return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    return f"{number:02}" if form == "decimalZero" else str(number)
