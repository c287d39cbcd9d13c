"""Reads a text file within the test's own process, and writes out its parts so that a test can compare them."""

from agent.document import Page
from agent.reading.formats import sniff
from agent.reading.formats.dispatch import READERS
from agent.reading.formats.encodings import decode


def read(content: str | bytes, name: str) -> Page:
    text, url = decode(content) if isinstance(content, bytes) else content, f"http://files.example/{name}"
    return READERS[sniff.text_format(text, url, "")](text, url)


def parts(page: Page) -> list[str]:
    """Headings start with #, items with -, and code with `. A row is "name | column=value | …"."""
    tables, written = iter(page.tables), []
    for block in page.blocks:
        if block.kind == "table":
            for row in next(tables).rows(page.text):
                cells = (f"{cell.column}={cell.value}" if cell.column else cell.value for cell in row.cells)
                written.append(" | ".join([row.name, *cells]))
        else:
            mark = {"heading": "#" * block.level, "item": "-" * block.level, "code": "`"}.get(block.kind, "")
            written.append(f"{mark} {page.text[block.start : block.end]}".lstrip())
    return written
