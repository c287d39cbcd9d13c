"""Articles and books in XML, such as JATS, DocBook, TEI and DITA, which name the same parts in their own ways."""

from datetime import date
from html import escape
from typing import TypeAlias

from lxml import etree

from agent.document import Declared, Page
from agent.reading.builder import PageBuilder, struck_out
from agent.reading.formats.file_details import file_name
from agent.reading.formats.xml_tree import name_of
from agent.reading.html.compose import add_markup
from agent.reading.notation import superscript
from agent.text import one_line, publication_date

Element: TypeAlias = etree._Element

_PARAGRAPHS = frozenset({"p", "para", "simpara"})
_TITLES = frozenset({"title", "article-title", "head", "bridgehead"})
_CODE = frozenset({"programlisting", "screen", "literallayout", "preformat", "codeblock", "pre"})
_LISTS = frozenset({"list", "itemizedlist", "orderedlist", "procedure", "ul", "ol", "steps"})
_ITEMS = frozenset({"list-item", "listitem", "item", "li", "step"})
_TABLES = frozenset({"table", "informaltable"})
_SECTIONS = frozenset(
    {"sec", "section", "chapter", "appendix", "part", "div", "topic", "abstract", *(f"sect{n}" for n in range(1, 6))}
)
_CAPTIONED = _TABLES | {"caption", "figure", "fig", "example"}
_BLOCKS = _PARAGRAPHS | _CODE | _LISTS | _TABLES | _SECTIONS | {"title", "title-group", "ref", "contrib", "aff"}
_INLINE = frozenset({"italic", "bold", "sup", "sub", "superscript", "subscript", "emphasis", "sc", "i", "b", "hi"})
_NUMBERED = frozenset({"order", "ordered", "orderedlist", "procedure", "ol", "steps"})


def _any_of(names: frozenset[str]) -> list[str]:
    return [f"{{*}}{name}" for name in names]


def is_prose(root: Element) -> bool:
    """Whether paragraphs hold much of its text. Records with a paragraph or two in them are still data."""
    paragraphs = [each for each in root.iter(_any_of(_PARAGRAPHS)) if each.getparent() is not None]
    if not paragraphs or name_of(root) in ("article", "book", "chapter", "TEI"):
        return bool(paragraphs)
    if sum(len(each.attrib) for each in root.iter()) > 3 * len(paragraphs) + 10:
        return False
    texts = ["".join(each.itertext()) for each in paragraphs]
    return sum(len(text.split()) for text in texts if " " in text) * 2 > len(" ".join(root.itertext()).split())


def inline_text(element: Element) -> str:
    """Neighbours with nothing between them, such as a surname and given names, are set apart."""
    return (element.text or "") + "".join(map(_run, element))


def _run(element: Element) -> str:
    name, text = name_of(element), inline_text(element)
    if name in ("sup", "superscript"):
        text = superscript(text)
    elif name in ("strike", "del"):
        text = struck_out(text)
    previous = element.getprevious()
    touches = previous is not None and not previous.tail and not {name, name_of(previous)} & _INLINE
    return f"{' ' if touches or name == 'break' else ''}{text}{element.tail or ''}"


def read_prose(root: Element, url: str) -> Page:
    builder = PageBuilder()
    _ProseReader(builder, root).add(root, 1)
    front = next(root.iter("{*}front", "{*}info", "{*}articleinfo", "{*}bookinfo", "{*}teiHeader"), None)
    title = _first(root, "front//{*}article-title") or _first(root, "title")
    if front is None:
        return builder.page(url, title=title or file_name(url))
    people = [*front.iterfind(".//{*}contrib/{*}name"), *front.iter("{*}author")]
    return builder.page(
        url,
        title=title or file_name(url),
        authors=list(filter(None, map(_person, people))),
        published=_published(front),
        declared=Declared(doi=_first(front, "article-id[@pub-id-type='doi']"), journal=_first(front, "journal-title")),
    )


def _first(element: Element, path: str) -> str:
    found = element.find(f".//{{*}}{path}")
    return "" if found is None else one_line(inline_text(found))


