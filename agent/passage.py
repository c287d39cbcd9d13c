"""A quotable span of a page, with what is known of its source."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from agent.table import Row

MAX_QUOTE = 400
SCREENSHOT = "(screenshot)"
"""The text of a passage that stands for a picture of a web page."""

SourceType = Literal["official", "academic", "news", "community", "vendor", "other"]
EvidenceKind = Literal["quote", "data", "derived", "seen"]
QUOTABLE: tuple[EvidenceKind, ...] = ("quote", "data")
"""The others are code's or a model's words."""


class Rating(BaseModel):
    source_type: SourceType = "other"
    reliability: float = 0.5
    reason: str = "unknown site"
    labels: list[str] = []
    """Caveats for the reader: "satire", "user-generated", "preprint", "abstract only"."""


class Passage(BaseModel):
    number: int = 0
    """What a reasoner cites. The loop assigns it, from 1; it never changes within a run."""
    text: str
    """One unbroken span of the page's text, at most MAX_QUOTE characters."""
    url: str
    title: str = ""
    start: int = 0
    """Offset of `text` in the page's text."""
    kind: EvidenceKind = "quote"
    published: date | None = None
    retrieved_at: datetime | None = None
    authors: list[str] = []
    page_number: int | None = None
    place: str = ""
    """The sheet or slide that it is on."""
    found_at: str = ""
    """The address of the frame or further page that it is on, if it is not on `url` itself."""
    heading: str = ""
    """The section, card, tab, caption and unit that give the span its meaning; never part of the quote."""
    rows: list[Row] = []
    """If it is cut from a table, its cells under their headers."""
    rating: Rating = Field(default_factory=Rating)
    origin: int = 0
    """Passages with the same origin are not independent of each other."""
    score: float = 0.0
    """Relevance to the goal it was ranked for, from 0 to 1."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def own_url(self) -> str:
        """Where a reader finds the words, which its row of evidence gives."""
        return self.found_at or self.url
