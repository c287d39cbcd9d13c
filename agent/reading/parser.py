"""Turns bytes into a page, in another process and within the limits."""

from collections.abc import Callable
from typing import TypeVar

import structlog

from agent.failure import Failure
from agent.processes.pool import ProcessPool, WorkFailed
from agent.reading.errors import ReadError
from agent.reading.formats import sniff
from agent.reading.formats.dispatch import check_size, read_bytes, read_rendered
from agent.reading.html.rules import SiteRules
from agent.reading.options import MEGABYTE, ReadingOptions
from agent.reading.parsed import Parsed
from agent.reading.pictures import picture
from agent.text.messages import translatable

log = structlog.get_logger()

Result = TypeVar("Result")
_FORMAT = 8
"""Raise it when extraction changes, or an unchanged document would keep its old text for ever."""
_LONG_TEXT = 5 * MEGABYTE
"""A document this large is not tried as quick work first. A PDF is, since its size is mostly pictures."""


class Parser:
    def __init__(self, options: ReadingOptions) -> None:
        self._options = options
        self.rules = SiteRules.load(options.site_rules)
        limits = options.max_download_mb, options.max_html_mb, options.max_pdf_pages
        self.scope = repr((_FORMAT, self.rules.digest, limits))
        """All else that a document's text depends on, besides its bytes."""
        self._processes = ProcessPool(options.page_timeout)

    def prepare(self) -> None:
        self._processes.prepare(read_bytes.__module__, "agent.reading.html.extract")

    async def parse(
        self, data: bytes, url: str, content_type: str, from_web: bool = True, refresh: str = "", whole: bool = False
    ) -> Parsed:
        check_size(data, self._options)
        is_long = len(data) > _LONG_TEXT and not sniff.is_pdf(data)
        arguments = data, url, content_type, "http" if from_web else "file", refresh, self.rules, self._options
        return await self.run(read_bytes, *arguments, whole, is_long=is_long)

    async def parse_rendered(self, html: str, url: str, whole: bool = False) -> Parsed:
        return await self.run(
            read_rendered, html, url, self.rules, self._options, whole, is_long=len(html) > _LONG_TEXT
        )

    async def picture(self, data: bytes, page: int) -> bytes:
        check_size(data, self._options)
        return await self.run(picture, data, page)

    async def run(self, parse: Callable[..., Result | Failure], *arguments: object, is_long: bool = False) -> Result:
        """Runs a module's own parsing function within the limits. Raises ReadError."""
        try:
            result = await self._processes.run(parse, *arguments, is_long=is_long)
        except TimeoutError as error:
            limit = f"{self._options.page_timeout:g} s (FOOTNOTE_PAGE_TIMEOUT)"
            raise ReadError("timed_out", f"not parsed within {limit}") from error
        except MemoryError as error:
            raise ReadError("too_large", translatable("parsing it takes too much memory")) from error
        except WorkFailed as error:
            # Parsers meet the whole web's malformed input; one document must not fail the pages read beside it.
            log.warning("parser_failed", cause=str(error))
            raise ReadError(
                "unsupported", translatable("the document is damaged, or in a form that could not be parsed")
            ) from error
        if isinstance(result, Failure):
            raise ReadError(result.kind, result.detail)
        return result

    def close(self) -> None:
        self._processes.close()
