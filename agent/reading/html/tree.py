"""Parses HTML into a tree."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from lxml import etree, html

from agent.reading.errors import ReadError
from agent.reading.html.nesting import flattened

Element: TypeAlias = html.HtmlElement

_EARLY_END = re.compile(r"</(?:body|html)\s*>|\x00", re.IGNORECASE)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px)?\s*(?:;|$)", re.IGNORECASE)


def parse_html(markup: str) -> Element:
    # Browsers read on past a stray closing tag, where libxml2 stops.
    data = _EARLY_END.sub("", markup).encode("utf-8", "replace")
    root = _tree(data)
    if root is None:
        root = _tree(flattened(data, is_hidden))
    if root is None:
        raise ReadError("too_large", "the page's markup is past what the HTML parser can hold")
    return root


def _tree(data: bytes) -> Element | None:
    """None if libxml2 stopped short of the end, as it does at a depth of 2,048."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # lxml.html's own parser picks a class for every element in Python, which is slow.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=Element))
    root = etree.fromstring(data, parser) if data.strip() else None
    if any(error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_NO_MEMORY") for error in parser.error_log):
        return None
    return parser.makeelement("html") if root is None else root


def is_hidden(element: Element | Mapping[str, str]) -> bool:
    style = element.get("style")
    return element.get("hidden") not in (None, "until-found") or bool(style and _INVISIBLE.search(style))
