"""The operator's own SearXNG service."""

from typing import Any

from agent.sources.filters import keep_matching
from agent.sources.query import Hit, Query
from agent.sources.source import SourceError
from agent.sources.text import day_of, one_line
from agent.sources.web.provider import Provider, with_operators


class Searxng(Provider):
    name, title = "searxng", "SearXNG"

    async def find(self, query: Query) -> list[Hit]:
        params = {"q": with_operators(query), "format": "json", "time_range": self.time_range(query)}
        hits = parse(await self.get_json("/search", params))
        if hits and not keep_matching(hits, query):
            # Some of its engines ignore sites and dates, so what is wanted may be further down.
            hits += parse(await self.get_json("/search", {**params, "pageno": 2}))
        return hits

    def explain(self, status: int, body: bytes) -> str | None:
        return {
            403: "add json to search.formats in its settings.yml",
            429: "switch off its limiter, or add this machine to its pass_ip list",
        }.get(status)


def parse(reply: Any) -> list[Hit]:
    if not reply["results"] and (silent := reply.get("unresponsive_engines")):
        reasons = ", ".join(f"{engine}: {reason}" for engine, reason, *_ in silent[:3])
        raise SourceError("blocked", f"SearXNG's engines did not answer ({one_line(reasons)[:120]})")
    return [
        Hit(
            url=result["url"],
            title=one_line(result.get("title")),
            snippet=one_line(result.get("content")),
            published=day_of(result.get("publishedDate")),
        )
        for result in reply["results"]
        if result.get("url")
    ]
