"""XML: data as fields and tables, whether it is in elements or in attributes."""

import html
import re
from collections import defaultdict
from typing import Any

from lxml import etree

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.reading.formats.file_details import file_name
from agent.reading.formats.records import add_data
from agent.reading.formats.xml_prose import inline_text, is_prose, read_prose
from agent.reading.formats.xml_repair import repaired
from agent.reading.formats.xml_tree import name_of, parse

_MARKUP = re.compile(
    r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<[?!][^\W\d][^<>]*+>|</?([^\W\d][^<>]*+)>", re.DOTALL
)
_ATTRIBUTE = re.compile(r"""(?<!\S)(?!xmlns)([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s/]++))""")
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}"


def read_xml(text: str, url: str) -> Page:
    try:
        root = parse(repaired(text).encode(errors="replace"), "utf-8")
    except etree.XMLSyntaxError:
        # Damaged, or past a limit of libxml2. Its own recovery would silently drop text.
        return _read_damaged(text, url)
    if is_prose(root):
        return read_prose(root, url)
    builder = PageBuilder()
    add_data(builder, _value(root))
    return builder.page(url, title=file_name(url), kind="text")


def _value(element: etree._Element) -> Any:
    """As JSON would hold it. Text beside attributes has an empty key. libxml2 limits the depth."""
    text, attributes = (element.text or "").strip(), element.items()
    if not attributes and not len(element):
        return text
    values: defaultdict[str, list[Any]] = defaultdict(list)
    for name, value in attributes:
        if not name.startswith(_SCHEMA):
            values[name.rpartition("}")[2]].append(value)
    children = list(element)
    if (text and len(children) == 1) or any(child.tail and not child.tail.isspace() for child in children):
        text, children = inline_text(element), [child for child in children if child.keys()]
    own_name, listed = name_of(element), set()
    for child in children:
        name, value = name_of(child), _value(child)
        if isinstance(value, dict):
            if name in ("field", "column", "property") and value.keys() == {"name", ""}:
                name, value = str(value["name"]), value[""]  # as databases export their rows
            elif own_name in (f"{name}s", f"{name}es", f"{name[:-1]}ies"):
                listed.add(name)  # A list must keep its shape when it is down to one record.
        values[name].append(value)
    if text:
        values[""].append(text)
    return {name: _uniform(each) if len(each) > 1 or name in listed else each[0] for name, each in values.items()}


def _uniform(values: list[Any]) -> list[Any]:
    """Like elements are all records, even if only some have attributes."""
    if any(isinstance(value, dict) for value in values):
        return [value if isinstance(value, dict) else {"": value} for value in values]
    return values


def _read_damaged(text: str, url: str) -> Page:
    builder = PageBuilder()
    pieces = _MARKUP.split(text)
    builder.paragraph(html.unescape(pieces[0]))
    for literal, tag, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if tag and "=" in tag:
            attributes = (f"{name}: {''.join(value)}" for name, *value in _ATTRIBUTE.findall(tag))
            builder.paragraph(html.unescape(", ".join(attributes)))
        builder.paragraph(literal or "")
        builder.paragraph(html.unescape(after))
    return builder.page(url, title=file_name(url), kind="text", labels=["damaged XML, so read without its structure"])
