"""What a PDF says about itself: title, authors, date, DOI and journal."""

import html
import re

from agent.document import Declared, Page
from agent.reading.formats.file_details import file_name, saved_authors, saved_date, saved_title
from agent.text import one_line, shortened
from agent.text.addresses import DOI

_LABEL_ONLY = re.compile(r"(?:(?:article )?doi\W{0,3}|digital object identifier\W{0,3})?(?:\S*doi\.org/)?", re.I)
_IMPRINT = re.compile(
    r"©|copyright|cite (?:this|as)|how to cite|citation:|\b(?:received|accepted|published)\b|issn", re.I
)
_REFERENCES = re.compile(
    r"^\W*+\d*+\W*+(?:references|bibliography|works cited|literatur\w*|sources|further reading)\W*", re.I
)
_OTHER_WORK = re.compile(
    r"\b(?:see|data(?:set)?s?|correction to|erratum|comment on|refers to|original article)\b", re.I
)
_CITATION = re.compile(r"[⁰¹²³⁴-⁹\[].{0,300}\b(?:19|20)\d\d\b|.{0,200}\((?:19|20)\d\d\)\.")
_LONGEST_JOURNAL = 200


def add_details(page: Page, metadata: dict[str, str], data: bytes, margins: list[str]) -> None:
    first_line = page.text[:200].partition("\n")[0]
    shown_title = one_line(first_line) if 3 < len(first_line) < 200 else file_name(page.url)
    page.title = saved_title(metadata.get("Title", "")) or shown_title
    page.authors = saved_authors(metadata.get("Author", ""))
    page.published = saved_date(metadata.get("CreationDate", ""), " ".join([_first(page, 2), *margins]))
    subject = one_line(metadata.get("Subject", ""))
    stated = _dois(" ".join([metadata.get("doi", ""), _xmp(data, b"prism:doi"), subject]))
    doi = next(iter(stated or _dois(" ".join(margins)) or _on_first_page(page)), "")
    # Publishers give the subject as "Journal, 12 (2020) 1-10. doi:10.1000/1".
    journal = _xmp(data, b"prism:publicationName") or (
        re.split(r"[,\d]|\bdoi\b|http", subject, flags=re.I)[0] if _dois(subject) else ""
    )
    page.declared = Declared(doi=doi, journal=shortened(journal.strip(" .;:"), _LONGEST_JOURNAL))


def _first(page: Page, pages: int) -> str:
    return page.text[: page.page_starts[pages]] if len(page.page_starts) > pages else page.text


def _dois(text: str) -> list[str]:
    found = (doi.rstrip(".,;:]") for doi in DOI.findall(text))
    return list(dict.fromkeys(doi.rstrip(").") if doi.count(")") > doi.count("(") else doi for doi in found))


def _on_first_page(page: Page) -> list[str]:
    """One that stands alone or in the publisher's imprint, before any list of references."""
    end, own, text = len(_first(page, 1)), [], ""
    for number, block in enumerate(page.blocks):
        before, text = text, page.text[block.start : block.end]
        if block.start >= end or _REFERENCES.fullmatch(text[:100]):
            break
        if (found := DOI.search(text)) and block.kind != "item" and not _OTHER_WORK.search(text):
            is_alone = _LABEL_ONLY.fullmatch(text[: found.start()][:100]) and not _CITATION.match(before)
            is_masthead = number == 0 and len(text) < 200
            own += _dois(text) if is_alone or is_masthead or (len(text) < 600 and _IMPRINT.search(text)) else []
    return own if len(set(own)) == 1 else []


def _xmp(data: bytes, name: bytes) -> str:
    """PDFium does not give this metadata, but it is stored uncompressed so that other programs can find it."""
    at = data.find(name)
    found = re.match(rb"""(?:[^<>=]*>|=["'])([^<"]*)""", data[at + len(name) : at + 600]) if at >= 0 else None
    return one_line(html.unescape(found[1].decode(errors="replace"))) if found else ""
