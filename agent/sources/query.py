"""A search and what it finds."""

from datetime import date

from pydantic import BaseModel

from agent.page import Page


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


def with_note(hits: list[Hit], note: str) -> list[Hit]:
    """Each hit carries it, since any of them may be filtered out."""
    return [hit.model_copy(update={"note": f"{hit.note} {note}".strip()}) for hit in hits]
