"""PDF files, with the offset at which each page begins."""

import re
from itertools import accumulate

from agent.document import Page
from agent.reading.errors import ReadError
from agent.reading.formats.file_names import file_name
from agent.text import one_line, publication_date, unwrap

_MIN_PAGE_TEXT = 25
"""A page with fewer characters than this holds at most a stamp or a page number."""
_NO_TITLE = re.compile(r"^(?:untitled|microsoft (?:word|powerpoint)|slide \d|document\d*$)|\.\w{3,4}$", re.IGNORECASE)
_NO_AUTHOR = re.compile(r"user|admin\w*|owner|author|anonymous|unknown|", re.IGNORECASE)


def read_pdf(data: bytes, url: str, most_pages: int) -> Page:
    """PDFium is not safe in threads, and a damaged file can crash or hang it: call this in a process of its own."""
    texts, scanned, metadata = _extract(data, most_pages)
    if scanned and scanned >= len(texts) * 0.9:
        raise ReadError("scanned_pdf", "the PDF holds pictures of pages, not text")
    pages = ["".join(f"{block}\n" for block in unwrap(page.splitlines())) for page in texts]
    text = "".join(pages).rstrip()
    title, first_line = one_line(metadata.get("Title", "")), text[:200].partition("\n")[0]
    if not title or _NO_TITLE.search(title):
        title = first_line if 3 < len(first_line) < 200 else file_name(url)
    authors = map(one_line, re.split(r";| and ", metadata.get("Author", "")))
    created = publication_date(metadata.get("CreationDate", ""))
    pictures = "is a picture and was" if scanned == 1 else "are pictures and were"
    return Page(
        url=url,
        title=title,
        text=text,
        kind="pdf",
        page_starts=list(accumulate(map(len, pages[:-1]), initial=0)),
        authors=[author for author in authors if not _NO_AUTHOR.fullmatch(author)],
        # A file may be made long after its content, so its date counts only if the opening names that year.
        published=created if created and str(created.year) in "".join(pages[:2]) else None,
        labels=[f"{scanned} of {len(pages)} pages {pictures} not read"] if scanned else [],
    )


def _extract(data: bytes, most_pages: int) -> tuple[list[str], int, dict[str, str]]:
    """Each page's text, the number of pages that are pictures, and the metadata."""
    import pypdfium2
    from pypdfium2 import raw

    try:
        with pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > most_pages:
                detail = f"{len(pdf)} pages, over the limit of {most_pages} (FOOTNOTE_MAX_PDF_PAGES)"
                raise ReadError("too_large", detail)
            texts, scanned = [], 0
            for page in pdf:
                texts.append(page.get_textpage().get_text_range())
                if len(texts[-1].strip()) < _MIN_PAGE_TEXT:
                    scanned += any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
            return texts, scanned, pdf.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == raw.FPDF_ERR_PASSWORD
        raise ReadError("unsupported", "the PDF needs a password" if is_locked else "the PDF is damaged") from error
