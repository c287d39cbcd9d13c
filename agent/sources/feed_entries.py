"""Turns a feed's bytes into hits. feedparser is slow, and quadratic on some input, so this runs in another process."""

import re
from collections import Counter
from datetime import date
from html import unescape
from zlib import crc32

from agent.reading.builder import PageBuilder
from agent.reading.formats.encodings import decode
from agent.reading.formats.feeds import Entry, parse_feed
from agent.sources.filters import keep_matching
from agent.sources.query import Hit, Query, hit_for, with_note
from agent.text import one_line, terms

LINK = re.compile(r"<link\b[^<>]*>", re.IGNORECASE)
FEED_TYPE = re.compile(r"application/(?:rss|atom)\+xml", re.IGNORECASE)
HREF = re.compile(r"""\bhref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
MIN_FULL_ENTRY = 600
"""An entry shorter than this is a teaser, whose words need not be on the page that it links to."""


def search_feed(body: bytes, address: str, content_type: str, query: Query, most: int) -> list[Hit] | str | None:
    """The entries with most of the query's words, and then the newest. For a web page, the feed that it announces."""
    if (entries := read_entries(body, address, content_type)) is None:
        return announced_feed(body.decode(errors="replace"))
    hits, wanted = keep_matching(entries, query), set(terms(query.text))
    hits.sort(key=lambda hit: hit.published or date.min, reverse=True)
    if wanted:
        hits.sort(key=lambda hit: -len(wanted.intersection(terms(_all_text(hit)))))
    if len(hits) <= most:
        return hits
    count = f"{len(hits):,} entries" + (f" since {query.since}" if query.since else "")
    which = "that match best" if wanted else "newest"
    return with_note(hits[:most], f"The feed has {count}; only the {most} {which} were looked at.")


def _all_text(hit: Hit) -> str:
    return hit.page.text if hit.page else f"{hit.title} {hit.snippet}"


def announced_feed(html: str) -> str | None:
    hrefs = (HREF.search(link[0]) for link in LINK.finditer(html) if FEED_TYPE.search(link[0]))
    return next((unescape(href[1]) for href in hrefs if href), None)


def read_entries(body: bytes, address: str, content_type: str = "") -> list[Hit] | None:
    """None if this is no feed."""
    if (feed := parse_feed(decode(body, content_type), address)) is None:
        return None
    links = [next((link for link in entry.links if link != address), None) for entry in feed.entries]
    # Some feeds point every entry at the front page, which tells none of them apart.
    uses = Counter(links)
    own_links = [link if uses[link] == 1 else None for link in links]
    hits = [_entry_hit(entry, link, address) for entry, link in zip(feed.entries, own_links, strict=True)]
    return [hit for hit in hits if hit.title or hit.snippet]


def _entry_hit(entry: Entry, link: str | None, address: str) -> Hit:
    builder = PageBuilder()
    builder.heading(entry.title, 1)
    start = builder.offset
    entry.add_body(builder)
    page = builder.page("", title=entry.title, authors=entry.authors, published=entry.published)
    body = page.text[start:]
    if link and len(body) < MIN_FULL_ENTRY and "#" not in link:
        return Hit(url=link, title=entry.title, snippet=one_line(body), published=entry.published)
    identity = entry.id or entry.title or body.replace("\n", "")
    page.url = link or f"{address}#{crc32(identity.encode(errors='replace')):08x}"
    return hit_for(page)
