"""Stock quotes from Yahoo Finance's unofficial API."""

import re
from calendar import timegm
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

from agent.sources import Hit, Query
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, cue, subjects
from agent.text import format_date

PRICE = cue(
    r"(?:stock|share) (?:prices?|quotes?)|(?:stock|shares) (?:trading at|worth)|price of \S+ (?:stock|shares)|股价"
)
CASHTAG = re.compile(r"(?<![\w$])\$([A-Z]{1,5}(?:[.-][A-Z]{1,2})?)\b")
NOT_THE_PRICE_NOW = cue(
    r"why|which|whose|who|when|was|were|did|will|after|since|ago|last|yesterday|forecast|target|history|highest|lowest|"
    r"affects?|(?:19|20)\d\d|为什么|预测|去年"
)
CUES = cue(r"stocks?|shares?|prices?|quotes?|trading|worth|ticker|股价|今天|现在|目前")


class Stocks(PrimarySource):
    name, title = "stocks", "Yahoo Finance"
    address = "https://query1.finance.yahoo.com"
    rates = (Rate(30, 60),)
    usage = "one ticker symbol or company name, for its latest share price"

    def explain(self, status: int, body: bytes) -> str | None:
        return "it turns away tools that do not pose as a browser" if status in (401, 403, 429) else None

    def web_query(self, query: Query) -> str | None:
        day = f" {format_date(query.today)}" if self.is_past(query) else ""
        return f"{_company(query)} stock price{day}"

    def sites(self) -> list[str]:
        return ["finance.yahoo.com"]

    def route(self, question: str) -> list[str]:
        tickers = CASHTAG.findall(question)
        asks_price = PRICE.search(question) or (tickers and CUES.search(question))
        if not asks_price or NOT_THE_PRICE_NOW.search(question):
            return []
        return tickers or subjects(question, CUES)

    async def find(self, query: Query) -> list[Hit]:
        if not (symbol := await self._symbol(_company(query))):
            return []
        past = self.is_past(query)
        end = timegm((query.today + timedelta(days=1)).timetuple())
        span = {"period1": str(end - 10 * 86400), "period2": str(end)} if past else {"range": "1d"}
        reply = await self.get_json(f"/v8/finance/chart/{quote(symbol, safe='')}", {"interval": "1d", **span})
        return self._quote_hits(reply["chart"]["result"][0], past)

    async def _symbol(self, name: str) -> str | None:
        """Even a name in capitals is looked up, since NVIDIA is no ticker."""
        if not name:
            return None
        quotes = (await self.get_json("/v1/finance/search", {"q": name, "quotesCount": 6, "newsCount": 0}))["quotes"]
        symbols = [each["symbol"] for each in quotes if each.get("quoteType") in ("EQUITY", "ETF", "INDEX")]
        return name if name in symbols else next(iter(symbols), None)

    def _quote_hits(self, chart: Any, past: bool) -> list[Hit]:
        meta = chart["meta"]
        company = f"{meta.get('longName') or meta.get('shortName') or meta['symbol']} ({meta['symbol']})"
        # London prices come in pence, marked only by a small p.
        unit = {"GBp": "pence", "ZAc": "South African cents", "ILA": "agorot"}.get(meta["currency"], meta["currency"])
        if past:
            closes = zip(chart.get("timestamp", []), chart["indicators"]["quote"][0].get("close", []), strict=True)
            if not (known := [pair for pair in closes if pair[1] is not None]):
                return []
            stamp, price = known[-1]
            day = datetime.fromtimestamp(stamp + meta.get("gmtoffset", 0), UTC).date()
            lines = [f"The stock price of {company} closed at {_money(price)} {unit} on {format_date(day)}."]
            labels = ["adjusted for later splits"]
        else:
            moment, before = datetime.fromtimestamp(meta["regularMarketTime"], UTC), meta.get("chartPreviousClose")
            day, price = moment.date(), _money(meta["regularMarketPrice"])
            lines = [f"The stock price of {company} is {price} {unit}, as of {format_date(day)}, {moment:%H:%M} UTC."]
            lines += [f"The previous close of {company} was {_money(before)} {unit}."] if before else []
            labels = ["may be delayed"]
        url = f"https://finance.yahoo.com/quote/{quote(meta['symbol'], safe='')}/"
        # Undated, so that "today" on a Sunday still finds Friday's price; the sentence gives its day.
        return [self.hit(url, f"{company} on Yahoo Finance", lines, labels=labels)]


def _company(query: Query) -> str:
    return " ".join(word for word in query.text.split() if not CUES.fullmatch(word)).lstrip("$")


def _money(price: float) -> str:
    return f"{price:,.2f}" if price >= 1 else f"{price:.4f}"
