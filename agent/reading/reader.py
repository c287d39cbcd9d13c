"""Reads addresses into pages: the cache first, then HTTP, then the browser if the page is an empty shell."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

import structlog
from pydantic import Field, InstanceOf

from agent.document import Page
from agent.failure import Failure, FailureKind
from agent.reading.browser.chromium import Browser
from agent.reading.cache import CacheEntry, PageCache
from agent.reading.crawler import Crawler
from agent.reading.errors import ReadError
from agent.reading.fetcher import Fetcher, FetchState, request_url
from agent.reading.formats import sniff
from agent.reading.further_parts import complete
from agent.reading.options import ReadingOptions
from agent.reading.parsed import Parsed
from agent.reading.parser import Parser
from agent.reading.pictures import check_page
from agent.reading.response import Response
from agent.reading.shared_work import SharedWork
from agent.reading.statuses import raise_for_redirect, raise_for_status
from agent.text.messages import translatable

log = structlog.get_logger()

SCRIPTS_NOT_RUN = translatable("what its scripts fill in was not read")
_MAX_DOWNLOADS = 64
_UNCACHING_FAILURES = ("not_found", "not_allowed", "login_wall", "paywall")
_PASSING_FAILURES = ("timed_out", "unreachable", "limit_reached", "blocked")
_EXTRA_WAITS = 4
"""How often `straggler_wait` is repeated for a downloaded page that is waiting for our own parser or browser."""


class PutOff(Failure):
    """A page that needs the browser, when that was not wanted yet."""

    kind: FailureKind = "limit_reached"
    detail: str = translatable("it needs the browser, which was left for later")
    shell: InstanceOf[Response] = Field(exclude=True, repr=False)


@dataclass(frozen=True)
class Wanted:
    url: str
    fresh: bool = False
    """A cached page is used only if the site confirms that it has not changed."""
    render: bool = True
    """Without it, a page that needs the browser gives a `PutOff`."""
    whole: bool = False
    """With its references and the places of its links, for an audit. Such a reading is not cached."""
    shell: Response | None = field(default=None, compare=False)
    """From that `PutOff`, so that the site is not asked twice."""


class _Reading(NamedTuple):
    page: Page
    is_direct: bool
    """Whether it is the response's own text: an unchanged shell may well show new content."""
    may_grow: bool
    """The next reader may have the browser, or get a part that failed."""


