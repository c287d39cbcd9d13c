"""One shared Chromium, started when first needed and again after a crash. Each page gets a fresh context.

No browser outlives us, even after kill -9: Playwright's driver and Chromium each end when their pipe closes.
"""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING

import structlog

from agent.reading.browser.egress import Egress
from agent.reading.browser_setup import find_browser
from agent.reading.fetcher import Fetcher
from agent.reading.options import ReadingOptions
from agent.reading.refusal import Refusal
from agent.reading.response import Response
from agent.reading.visitor import Visitor

if TYPE_CHECKING:
    from playwright import async_api as playwright

    from agent.reading.browser.tab import Rendered, Tab

log = structlog.get_logger()

_FLAGS = [
    # Nothing may go round the proxy: no DNS of the browser's own, no QUIC, no WebRTC over UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=512",
]
_ENVIRONMENT = ("PATH", "HOME", "LANG", "LC_", "TZ", "TMP", "TEMP", "XDG_", "LD_", "FONTCONFIG", "SYSTEMROOT", "CHROM")
"""What the browser may see of our environment, which also holds keys."""
_CLOSE_SECONDS = 5


class Browser:
    def __init__(self, options: ReadingOptions, fetcher: Fetcher, visitor: Visitor) -> None:
        self._options, self._fetcher, self._visitor = options, fetcher, visitor
        self._turns = asyncio.Semaphore(options.browser_pages)
        self._launch: asyncio.Task[playwright.Browser] | None = None
        self._running = contextlib.AsyncExitStack()
        self._closing: set[asyncio.Task[None]] = set()

    async def render(self, shell: Response, fragment: str = "", screenshot: bool = False) -> "Rendered":
        if not self._options.browser:
            raise Refusal("unsupported", "the page needs a browser, and FOOTNOTE_BROWSER is off")
        async with self._turns:
            try:
                return await self._render_once(shell, fragment, screenshot)
            except Refusal as refusal:
                if not refusal.transient:
                    raise
                log.warning("browser_crashed")
                return await self._render_once(shell, fragment, screenshot)

    async def close(self) -> None:
        if self._launch:
            await asyncio.wait([self._launch, *self._closing])
            self._launch = None
        await self._running.aclose()

    async def _render_once(self, shell: Response, fragment: str, screenshot: bool) -> "Rendered":
        browser = await self._browser()
        try:
            async with self._tab(browser) as tab, asyncio.timeout(self._options.browser_timeout):
                return await tab.render(shell, fragment, screenshot)
        except TimeoutError as error:
            raise Refusal(
                "timed_out", f"no content in the browser after {self._options.browser_timeout:g} s"
            ) from error
        except Refusal:
            raise
        except Exception as error:
            # When its driver has died Playwright raises a bare Exception, and still calls the browser connected.
            if type(error) is Exception and self._is_current(browser):
                self._launch = None
            raise Refusal("unreachable", "the browser failed on this page", transient=True) from error

    @contextlib.asynccontextmanager
    async def _tab(self, browser: "playwright.Browser") -> AsyncIterator["Tab"]:
        from agent.reading.browser.tab import Tab

        async with Egress(self._options, self._fetcher.guard) as egress:
            opening = asyncio.create_task(
                browser.new_context(
                    proxy=_proxy(egress),
                    user_agent=self._options.user_agent,
                    service_workers="block",
                    accept_downloads=False,
                    viewport={"width": 1280, "height": 900},
                )
            )
            try:
                async with asyncio.timeout(self._options.page_timeout):
                    context = await asyncio.shield(opening)
                    tab = Tab(await context.new_page(), egress, self._fetcher, self._visitor)
                    await tab.prepare()
                yield tab
            finally:
                # In the background, so that neither a result nor a cancellation waits for it.
                closing = asyncio.create_task(_close_context(opening))
                self._closing.add(closing)
                closing.add_done_callback(self._closing.discard)

    def _launched(self) -> "playwright.Browser | None":
        launch = self._launch
        return launch.result() if launch and launch.done() and not launch.exception() else None

    def _is_current(self, browser: "playwright.Browser") -> bool:
        return self._launched() is browser

    async def _browser(self) -> "playwright.Browser":
        browser = self._launched()
        if self._launch is None or (self._launch.done() and not (browser and browser.is_connected())):
            self._launch = asyncio.create_task(self._start())
        return await asyncio.shield(self._launch)

    async def _start(self) -> "playwright.Browser":
        program = find_browser(self._options)
        if program is None:
            remedy = "check FOOTNOTE_BROWSER_PATH" if self._options.browser_path else "run `footnote setup`"
            raise Refusal("unsupported", f"the page needs a browser and none was found; {remedy}")
        await self._running.aclose()
        library = await asyncio.to_thread(import_module, "playwright.async_api")
        driver = await library.async_playwright().start()
        self._running.push_async_callback(_quietly, driver.stop)
        # This proxy is never opened: it swallows what Chromium would send on its own account.
        dead_end = await self._running.enter_async_context(Egress(self._options, self._fetcher.guard))
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        try:
            browser = await driver.chromium.launch(
                executable_path=program,
                args=_FLAGS,
                proxy=_proxy(dead_end),
                chromium_sandbox=self._options.browser_sandbox and not is_root,
                env={name: value for name, value in os.environ.items() if name.upper().startswith(_ENVIRONMENT)},
                timeout=self._options.page_timeout * 1000,
            )
        except library.Error as error:
            log.warning("browser_not_started", program=program, error=error.message[:300])
            sandboxed = self._options.browser_sandbox and not is_root and "sandbox" in error.message.lower()
            cause = "its sandbox is not available here (see FOOTNOTE_BROWSER_SANDBOX)" if sandboxed else "see the log"
            raise Refusal("unsupported", f"the page needs a browser, which did not start: {cause}") from error
        self._running.push_async_callback(_quietly, browser.close)
        return browser


def _proxy(egress: Egress) -> "playwright.ProxySettings":
    """Chromium skips its proxy for loopback addresses unless told not to."""
    return {"server": egress.url, "bypass": "<-loopback>"}


async def _close_context(opening: "asyncio.Task[playwright.BrowserContext]") -> None:
    async def close() -> None:
        await (await opening).close()

    await _quietly(close)


async def _quietly(close: Callable[[], Awaitable[None]]) -> None:
    """What has crashed cannot be closed, and need not be."""
    with contextlib.suppress(Exception):
        await asyncio.wait_for(close(), _CLOSE_SECONDS)
