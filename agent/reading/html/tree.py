"""Parses HTML into a tree."""

import re
from typing import TypeAlias

from lxml import etree, html

Element: TypeAlias = html.HtmlElement

_EARLY_END = re.compile(r"</(?:body|html)\s*>|\x00", re.IGNORECASE)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px)?\s*(?:;|$)", re.IGNORECASE)


def parse_html(markup: str) -> Element:
    # Browsers read on past a stray closing tag, where libxml2 stops.
    data = _EARLY_END.sub("", markup).encode("utf-8", "replace")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # lxml.html's own parser picks a class for every element in Python, which is slow.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=Element))
    root = etree.fromstring(data, parser) if data.strip() else None
    return parser.makeelement("html") if root is None else root


def is_hidden(element: Element) -> bool:
    style = element.get("style")
    return element.get("hidden") not in (None, "until-found") or bool(style and _INVISIBLE.search(style))
