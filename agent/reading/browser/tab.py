"""One page in the browser, from navigation until its content has come."""

import asyncio
import contextlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from multidict import CIMultiDict
from playwright import async_api as playwright
from tenacity import retry, retry_if_exception_message, wait_fixed

from agent.reading.browser.egress import EgressProxy
from agent.reading.crawler import Crawler
from agent.reading.errors import ReadError
from agent.reading.fetcher import Fetcher, request_url
from agent.reading.formats.encodings import decode
from agent.reading.response import Response
from agent.reading.statuses import raise_for_status
from agent.text import host_of
from agent.text.messages import translatable

_TOOLS = Path(__file__).with_name("page_tools.js").read_text(encoding="utf-8")
_CONTENT_REQUESTS = {"document", "script", "xhr", "fetch"}
_ENOUGH_LETTERS = 200
_WIDTH = 1280
_TALLEST_SCREENSHOT = 2400
_POLL = 0.06
# Seconds for which a page must not change before it is taken as it is.
_QUIET_WITH_CONTENT = 0.1
_QUIET_WITH_LITTLE = 0.7
_QUIET_WHILE_AWAITED = 1.5
_QUIET_WHILE_LOADING = 2.5
_QUIET_WHEN_EMPTY = 3.0
_QUIET_WITH_SPINNER = 8.0


@dataclass
class Rendered:
    html: str
    url: str
    screenshot: bytes = b""