class Reader:
    def __init__(self, options: ReadingOptions, cache_dir: Path | None = None, *, internal: bool = True) -> None:
        """Without `internal`, the operator's internal hosts are refused on every hop, in the browser too."""
        self._options = options
        self.fetcher = Fetcher(options)
        self.fetcher.guard.refuses_internal = not internal
        self._crawler = Crawler(self.fetcher)
        self._parser = Parser(options)
        self._browser = Browser(options, self.fetcher, self._crawler)
        self.parsing_scope = self._parser.scope
        self.cache_dir = cache_dir if options.page_cache_mb else None
        self._cache = PageCache(self.cache_dir, options, self.parsing_scope) if self.cache_dir else None
        self._reads: SharedWork[Page | Failure] = SharedWork()
        self._downloads = asyncio.Semaphore(_MAX_DOWNLOADS)
        self._downloaded: dict[str, str] = {}
        """Reads whose download is over, with the address where it ended."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._reads.close()
        await self._crawler.close()
        await self._browser.close()
        await self.fetcher.close()
        self._parser.close()

    def is_internal(self, url: str) -> bool:
        return self.fetcher.guard.is_internal(url)

    def prepare(self) -> None:
        """Starts a parser, which takes longer than most searches do."""
        self._parser.prepare()

    async def read(self, url: str, fresh: bool = False, whole: bool = False) -> Page | Failure:
        return await self._read(Wanted(url, fresh, whole=whole))

    async def read_many(
        self, pages: Sequence[str | Wanted], on_arrival: Callable[[Page | Failure], None] = lambda _: None
    ) -> list[Page | Failure]:
        """Results in the order asked. Once most are in, the rest get a short while and are then given up."""

        async def read_one(page: Wanted) -> Page | Failure:
            on_arrival(result := await self._read(page))
            return result

        self._browser.expect_pages()
        wanted = [Wanted(page) if isinstance(page, str) else page for page in pages]
        urls, reads = [page.url for page in wanted], [asyncio.create_task(read_one(page)) for page in wanted]
        try:
            await self._wait_for_most(reads)
            for _ in range(_EXTRA_WAITS):
                if waiting := [read for read in reads if not read.done()]:
                    await asyncio.wait(waiting, timeout=self._options.straggler_wait)
                if all(read.done() or self._waits_for_site(url) for url, read in zip(urls, reads, strict=True)):
                    break
            late = Failure(
                kind="timed_out", detail=translatable("much slower than the other pages, so it was left out")
            )
            return [read.result() if read.done() else late for read in reads]
        finally:
            for read in reads:
                read.cancel()

    async def parse(self, data: bytes, url: str, content_type: str = "", whole: bool = False) -> Page | Failure:
        """Reads a file or an attachment. Nothing is fetched and no script runs."""
        try:
            return (await self._parser.parse(data, url, content_type, from_web=False, whole=whole)).require_page()
        except ReadError as error:
            return error.failure

    async def screenshot(
        self, url: str, page: int = 1, refuse: Callable[[str], Failure | None] = lambda _: None
    ) -> bytes | Failure:
        """A PNG or JPEG of the top of a web page, of that page of a PDF, or of an image.

        `refuse` is asked about the addresses at which redirects and scripts end.
        """
        try:
            fetch = self._crawler.prepare(_target(url))
            response = await self._crawler.get(fetch)
            raise_for_status(response)
            raise_for_redirect(url, response.url)
            if refusal := refuse(response.url):
                return refusal
            if sniff.is_pdf(response.body) or sniff.is_binary(response.body):
                return await self._parser.picture(response.body, page)
            check_page(page, 1, "the picture of a web page")
            rendered = await self._browser.render(response, screenshot=True)
            if refusal := refuse(rendered.url):
                return refusal
            await self._parser.parse_rendered(rendered.html, rendered.url)  # raises for a login wall or bot check
            return await self._parser.picture(rendered.screenshot, 1)
        except ReadError as error:
            return error.failure

    async def picture_of(self, data: bytes, page: int = 1) -> bytes | Failure:
        """A PNG or JPEG of that page of a PDF, or of an image: upright, and of a size that a model accepts."""
        try:
            return await self._parser.picture(data, page)
        except ReadError as error:
            return error.failure

    async def try_browser(self) -> Failure | None:
        """Starts the browser and loads nothing. A server may call it early, so that the first page need not wait."""
        try:
            await self._browser.start()
        except ReadError as error:
            return error.failure
        return None

    async def _wait_for_most(self, reads: list[asyncio.Task[Page | Failure]]) -> None:
        """Until as many pages are read as are pending. Failures do not count, or quick ones would end the wait."""
        pending, pages = set(reads), 0
        while pages < len(pending):
            timeout = self._options.straggler_wait * 2 if pages else None
            done, pending = await asyncio.wait(pending, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            if not done:
                return
            pages += sum(isinstance(read.result(), Page) for read in done)

    def _waits_for_site(self, url: str) -> bool:
        final_url = self._downloaded.get(_target(url))
        return final_url is None or self._browser.stalled_for(final_url) > self._options.straggler_wait / 2

    async def _read(self, wanted: Wanted) -> Page | Failure:
        try:
            target = replace(wanted, url=_target(wanted.url))
        except ReadError as error:
            return error.failure
        result = await self._reads.run(target, lambda: self._read_logged(target))
        return result.model_copy(update={"url": wanted.url}) if isinstance(result, Page) else result

    async def _read_logged(self, wanted: Wanted) -> Page | Failure:
        url, started = wanted.url, time.monotonic()
        result: Page | Failure
        try:
            result = await self._read_through_cache(wanted)
        except ReadError as error:
            result = error.failure
            if self._cache and result.kind in _UNCACHING_FAILURES:
                await asyncio.to_thread(self._cache.put, url, None)
        finally:
            self._downloaded.pop(url, None)
        # Only the host: a path or query may hold a token.
        log.debug(
            "page_read", host=request_url(url).host, outcome=result.kind, seconds=round(time.monotonic() - started, 3)
        )
        return result

    async def _read_through_cache(self, wanted: Wanted) -> Page | PutOff:
        url, cache = wanted.url, None if wanted.whole else self._cache
        known = await asyncio.to_thread(cache.get, url) if cache else None
        if known and known.is_fresh and not wanted.fresh:
            return known.page
        fetch = self._crawler.prepare(url, known.validators if known else None)
        async with self._downloads:
            response = wanted.shell or await self._crawler.get(fetch)
        entry: CacheEntry | None
        if known and response.status == 304:
            page = known.page.model_copy(update={"retrieved_at": datetime.now(UTC)})
            entry = known.model_copy(update={"page": page, "checked_at": time.time()})
        else:
            if isinstance(read := await self._read_response(wanted, fetch, response), PutOff):
                return read
            page, longest = read.page, self._options.page_cache_minutes * 60
            entry = None if read.may_grow else CacheEntry.of(page, response, longest, revalidate=read.is_direct)
        if cache:
            await asyncio.to_thread(cache.put, url, None if page.private else entry)
        return page

    async def _read_response(self, wanted: Wanted, fetch: FetchState, response: Response) -> _Reading | PutOff:
        url = wanted.url
        if isinstance(loaded := await self._load(wanted, fetch, response), PutOff):
            return loaded
        parsed, final_url, direct = loaded
        page = parsed.page or parsed.require_page()
        page.private = self.is_internal(url) or self.is_internal(final_url)
        failures: set[FailureKind] = set()

        async def read_part(part: str) -> Parsed:
            try:
                return await self._read_part(part, wanted, page.private)
            except ReadError as error:
                failures.add(error.failure.kind)
                raise

        await complete(page, parsed, read_part)
        parsed.require_page()
        page.final_url = final_url if final_url != str(request_url(url)) else None
        page.retrieved_at = datetime.now(UTC)
        may_grow = SCRIPTS_NOT_RUN in page.labels or not failures.isdisjoint(_PASSING_FAILURES)
        return _Reading(page, direct and not (parsed.frames or parsed.next_page), may_grow)

    async def _read_part(self, url: str, of: Wanted, is_private: bool) -> Parsed:
        """A frame or a further page. A public page must not bring an internal one into an answer."""

        def check(address: str) -> None:
            if self.is_internal(address) and not is_private:
                raise ReadError("not_allowed", translatable("it is an internal page"))

        check(url := _target(url))
        fetch = self._crawler.prepare(url)
        try:
            async with self._downloads:
                response = await self._crawler.get(fetch)
            loaded = await self._load(Wanted(url, render=of.render, whole=of.whole), fetch, response)
        finally:
            self._downloaded.pop(url, None)
        if isinstance(loaded, PutOff):
            raise ReadError(loaded.kind, loaded.detail)
        check(loaded[1])
        return loaded[0]

    async def _load(self, wanted: Wanted, fetch: FetchState, response: Response) -> tuple[Parsed, str, bool] | PutOff:
        """Follows the document's own redirects, and runs its scripts if they matter. Also gives where that ended."""
        url, direct = wanted.url, True
        self._downloaded[url] = response.url
        while (parsed := await self._parse_response(wanted, response)).moved_to:
            direct = False
            fetch.headers = {name: value for name, value in fetch.headers.items() if not name.startswith("If-")}
            fetch.redirect(parsed.moved_to)
            self._downloaded.pop(url, None)
            response = await self._crawler.get(fetch)
            self._downloaded[url] = response.url
        # Without a browser, what little a shell does say is better than nothing.
        if parsed.is_shell and (parsed.page is None or self._browser.is_available()):
            if not wanted.render and self._browser.is_available():
                return PutOff(shell=response)
            return *await self._render(wanted, response), False
        if parsed.awaits_script and parsed.page:
            try:
                if wanted.render:
                    return *await self._render(wanted, response, awaits_more=True), False
            except ReadError as error:
                log.info("scripts_not_run", reason=error.failure.kind)
        if parsed.page and (parsed.is_shell or parsed.awaits_script):
            parsed.page.labels.append(SCRIPTS_NOT_RUN)
        return parsed, response.url, direct

    async def _render(self, wanted: Wanted, response: Response, awaits_more: bool = False) -> tuple[Parsed, str]:
        url = wanted.url
        rendered = await self._browser.render(response, fragment=url.partition("#")[2], awaits_more=awaits_more)
        raise_for_redirect(url, rendered.url)
        return await self._parser.parse_rendered(rendered.html, rendered.url, wanted.whole), rendered.url

    async def _parse_response(self, wanted: Wanted, response: Response) -> Parsed:
        raise_for_status(response)
        raise_for_redirect(wanted.url, response.url)
        content_type, refresh = response.headers.get("Content-Type", ""), response.headers.get("Refresh", "")
        return await self._parser.parse(response.body, response.url, content_type, refresh=refresh, whole=wanted.whole)


def _target(url: str) -> str:
    """What to read. A fragment is dropped unless it is a single-page application's route."""
    fragment = url.strip().partition("#")[2]
    return str(request_url(url)) + (f"#{fragment}" if fragment.startswith(("/", "!")) else "")
