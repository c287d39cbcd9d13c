"""A document that was read, whatever it came from."""

from datetime import date, datetime

from pydantic import BaseModel


class Post(BaseModel):
    """A stretch of a page's text with an author of its own, such as a forum post."""

    start: int
    end: int
    author: str
    published: date | None = None


class Page(BaseModel):
    url: str
    """The address as it was asked for."""
    title: str = ""
    text: str
    """Main text, one block to a line. Quotes are cut from it, so its words stand as on the page."""
    final_url: str | None = None
    """Where redirects led, when that is elsewhere."""
    canonical_url: str | None = None
    published: date | None = None
    authors: list[str] = []
    kind: str = "article"
    """article, documentation, forum, product, listing, pdf, text, json, csv, feed, or data for an API's values."""
    links: list[str] = []
    """Absolute addresses that the main text links to."""
    page_starts: list[int] = []
    """For a PDF, the offset in `text` at which each page begins."""
    posts: list[Post] = []
    labels: list[str] = []
    """Caveats for the reader, such as "preprint" or "abstract only"."""
    retrieved_at: datetime | None = None
    private: bool = False
    """An attachment, a forwarded message, an internal page or one of the team's documents."""
