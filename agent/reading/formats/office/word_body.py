"""The paragraphs, tables and drawings of a Word document, in reading order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Literal

from agent.reading.anchors import Link
from agent.reading.formats.office.equations import equation
from agent.reading.formats.office.graphics import chart_table, diagram_items
from agent.reading.formats.office.headers import with_header
from agent.reading.formats.office.markup import Element, R, W, attribute, choose_alternatives
from agent.reading.formats.office.runs import links_in
from agent.reading.formats.office.word_changes import accept_changes
from agent.reading.formats.office.word_numbering import Numbering
from agent.reading.formats.office.word_styles import VAL, Styles, is_on
from agent.reading.formats.office.word_text import URL, WordText, is_placeholder, tick_of
from agent.reading.formats.xml_tree import name_of, parse
from agent.reading.grid import Grid, Span

LONGEST_HEADING = 250
"""Contracts set whole clauses in a heading's style."""
MOST_COLUMNS = 64
_CODE_STYLE = re.compile(r"\bcode\b|preformatted")


@dataclass
class Paragraph:
    text: str
    kind: Literal["paragraph", "title", "heading", "item", "code", "caption", "note"] = "paragraph"
    level: int = 1
    marker: str = ""
    is_bold: bool = False
    links: Sequence[Link] = ()

    @property
    def shown(self) -> str:
        return f"{self.marker} {self.text}".strip()


Part = Paragraph | Grid


