"""One change to a page."""

from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
Subject = Literal["text", "cell", "title", "section", "row", "column", "table", "move", "availability"]


@dataclass(frozen=True)
class Change:
    subject: Subject
    where: tuple[str, ...]
    """The headings, card, row and column that it stands under, outermost first."""
    old: str
    new: str
    """Either is empty for what only came or went. For a move, they are the two places."""
    span: Span | None = None
    """Where it stands in the text of the page as it is now. None for what is no longer there."""
    content: str = ""
    """What a section, row, column or table holds, or what was moved."""
