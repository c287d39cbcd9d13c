"""A search and what it finds."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from pydantic import BaseModel

from agent.document import Page
from agent.text import one_line


class Query(BaseModel):
    text: str
    source: str = "web"
    """`web` for the chain of search providers (or the folder of documents), else a specialised source's name."""
    today: date
    since: date | None = None
    sites: list[str] = []
    excluded_sites: list[str] = []


class Hit(BaseModel):
    url: str
    title: str = ""
    snippet: str = ""
    published: date | None = None
    page: Page | None = None
    """Set when there is nothing left to fetch: an API's values, a feed entry, a local file."""
    note: str = ""
    """A sentence for the reader, if the search that found this left something out or had to look elsewhere."""


def hit_with_page(url: str, title: str, lines: Iterable[object], kind: str, **details: Any) -> Hit:
    """Lines that are not text (a missing value) are left out."""
    text = "\n".join(filter(None, (one_line(line) for line in lines if isinstance(line, str))))
    page = Page(url=url, title=one_line(title), text=text, kind=kind, **details)
    return Hit(url=url, title=page.title, snippet=one_line(text[:200]), published=page.published, page=page)


def with_note(hits: list[Hit], note: str) -> list[Hit]:
    """Each hit carries it, since any of them may be filtered out."""
    return [hit.model_copy(update={"note": f"{hit.note} {note}".strip()}) for hit in hits]
