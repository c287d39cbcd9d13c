"""A document that was read, whatever it came from. Each of its parts is a span of its text."""

import re
from datetime import date, datetime
from itertools import groupby
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, model_validator

from agent.table import Table

BlockKind = Literal["heading", "paragraph", "item", "code", "table"]
GroupKind = Literal["card", "panel", "entry", "sheet", "slide", "included"]

STRUCK_OUT = re.compile(r"\[struck out: [^\[\]\n\t]*+\]")
"""Text that the page shows crossed through, and so no longer says."""
DISABLED = "[disabled]"
"""Stands after the label of a button that cannot be pressed."""


class Block(NamedTuple):
    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """Of a heading, from 1 for the highest; of a list's item, from 1 for the outermost list."""
    marker: str = ""
    """An item's number as a reader sees it, such as "4." or "b.". Its text begins with it."""


class Group(NamedTuple):
    """Blocks that belong together: a plan's or product's card, a tab's panel, a dated entry, a sheet, a slide,
    or what was included from a frame or a further page."""

    kind: GroupKind
    start: int
    end: int
    title: str
    """A slide's is its number."""
    published: date | None = None
    url: str = ""
    """Where an included part came from."""


class LeftOut(NamedTuple):
    """A block of a web page that is not in its main text. It is never quoted, nor shown to a model."""

    at: int
    """It stood before this offset."""
    text: str
    hidden: bool = False


class Anchor(NamedTuple):
    """The words that a link is on. There are none if it is on a picture."""

    start: int
    end: int
    url: str


class Post(BaseModel):
    """A stretch of a page's text with an author of its own, such as a forum post."""

    start: int
    end: int
    author: str
    published: date | None = None


class Offer(BaseModel):
    """The product that a page is about, and what it costs."""

    product: str = ""
    price: str = ""
    """As it stands in the text, with its currency."""
    start: int = 0
    """Where that is."""
    basis: Literal["shown and declared", "shown", "declared", "guessed"] = "shown"
    """Whether a visitor sees the price, the page's data gives it, or both. "guessed" where others are as likely."""
    availability: str = ""


class Declared(BaseModel):
    """What a page says about itself, beside its title, authors and date."""

    offer: Offer | None = None
    doi: str = ""
    journal: str = ""
    modified: date | None = None


class Page(BaseModel):
    url: str
    """The address as it was asked for."""
    title: str = ""
    text: str
    """Main text, with each block on lines of its own. Quotes are cut from it, so its words stand as on the page."""
    blocks: list[Block] = []
    """In order. If none are given, each line is a paragraph, and lines with tabs are a table."""
    tables: list[Table] = []
    """One for each block of that kind."""
    groups: list[Group] = []
    """By their starts. One may lie within another, which then comes first."""
    posts: list[Post] = []
    left_out: list[LeftOut] = []
    """In order. By these a watch tells what left the page from what only left its main text."""
    borderline: list[str] = []
    """The blocks of the main text that another version of the reader may well leave out."""
    page_starts: list[int] = []
    """For a PDF, the offset in `text` at which each page begins. It may be inside a block."""
    declared: Declared = Declared()
    final_url: str | None = None
    """Where redirects led, when that is elsewhere."""
    canonical_url: str | None = None
    published: date | None = None
    authors: list[str] = []
    kind: str = "article"
    """article, documentation, forum, product, listing, pdf, document, spreadsheet, slides, text, json, csv, feed,
    or data for an API's values."""
    links: list[str] = []
    """Absolute addresses that the main text links to."""
    anchors: list[Anchor] = []
    """Where its links stand, in order. A web page has them only if it was read whole."""
    labels: list[str] = []
    """Caveats for the reader, such as "preprint" or "abstract only"."""
    retrieved_at: datetime | None = None
    private: bool = False
    """An attachment, a forwarded message, an internal page or one of the team's documents."""

    @property
    def outline(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    @property
    def addresses(self) -> list[str]:
        """All that its text came from."""
        return [self.final_url or self.url, *(group.url for group in self.groups if group.url)]

    @model_validator(mode="after")
    def _blocks_from_lines(self) -> Self:
        if self.blocks:
            return self
        for is_table, run in groupby(re.finditer(r"[^\n]+", self.text), lambda line: "\t" in line[0]):
            lines = list(run)
            if not is_table:
                self.blocks += [Block("paragraph", *line.span()) for line in lines if not line[0].isspace()]
                continue
            start, end = lines[0].start(), lines[-1].end()
            has_header = len(lines) > 1 and lines[0][0].count("\t") > 1  # two columns are names and their values
            body, columns = (lines[1].start(), lines[0][0].split("\t")) if has_header else (start, [])
            self.blocks.append(Block("table", start, end))
            self.tables.append(Table(start=start, body=body, end=end, columns=columns))
        return self
