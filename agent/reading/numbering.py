"""The numerals of numbered lists."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}
_LARGEST_ROMAN = 3999


def numeral(number: int, style: str) -> str:
    """`style` is as CSS names it: "lower-alpha", "upper-roman". Any other gives digits."""
    text = ""
    if style.endswith("roman") and 0 < number <= _LARGEST_ROMAN:
        for sign, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += sign * count
    elif style.endswith(("alpha", "latin")) and number > 0:
        while number:
            number, place = divmod(number - 1, 26)
            text = chr(ord("a") + place) + text
    return (text.upper() if style.startswith("upper") else text) or str(number)
