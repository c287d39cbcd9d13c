"""One shared Chromium, started when first needed and again after a crash. Each page gets a fresh context.

No browser outlives us, even after kill -9: Playwright's driver and Chromium each end when their pipe closes.
"""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING

import structlog
from tenacity import retry, retry_if_exception, stop_after_attempt

from agent.reading.browser.egress import EgressProxy
from agent.reading.browser_setup import find_browser
from agent.reading.crawler import Crawler
from agent.reading.errors import ReadError, is_transient
from agent.reading.fetcher import Fetcher
from agent.reading.options import ReadingOptions
from agent.reading.response import Response
from agent.text.messages import translatable

if TYPE_CHECKING:
    from playwright import async_api as playwright

    from agent.reading.browser.tab import Rendered, Tab

log = structlog.get_logger()

# Chromium heeds only the last such list, so this repeats what we need of Playwright's. The last row is browser
# UI that headless Chromium would still build for every context, at twice the cost of the page itself.
_FEATURES_OFF = (
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "PaintHolding,MediaRouter,LensOverlay,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,"
    "AvoidCorsURLLoaderRestartOnRedirect,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument"
)
_FLAGS = [
    # Nothing may go round the proxy: no DNS of the browser's own, no QUIC, no WebRTC over UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    f"--disable-features={_FEATURES_OFF}",
    "--js-flags=--max-old-space-size=512",
]
_ENVIRONMENT = ("PATH", "HOME", "LANG", "LC_", "TZ", "TMP", "TEMP", "XDG_", "LD_", "FONTCONFIG", "SYSTEMROOT", "CHROM")
"""What the browser may see of our environment, which also holds keys."""
_CLOSE_SECONDS = 5


