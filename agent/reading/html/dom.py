"""A parsed web page, with the title, posts and data that later steps share."""

import html
import re
from functools import cached_property
from typing import Literal

from agent.reading.html.kinds import kind_scores
from agent.reading.html.metadata import title_of
from agent.reading.html.posts import PostBlocks, find_posts
from agent.reading.html.structured import StructuredData, Thing
from agent.reading.html.tree import Element, parse_html
from agent.reading.html.view import SUBSTANTIAL, View

LoadedBy = Literal["http", "browser", "file"]


class Dom(View):
    def __init__(self, markup: str, url: str, loaded_by: LoadedBy = "http", whole: bool = False) -> None:
        self.markup, self.url, self.loaded_by, self.whole = markup, url, loaded_by, whole
        root = parse_html(markup)
        self.data = StructuredData(root)
        self.kinds = kind_scores(root, self.data, url)
        if loaded_by != "browser":
            _show_noscript(root)
        super().__init__(root)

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
        if len(noscript) and len("".join(noscript.xpath(".//p//text()")).strip()) > SUBSTANTIAL / 2:
            noscript.tag = "div"
