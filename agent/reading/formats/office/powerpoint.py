"""PowerPoint presentations."""

from collections.abc import Iterator
from typing import IO, Any

from pptx.package import Package

from agent.document import Page
from agent.reading.builder import LONGEST_TITLE, PageBuilder
from agent.reading.formats.office.graphics import chart_table, diagram_items
from agent.reading.formats.office.headers import with_header
from agent.reading.formats.office.labels import listed
from agent.reading.formats.office.markup import A, Element, P, R, attribute, choose_alternatives, is_true
from agent.reading.formats.office.slide_order import Box, in_reading_order
from agent.reading.formats.office.slide_text import Line, lines_of, links_on
from agent.reading.formats.xml_tree import parse
from agent.reading.grid import Grid, Span

_PLACEHOLDER = f"*/{P}nvPr/{P}ph"
_TITLES = ("title", "ctrTitle")
_USUAL_SIZE = 1800
"""In hundredths of a point."""
_MARGINS = ("sldNum", "dt", "hdr", "sldImg")


def read_powerpoint(file: IO[bytes], url: str) -> Page:
    presentation = Package.open(file).main_document_part.presentation
    builder, footers = PageBuilder(), set[str]()
    links: list[str] = []
    hidden, pictures, title = [], [], ""
    for number, slide in enumerate(presentation.slides, int(presentation.element.get("firstSlideNum", 1))):
        if not is_true(slide.element.get("show", "1")):
            hidden.append(str(number))
            continue
        choose_alternatives(slide.element)
        with builder.group("slide", str(number)):
            start, reader = builder.offset, _Slide(slide, builder, footers)
            heading = reader.read()
            title = heading if not start else title
            if builder.offset == start and slide.element.find(f".//{A}blip") is not None:
                pictures.append(str(number))
            reader.read_notes()
        targets = {name: rel.target_ref for name, rel in slide.part.rels.items() if rel.is_external}
        links += filter(None, (targets.get(link.get(f"{R}id")) for link in slide.element.iter(f"{A}hlinkClick")))
        builder.place_links(start, list(links_on(slide.element, targets)) if targets else [])
    labels = listed("hidden slides were left out", hidden) + listed("slides that are pictures were not read", pictures)
    return builder.page(url, kind="slides", title=title, links=links, labels=labels)


