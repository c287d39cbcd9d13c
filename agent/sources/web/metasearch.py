"""The ddgs library, which reads the result pages of public search engines and needs no key."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from yarl import URL

from agent.reading.errors import ReadError
from agent.sources.query import Hit, Query
from agent.sources.rate_limits import Rate
from agent.sources.source import SourceError
from agent.sources.web.locales import locale_of
from agent.sources.web.provider import CONTROL_QUERY, MAX_HITS, Provider, result_hit, with_operators
from agent.text.messages import translatable

# Its default order starts with two encyclopedias, whose one hit would hide that every engine has blocked us.
DATED_ENGINES = ("duckduckgo", "brave", "startpage", "yahoo")
ENGINES = (*DATED_ENGINES, "mojeek")
ENOUGH_HITS = 5
ANY_ENGINE = URL("https://html.duckduckgo.com")
# A stalled engine holds its thread, so these are not the threads that other work shares.
_threads = ThreadPoolExecutor(32, thread_name_prefix="ddgs")


class Metasearch(Provider):
    name, title = "ddgs", "ddgs"
    rates = (Rate(4, 2),)
    _last_results = float("-inf")

    async def find(self, query: Query) -> list[Hit]:
        started, time_range = time.monotonic(), self.time_range(query)
        hits = await self._ask(with_operators(query), locale_of(query.text), time_range[0] if time_range else None)
        # ddgs reports a block as "no results", and a block can begin at any moment.
        if not hits and self._last_results < started and not await self._ask(CONTROL_QUERY, ("en", "us"), None):
            raise SourceError("blocked", translatable("the search engines behind ddgs are refusing this machine"))
        return hits

    async def _ask(self, text: str, locale: tuple[str, str], timelimit: str | None) -> list[Hit]:
        """Asks one engine after another, without waiting long for any, and keeps what has come when the time is up."""
        await self.wait_turn(self.limit)
        loop = asyncio.get_running_loop()
        engines, timeout = list(DATED_ENGINES if timelimit else ENGINES), self.options.search_timeout
        deadline, turn = loop.time() + timeout, timeout / (len(engines) + 1)
        running: set[asyncio.Future[list[Hit] | None]] = set()
        answers: list[list[Hit]] = []
        hits: dict[str, Hit] = {}
        while (engines or running) and len(hits) < ENOUGH_HITS and (left := deadline - loop.time()) > 0:
            if engines:
                running.add(loop.run_in_executor(_threads, self._scrape, engines.pop(0), text, locale, timelimit))
            seconds = min(turn, left) if engines else left
            done, running = await asyncio.wait(running, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            answers += [answer for future in done if (answer := future.result()) is not None]
            hits = {hit.url: hit for answer in answers for hit in answer}
        for future in running:
            future.cancel()
        if not answers:
            raise SourceError(
                "unreachable", f"no search engine {'answered in time' if running else 'could be reached'}"
            )
        if hits:
            self._last_results = time.monotonic()
        return list(hits.values())

    def _scrape(self, engine: str, text: str, locale: tuple[str, str], timelimit: str | None) -> list[Hit] | None:
        """None if the engine did not answer."""
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException

        try:
            proxy = self.context.reader.fetcher.proxies.choose(ANY_ENGINE)
        except ReadError as error:
            raise SourceError(error.failure.kind, error.failure.detail) from None
        # A command cannot exit until this thread has, and one engine takes two requests.
        seconds = max(1, int(self.options.search_timeout / 2))
        client = DDGS(proxy=str(proxy.url) if proxy else None, timeout=seconds)
        language, country = locale
        try:
            results = client.text(
                text, region=f"{country}-{language}", timelimit=timelimit, max_results=MAX_HITS, backend=engine
            )
        except DDGSException as error:
            # It passes on the engine's error. Only the HTTP client's own errors mean no connection.
            return None if isinstance(error.args[0], DDGSException) else []
        return [result_hit(row["href"], row.get("title"), row.get("body")) for row in results]
