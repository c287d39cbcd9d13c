"""RSS, Atom and JSON Feed as a page: each entry's title and text, with its author and date."""

import io
import json
from dataclasses import dataclass
from datetime import date
from html import escape
from urllib.parse import urljoin

from agent.document import Page, Post
from agent.reading.html.blocks import text_of_markup
from agent.text import one_line, publication_date


@dataclass
class _Entry:
    title: str
    markup: str
    link: str
    author: str
    published: date | None


def read_feed(text: str, url: str) -> Page:
    title, entries = _json_feed(text) if text.lstrip().startswith("{") else _xml_feed(text)
    parts, posts, offset = [], [], 0
    for entry in entries:
        if part := "\n".join(filter(None, (one_line(entry.title), text_of_markup(entry.markup)))):
            posts.append(
                Post(start=offset, end=offset + len(part), author=one_line(entry.author), published=entry.published)
            )
            parts.append(part)
            offset += len(part) + 1
    links = list(dict.fromkeys(urljoin(url, entry.link) for entry in entries if entry.link))
    return Page(url=url, title=one_line(title), text="\n".join(parts), kind="feed", posts=posts, links=links)


def _xml_feed(text: str) -> tuple[str, list[_Entry]]:
    import feedparser

    # A stream, because feedparser takes a string for an address or a file name to open.
    feed = feedparser.parse(
        io.BytesIO(text.strip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    entries = [
        _Entry(
            title=text_of_markup(entry.get("title", "")),
            markup=max([entry.get("summary", ""), *(part.value for part in entry.get("content", []))], key=len),
            link=entry.get("link", ""),
            author=entry.get("author") or feed.feed.get("author", ""),
            published=publication_date(entry.get("published") or entry.get("updated") or ""),
        )
        for entry in feed.entries
    ]
    return feed.feed.get("title", ""), entries


def _json_feed(text: str) -> tuple[str, list[_Entry]]:
    feed = json.loads(text)
    entries = [
        _Entry(
            title=item.get("title") or "",
            markup=item.get("content_html") or escape(item.get("content_text") or item.get("summary") or ""),
            link=item.get("url") or "",
            author=(item.get("authors") or [item.get("author") or {}])[0].get("name") or "",
            published=publication_date(item.get("date_published") or ""),
        )
        for item in feed.get("items", [])
    ]
    return feed.get("title") or "", entries
