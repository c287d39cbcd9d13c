"""A parsed web page, with the outline, title and posts that later steps share."""

import html
import re
from functools import cached_property
from itertools import accumulate
from typing import Literal

from agent.reading.html.blocks import Box, Outline, outline_of
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.kinds import kind_scores
from agent.reading.html.metadata import title_of
from agent.reading.html.posts import PostBlocks, find_posts
from agent.reading.html.structured import StructuredData, Thing
from agent.reading.html.tree import Element, is_hidden, parse_html

LoadedBy = Literal["http", "browser", "file"]

_FOLDED = role_mask("folded")
_SUBSTANTIAL = 500
_PARAGRAPH = 100


class Dom:
    def __init__(self, markup: str, url: str, loaded_by: LoadedBy = "http") -> None:
        self.markup, self.url, self.loaded_by = markup, url, loaded_by
        self.root = parse_html(markup)
        self.data = StructuredData(self.root)
        self.kinds = kind_scores(self.root, self.data, url)
        if loaded_by != "browser":
            _show_noscript(self.root)

    @cached_property
    def outline(self) -> Outline:
        return visible_outline(self.root)

    @cached_property
    def title(self) -> str:
        return title_of(self.root, self.outline, self.data)

    @cached_property
    def posts(self) -> list[PostBlocks]:
        return find_posts(self.outline)

    def embedded_article(self) -> tuple[str, Thing]:
        """The article in the page's structured data, as HTML, and the object that holds it."""
        body, holder = self.data.embedded_article()
        if not re.search(r"</(?:p|div|li|h\d)>|<br", body):
            body = "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in body.splitlines())
        return body, holder


def _show_noscript(root: Element) -> None:
    """Some applications put a whole readable copy of the page there for those who run no scripts."""
    for noscript in list(root.iter("noscript")):
        if len(noscript) and len("".join(noscript.xpath(".//p//text()")).strip()) > _SUBSTANTIAL / 2:
            noscript.tag = "div"


def visible_outline(root: Element) -> Outline:
    """Hidden text must not be quoted, except where a click or a script would show it."""
    outline = outline_of(root)
    if not any(box.hidden for box in outline.boxes):
        return outline
    shown = sum(len(block.text) for block in outline.blocks if not block.box.hidden and len(block.text) > _PARAGRAPH)
    running = list(accumulate((len(block.text) for block in outline.blocks), initial=0))
    for box in outline.boxes:
        if box.hidden and box.parent:
            size = running[box.last] - running[box.first]
            is_the_page = size > max(_SUBSTANTIAL, 5 * shown) or box.element.tag == "body"
            box.hidden = box.parent.hidden or (is_hidden(box.element) and not is_the_page and not _can_be_opened(box))
    return outline


def _can_be_opened(box: Box) -> bool:
    """A tab or an accordion's panel, or a part that React streams in and moves into place."""
    element = box.element
    if element.get("aria-labelledby") or re.fullmatch(r"S:\w+", element.get("id", "")):
        return True
    return any(names_of(near.element)[1] & _FOLDED for near in (box, box.parent) if near)
