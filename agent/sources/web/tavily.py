"""The Tavily search API, with a key or on its keyless allowance."""

from typing import Any

from agent.sources.pacing import Rate
from agent.sources.query import Hit, Query
from agent.sources.text import day_of, one_line
from agent.sources.web.provider import MOST_HITS, Provider


class Tavily(Provider):
    name, title = "tavily", "Tavily"
    address = "https://api.tavily.com"
    rates = (Rate(100, 60),)

    def headers(self) -> dict[str, str]:
        key = self.options.tavily_api_key
        return {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {"X-Tavily-Access-Mode": "keyless"}

    async def find(self, query: Query) -> list[Hit]:
        request = {
            "query": query.text[:400],
            "max_results": MOST_HITS,
            "time_range": self.time_range(query),
            "include_domains": query.sites,
            "exclude_domains": query.excluded_sites[:150],
        }
        return parse(await self.get_json("/search", post={key: value for key, value in request.items() if value}))

    def explain(self, status: int, body: bytes) -> str | None:
        if status == 401:
            return "check FOOTNOTE_TAVILY_API_KEY"
        if status not in (403, 429, 432, 433):
            return None
        keyless = "the keyless allowance is used up; set FOOTNOTE_TAVILY_API_KEY"
        return "the plan's limit is reached" if self.options.tavily_api_key else keyless


def parse(reply: Any) -> list[Hit]:
    # `content` is stitched from pieces of the page, so it is a snippet and never something to quote.
    return [
        Hit(
            url=result["url"],
            title=one_line(result.get("title")),
            snippet=one_line(result.get("content"))[:400],
            published=day_of(result.get("published_date")),
        )
        for result in reply["results"]
    ]