class _Slide:
    def __init__(self, slide: Any, builder: PageBuilder, footers: set[str]) -> None:
        """`footers` are those of earlier slides, which are not repeated."""
        self._slide, self._builder, self._footers = slide, builder, footers

    def read(self) -> str:
        """Returns its title."""
        shapes = list(self._in_order(self._slide.shapes))
        titles = [shape for shape in shapes if _role(shape) in _TITLES] or _typed_title(shapes)
        title = " ".join(line.text for shape in titles for line in lines_of(shape.find(f"{P}txBody"), []))
        self._builder.heading(title, 1)
        for shape in shapes:
            if shape not in titles:
                self._add_text(shape)
                self._add_graphic(shape)
        return title

    def read_notes(self) -> None:
        """Each paragraph is marked, since each may be quoted alone."""
        for shape in self._slide.notes_slide.element.iter(f"{P}sp") if self._slide.has_notes_slide else ():
            if _role(shape) not in (*_MARGINS, "ftr"):
                for line in lines_of(shape.find(f"{P}txBody"), []):
                    self._builder.paragraph(f"Speaker notes: {_shown(line)}")

    def _in_order(self, shapes: Any) -> Iterator[Element]:
        """Shapes without words, such as backgrounds and arrows, would bridge the gaps between the others."""
        boxes = [
            Box(shape.left or 0, shape.top or 0, shape.width or 0, shape.height or 0, shape)
            for shape in shapes
            if _says_something(shape.element) and _role(shape.element) not in _MARGINS
        ]
        for box in in_reading_order(boxes):
            shape = box.content
            yield from self._in_order(shape.shapes) if shape.element.tag == f"{P}grpSp" else [shape.element]

    def _add_text(self, shape: Element) -> None:
        for line in lines_of(shape.find(f"{P}txBody"), self._list_styles(shape)):
            if _role(shape) == "ftr":
                if line.text in self._footers:
                    continue
                self._footers.add(line.text)
            if line.marker is None:
                self._builder.paragraph(line.text)
            else:
                self._builder.item(line.text, line.marker, line.level)

    def _list_styles(self, shape: Element) -> list[Element]:
        if not (role := _role(shape)):
            return []
        layout, index = self._slide.slide_layout, attribute(shape, _PLACEHOLDER, "idx", "0")
        places = [
            e for e in layout.element.iter(f"{P}sp") if _role(e) and attribute(e, _PLACEHOLDER, "idx", "0") == index
        ]
        styles = [style for place in places[:1] for style in place.iter(f"{A}lstStyle")]
        if role == "ftr" or (role == "subTitle" and not places):
            return styles
        master = layout.slide_master.element
        styles += [style for e in master.iter(f"{P}sp") if _role(e) == "body" for style in e.iter(f"{A}lstStyle")]
        return [*styles, *master.iter(f"{P}bodyStyle")]

    def _add_graphic(self, shape: Element) -> None:
        for graphic in shape.iterfind(f"{A}graphic/{A}graphicData/*"):
            related = self._slide.part.rels.get(graphic.get(f"{R}id") or graphic.get(f"{R}dm"))
            if graphic.tag == f"{A}tbl":
                self._builder.table(_grid(graphic))
            elif related and graphic.tag.endswith("}chart"):
                self._builder.table(chart_table(parse(related.target_part.blob)))
            elif related and graphic.tag.endswith("}relIds"):
                for text, level in diagram_items(parse(related.target_part.blob)):
                    self._builder.item(text, level=level)


def _role(shape: Element) -> str:
    """Which placeholder it fills, if any."""
    placeholder = shape.find(_PLACEHOLDER)
    return "" if placeholder is None else placeholder.get("type", "obj")


def _typed_title(shapes: list[Element]) -> list[Element]:
    """On a slide made of text boxes alone: the first, if it is one short line in the largest letters."""
    sizes = [max((int(run.get("sz", 0)) for run in shape.iter(f"{A}rPr", f"{A}defRPr")), default=0) for shape in shapes]
    lines = list(lines_of(shapes[0].find(f"{P}txBody"), [])) if shapes else []
    is_short = len(lines) == 1 and len(lines[0].text) <= LONGEST_TITLE
    return shapes[:1] if is_short and sizes[0] > max([_USUAL_SIZE, *sizes[1:]]) else []


def _says_something(shape: Element) -> bool:
    if is_true(attribute(shape, f"*/{P}cNvPr", "hidden")):
        return False
    return any(
        node.tag == f"{A}graphicData" or (node.text or "").strip() for node in shape.iter("{*}t", f"{A}graphicData")
    )


def _shown(line: Line) -> str:
    return f"{line.marker} {line.text}" if line.marker else line.text


def _grid(table: Element) -> Grid:
    rows: list[list[str]] = []
    spans = []
    for number, row in enumerate(table.iterfind(f"{A}tr")):
        rows.append([])
        for column, cell in enumerate(row.iterfind(f"{A}tc")):
            is_covered = is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))
            rows[-1].append("" if is_covered else " ".join(map(_shown, lines_of(cell.find(f"{A}txBody"), []))))
            span = Span(number, column, int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1)))
            if span.rows * span.columns > 1 and not is_covered:
                spans.append(span)
    runs = [row.findall(f".//{A}r") for row in table.findall(f"{A}tr")[:2]]
    is_bold = [all(is_true(attribute(run, f"{A}rPr", "b")) for run in row) for row in runs]
    return with_header(
        Grid(rows, spans), is_true(attribute(table, f"{A}tblPr", "firstRow")) or is_bold == [True, False]
    )
