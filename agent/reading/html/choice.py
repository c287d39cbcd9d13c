"""The blocks that were chosen as a page's main text."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agent.reading.html.blocks import Block
from agent.reading.html.posts import PostBlocks
from agent.reading.html.view import View


@dataclass
class Choice:
    view: View
    numbers: list[int]
    kind: str = "article"
    posts: list[PostBlocks] = field(default_factory=list)
    borderline: list[str] = field(default_factory=list)
    title: str = ""
    """This and the rest are given only by a site's rule."""
    authors: list[str] = field(default_factory=list)
    published: date | None = None
    labels: list[str] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [self.view.outline.blocks[number] for number in self.numbers]

    @property
    def size(self) -> int:
        return sum(len(block.text) + 1 for block in self.blocks)

    def details(self) -> dict[str, Any]:
        names = "kind", "borderline", "title", "authors", "published", "labels"
        return {name: getattr(self, name) for name in names}
