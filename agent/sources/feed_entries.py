"""Turns a feed's bytes into hits. feedparser is slow, and quadratic on some input, so this runs in another process."""

import io
import re
from collections import Counter
from datetime import date
from html import unescape
from typing import Any
from zlib import crc32

from agent.sources.filters import keep_matching
from agent.sources.markup import plain_lines, plain_text
from agent.sources.query import Hit, Query, hit_with_page, with_note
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
    hits = [_entry_hit(entry, link, address) for entry, link in zip(feed.entries, own_links, strict=True)]
    return [hit for hit in hits if hit.title or hit.snippet]


def _entry_hit(entry: Any, link: str | None, address: str) -> Hit:
    title = " ".join(_lines(entry.get("title_detail")))
    versions = [_lines(part) for part in (entry.get("summary_detail"), *entry.get("content", []))]
    lines = max(versions, key=lambda version: len("".join(version)))
    stamp = entry.get("published_parsed") or ("updated_parsed" in entry and entry["updated_parsed"])
    # Some generators date an entry in the year 0, which no date can hold.
    published = date(*stamp[:3]) if stamp and date.min.year <= stamp[0] <= date.max.year else None
    if link and len("".join(lines)) < MIN_FULL_ENTRY and "#" not in link:
        return Hit(url=link, title=title, snippet=" ".join(lines), published=published)
    identity = entry.get("id") or title or "".join(lines)
    url = link or f"{address}#{crc32(identity.encode(errors='replace')):08x}"
    return hit_with_page(url, title, [title, *lines], "article", authors=_authors(entry), published=published)


def _link(entry: Any, address: str) -> str | None:
    links = [link.get("href", "") for link in entry.get("links", []) if link.get("rel") == "alternate"]
    links += [entry.get("link", "")] if entry.get("guidislink") else []
    return next((link for link in links if link.startswith(("http://", "https://")) and link != address), None)


def _authors(entry: Any) -> list[str]:
    # feedparser garbles RSS's "address (Name)" when the address has a long ending.
    if named := re.fullmatch(r"[^\s@]++@\S++ \((.+)\)", entry.get("author", "")):
        return [plain_text(named[1])]
    return [plain_text(author["name"]) for author in entry.get("authors", []) if author.get("name")]


def _lines(part: Any) -> list[str]:
    if not part:
        return []
    if "html" in part["type"]:
        return plain_lines(part["value"])
    return [one_line(line) for line in part["value"].splitlines() if line.strip()]
