"""Extends the privacy gate over the calling model.

The gate lets through whatever the asker typed. Here the asker is a model that was shown private text, and could
release a held search just by asking it as a question. So its words count as typed only where they repeat nothing
private that this server has given it.
"""

import asyncio
import re
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeVar
from urllib.parse import unquote_plus, urlsplit

from mcp.server.mcpserver.exceptions import ToolError

from agent import Report, Request, Researcher
from agent.document import Page
from agent.research.privacy.reports import private_texts_of
from agent.text import addresses_in, canonical_address, domain_of, host_of, ip_literal, normalized, parse_address

REMEMBERED = 100
"""Of each sort, so that public results cannot push the private ones out."""

T = TypeVar("T")


class Disclosed:
    def __init__(self, researcher: Researcher) -> None:
        self._researcher = researcher
        self._private: deque[Report] = deque(maxlen=REMEMBERED)
        self._public: deque[Report] = deque(maxlen=REMEMBERED)
        self._texts: deque[str] = deque(maxlen=REMEMBERED)
        self._addresses: set[str] = set()
        self._on_pages: deque[set[str]] = deque(maxlen=REMEMBERED)
        """The addresses that each page or audited document gave."""
        self._allowed: dict[str, None] = {}

    def allow(self, *words: str) -> None:
        """What the person has released, and the caller's own words."""
        self._allowed |= dict.fromkeys(filter(None, words))

    def add_report(self, report: Report) -> None:
        _add_once(self._private if report.private else self._public, report.model_copy(update={"document": None}))
        self._add_addresses(*(f"{row.url} {row.quote}" for row in report.evidence))
        self._add_addresses(*(page.url for page in report.unread), *(claim.cited or "" for claim in report.claims))
        if report.document:
            self.add_page(report.document)

    def add_page(self, page: Page) -> None:
        """What it links to may be opened, whatever the address spells."""
        given = [*page.links, *(anchor.url for anchor in page.anchors), *addresses_in(page.text)]
        _add_once(self._on_pages, set(map(canonical_address, given)))

    @property
    def private_reports(self) -> list[Report]:
        return list(self._private)

    def add_private_text(self, text: str) -> None:
        _add_once(self._texts, text)
        self._add_addresses(text)

    async def gated(self, request: Request) -> Request:
        """If its question repeats private details, a search with any of them is held. Its other words may go."""
        question = rest = normalized("NFKC", request.question)
        while details := await self._repeated_in(rest):
            without = re.sub("|".join(map(re.escape, details)), " … ", rest, flags=re.IGNORECASE)
            rest = "" if without == rest else without  # copied words are named without their punctuation
        changes: dict[str, object] = {}
        if rest != question:
            self.allow(rest)
            changes = {"question_is_private": True, "private_texts": self._private_texts()}
        return request.model_copy(update=changes | {"allowed_queries": list(self._allowed)})

    async def refuse_leaks(self, addresses: Sequence[str]) -> None:
        """An address that the caller made up can carry a private detail to any site, a search engine's included."""
        for address in addresses:
            try:
                url = str(parse_address(address))
            except ValueError:  # the reader refuses it, and says why
                continue
            key = canonical_address(url)
            if any(key in given for given in (self._addresses, *self._on_pages)) or self._researcher.reader.is_internal(
                url
            ):
                continue
            parts, host = urlsplit(url), "" if self._was_given(host_of(url)) else _words_of_host(url)
            if details := await self._repeated_in(
                re.sub("[/_=&-]", " ", unquote_plus(f"{host} {parts.path} {parts.query}"))
            ):
                raise ToolError(
                    f"{address} was not opened: it would send {', '.join(details)} to that site, and that is known "
                    "only from private text. The user can open it, or run `footnote read` on it in a terminal."
                )

    def _was_given(self, host: str) -> bool:
        """In an address, or written out in private text. A host under it is another, which the caller made up."""
        written = re.compile(rf"(?<![\w.-])(?:www\.)?{re.escape(host.removeprefix('www.'))}(?!\.?[\w-])", re.IGNORECASE)
        return any(map(written.search, chain(self._addresses, *self._on_pages, self._private_texts())))

    def _private_texts(self) -> list[str]:
        return [*self._texts, *(text for report in self._private for text in private_texts_of(report))]

    async def _repeated_in(self, text: str) -> list[str]:
        """Its details that the caller knows only from private text."""
        if not (self._private or self._texts) or not text.strip():
            return []
        shown, allowed = [*self._public, *self._private], list(self._allowed)
        known = Request(question="", history=shown, private_texts=list(self._texts), allowed_queries=allowed)
        return await asyncio.to_thread(self._researcher.withheld_from, text, known)

    def _add_addresses(self, *texts: str) -> None:
        self._addresses.update(canonical_address(url) for text in texts for url in addresses_in(text))


def _words_of_host(url: str) -> str:
    """Without its public suffix, which any address in private text would make a private word."""
    host = host_of(url)
    if ip_literal(host):
        return host
    name = host.removeprefix("www.").removesuffix(f".{domain_of(url).partition('.')[2]}")
    with suppress(UnicodeError):
        name = name.encode().decode("idna")
    return name.replace(".", " ")


def _add_once(kept: deque[T], item: T) -> None:
    if item not in kept:
        kept.append(item)
