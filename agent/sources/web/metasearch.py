"""The ddgs library, which reads the result pages of public search engines and needs no key."""

import asyncio
import re
import time

from agent.sources.pacing import Rate
from agent.sources.query import Hit, Query
from agent.sources.source import SourceError
from agent.sources.text import one_line
from agent.sources.web.provider import MOST_HITS, Provider, with_operators

# Its default order starts with two encyclopedias, whose one hit would hide that every engine has blocked us.
DATED_ENGINES = "duckduckgo,brave,startpage,yahoo"
ENGINES = DATED_ENGINES + ",mojeek"
CONTROL_QUERY = "weather"
TRUST_EMPTY_FOR = 30.0
REGIONS = {"[\u3040-\u30ff]": "jp-ja", "[\uac00-\ud7af]": "kr-ko", "[\u4e00-\u9fff]": "cn-zh"}


class Metasearch(Provider):
    name, title = "ddgs", "ddgs"
    rates = (Rate(4, 2),)
    _last_results = float("-inf")

    async def find(self, query: Query) -> list[Hit]:
        time_range = self.time_range(query)
        hits = await self._ask(with_operators(query), time_range[0] if time_range else None)
        # ddgs reports a refusal as "no results". A query that always has results tells the two apart.
        doubtful = not hits and time.monotonic() - self._last_results > TRUST_EMPTY_FOR
        if doubtful and not await self._ask(CONTROL_QUERY, None):
            raise SourceError("blocked", "the search engines behind ddgs are refusing this machine")
        return hits

    async def _ask(self, text: str, timelimit: str | None) -> list[Hit]:
        await self.take_turn(self.pace)
        try:
            async with asyncio.timeout(self.options.search_timeout):
                hits = await asyncio.to_thread(self._scrape, text, timelimit)
        except TimeoutError:
            raise SourceError("unreachable", "no search engine answered in time") from None
        if hits:
            self._last_results = time.monotonic()
        return hits

    def _scrape(self, text: str, timelimit: str | None) -> list[Hit]:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException

        proxy = self.context.reader.fetcher.options.proxy
        # One stalled engine must leave time for the next.
        patience = max(1, int(self.options.search_timeout / 2.5))
        client = DDGS(proxy=proxy.get_secret_value() if proxy else None, timeout=patience)
        try:
            results = client.text(
                text,
                region=next((region for script, region in REGIONS.items() if re.search(script, text)), "us-en"),
                timelimit=timelimit,
                max_results=MOST_HITS,
                backend=DATED_ENGINES if timelimit else ENGINES,
            )
        except DDGSException as error:
            # It passes on the last engine's error. Only the HTTP client's own errors mean no connection.
            if isinstance(error.args[0], DDGSException):
                raise SourceError("unreachable", "no search engine could be reached") from None
            return []
        return [Hit(url=r["href"], title=one_line(r.get("title")), snippet=one_line(r.get("body"))) for r in results]
