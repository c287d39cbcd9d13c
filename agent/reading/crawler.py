"""Fetches pages as a polite crawler: it obeys robots.txt, and retries with growing waits."""

import asyncio
import re
import time
from dataclasses import dataclass

from protego import Protego
from tenacity import AsyncRetrying, retry_if_exception, retry_if_result, stop_after_attempt, wait_exponential_jitter
from yarl import URL

from agent.reading.errors import ReadError, is_transient
from agent.reading.fetcher import Fetcher, FetchState
from agent.reading.rate_limits import MAX_WAIT
from agent.reading.response import Response
from agent.reading.robots import DISALLOWED, parse_robots
from agent.reading.shared_work import SharedWork
from agent.reading.statuses import raise_for_missing_contact
from agent.text.messages import translatable

_ATTEMPTS = 3
_FIRST_BACKOFF = 0.3
_WORTH_RETRYING = {408, 425, 429, 500, 502, 503, 504}
_ROBOTS_SECONDS = 6 * 3600
_MAX_SITES = 2000
_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    "Accept-Language": "en,*;q=0.5",
}


@dataclass
class _Robots:
    rules: Protego
    expires: float


class Crawler:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._name = re.split(r"[/ ]", fetcher.options.user_agent)[0]
        self._robots: dict[URL, _Robots] = {}
        self._loading: SharedWork[_Robots] = SharedWork()

    def prepare(self, url: str, validators: dict[str, str] | None = None) -> FetchState:
        return self._fetcher.prepare(url, headers=_HEADERS | (validators or {}), before_hop=self.check_robots)

    async def get(self, fetch: FetchState) -> Response:
        response = await self._get_with_retries(fetch)
        raise_for_missing_contact(response, self._fetcher.options)
        return response

    async def _get_with_retries(self, fetch: FetchState) -> Response:
        """The last response, whatever its status. A retry starts at the hop that failed."""
        retrying = AsyncRetrying(
            retry=retry_if_exception(is_transient) | retry_if_result(_is_worth_retrying),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=wait_exponential_jitter(multiplier=_FIRST_BACKOFF, jitter=_FIRST_BACKOFF / 2),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        return await retrying(self._try, fetch)

    async def _try(self, fetch: FetchState) -> Response:
        response = await self._fetcher.follow(fetch)
        if response.status in _WORTH_RETRYING and response.retry_after:
            self._fetcher.rate_limit.pause(fetch.url.raw_authority, response.retry_after)
        return response

    async def check_robots(self, url: URL) -> None:
        site = url.origin()
        robots = self._robots.get(site)
        if robots is None or robots.expires < time.monotonic():
            robots = await self._loading.run(site, lambda: self._load_robots(site))
        if url.path != "/robots.txt" and not await asyncio.to_thread(robots.rules.can_fetch, str(url), self._name):
            raise ReadError("not_allowed", DISALLOWED)

    async def _load_robots(self, site: URL) -> _Robots:
        rules = await asyncio.to_thread(parse_robots, await self._robots_file(site), self._name)
        self._fetcher.rate_limit.slow_down(site.raw_authority, rules.crawl_delay(self._name) or 0)
        if len(self._robots) >= _MAX_SITES:
            del self._robots[next(iter(self._robots))]
        self._robots[site] = _Robots(rules, time.monotonic() + _ROBOTS_SECONDS)
        return self._robots[site]

    async def _robots_file(self, site: URL) -> bytes:
        """As RFC 9309 has it: a missing file allows everything, and a server error allows nothing."""
        try:
            response = await self._get_with_retries(self._fetcher.prepare(str(site.with_path("/robots.txt"))))
        except ReadError as error:
            if error.failure.kind in ("limit_reached", "too_large", "unsupported", "not_allowed"):
                return b""
            # Already retried here, so the page's own attempt must not multiply the tries.
            raise ReadError(error.failure.kind, error.failure.detail) from error
        if response.status == 429:
            raise ReadError("blocked", translatable("the site answered 429, too many requests"))
        if response.status >= 500:
            raise ReadError(
                "unreachable",
                translatable("the site answered {status} when asked for its robots.txt").format(status=response.status),
            )
        return response.body if response.status == 200 else b""

    async def close(self) -> None:
        await self._loading.close()


def _is_worth_retrying(response: Response) -> bool:
    return response.status in _WORTH_RETRYING and (response.retry_after or 0) <= MAX_WAIT
