"""Reads a web page."""

from agent.page import Page
from agent.reading.formats.dates import parse_date
from agent.reading.html.blocks import outline_of
from agent.reading.html.rules import SiteRules
from agent.reading.html.tree import parse_html
from agent.reading.parsed import Parsed


def read_html(
    markup: str, url: str, rules: SiteRules, from_web: bool = True, rendered: bool = False, refresh: str = ""
) -> Parsed:
    root = parse_html(markup)
    outline = outline_of(root)
    box = next((b for tag in ("article", "main") for b in outline.boxes if b.element.tag == tag), outline.boxes[0])
    text = "\n".join(block.text for block in outline.blocks[box.first : box.last] if not block.box.hidden)
    published = parse_date(root.xpath("string(//meta[@property='article:published_time']/@content)"))
    authors = [str(name) for name in root.xpath("//meta[@name='author']/@content")]
    page = Page(url=url, title=root.findtext(".//title") or "", text=text, published=published, authors=authors)
    return Parsed(page, is_shell=from_web and not rendered and not text and "<script" in markup)
