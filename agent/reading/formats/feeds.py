"""RSS, Atom and JSON Feed. Reading a feed as a page, searching it and watching it all start from `parse_feed`."""

import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from html import unescape
from typing import Any
from urllib.parse import urljoin

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.reading.errors import ReadError
from agent.reading.formats.feed_dates import days_of
from agent.reading.formats.html_tags import is_html, with_words_escaped
from agent.reading.formats.sniff import JSON_FEED
from agent.reading.formats.xml_repair import repaired
from agent.reading.html.compose import add_markup
from agent.text import one_line, paragraphs_of

_TAG = re.compile(r"<[A-Za-z/!][^<>]*+>")


@dataclass
class Entry:
    id: str
    title: str
    body: str
    is_markup: bool
    links: list[str]
    """Its own pages, as absolute addresses."""
    authors: list[str]
    published: date | None

    def add_body(self, builder: PageBuilder) -> None:
        if self.is_markup:
            add_markup(builder, with_words_escaped(self.body))
            return
        for part in re.split(r"\n[ \t\r]*\n", self.body):
            for paragraph in paragraphs_of([line for line in map(str.strip, part.splitlines()) if line]):
                builder.paragraph(paragraph)


@dataclass
class Feed:
    title: str
    entries: list[Entry]
    authors: list[str]


def read_feed(text: str, url: str) -> Page:
    feed = parse_feed(text, url) or Feed("", [], [])
    builder = PageBuilder()
    for entry in feed.entries:
        start = builder.offset
        builder.heading(entry.title, 1)
        entry.add_body(builder)
        builder.close_post(start, ", ".join(entry.authors or feed.authors), entry.published)
        builder.close_group("entry", start, entry.title, entry.published)
    links = list(dict.fromkeys(link for entry in feed.entries for link in entry.links[:1]))
    return builder.page(url, title=feed.title, kind="feed", links=links)


def parse_feed(text: str, url: str) -> Feed | None:
    """None if this is no feed."""
    if text.lstrip().startswith("{"):
        return _json_feed(text, url) if JSON_FEED.search(text) else None
    return _xml_feed(text, url)


def _xml_feed(text: str, url: str) -> Feed | None:
    import feedparser

    # A stream, because feedparser takes a string for an address or a file name to open.
    feed = feedparser.parse(
        io.BytesIO(repaired(text).encode(errors="replace")),
        response_headers={"content-type": "application/xml; charset=utf-8", "content-location": url},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version") and not feed.entries:
        return None
    written = [dict.get(entry, "published") or dict.get(entry, "updated") or "" for entry in feed.entries]
    entries = []
    for entry, day in zip(feed.entries, days_of(written, feed.feed.get("language") or ""), strict=True):
        parts = [part for part in (entry.get("summary_detail"), *entry.get("content", [])) if part]
        body = max(parts, key=lambda part: len(_TAG.sub("", part["value"])), default=None)
        links = [link.get("href", "") for link in entry.get("links", []) if link.get("rel") == "alternate"]
        links += [entry.get("link", "")] if entry.get("guidislink") else []
        entries.append(
            Entry(
                id=entry.get("id") or "",
                title=_line(entry.get("title_detail")),
                body=body["value"] if body else entry.get("summary", ""),
                is_markup=bool(body) and _is_markup(body),
                links=[link for link in links if link.startswith(("http://", "https://"))],
                authors=_authors(entry),
                published=day,
            )
        )
    return Feed(_line(feed.feed.get("title_detail")), entries, _authors(feed.feed))


def _is_markup(part: Any) -> bool:
    """RSS calls every description HTML, though many are plain text."""
    return "html" in part["type"] and is_html(part["value"])


def _line(part: Any) -> str:
    if not part or not _is_markup(part):
        return one_line(part and part["value"])
    return one_line(unescape(_TAG.sub("", re.sub(r"(?i)<br\b", " <br", with_words_escaped(part["value"])))))


def _authors(entry: Any) -> list[str]:
    # feedparser garbles RSS's "address (Name)" when the address has a long ending.
    if named := re.fullmatch(r"[^\s@]++@\S++ \((.+)\)", entry.get("author", "")):
        return [one_line(named[1])]
    names = [author.get("name") for author in entry.get("authors", [])]
    return [one_line(unescape(_TAG.sub("", name))) for name in names if name]


def _json_feed(text: str, url: str) -> Feed:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise ReadError("unsupported", f"the feed is not valid JSON: {error}") from error
    items = _objects(feed.get("items"))
    written = [_string(item, "date_published", "date_modified") for item in items]
    entries = []
    for item, day in zip(items, days_of(written, _string(feed, "language")), strict=True):
        links = []
        if link := _string(item, "url", "external_url"):
            with suppress(ValueError):  # no address at all
                links.append(urljoin(url, link))
        entries.append(
            Entry(
                id=str(item.get("id", "")),
                title=one_line(_string(item, "title")),
                body=_string(item, "content_html", "content_text", "summary"),
                is_markup=bool(_string(item, "content_html")),
                links=[link for link in links if link.startswith(("http://", "https://"))],
                authors=_json_authors(item),
                published=day,
            )
        )
    return Feed(one_line(_string(feed, "title")), entries, _json_authors(feed))


def _json_authors(item: dict[str, Any]) -> list[str]:
    names = (_string(author, "name") for author in _objects(item.get("authors") or [item.get("author")]))
    return [one_line(name) for name in names if name]


def _objects(values: Any) -> list[dict[str, Any]]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []


def _string(item: dict[str, Any], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := item.get(key), str) and value), "")
