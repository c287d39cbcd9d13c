"""A program: a PDF on standard input, its text as JSON on standard output. Arguments: most pages, most seconds.

PDFium is not safe in threads, and a damaged file can crash or hang it, so it gets a process of its own.
"""

import json
import signal
import sys

import pypdfium2
from pypdfium2 import raw

_SCANT = 25
"""A page with fewer characters than this holds at most a stamp or a page number."""


def extract(data: bytes, most_pages: int) -> dict[str, object]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        return {"problem": "locked" if error.err_code == raw.FPDF_ERR_PASSWORD else "damaged"}
    if len(document) > most_pages:
        return {"problem": "long", "page_count": len(document)}
    pages, scanned = [], 0
    for page in document:
        text = page.get_textpage().get_text_range()
        if len(text.strip()) < _SCANT:
            scanned += any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
        pages.append(text)
        page.close()
    return {"pages": pages, "scanned": scanned, "metadata": document.get_metadata_dict()}


if __name__ == "__main__":
    if hasattr(signal, "alarm"):
        signal.alarm(int(sys.argv[2]))  # ends a hung parse even if the parent was killed
    json.dump(extract(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout)