class Browser:
    def __init__(self, options: ReadingOptions, fetcher: Fetcher, crawler: Crawler) -> None:
        self._options, self._fetcher, self._crawler = options, fetcher, crawler
        self._slots = asyncio.Semaphore(options.browser_pages)
        self._launch: asyncio.Task[playwright.Browser] | None = None
        self._spare: asyncio.Task[Tab] | None = None
        self._open_tabs: dict[str, Tab] = {}
        self._running = contextlib.AsyncExitStack()
        self._closing: set[asyncio.Task[None]] = set()

    async def render(
        self, shell: Response, fragment: str = "", screenshot: bool = False, awaits_more: bool = False
    ) -> "Rendered":
        """With `awaits_more`, the page has text already, and is given a while to add to it."""
        async with self._slots:
            return await self._render(shell, fragment, screenshot, awaits_more)

    async def start(self) -> None:
        await self._browser()

    def stalled_for(self, url: str) -> float:
        """For how many seconds the page being rendered from this address has been waiting for its site."""
        return self._open_tabs[url].stalled_for() if url in self._open_tabs else 0

    def is_available(self) -> bool:
        return self._options.browser and find_browser(self._options) is not None

    def expect_pages(self) -> None:
        """Opening a tab is most of a rendering's cost, so a running browser opens one during the downloads."""
        if self._spare is None and self._launched():
            self._spare = asyncio.create_task(self._open_tab())

    async def close(self) -> None:
        if self._spare:
            self._discard(self._spare)
        if waiting := [task for task in (self._launch, *self._closing) if task]:
            await asyncio.gather(*waiting, return_exceptions=True)
        self._launch = self._spare = None
        await self._running.aclose()

    @retry(
        retry=retry_if_exception(is_transient),
        stop=stop_after_attempt(2),
        before_sleep=lambda _: log.warning("browser_crashed"),
        reraise=True,
    )
    async def _render(self, shell: Response, fragment: str, screenshot: bool, awaits_more: bool) -> "Rendered":
        opening, self._spare = self._spare or asyncio.create_task(self._open_tab()), None
        try:
            tab = self._open_tabs[shell.url] = await asyncio.shield(opening)
            async with asyncio.timeout(self._options.browser_timeout):
                return await tab.render(shell, fragment, screenshot, awaits_more)
        except TimeoutError as error:
            raise ReadError(
                "timed_out",
                translatable("no content in the browser after {browser_timeout:g} s").format(
                    browser_timeout=self._options.browser_timeout
                ),
            ) from error
        except ReadError:
            raise
        except Exception as error:  # not only Playwright's Error: once its driver has died it raises bare ones
            raise ReadError("unreachable", translatable("the browser failed on this page"), transient=True) from error
        finally:
            self._open_tabs.pop(shell.url, None)
            self._discard(opening)

    async def _open_tab(self) -> "Tab":
        browser = await self._browser()
        from agent.reading.browser.tab import Tab

        tab = Tab(self._fetcher, self._crawler)
        try:
            async with asyncio.timeout(self._options.page_timeout):
                await tab.open(browser)
        except Exception:
            # A browser that is hung, or whose driver has died, still calls itself connected.
            if self._launched() is browser:
                self._launch = None
            await _close_ignoring_errors(tab.close)
            raise
        return tab

    def _discard(self, opening: "asyncio.Task[Tab]") -> None:
        """Closes a tab in the background, so that neither a result nor a cancellation waits for it."""

        async def close() -> None:
            await asyncio.wait([opening])
            if not opening.cancelled() and not opening.exception():
                await _close_ignoring_errors(opening.result().close)

        closing = asyncio.create_task(close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    def _launched(self) -> "playwright.Browser | None":
        launch = self._launch
        browser = launch.result() if launch and launch.done() and not launch.exception() else None
        return browser if browser and browser.is_connected() else None

    async def _browser(self) -> "playwright.Browser":
        if self._launch is None or (self._launch.done() and not self._launched()):
            self._launch = asyncio.create_task(self._start())
        return await asyncio.shield(self._launch)

    async def _start(self) -> "playwright.Browser":
        if not self._options.browser:
            raise ReadError("unsupported", translatable("the page needs a browser, and FOOTNOTE_BROWSER is off"))
        program = find_browser(self._options)
        if program is None:
            remedy = "check FOOTNOTE_BROWSER_PATH" if self._options.browser_path else "run `footnote setup`"
            raise ReadError("unsupported", translatable("the page needs a browser and none was found") + f"; {remedy}")
        await self._running.aclose()
        library = await asyncio.to_thread(import_module, "playwright.async_api")
        driver = await library.async_playwright().start()
        self._running.push_async_callback(_close_ignoring_errors, driver.stop)
        # This proxy is never opened: it blocks the requests that Chromium makes for itself.
        closed_proxy = EgressProxy(self._fetcher)
        await closed_proxy.start()
        self._running.push_async_callback(closed_proxy.close)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        try:
            browser = await driver.chromium.launch(
                executable_path=program,
                args=_FLAGS,
                proxy=closed_proxy.settings,
                chromium_sandbox=self._options.browser_sandbox and not is_root,
                env={name: value for name, value in os.environ.items() if name.upper().startswith(_ENVIRONMENT)},
                timeout=self._options.page_timeout * 1000,
            )
        except library.Error as error:
            log.warning("browser_not_started", program=program, error=error.message[:300])
            sandboxed = self._options.browser_sandbox and not is_root and "sandbox" in error.message.lower()
            cause = "its sandbox is not available here (see FOOTNOTE_BROWSER_SANDBOX)" if sandboxed else "see the log"
            raise ReadError("unsupported", f"the page needs a browser, which did not start: {cause}") from error
        self._running.push_async_callback(_close_ignoring_errors, browser.close)
        return browser


async def _close_ignoring_errors(close: Callable[[], Awaitable[None]]) -> None:
    """Closing a crashed browser or tab fails, and does no harm."""
    with contextlib.suppress(Exception):
        await asyncio.wait_for(close(), _CLOSE_SECONDS)
