"""Amounts of money, as shops write them."""

import re
from decimal import Decimal
from typing import NamedTuple

_CODES = """AED ARS AUD BGN BRL BYN CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JPY KES KRW KWD
KZT MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"""
_SIGN = r"(?:(?<![A-Za-z])[A-Z]{1,3} ?(?=\$))?[$€£¥￥₹₽₩₺₪₫₴₦₱฿₸]"
_BEFORE = r"Rs\.?|Rp\.?|RM|[Kk]r\.?|Fr\.|S/\.?|R(?= ?\d)"
_AFTER = (
    r"(?i:zł|lei|kr|kč|ft|tl|kn|euros?|eur|dollars?|руб(?:лей|ля)?|б\.р|р(?=\.)|грн|лв|тг|đ|ر\.س|د\.إ|ريال|درهم|جنيه"
    r"|تومان|บาท)"
)
_CODE = "|".join(_CODES.split())
CURRENCY = rf"(?:{_SIGN}|[元円원]|(?<![^\W\d])(?:{_CODE}|{_BEFORE}|{_AFTER})(?![^\W\d]))"
ANY_CURRENCY = re.compile(CURRENCY)
_NUMBER = (
    r"(?:\d{1,3}(?:[.,'’ ]\d{3}(?!\d)){1,4}|\d{1,2}(?:,\d\d){1,3},\d{3}|\d{1,12})"
    r"(?:[.,]\d{1,4}(?!\d)|[.,][-–]{1,2})?"
)
_AMOUNT = re.compile(
    rf"(?:{_SIGN}|(?<![^\W\d])(?:{_CODE}|{_BEFORE})) ?(?P<after>{_NUMBER})(?!\d)"
    rf"|(?<![\d.,])(?P<before>{_NUMBER})"
    rf"(?: ?(?:{_SIGN}(?!\d)|[元円원]|(?:{_CODE}|{_AFTER})(?!\w))|(?<=\d)[,:]-)"
)
_HAS_DIGIT = re.compile(r"\d")
PERIOD = re.compile(
    r"(?:/ ?|\b(?:per|an?|each|pro|par|por|al|im) )(?:mo|month|yr|year|week|day|user|seat|agent|member|person|editor"
    r"|monat|jahr|nutzer|mois|an|utilisateur|mes|mese|año|mês)\b"
    r"|\b(?:monthly|yearly|annually|monatlich)\b|/ ?[月年]|月額",
    re.IGNORECASE,
)
"""What a recurring price is paid for."""


class Amount(NamedTuple):
    start: int
    end: int
    value: Decimal


def find_amounts(text: str) -> list[Amount]:
    """Figures that stand with a currency."""
    if not _HAS_DIGIT.search(text):
        return []
    return [Amount(*match.span(), price_value(match["after"] or match["before"])) for match in _AMOUNT.finditer(text)]


def price_value(figure: str) -> Decimal:
    """A mark before exactly three digits parts thousands, as prices have two decimals."""
    whole, decimals = re.fullmatch(r"(.*?)(?:[.,](\d{1,2}|\d{4,}))?", figure).groups()  # type: ignore[union-attr]
    if small := re.fullmatch(r"0[.,](\d+)", figure):
        whole, decimals = "0", small[1]
    return Decimal((re.sub(r"\D", "", whole) or "0") + f".{decimals or 0}")
