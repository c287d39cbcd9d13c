"""The Tavily search API, with a key or on its keyless allowance."""

import json
from contextlib import suppress
from typing import Any

from agent.reading import Response
from agent.sources.query import Hit, Query
from agent.sources.rate_limits import Rate
from agent.sources.source import SourceError
from agent.sources.web.provider import MAX_HITS, Provider, groups_of, result_hit
from agent.text import one_line

MAX_DOMAINS = 150


class Tavily(Provider):
    name, title = "tavily", "Tavily"
    address = "https://api.tavily.com"
    rates = (Rate(100, 60),)

    def headers(self) -> dict[str, str]:
        key = self.options.tavily_api_key
        return {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {"X-Tavily-Access-Mode": "keyless"}

    def site_groups(self, sites: list[str]) -> list[list[str]]:
        return groups_of(sites, MAX_DOMAINS)

    async def find(self, query: Query) -> list[Hit]:
        async with self.billed(self.options.tavily_price if self.options.tavily_api_key else 0):
            return await self._search(query)

    async def _search(self, query: Query) -> list[Hit]:
        request = {
            "query": query.text[:400],
            "max_results": MAX_HITS,
            "time_range": self.time_range(query),
            "include_domains": query.sites,
            "exclude_domains": query.excluded_sites[:MAX_DOMAINS],
        }
        request = {key: value for key, value in request.items() if value}
        try:
            return parse(await self.get_json("/search", post=request | {"include_published_date": True}))
        except SourceError as error:
            if error.failure.kind != "unsupported":
                raise
        # That option is missing from Tavily's own client, so a plan or a mirror may not know it.
        return parse(await self.get_json("/search", post=request))

    def explain(self, status: int, body: bytes) -> str | None:
        if status not in (401, 403, 429, 432, 433):
            return None
        if not self.options.tavily_api_key:
            return "the keyless allowance is used up or closed; set FOOTNOTE_TAVILY_API_KEY"
        return "check FOOTNOTE_TAVILY_API_KEY" if status == 401 else "the plan's limit is reached"

    def _error_for(self, reply: Response, sent: list[object]) -> SourceError:
        error = super()._error_for(reply, sent)
        # The keyless limit names its wait in the body, where others use a header.
        with suppress(ValueError, LookupError, TypeError):
            error.retry_after = float(json.loads(reply.body)["error"]["retry_after_seconds"])
        return error


def parse(reply: Any) -> list[Hit]:
    # `content` is stitched from pieces of the page, so it is a snippet and never something to quote.
    return [
        result_hit(row["url"], row.get("title"), one_line(row.get("content"))[:400], row.get("published_date"))
        for row in reply["results"]
    ]
