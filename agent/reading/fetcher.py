"""HTTP within limits. Every hop is guarded, rate-limited and proxied, and bodies are measured as they unpack."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from agent.failure import Failure
from agent.reading.connections import open_session, read_error_for
from agent.reading.errors import ReadError, too_large
from agent.reading.guard import Guard
from agent.reading.options import MEGABYTE, ReadingOptions
from agent.reading.proxies import Proxies, Proxy
from agent.reading.rate_limits import HostRateLimit
from agent.reading.response import Response
from agent.text import parse_address
from agent.text.messages import translatable

_REDIRECTS = {301, 302, 303, 307, 308}
_SAFE_FOR_ANY_HOST = {"accept", "accept-language", "user-agent", "if-none-match", "if-modified-since"}
_MEDIA = ("video/", "audio/")

HopCheck = Callable[[URL], Awaitable[None]]


@dataclass
class FetchState:
    """One request and what it carries from hop to hop."""

    url: URL
    seconds_left: float
    redirects_left: int
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)
    json: Any = None
    trusted: bool = False
    before_hop: HopCheck | None = None
    # Some sites redirect in a circle until their cookie comes back. It is kept for this fetch only.
    cookies: aiohttp.CookieJar = field(default_factory=lambda: aiohttp.CookieJar(unsafe=True, quote_cookie=False))

    def redirect(self, location: str, status: int = 303) -> None:
        if self.redirects_left == 0:
            raise ReadError("limit_reached", translatable("too many redirects (FOOTNOTE_MAX_REDIRECTS)"))
        self.redirects_left -= 1
        try:
            target = request_url(urljoin(str(self.url), location.strip()))
        except ValueError as error:
            raise ReadError(
                "unsupported", translatable("the site redirects to an address that is not valid")
            ) from error
        if target.origin() != self.url.origin():
            self.headers = {name: value for name, value in self.headers.items() if name.lower() in _SAFE_FOR_ANY_HOST}
            self.trusted = self.trusted and target.raw_host == self.url.raw_host
            if self.json is not None and status in (307, 308) and target.raw_host != self.url.raw_host:
                raise ReadError("not_allowed", "the service redirects our request to another host")
        if status not in (307, 308):
            self.method, self.json = "GET", None
        self.url = target


def request_url(url: str) -> URL:
    try:
        return parse_address(url)
    except ValueError as error:
        raise ReadError("unsupported", str(error)) from error


class Fetcher:
    def __init__(self, options: ReadingOptions) -> None:
        self.options = options
        self.guard = Guard(options.internal_hosts)
        self.proxies = Proxies(options, self.guard)
        self.rate_limit = HostRateLimit(options.host_rate)
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def request(
        self,
        url: str,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        trusted: bool = False,
    ) -> Response | Failure:
        """One call to an API: no robots.txt, no retry, and any status is a response.

        `trusted` is for the operator's own service, which is reached directly and may be private.
        """
        headers = dict(headers or {})
        try:
            if trusted and (login := URL(url)).user is not None:
                headers["Authorization"] = aiohttp.encode_basic_auth(login.user or "", login.password or "")
                url = str(login.with_user(None))
            fetch = self.prepare(url, method=method, headers=headers, json=json, trusted=trusted)
            return await self.follow(fetch)
        except ReadError as error:
            return error.failure

    def prepare(self, url: str, **details: Any) -> FetchState:
        return FetchState(request_url(url), self.options.page_timeout, self.options.max_redirects, **details)

    async def follow(self, fetch: FetchState) -> Response:
        while True:
            proxy = None
            if not fetch.trusted:
                self.guard.check(fetch.url.raw_host or "", fetch.url.port or 0)
                proxy = await self.proxies.route(fetch.url)
                if fetch.before_hop:
                    await fetch.before_hop(fetch.url)
                await self.rate_limit.wait_turn(fetch.url.raw_authority)
            # Waiting for our own turn is not the site's slowness, so only the exchange is timed.
            started = time.monotonic()
            try:
                async with asyncio.timeout(fetch.seconds_left):
                    response = await self._exchange(fetch, proxy)
            except (aiohttp.ClientError, OSError) as error:
                raise read_error_for(error, self.options, proxy) from error
            finally:
                fetch.seconds_left -= time.monotonic() - started
            if proxy and response.status == 407:
                raise proxy.error_for(407)
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            fetch.redirect(response.headers["Location"], response.status)

    async def _exchange(self, fetch: FetchState, proxy: Proxy | None) -> Response:
        session = self._session(guarded=not fetch.trusted and not proxy)
        headers = dict(fetch.headers)
        if cookies := fetch.cookies.filter_cookies(fetch.url):
            headers["Cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in cookies.items())
        via = proxy.url if proxy else None
        async with session.request(
            fetch.method, fetch.url, headers=headers, json=fetch.json, proxy=via, allow_redirects=False
        ) as reply:
            fetch.cookies.update_cookies(reply.cookies, fetch.url)
            body = b"" if reply.status in _REDIRECTS else await self._body(reply)
            return Response(reply.status, CIMultiDict(reply.headers), body, str(fetch.url))

    async def _body(self, reply: aiohttp.ClientResponse) -> bytes:
        if reply.content_type.startswith(_MEDIA):
            raise ReadError("unsupported", translatable("audio and video cannot be read"))
        limit = self.options.max_download_mb * MEGABYTE
        size, chunks = 0, []
        if (reply.content_length or 0) <= limit:
            while size <= limit and (chunk := await reply.content.read(1 << 18)):
                size += len(chunk)
                chunks.append(chunk)
            if size <= limit:
                return b"".join(chunks)
        raise too_large(self.options.max_download_mb, "FOOTNOTE_MAX_DOWNLOAD_MB")

    def _session(self, guarded: bool) -> aiohttp.ClientSession:
        if guarded not in self._sessions:
            self._sessions[guarded] = open_session(self.options, self.guard if guarded else None)
        return self._sessions[guarded]

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()
