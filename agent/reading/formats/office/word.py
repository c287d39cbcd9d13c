"""Word documents."""

import re
from typing import IO

from docx.package import Package

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.reading.formats.office.word_body import Body, Paragraph, Part
from agent.reading.grid import Grid

_TYPED_CAPTION = re.compile(
    r"(?:table|tabelle|tableau|tabla|tabella|tabel|表) ?[\dA-Z][\d.-]*(?:[.:：]| [–—-]) ?\S", re.I
)
_OF_A_PICTURE = re.compile(r"fig|abb|illustration|image|photo|рис|[图図]", re.IGNORECASE)


def read_word(file: IO[bytes], url: str) -> Page:
    body = Body(Package.open(file).main_document_part)
    parts = _with_captions(_with_notes_after_sections(body.read()))
    builder = PageBuilder()
    for part in parts:
        start = builder.offset
        if isinstance(part, Grid):
            builder.table(part)
        elif part.kind in ("title", "heading"):
            builder.heading(part.shown, part.level)
        elif part.kind == "item":
            builder.item(part.text, part.marker, part.level)
        elif part.kind == "code":
            builder.code(part.text)
        else:
            builder.paragraph(part.shown)
        builder.place_links(start, part.links)
    title = next((part.text for part in parts[:10] if isinstance(part, Paragraph) and part.kind == "title"), "")
    labels = ["text that is embedded in another format was not read; save the file again in Word"]
    return builder.page(url, kind="document", title=title, links=body.links, labels=labels * body.has_embedded_text)


def _with_captions(parts: list[Part]) -> list[Part]:
    """A caption between two tables goes by the side on which the document has most of them."""
    tables = {place: part for place, part in enumerate(parts) if isinstance(part, Grid)}
    captions = {place: part.shown for place, part in enumerate(parts) if isinstance(part, Paragraph) and _titles(part)}
    taken = set()
    for side in sorted((-1, 1), key=lambda side: -sum(place + side in captions for place in tables)):
        for place in [place for place in tables if place + side in captions]:
            table = tables.pop(place)
            table.caption = f"{captions.pop(place + side)} {table.caption}"
            taken.add(place + side)
    return [part for place, part in enumerate(parts) if place not in taken]


def _titles(part: Paragraph) -> bool:
    """Whether it could be a table's caption."""
    if part.kind == "caption":
        return not _OF_A_PICTURE.match(part.shown)
    return part.kind == "paragraph" and bool(_TYPED_CAPTION.match(part.text))


def _with_notes_after_sections(parts: list[Part]) -> list[Part]:
    """There they stand under the heading that they belong to, and break no list."""
    ordered: list[Part] = []
    notes: list[Part] = []
    for part in parts:
        if isinstance(part, Paragraph) and part.kind == "heading":
            ordered += notes
            notes.clear()
        (notes if isinstance(part, Paragraph) and part.kind == "note" else ordered).append(part)
    return ordered + notes