def _person(element: Element) -> str:
    parts = (_first(element, part) for part in ("given-names", "firstname", "forename", "surname"))
    return " ".join(filter(None, parts)) or one_line(inline_text(element))


def _published(front: Element) -> date | None:
    written = [
        "-".join(_first(each, part) for part in ("year", "month", "day")) for each in front.iter("{*}pub-date")
    ] or [_first(front, "pubdate") or _first(front, "date")]
    return min(filter(None, map(publication_date, written)), default=None)


class _ProseReader:
    def __init__(self, builder: PageBuilder, root: Element) -> None:
        self._builder = builder
        self._containers: set[Element] = set()
        """Elements with blocks within them."""
        for block in root.iter(_any_of(_BLOCKS)):
            while (block := block.getparent()) is not None and block not in self._containers:
                self._containers.add(block)
        self._depth = 0
        self._marker: str | None = None
        """Of the list's item whose first words are yet to come."""

    def add(self, element: Element, level: int) -> None:
        name, parent = name_of(element), element.getparent()
        if name in _CODE:
            self._builder.code("".join(element.itertext()))
        elif name in _TITLES and parent is not None and name_of(parent) not in _CAPTIONED:
            self._builder.heading(inline_text(element), level)
        elif name in _TABLES and (rows := list(element.iter("{*}tr", "{*}row"))):
            self._add_table(element, rows)
        elif name in _LISTS:
            self._add_list(element, level)
        elif element in self._containers:
            self._add_children(element, level + (name in _SECTIONS))
        else:
            self._add_text(inline_text(element))

    def _add_children(self, element: Element, level: int) -> None:
        has_text = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
        runs = [element.text or ""]
        for child in element:
            if has_text and child not in self._containers and name_of(child) not in _BLOCKS:
                runs.append(_run(child))
                continue
            self._add_text("".join(runs))
            if name_of(child) == "label" and self._marker is not None:
                self._marker = one_line(inline_text(child))
            else:
                self.add(child, level)
            runs = [child.tail or ""]
        self._add_text("".join(runs))

    def _add_text(self, text: str) -> None:
        if self._marker is None:
            self._builder.paragraph(text)
        elif text.strip():
            self._builder.item(text, self._marker, self._depth)
            self._marker = None

    def _add_list(self, element: Element, level: int) -> None:
        numbered = not _NUMBERED.isdisjoint((name_of(element), element.get("list-type"), element.get("type")))
        first = element.get("startingnumber") or element.get("start") or ""
        number = int(first) if first.isdecimal() and len(first) < 10 else 1
        self._add_text(element.text or "")
        self._depth += 1
        for child in element:
            if name_of(child) in _ITEMS:
                self._marker, number = f"{number}." if numbered else "", number + 1
            self.add(child, level)
            self._marker = None
            self._add_text(child.tail or "")
        self._depth -= 1

    def _add_table(self, table: Element, rows: list[Element]) -> None:
        """As HTML, whose reader knows how merged cells are laid out."""
        for caption in table.iterchildren("{*}title", "{*}caption", "{*}head"):
            self._builder.paragraph(inline_text(caption))
        columns = {spec.get("colname"): number for number, spec in enumerate(table.iter("{*}colspec"))}
        markup = []
        for row in rows:
            in_head = name_of(row.getparent()) == "thead"
            markup.append("<tr>")
            for cell in row:
                tag, more = "th" if in_head or name_of(cell) == "th" else "td", cell.get("morerows", "")
                height = cell.get("rowspan") or str(int(more) + 1 if more.isdecimal() and len(more) < 10 else 1)
                width = cell.get("colspan") or str(
                    columns.get(cell.get("nameend"), 0) - columns.get(cell.get("namest"), 0) + 1
                )
                spans = f'rowspan="{escape(height)}" colspan="{escape(width)}"'
                markup.append(f"<{tag} {spans}>{escape(inline_text(cell))}</{tag}>")
        add_markup(self._builder, f"<table>{''.join(markup)}</table>")
