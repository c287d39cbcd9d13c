"""PDF files. A PDF only says where each glyph is drawn, so lines, columns, tables and headings are worked out."""

from agent.document import Page


def read_pdf(data: bytes, url: str, most_pages: int) -> Page:
    """PDFium is not safe in threads, and a damaged file can crash or hang it: call this in a process of its own."""
    from agent.reading.formats.pdf.document import read  # loads PDFium, which most processes never need

    return read(data, url, most_pages)
