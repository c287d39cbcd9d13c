"""Tells an Office file by its bytes and reads it, or says why it cannot be read."""

from importlib import import_module

from agent.document import Page
from agent.reading.errors import ReadError
from agent.reading.formats.file_details import file_name, saved_authors, saved_date, saved_title
from agent.text import is_web_address, one_line
from agent.text.messages import translatable

_ZIP, _COMPOUND_FILE, _RTF = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0", b"{\\rtf"
_OPENING = 4000
"""Characters: about two pages."""


def is_office(data: bytes) -> bool:
    """Or another zip, which only unpacking tells apart."""
    return data.startswith((*_ZIP, _COMPOUND_FILE, _RTF))


def read_office(data: bytes, url: str, limit_mb: float) -> Page:
    from lxml import etree

    from agent.reading.formats.office.archive import DAMAGED, application_of, mended, unpack

    _raise_for_older_formats(data)
    parts = unpack(data, limit_mb)
    application = application_of(parts)
    # Each has a library of its own, which takes a while to load.
    read = getattr(import_module(f"{__package__}.{application}"), f"read_{application}")
    try:
        properties, file = parts.get("docProps/core.xml"), mended(parts)
        del parts
        page: Page = read(file, url)
        _describe(page, properties)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise ReadError("unsupported", DAMAGED) from error
    if not page.text:
        raise ReadError("empty", "; ".join([translatable("the file has no text"), *page.labels]))
    return page


def _raise_for_older_formats(data: bytes) -> None:
    if data.startswith(_RTF):
        raise ReadError("unsupported", translatable("RTF files are not read; save it as .docx"))
    if not data.startswith(_COMPOUND_FILE):
        return
    # Office wraps an encrypted file of the new formats in the container of the old ones.
    if any(name.encode("utf-16-le") in data for name in ("EncryptedPackage", "EncryptionInfo")):
        raise ReadError("unsupported", translatable("the Office file needs a password; save a copy without one"))
    raise ReadError(
        "unsupported",
        translatable("old Office files (.doc, .xls, .ppt) are not read; save it as .docx, .xlsx or .pptx"),
    )


def _describe(page: Page, properties: bytes | None) -> None:
    """The title that is shown comes first, since the saved one is often that of a template."""
    from agent.reading.formats.xml_tree import name_of, parse

    saved = {name_of(each): one_line(each.text) for each in parse(properties or b"<none/>")}
    opens_with_heading = page.kind == "document" and page.blocks and page.blocks[0].kind == "heading"
    titles = [
        one_line(page.title),
        saved_title(saved.get("title", "")),
        page.text[: page.blocks[0].end] if opens_with_heading else "",
    ]
    page.title = next(filter(None, titles), file_name(page.url))
    page.authors = saved_authors(saved.get("creator", ""))
    page.published = saved_date(saved.get("created", ""), page.text[:_OPENING])
    page.links = list(dict.fromkeys(filter(is_web_address, page.links)))
