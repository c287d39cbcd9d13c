"""RSS and Atom feeds."""

import asyncio
import io
import re
from collections import Counter
from datetime import date
from html import unescape
from typing import Any
from urllib.parse import urljoin
from zlib import crc32

from agent.evidence.words import terms
from agent.failure import Failure
from agent.sources.filters import keep_matching
from agent.sources.primary.base import PrimarySource
from agent.sources.query import Hit, Query
from agent.sources.source import SourceError
from agent.sources.text import one_line, plain, plain_lines
from agent.sources.words import ADDRESS

LOOKS_LIKE_A_FEED = re.compile(r"[./](?:rss|atom)(?:[/?.]|$)|/feeds?(?:[/?.]|$)|/index\.xml$", re.IGNORECASE)
BARE_ADDRESS = re.compile(r"[\w-]+(?:\.[\w-]+)+(?:/\S*)?")
FEED_LINK = re.compile(r"<link\b[^<>]*application/(?:rss|atom)\+xml[^<>]*>", re.IGNORECASE)
HREF = re.compile(r"""\bhref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
LARGEST_FEED = 10_000_000
MOST_ENTRIES = 20
WHOLE_TEXT = 600
"""An entry shorter than this is a teaser, whose words need not be on the page that it links to."""


class Feed(PrimarySource):
    name, title = "feed", "The feed"
    usage = "the address of an RSS or Atom feed, or of a site that has one, that you were shown; then any keywords"

    def should_rest(self, failure: Failure) -> bool:
        return False  # One site's failure says nothing about the next.

    def route(self, question: str) -> list[str]:
        return [address for address in ADDRESS.findall(question) if LOOKS_LIKE_A_FEED.search(address)]

    def addresses_in(self, query: Query) -> list[str]:
        bare = BARE_ADDRESS.match(query.text)
        return ADDRESS.findall(query.text)[:1] or ([f"https://{bare[0]}"] if bare else [])

    async def find(self, query: Query) -> list[Hit]:
        if not (addresses := self.addresses_in(query)):
            raise SourceError("unsupported", "start the query with the feed's address")
        hits = keep_matching(await self._entries(addresses[0]), query)
        wanted = set(terms(BARE_ADDRESS.sub(" ", ADDRESS.sub(" ", query.text))))
        hits.sort(key=lambda hit: hit.published or date.min, reverse=True)
        hits.sort(key=lambda hit: -len(wanted.intersection(terms(f"{hit.title} {hit.snippet}"))))
        return hits[:MOST_ENTRIES]

    async def _entries(self, address: str, follow_link: bool = True) -> list[Hit]:
        reply = await self.request("", base=address)
        if len(reply.body) > LARGEST_FEED:
            raise SourceError("too_large", f"the feed is over {LARGEST_FEED // 10**6} MB")
        hits = await asyncio.to_thread(self.parse, reply.body, reply.url, reply.headers.get("Content-Type", ""))
        if hits is not None:
            return hits
        link = FEED_LINK.search(reply.body.decode(errors="replace"))
        if follow_link and link and (href := HREF.search(link[0])):
            return await self._entries(urljoin(reply.url, unescape(href[1])), follow_link=False)
        raise SourceError("unsupported", "that address is not a feed and announces none")

    def parse(self, body: bytes, address: str, content_type: str = "") -> list[Hit] | None:
        """The entries, or None if this is no feed."""
        import feedparser

        # Given bare bytes, feedparser would first try them as a file name.
        headers = {"content-location": address, "content-type": content_type}
        feed = feedparser.parse(io.BytesIO(body), response_headers=headers)
        if not feed.get("version") and not feed.entries:
            return None
        links = [_link(entry, address) for entry in feed.entries]
        # Some feeds point every entry at the front page, which tells none of them apart.
        uses = Counter(links)
        own_links = [link if uses[link] == 1 else None for link in links]
        hits = [self._entry_hit(entry, link, address) for entry, link in zip(feed.entries, own_links, strict=True)]
        return [hit for hit in hits if hit.title or hit.snippet]

    def _entry_hit(self, entry: Any, link: str | None, address: str) -> Hit:
        title = " ".join(_lines(entry.get("title_detail")))
        versions = [_lines(part) for part in (entry.get("summary_detail"), *entry.get("content", []))]
        lines = max(versions, key=lambda version: len("".join(version)))
        stamp = entry.get("published_parsed") or ("updated_parsed" in entry and entry["updated_parsed"])
        published = date(*stamp[:3]) if stamp else None
        if link and len("".join(lines)) < WHOLE_TEXT and "#" not in link:
            return Hit(url=link, title=title, snippet=" ".join(lines)[:300], published=published)
        identity = entry.get("id") or title or "".join(lines)
        url = link or f"{address}#{crc32(identity.encode(errors='replace')):08x}"
        return self.hit(url, title, [title, *lines], "article", authors=_authors(entry), published=published)


def _link(entry: Any, address: str) -> str | None:
    links = [link.get("href", "") for link in entry.get("links", []) if link.get("rel") == "alternate"]
    links += [entry.get("link", "")] if entry.get("guidislink") else []
    return next((link for link in links if link.startswith(("http://", "https://")) and link != address), None)


def _authors(entry: Any) -> list[str]:
    # feedparser garbles RSS's "address (Name)" when the address has a long ending.
    if named := re.fullmatch(r"\S+@\S+ \((.+)\)", entry.get("author", "")):
        return [plain(named[1])]
    return [plain(author["name"]) for author in entry.get("authors", []) if author.get("name")]


def _lines(part: Any) -> list[str]:
    if not part:
        return []
    if "html" in part["type"]:
        return plain_lines(part["value"])
    return [one_line(line) for line in part["value"].splitlines() if line.strip()]