class Tab:
    def __init__(self, fetcher: Fetcher, crawler: Crawler) -> None:
        self._fetcher, self._crawler = fetcher, crawler
        self._egress = EgressProxy(fetcher)
        self._context: playwright.BrowserContext | None = None
        self._loading: dict[playwright.Request, float] = {}
        self._last_traffic = 0.0
        self._navigations = 0
        self._shell: Response | None = None
        self._error: ReadError | None = None
        self._blocked = {"image", "font", "media"}

    async def open(self, browser: playwright.Browser) -> None:
        await self._egress.start()
        self._context = await browser.new_context(
            proxy=self._egress.settings,
            user_agent=self._fetcher.options.user_agent,
            service_workers="block",
            accept_downloads=False,
            viewport={"width": _WIDTH, "height": 900},
        )
        await self._context.route("**/*", self._route)
        self._page = await self._context.new_page()
        self._page.on("request", self._started)
        self._page.on("requestfinished", self._ended)
        self._page.on("requestfailed", self._failed)
        self._page.on("response", self._answered)

    async def close(self) -> None:
        await self._egress.close()
        if self._context:
            await self._context.close()

    async def render(self, shell: Response, fragment: str, screenshot: bool, awaits_more: bool) -> Rendered:
        self._shell, self._egress.open = shell, True
        if screenshot:
            self._blocked = {"media"}
        await self._page.goto(shell.url + (f"#{fragment}" if fragment else ""), wait_until="commit", timeout=0)
        await self._wait_for_content(allow_empty=screenshot, awaits_more=awaits_more)
        html = await self._run("serialise")
        self._check()
        return Rendered(html, self._page.url, await self._screenshot() if screenshot else b"")

    def stalled_for(self) -> float:
        asked = [at for request, at in self._loading.items() if not request.is_navigation_request()]
        return time.monotonic() - min(asked) if asked else 0

    async def _wait_for_content(self, allow_empty: bool, awaits_more: bool) -> None:
        """Waits while requests are under way. A page with no traffic and no text is given up after a while."""
        letters, changed, asked = -1, time.monotonic(), False
        deadline = changed + self._fetcher.options.browser_timeout * 0.8
        while True:
            state = await self._run("measure")
            self._check()
            now = time.monotonic()
            if state["letters"] != letters:
                awaits_more = awaits_more and letters < _ENOUGH_LETTERS
                letters, changed = state["letters"], now
            quiet = now - max(changed, self._last_traffic)
            if letters >= _ENOUGH_LETTERS:
                enough = _QUIET_WHILE_AWAITED if awaits_more else _QUIET_WITH_CONTENT
                settled = not self._loading and not state["waiting"] and quiet >= enough
                # Pages that poll or tick never go quiet.
                if settled or now - changed >= _QUIET_WHILE_LOADING * (2 if state["waiting"] else 1) or now > deadline:
                    return
            elif not self._loading:
                if not asked and quiet >= _QUIET_WITH_LITTLE / 2:
                    asked = True
                    await self._run("answerConsent")
                little = _QUIET_WITH_LITTLE if letters or allow_empty else _QUIET_WHEN_EMPTY
                if quiet >= (_QUIET_WITH_SPINNER if state["waiting"] else little):
                    if state["waiting"] and not allow_empty:
                        raise ReadError("empty", translatable("the page never finished loading"))
                    return
            if now > deadline and letters and not state["waiting"]:
                return
            await asyncio.sleep(_POLL)

    @retry(retry=retry_if_exception_message(match="(?s).*context was destroyed"), wait=wait_fixed(_POLL))
    async def _run(self, job: str) -> Any:
        """Tried again when a navigation interrupts it."""
        return await self._page.evaluate(_TOOLS, job)

    async def _screenshot(self) -> bytes:
        with contextlib.suppress(playwright.TimeoutError):  # an image that never comes need not spoil the rest
            await self._page.wait_for_load_state("load", timeout=_QUIET_WHILE_LOADING * 1000)
        area: playwright.FloatRect = {"x": 0, "y": 0, "width": _WIDTH, "height": _TALLEST_SCREENSHOT}
        return await self._page.screenshot(full_page=True, clip=area, animations="disabled", timeout=0)

    def _check(self) -> None:
        self._egress.check_size()
        if self._error:
            raise self._error

    def _is_navigation(self, request: playwright.Request) -> bool:
        with contextlib.suppress(playwright.Error):  # a popup's first request has no frame yet
            return request.is_navigation_request() and request.frame == self._page.main_frame
        return False

    async def _route(self, route: playwright.Route) -> None:
        request = route.request
        with contextlib.suppress(playwright.Error):  # the page may close while its request is held
            if self._is_navigation(request):
                await self._navigate(route)
            elif request.resource_type in self._blocked:
                await route.abort()
            else:
                await route.continue_()

    async def _navigate(self, route: playwright.Route) -> None:
        if shell := self._shell:
            self._shell = None
            await route.fulfill(**_replay(shell))
            return
        # A script is sending us elsewhere, which is a redirect like any other.
        self._navigations += 1
        try:
            if self._navigations > self._fetcher.options.max_redirects:
                raise ReadError("limit_reached", translatable("too many redirects (FOOTNOTE_MAX_REDIRECTS)"))
            target = request_url(route.request.url)
            self._fetcher.guard.check(target.raw_host or "", target.port or 0)
            await self._crawler.check_robots(target)
            await self._fetcher.rate_limit.wait_turn(target.raw_authority)
        except ReadError as error:
            self._error = error
            await route.abort()
        else:
            await route.continue_()

    def _started(self, request: playwright.Request) -> None:
        if request.resource_type in _CONTENT_REQUESTS:
            self._loading[request] = time.monotonic()

    def _ended(self, request: playwright.Request) -> None:
        if request in self._loading:
            del self._loading[request]
            self._last_traffic = time.monotonic()

    def _failed(self, request: playwright.Request) -> None:
        self._ended(request)
        error = request.failure or ""
        if self._is_navigation(request) and not self._error and "ERR_ABORTED" not in error:
            if "ERR_CERT" in error:
                self._error = ReadError("bad_certificate", translatable("the site's certificate is not valid"))
            else:
                unknown = ReadError(
                    "unreachable", translatable("the browser could not load the page ({error})").format(error=error)
                )
                self._error = self._egress.errors.get(host_of(request.url), unknown)

    def _answered(self, response: playwright.Response) -> None:
        if response.status >= 400 and self._is_navigation(response.request):
            try:
                raise_for_status(Response(response.status, CIMultiDict(response.headers), b"", response.url))
            except ReadError as error:
                self._error = self._egress.errors.get(host_of(response.url), error)


def _replay(shell: Response) -> dict[str, Any]:
    """The document that we already hold, so that the site is not asked for it twice."""
    content_type = shell.headers.get("Content-Type", "")
    cookies = "\n".join(value for name, value in shell.headers.items() if name.lower() == "set-cookie")
    headers = {"Set-Cookie": cookies} if cookies else {}
    if content_type.startswith("image/"):
        return {"body": shell.body, "content_type": content_type}
    return {"body": decode(shell.body, content_type), "content_type": "text/html; charset=utf-8", "headers": headers}
