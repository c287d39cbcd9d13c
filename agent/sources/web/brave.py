"""The Brave Search API."""

from datetime import date
from typing import Any

from agent.sources.filters import LATE_DATING
from agent.sources.pacing import Rate
from agent.sources.query import Hit, Query
from agent.sources.text import day_of, plain
from agent.sources.web.provider import Provider, with_operators

BEFORE_THE_WEB = date(1990, 1, 1)


class Brave(Provider):
    name, title = "brave", "Brave Search"
    address = "https://api.search.brave.com"
    rates = (Rate(50, 1),)
    refusals = (422,)

    def headers(self) -> dict[str, str]:
        key = self.options.brave_api_key
        return {"Accept": "application/json", "X-Subscription-Token": key.get_secret_value() if key else ""}

    async def find(self, query: Query) -> list[Hit]:
        last = query.today + LATE_DATING
        bounded = query.since or last < self.context.now().date()
        freshness = f"{query.since or BEFORE_THE_WEB}to{last}" if bounded else None
        params = {"q": with_operators(query), "count": "20", "freshness": freshness}
        return parse(await self.get_json("/res/v1/web/search", params))

    def explain(self, status: int, body: bytes) -> str | None:
        if status in (401, 403) or b"SUBSCRIPTION_TOKEN_INVALID" in body:
            return "check FOOTNOTE_BRAVE_API_KEY"
        return "the plan's limit is reached" if status in (402, 429) else None


def parse(reply: Any) -> list[Hit]:
    if reply["type"] != "search":
        raise ValueError("not a search reply")
    return [
        Hit(
            url=result["url"],
            title=plain(result.get("title")),
            snippet=plain(result.get("description")),
            published=day_of(result.get("page_age")),
        )
        for result in (reply.get("web") or {}).get("results", [])
    ]