class Body:
    def __init__(self, document: Any) -> None:
        """`document` is the main part, as python-docx opens it."""
        self._document, self._root = document, _as_shown(parse(document.blob))
        self._styles = Styles(self._related("styles"))
        self._numbering = Numbering(self._related("numbering"), self._styles)
        self._text = WordText(self._styles, self._root)
        self._notes: dict[tuple[str, str], Element] = {}
        self.links = self._links_in(self._root, document)
        for kind in ("footnote", "endnote"):
            if part := self._part(f"{kind}s"):
                notes = _as_shown(parse(part.blob))
                self._notes |= {(kind, note.get(f"{W}id")): note for note in notes}
                self.links += self._links_in(notes, part)
        self.has_embedded_text = self._root.find(f".//{W}altChunk") is not None

    def read(self) -> list[Part]:
        parts = list(self._parts_of(self._root))
        self.links += self._text.field_links
        return parts

    def _part(self, kind: str) -> Any:
        found = (rel for rel in self._document.rels.values() if rel.reltype.endswith(f"/{kind}"))
        return next((rel.target_part for rel in found if not rel.is_external), None)

    def _related(self, kind: str) -> Element | None:
        return _as_shown(parse(part.blob)) if (part := self._part(kind)) else None

    def _links_in(self, root: Element, part: Any) -> list[str]:
        links = []
        for link in root.iter(f"{W}hyperlink"):
            rel, anchor = part.rels.get(link.get(f"{R}id")), link.get(f"{W}anchor")
            if rel and rel.is_external:
                links.append(rel.target_ref + (f"#{anchor}" if anchor else ""))
                link.set(URL, links[-1])
        return links

    def _parts_of(self, holder: Element) -> Iterator[Part]:
        for node in holder:
            match name_of(node):
                case "p":
                    yield from self._paragraph(node)
                case "tbl":
                    yield from self._table(node)
                case "oMathPara" | "oMath":
                    yield Paragraph(equation(node))
                case "sdt" if (box := node.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
                    yield Paragraph(tick_of(box))
                case "sdt" if is_placeholder(node):
                    pass
                case _:
                    yield from self._parts_of(node)

    def _paragraph(self, node: Element) -> Iterator[Part]:
        words, style = self._text.of(node), self._styles.of(node)
        text = words.text
        # An empty item still takes its number, unless it is hidden.
        is_there = text.strip() or not self._styles.look(node.find(f"{W}pPr/{W}rPr"), style).is_hidden
        number = self._numbering.next(node) if is_there else None
        if not text.strip() and number and number.marker and node.getparent().tag == f"{W}tc":
            yield Paragraph(number.marker)  # a column that numbers the rows
        elif text.strip():
            paragraph = Paragraph(text, marker=number.marker if number else "", is_bold=words.is_bold)
            paragraph.links = list(links_in(words.runs))
            names, level = self._styles.names(style), self._styles.heading_level(node)
            if "title" in names[:1] or ("title" in names and not level and "subtitle" not in names):
                paragraph.kind = "title"
            elif level and len(text) <= LONGEST_HEADING:
                paragraph.kind, paragraph.level = "heading", level
            elif any("caption" in name for name in names):
                paragraph.kind = "caption"
            elif number:
                paragraph.kind, paragraph.level = "item", number.level
            elif _CODE_STYLE.search(names[0]):
                paragraph.kind = "code"
            yield paragraph
        for drawing in words.drawings:
            yield from self._drawing(drawing)
        for kind, name, mark in words.notes:
            for part in self._parts_of(self._notes.pop((kind, name), [])):
                yield (
                    Paragraph(f"{mark} {part.shown}", "note", links=part.links) if isinstance(part, Paragraph) else part
                )

    def _drawing(self, node: Element) -> Iterator[Part]:
        kind, related = name_of(node), self._document.related_parts
        if kind == "txbxContent":
            yield from self._parts_of(node)
        elif kind == "chart" and node.get(f"{R}id") in related:
            yield chart_table(parse(related[node.get(f"{R}id")].blob))
        elif kind == "relIds" and node.get(f"{R}dm") in related:
            items = diagram_items(parse(related[node.get(f"{R}dm")].blob))
            yield from (Paragraph(text, "item", level) for text, level in items)
        else:
            for child in node:
                yield from self._drawing(child)

    def _table(self, table: Element) -> Iterator[Part]:
        rows = [(row, [(cell, self._cell(cell)) for cell in _within(row, "tc")]) for row in _within(table, "tr")]
        is_columns = len(rows) == 1 and any(len(parts) > 1 for _, parts in rows[0][1])
        if is_columns or all(len(cells) < 2 for _, cells in rows):
            # It only lays text out, in a frame or in columns.
            yield from (part for _, cells in rows for _, parts in cells for part in parts)
            return
        texts: list[list[str]] = []
        spans: list[Span] = []
        reaching: dict[int, int] = {}
        """By column, which of the spans the cell above is."""
        after: list[Part] = []
        links: list[Link] = []
        for number, (row, cells) in enumerate(rows):
            line = [""] * min(int(attribute(row, f"{W}trPr/{W}gridBefore", VAL, "0")), MOST_COLUMNS)
            texts.append(line)
            for cell, parts in cells:
                column, text = len(line), _cell_text(parts)
                width = min(max(1, int(attribute(cell, f"{W}tcPr/{W}gridSpan", VAL, "1"))), MOST_COLUMNS)
                if _continues(cell, "vMerge") and column in reaching:
                    above = spans[reaching[column]]
                    spans[reaching[column]], text = above._replace(rows=number - above.row + 1), ""
                elif _continues(cell, "hMerge") and column and spans:
                    spans[-1], text = spans[-1]._replace(columns=column + width - spans[-1].column), ""
                else:
                    reaching[column] = len(spans)
                    spans.append(Span(number, column, 1, width))
                above_it = " ".join([*filter(None, line), ""])
                links += [one._replace(before=above_it + one.before) for part in _own(parts) for one in part.links]
                line += [text, *[""] * (width - 1)]
                for part in parts:
                    if isinstance(part, Grid):
                        after.append(replace(part, caption=part.caption or line[0] * bool(column)))
                    elif part.kind == "note":
                        after.append(part)
        marked = len(list(takewhile(lambda row: is_on(row[0].find(f"{W}trPr/{W}tblHeader")), rows)))
        is_bold = [all(part.is_bold for _, parts in cells for part in _own(parts)) for _, cells in rows[:2]]
        is_set_apart = is_bold == [True, False] or self._styles.sets_first_row_apart(table)
        merged = [span for span in spans if span.rows * span.columns > 1]
        yield with_header(Grid(texts, merged, links=links), marked if 0 < marked < len(rows) else int(is_set_apart))
        yield from after

    def _cell(self, cell: Element) -> list[Part]:
        control = cell.getparent().getparent()
        if control.tag == f"{W}sdt" and (
            is_placeholder(control) or control.find(f"{W}sdtPr/{{*}}checkbox") is not None
        ):
            return list(self._parts_of([control]))
        return list(self._parts_of(cell))


def _as_shown(root: Element) -> Element:
    choose_alternatives(root)
    accept_changes(root)
    return root


def _within(holder: Element, kind: str) -> Iterator[Element]:
    """Its rows or cells, which content controls may wrap."""
    for node in holder:
        if name_of(node) == kind:
            yield node
        elif name_of(node) in ("sdt", "sdtContent", "customXml"):
            yield from _within(node, kind)


def _continues(cell: Element, merge: str) -> bool:
    found = cell.find(f"{W}tcPr/{W}{merge}")
    return found is not None and found.get(VAL) != "restart"


def _own(parts: list[Part]) -> list[Paragraph]:
    return [part for part in parts if isinstance(part, Paragraph) and part.kind != "note"]


def _cell_text(parts: list[Part]) -> str:
    lines = [f"• {part.text}" if part.kind == "item" and not part.marker else part.shown for part in _own(parts)]
    return " ".join(lines) or "[table below]" * any(isinstance(part, Grid) for part in parts)
