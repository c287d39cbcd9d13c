"""Turns bytes into a page, off the event loop and within the limits."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

import structlog

from agent.reading.formats import sniff
from agent.reading.formats.encodings import decode
from agent.reading.formats.feeds import read_feed
from agent.reading.formats.pdf import read_pdf
from agent.reading.formats.plain import read_csv, read_json, read_text, read_xml
from agent.reading.html.rules import SiteRules
from agent.reading.options import MEGABYTE, ReadingOptions
from agent.reading.parsed import Parsed
from agent.reading.refusal import Refusal, too_large

if TYPE_CHECKING:
    from agent.reading.html.document import Origin

log = structlog.get_logger()

Result = TypeVar("Result")
_READERS = {"feed": read_feed, "json": read_json, "csv": read_csv, "xml": read_xml, "text": read_text}
_WORKERS = 3
"""More would only fight over the interpreter; fewer would let a huge page hold up the small ones."""


class Parser:
    def __init__(self, options: ReadingOptions) -> None:
        self._options = options
        self.rules = SiteRules.load(options.site_rules)
        self._threads = ThreadPoolExecutor(_WORKERS, thread_name_prefix="parse")
        self._turns = asyncio.Semaphore(_WORKERS)
        self._pdf_turns = asyncio.Semaphore(_WORKERS)

    async def parse(self, data: bytes, url: str, content_type: str, from_web: bool = True, refresh: str = "") -> Parsed:
        if sniff.is_gzip(data):
            data = await self._in_thread(lambda: sniff.gunzip(data, int(self._options.max_download_mb * MEGABYTE) + 1))
        if len(data) > self._options.max_download_mb * MEGABYTE:
            raise too_large(self._options.max_download_mb, "FOOTNOTE_MAX_DOWNLOAD_MB")
        if sniff.is_pdf(data):
            async with self._pdf_turns:
                return Parsed(await read_pdf(data, url, self._options))
        sniff.refuse_binary(data)
        self._check_size(len(data))
        return await self._in_thread(lambda: self._parse_text(data, url, content_type, from_web, refresh))

    async def parse_rendered(self, html: str, url: str) -> Parsed:
        self._check_size(len(html))
        return await self._in_thread(lambda: self._read_html(html, url, "browser"))

    async def refuse_walls(self, html: str, url: str) -> None:
        """For screenshots, where a page without text is fine but a wall is not."""
        await self.parse_rendered(html, url)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _check_size(self, size: int) -> None:
        if size > self._options.max_html_mb * MEGABYTE:
            raise too_large(self._options.max_html_mb, "FOOTNOTE_MAX_HTML_MB")

    def _parse_text(self, data: bytes, url: str, content_type: str, from_web: bool, refresh: str) -> Parsed:
        text = decode(data, content_type)
        form = sniff.text_format(text, url, content_type)
        if form == "html" or (refresh and form == "text"):
            return self._read_html(text, url, "http" if from_web else "file", refresh)
        return Parsed(_READERS[form](text, url))

    def _read_html(self, markup: str, url: str, origin: "Origin", refresh: str = "") -> Parsed:
        from agent.reading.html.document import Document
        from agent.reading.html.extract import read_html

        return read_html(Document(markup, url, origin), self.rules, refresh)

    async def _in_thread(self, work: Callable[[], Result]) -> Result:
        try:
            async with self._turns, asyncio.timeout(self._options.page_timeout):
                return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except TimeoutError as error:
            raise Refusal("timed_out", f"not parsed within {self._options.page_timeout:g} s") from error
        except Refusal:
            raise
        except Exception as error:
            # Parsers meet the whole web's malformed input; one document must not fail the pages read beside it.
            log.exception("parser_failed")
            raise Refusal("unsupported", f"the document could not be parsed ({type(error).__name__})") from error
