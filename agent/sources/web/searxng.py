"""The operator's own SearXNG service."""

from typing import Any

from agent.sources.filters import keep_matching
from agent.sources.query import Hit, Query
from agent.sources.source import SourceError
from agent.sources.web.provider import CONTROL_QUERY, Provider, result_hit, with_operators
from agent.text import one_line

USUALLY_SUSPENDED = 2


class Searxng(Provider):
    name, title = "searxng", "SearXNG"

    async def find(self, query: Query) -> list[Hit]:
        params = {"q": with_operators(query), "format": "json", "time_range": self.time_range(query)}
        reply = await self.get_json("/search", params)
        hits = parse(reply)
        if not hits and (silent := reply.get("unresponsive_engines")) and await self._are_engines_down(silent):
            reasons = ", ".join(f"{engine}: {reason}" for engine, reason, *_ in silent[:3])
            raise SourceError("blocked", f"SearXNG's engines did not answer ({one_line(reasons)[:120]})")
        if hits and not keep_matching(hits, query):
            # Some of its engines ignore sites and dates, so what is wanted may be further down.
            hits += parse(await self.get_json("/search", {**params, "pageno": 2}))
        return hits

    async def _are_engines_down(self, silent: list[list[str]]) -> bool:
        """An engine stays listed for as long as it is suspended, while the others work."""
        only_suspended = all(reason.startswith("Suspended") for _, reason, *_ in silent)
        if only_suspended and len(silent) <= USUALLY_SUSPENDED and not await self._has_no_other_engines(silent):
            return False
        return not parse(await self.get_json("/search", {"q": CONTROL_QUERY, "format": "json"}))

    async def _has_no_other_engines(self, silent: list[list[str]]) -> bool:
        try:
            engines = (await self.get_json("/config"))["engines"]
        except SourceError:
            return False  # a proxy in front of it may pass searches alone
        used = {engine["name"] for engine in engines if engine["enabled"] and "general" in engine["categories"]}
        return used <= {name for name, *_ in silent}

    def explain(self, status: int, body: bytes) -> str | None:
        return {
            403: "add json to search.formats in its settings.yml",
            429: "switch off its limiter, or add this machine to its pass_ip list",
        }.get(status)


def parse(reply: Any) -> list[Hit]:
    return [
        result_hit(row["url"], row.get("title"), row.get("content"), row.get("publishedDate"))
        for row in reply["results"]
        if row.get("url")
    ]
