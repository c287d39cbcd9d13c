"""Exchange rates from Frankfurter, which collects the reference rates of central banks."""

import re
from datetime import date
from decimal import Decimal

from agent.sources import Hit, Query
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, cue
from agent.sources.source import SourceError
from agent.text import format_date, terms
from agent.text.dates import ISO_DAY
from agent.text.messages import translatable

# Each currency's name, and what else people call it. Longer names come before the words they contain.
CURRENCIES = {
    "CAD": ("Canadian dollar", "加元"),
    "AUD": ("Australian dollar", "澳元"),
    "NZD": ("New Zealand dollar", "纽元"),
    "HKD": ("Hong Kong dollar", "港币|港元"),
    "SGD": ("Singapore dollar", "新加坡元"),
    "TWD": ("Taiwan dollar", "新?台币"),
    "USD": ("US dollar", "dollars?|美元|美金"),
    "EUR": ("euro", "欧元"),
    "EGP": ("Egyptian pound", "埃及镑"),
    "GBP": ("British pound", "pounds?(?: sterling)?|sterling|英镑"),
    "JPY": ("Japanese yen", "yen|日元"),
    "CNY": ("Chinese yuan", "yuan|renminbi|rmb|人民币"),
    "CHF": ("Swiss franc", "瑞士法郎"),
    "INR": ("Indian rupee", "rupees?|卢比"),
    "KRW": ("Korean won", "韩元"),
    "MXN": ("Mexican peso", "墨西哥比索"),
    "BRL": ("Brazilian real", "reais"),
    "SEK": ("Swedish krona", "kronor"),
    "NOK": ("Norwegian krone", "挪威克朗"),
    "DKK": ("Danish krone", "丹麦克朗"),
    "PLN": ("Polish zloty", "zlotys?"),
    "TRY": ("Turkish lira", "lira"),
    "ZAR": ("South African rand", "rand"),
    "THB": ("Thai baht", "baht|泰铢"),
}
SIGNS = {"$": "USD", "€": "EUR", "£": "GBP"}
# "try" is a word.
NAMED = cue(
    "|".join(
        rf"(?P<{code}>{'(?-i:TRY)' if code == 'TRY' else code}|{name}s?|{others})"
        for code, (name, others) in CURRENCIES.items()
    )
)
AMOUNT = re.compile(r"(?<![\d.,])(\d{1,3}(?:[,\s]\d{3}){1,4}|\d{1,12})(\.\d{1,6})?\s*$")
ASKS_RATE = cue(r"exchange rates?|convert|conversion|rate|how (?:much|many)|worth|汇率|兑换?|等于|是多少")
LEADS_IN = cue(r"many|much|one|into|per|vs|against|current|todays?")
NOT_THE_RATE_NOW = cue(
    r"why|which|who|when|will|forecast|did|was|were|ago|last|million|billion|in (?:19|20)\d\d|\d{4}年"
)
BETWEEN = re.compile(
    r"(?:to|into|in|vs\.?|against|per|and|/|-|is|are|worth|for|the|a|one|兑换?|对|等于|是|多少|[\d.,]|\s)*+", re.I
)


class Currency(PrimarySource):
    name, title = "currency", "Frankfurter"
    address = "https://api.frankfurter.dev"
    rates = (Rate(60, 60),)
    usage = 'ISO codes, with an amount and a day if wanted: "250 USD EUR 2025-03-31"'

    def explain(self, status: int, body: bytes) -> str | None:
        return "it does not know one of these currencies" if status in (404, 422) else None

    def web_query(self, query: Query) -> str | None:
        return f"{query.text} exchange rate"

    def route(self, question: str) -> list[str]:
        text = _signs_as_codes(ISO_DAY.sub("", question))
        found, days = list(NAMED.finditer(text)), ISO_DAY.findall(question)
        if len(found) < 2 or found[0].lastgroup == found[1].lastgroup or _has_another_country(text):
            return []
        first, second = found[:2]
        if not BETWEEN.fullmatch(text[first.end() : second.start()]) or (NOT_THE_RATE_NOW.search(text) and not days):
            return []
        if not ASKS_RATE.search(text) and len(text.split()) > 8:
            return []
        if cue("how many").search(text[: first.start()]):  # "How many yen is 5 euros" asks for the first.
            first, second = second, first
        amount = AMOUNT.search(text[: first.start()])
        return [
            " ".join([*([amount[0].strip()] if amount else []), f"{first.lastgroup} {second.lastgroup}", *days[:1]])
        ]

    async def find(self, query: Query) -> list[Hit]:
        asked = _signs_as_codes(ISO_DAY.sub("", query.text))
        text = NAMED.sub(lambda match: f" {match.lastgroup} ", asked)
        codes = list(re.finditer(r"\b[A-Z]{3}\b", text))
        if len(codes) < 2 or _has_another_country(asked):
            raise SourceError("unsupported", "name two currencies by their codes, as in: USD EUR")
        base, quotes = codes[0][0], ",".join(code[0] for code in codes[1:])
        typed = AMOUNT.search(text[: codes[0].start()])
        amount = Decimal(re.sub(r"[,\s]", "", typed[0])) if typed else None
        day = next(iter(ISO_DAY.findall(query.text)), None)
        if not day and query.today < self.context.now().date():
            day = str(query.today)
        rows = await self.get_json("/v2/rates", {"base": base, "quotes": quotes, "date": day})
        return [
            self._rate_hit(row["base"], row["quote"], Decimal(str(row["rate"])), row["date"], amount) for row in rows
        ]

    def _rate_hit(self, base: str, quote: str, rate: Decimal, day: str, amount: Decimal | None) -> Hit:
        when = format_date(date.fromisoformat(day))
        lines = [
            f"The exchange rate from {_name(base)} to {_name(quote)} is {rate:f} {quote} per {base}, as of {when}."
        ]
        if amount:
            lines.insert(0, f"{amount:,} {base} is {amount * rate:,.2f} {quote}, calculated at the rate of {when}.")
        url = f"{self.address}/v2/rates?base={base}&quotes={quote}&date={day}"
        return self.hit(
            url, f"{base} to {quote} exchange rate", lines, labels=[translatable("reference rate, not live")]
        )


def _has_another_country(text: str) -> bool:
    """As in "Fiji dollar". Any word before a bare name may be a country's, unless it is part of the asking."""
    for found in NAMED.finditer(text):
        is_bare = re.fullmatch(CURRENCIES[str(found.lastgroup)][1], found[0], re.IGNORECASE)
        before = re.search(r"[a-z]+ $", text[: found.start()][-40:], re.IGNORECASE) if is_bare else None
        if before and terms(before[0]) and not any(own.search(before[0]) for own in (ASKS_RATE, NAMED, LEADS_IN)):
            return True
    return False


def _signs_as_codes(text: str) -> str:
    return re.sub(r"(?<![A-Z])([$€£])\s?(\d+(?:[,.]\d+)*)", lambda match: f"{match[2]} {SIGNS[match[1]]}", text)


def _name(code: str) -> str:
    return f"the {CURRENCIES[code][0]}" if code in CURRENCIES else code
