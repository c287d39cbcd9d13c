"""Parses HTML into a tree."""

import re
from collections.abc import Mapping
from itertools import islice

from lxml import etree, html

from agent.reading.errors import ReadError
from agent.reading.html.nesting import flattened


class Element(html.HtmlElement):
    names: tuple[frozenset[str], int] | None = None
    """Kept by `cues.names_of`, which is asked about each element many times."""


_EARLY_END = re.compile(rb"</(?i:body|html)\s*>")
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32)])
_CONTROL_REFERENCE = re.compile(
    rb"&#(?:0*+(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*+(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)
_SPACES = re.compile(r"\s+")
_WITHIN_LINE = frozenset({"span", "a", "b", "strong", "em", "i", "sup", "small", "bdi", "ins", "font"})
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px)?\s*(?:;|$)", re.IGNORECASE)


def parse_html(markup: str) -> Element:
    # Browsers read on past a stray closing tag, where libxml2 stops.
    data = _EARLY_END.sub(b"", markup.replace("\ufffe", "").replace("\uffff", "").encode("utf-8", "replace"))
    # lxml reads these characters, but refuses to write them back when the tree is changed.
    data = _CONTROL_REFERENCE.sub(b"", data.replace(b"\f", b" ").translate(None, _CONTROLS))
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


def short_text(element: Element, most: int) -> str | None:
    """Its text, or None if that is longer than `most`. A large element is not read to its end."""
    is_leaf = next(iter(element), None) is None  # len() would count every child
    if is_leaf and (text := element.text or "").isprintable() and "  " not in text:  # as most are
        return text if len(text) <= most else None
    text = ""
    for count, piece in enumerate(element.itertext()):
        text += piece if not piece.isspace() else " " * (not text.endswith(" "))
        if count > most or (len(text) > most and len(text := _SPACES.sub(" ", text)) > most):
            return None
    return _SPACES.sub(" ", text)


def text_before(element: Element) -> str:
    """A few words of what precedes it within its parent, or else within that one's."""
    text = ""
    for inner in (element, *islice(element.iterancestors(), 2)):
        for sibling in islice(inner.itersiblings(preceding=True), 4):
            shown = "" if is_hidden(sibling) else short_text(sibling, 200)
            text = ("\n" if shown is None else shown) + (sibling.tail or "") + text
        parent = inner.getparent()
        if parent is None:
            break
        if not any(True for _ in islice(inner.itersiblings(preceding=True), 4, 5)):
            text = (parent.text or "") + text
        if len(text.strip()) > 8 or parent.tag not in _WITHIN_LINE:
            break
    return _SPACES.sub(" ", text[-200:])


def text_after(element: Element) -> str:
    """The next words within its parent, or else right after that."""
    for inner in (element, *islice(element.iterancestors(), 1)):
        following = inner.getnext()
        if text := (inner.tail or "").strip() or (following is not None and short_text(following, 40)):
            return text
    return ""


def replace_with_text(element: Element, text: str) -> None:
    """It becomes a span with the same class, so that it stays part of its line."""
    kept = {name: value for name in ("class", "style", "hidden") if (value := element.get(name)) is not None}
    element.clear(keep_tail=True)
    element.tag = "span"
    element.attrib.update(kept)
    element.text = text
