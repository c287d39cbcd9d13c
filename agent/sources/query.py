"""A search and what it finds."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from pydantic import BaseModel

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.text import one_line

AddBody = Callable[[PageBuilder], None]
"""Adds text that has a shape of its own, after a page's plain lines."""


class Query(BaseModel):
    text: str
    source: str = "web"
    """`web` for the chain of search providers (or the folder of documents), else a specialised source's name."""
    today: date
    since: date | None = None
    sites: list[str] = []
    excluded_sites: list[str] = []
    most: int | None = None
    """How many hits a source of papers is to give, in place of its usual few."""


class Hit(BaseModel):
    url: str
    title: str = ""
    snippet: str = ""
    published: date | None = None
    page: Page | None = None
    """Set when there is nothing left to fetch: an API's values, a feed entry, a local file."""
    note: str = ""
    """A sentence for the reader, if the search that found this left something out or had to look elsewhere."""


def hit_with_page(
    url: str, title: str, lines: Iterable[object], kind: str, body: AddBody | None = None, **details: Any
) -> Hit:
    """Lines that are not text (a missing value) are left out."""
    builder = PageBuilder()
    for line in lines:
        if isinstance(line, str):
            builder.paragraph(line)
    if body:
        body(builder)
    return hit_for(builder.page(url, title=one_line(title), kind=kind, **details))


def hit_for(page: Page) -> Hit:
    return Hit(url=page.url, title=page.title, snippet=one_line(page.text[:200]), published=page.published, page=page)


def with_note(hits: list[Hit], note: str) -> list[Hit]:
    """Each hit carries it, since any of them may be filtered out."""
    return [hit.model_copy(update={"note": f"{hit.note} {note}".strip()}) for hit in hits]
