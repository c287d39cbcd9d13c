"""The number of a list's item, in each of the ways that Word names."""

from string import ascii_lowercase

from roman_numerals import MAX, RomanNumeral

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
    if form in _ALPHABETS and 0 < number <= MAX:
        rounds, place = divmod(number - 1, len(_ALPHABETS[form]))
        return _ALPHABETS[form][place] * (rounds + 1)
    if form in ("lowerRoman", "upperRoman") and 0 < number <= MAX:
        return RomanNumeral(number).to_lowercase() if form == "lowerRoman" else RomanNumeral(number).to_uppercase()
    if form in _HAN and 0 < number < 100:
        tens, ones = divmod(number, 10)
        return _HAN_DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _HAN_DIGITS[ones]
    if form == "ordinal":
        return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    return f"{number:02}" if form == "decimalZero" else str(number)
