"""The Brave Search API."""

from datetime import date
from typing import Any

from agent.sources.markup import plain_text
from agent.sources.query import Hit, Query
from agent.sources.rate_limits import Rate
from agent.sources.web.locales import locale_of
from agent.sources.web.provider import Provider, result_hit, with_operators
from agent.text import EDIT_DATE_MARGIN

BEFORE_THE_WEB = date(1990, 1, 1)
LANGUAGE_CODES = {"zh": "zh-hans", "ja": "jp", "pt": "pt-br"}
UNKNOWN_LANGUAGES = ("id", "el")
UNKNOWN_COUNTRIES = ("il", "th", "gr", "vn")


class Brave(Provider):
    name, title = "brave", "Brave Search"
    address = "https://api.search.brave.com"
    rates = (Rate(50, 1),)
    blocked_statuses = (422,)

    def headers(self) -> dict[str, str]:
        key = self.options.brave_api_key
        return {"Accept": "application/json", "X-Subscription-Token": key.get_secret_value() if key else ""}

    async def find(self, query: Query) -> list[Hit]:
        last = query.today + EDIT_DATE_MARGIN
        bounded = query.since or last < self.context.now().date()
        freshness = f"{query.since or BEFORE_THE_WEB}to{last}" if bounded else None
        params = {"q": with_operators(query), "count": "20", "freshness": freshness}
        async with self.billed(self.options.brave_price):
            return parse(await self.get_json("/res/v1/web/search", params | _locale(query.text)))

    def explain(self, status: int, body: bytes) -> str | None:
        if status in (401, 403) or b"SUBSCRIPTION_TOKEN_INVALID" in body:
            return "check FOOTNOTE_BRAVE_API_KEY"
        return "the plan's limit is reached" if status in (402, 429) else None


def _locale(text: str) -> dict[str, str]:
    """Unasked, Brave looks for English pages in the US. It refuses codes that are not on its lists."""
    language, country = locale_of(text)
    if language == "en":
        return {}
    language = "zh-hant" if country == "tw" else LANGUAGE_CODES.get(language, language)
    known = {} if language in UNKNOWN_LANGUAGES else {"search_lang": language}
    return known | {"country": "ALL" if country in UNKNOWN_COUNTRIES else country.upper()}


def parse(reply: Any) -> list[Hit]:
    if reply["type"] != "search":
        raise ValueError("not a search reply")
    return [
        result_hit(row["url"], plain_text(row.get("title")), plain_text(row.get("description")), row.get("page_age"))
        for row in (reply.get("web") or {}).get("results", [])
    ]
