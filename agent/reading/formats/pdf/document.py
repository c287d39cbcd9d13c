"""Opens the file, and takes its pages through each step."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2
from pypdfium2 import raw

from agent.document import Page
from agent.reading.anchors import anchors_in
from agent.reading.errors import ReadError
from agent.reading.formats.pdf.columns import columns_of
from agent.reading.formats.pdf.continuation import with_halves_joined
from agent.reading.formats.pdf.details import add_details
from agent.reading.formats.pdf.headings import Bookmark, mark_headings
from agent.reading.formats.pdf.hyphens import Joiner
from agent.reading.formats.pdf.margins import take_off_margins
from agent.reading.formats.pdf.paragraphs import parts_of
from agent.reading.formats.pdf.parts import Paragraph, Part, Sheet, usual_size
from agent.reading.formats.pdf.pdfium import string_from
from agent.reading.formats.pdf.ruled_tables import with_ruled_tables
from agent.reading.formats.pdf.sheet import sheet_of
from agent.reading.formats.pdf.writing import Writer
from agent.text.messages import translatable

_MIN_PAGE_TEXT = 25
"""A page with fewer characters than this holds at most a stamp or a page number."""
_LOCKED = {
    raw.FPDF_ERR_PASSWORD: "the PDF needs a password",
    raw.FPDF_ERR_SECURITY: "the PDF is encrypted in a way that needs a certificate or a special program",
}


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        raise ReadError("unsupported", _LOCKED.get(error.err_code, translatable("the PDF is damaged"))) from error


def read(data: bytes, url: str, most_pages: int) -> Page:
    with opened(data) as pdf:
        if len(pdf) > most_pages:
            detail = f"{len(pdf)} pages, over the limit of {most_pages} (FOOTNOTE_MAX_PDF_PAGES)"
            raise ReadError("too_large", detail)
        sheets, scanned = _sheets(pdf)
        keys = "Title", "Author", "Subject", "CreationDate", "doi"
        metadata = {key: string_from(raw.FPDF_GetMetaText, pdf, key.encode()) for key in keys}
        outline = _outline(pdf)
    if scanned and scanned >= len(sheets) * 0.9:
        raise ReadError("scanned_pdf", translatable("the PDF holds pictures of pages, not text"))
    lines = [line for sheet in sheets for row in sheet.rows for line in row]
    if sum(line.fixed_width for line in lines) > 0.8 * len(lines):  # typewritten, so that this face does not mean code
        for line in lines:
            line.fixed_width = False
    body_size = usual_size(lines)
    margins = take_off_margins(sheets, body_size)
    parts = [part for number, sheet in enumerate(sheets) for part in _parts(sheet, number)]
    mark_headings(parts, outline, body_size)
    writer = Writer(Joiner([line.text for line in lines]))
    writer.write(with_halves_joined(parts))
    pictures = "is a picture and was" if scanned == 1 else "are pictures and were"
    labels = [f"{scanned} of {len(sheets)} pages {pictures} not read"] if scanned else []
    page = writer.builder.page(url, kind="pdf", page_starts=writer.page_starts(len(sheets)), labels=labels)
    for sheet, start, end in zip(sheets, page.page_starts, [*page.page_starts[1:], None], strict=False):
        page.anchors += sorted(set(anchors_in(page.text[start:end], start, sheet.links))) if sheet.links else []
    add_details(page, metadata, data, [text for number, text in margins if number < 2])
    return page


def _sheets(pdf: pypdfium2.PdfDocument) -> tuple[list[Sheet], int]:
    """And the number of pages that are pictures."""
    pdf.init_forms()
    direction = ctypes.create_string_buffer(8)
    raw.FPDF_VIEWERREF_GetName(pdf, b"Direction", direction, len(direction))
    sheets, scanned = [], 0
    for page in pdf:
        sheets.append(sheet := sheet_of(page, is_reversed=direction.value == b"R2L"))
        lines = [line for row in [*sheet.rows[:_MIN_PAGE_TEXT], sheet.asides] for line in row]
        if sum(len(line.text) + 1 for line in lines) <= _MIN_PAGE_TEXT:
            scanned += any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
        page.close()
    return sheets, scanned


def _outline(pdf: pypdfium2.PdfDocument) -> list[Bookmark]:
    outline = []
    for bookmark in pdf.get_toc():
        place = bookmark.get_dest()
        if place and (page := place.get_index()) is not None:
            outline.append(Bookmark(string_from(raw.FPDFBookmark_GetTitle, bookmark), bookmark.level + 1, page))
    return outline


def _parts(sheet: Sheet, page: int) -> list[Part]:
    rows = with_ruled_tables(sheet.rows, sheet.drawing)
    parts = [part for column in columns_of(rows) if column for part in parts_of(column, sheet.drawing, page)]
    return parts + [Paragraph([line], page, is_turned=True) for line in sheet.asides]
