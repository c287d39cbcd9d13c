"""Office files by link, and those that cannot be read."""

import struct

import pytest

from agent.reading.errors import ReadError
from agent.reading.formats.office.reader import read_office
from standins.office_files import excel_of, parts_of, powerpoint_of, word_of, zip_of

WORD = word_of("The contract runs for 27 months.")
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1016)


def failure_of(data, limit_mb=50):
    with pytest.raises(ReadError) as raised:
        read_office(data, "file:///a", limit_mb)
    return str(raised.value.failure)


def changed(data, old, new):
    return zip_of({name: part.replace(old, new) for name, part in parts_of(data).items()})


async def test_a_link_is_read_by_its_bytes_whatever_the_label(web, reader):
    word_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    files = [
        ("deal.docx", WORD, word_type, "document", "27 months"),
        ("export", excel_of(Q1=[["Region", "Share"], ["North", (0.125, "0.0%")]]), "text/html", "spreadsheet", "12.5%"),
        ("deck.pdf", powerpoint_of(Plan="Ship in March"), "application/octet-stream", "slides", "Ship in March"),
    ]
    for name, data, label, kind, text in files:
        web.add(f"http://files.example/{name}", data, headers={"Content-Type": label})
        page = await reader.read(f"http://files.example/{name}")
        assert page.kind == kind and text in page.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "needs a password"),
        (COMPOUND_FILE + "WordDocument".encode("utf-16-le"), "old Office files (.doc, .xls, .ppt) are not read; save"),
        (b"{\\rtf1 Hello}", "save it as .docx"),
        (zip_of({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "OpenDocument files are not read"),
        (zip_of({"xl/workbook.bin": "-"}), "save it as .xlsx"),
        (zip_of({"notes.txt": "Hello"}), "a zip archive, not a document"),
        (zip_of({}), "a zip archive, not a document"),
        (WORD[:-200], "damaged or incomplete"),
        (WORD[:3000] + bytes(100) + WORD[3100:], "damaged or incomplete"),
        (changed(WORD, b"</w:body>", b""), "damaged or incomplete"),
        (zip_of(parts_of(excel_of(A=[[1]], B=[[2]])) | {"xl/worksheets/sheet2.xml": ""}), "damaged or incomplete"),
        (changed(WORD, b"<w:document ", b'<!DOCTYPE d [<!ENTITY e "text">]><w:document '), "declares XML entities"),
        (word_of(), "empty: the file has no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_cause(data, cause):
    assert cause in failure_of(data)


def test_a_zip_that_unpacks_past_the_limit_fails_even_if_it_declares_less():
    size = 3_000_000
    honest = zip_of(parts_of(WORD) | {"word/media/image1.png": bytes(size)})
    lying = honest.replace(struct.pack("<I", size), struct.pack("<I", 100))
    assert failure_of(honest, 2) == "too large: it unpacks to more than 2 MB (FOOTNOTE_MAX_DOWNLOAD_MB)"
    assert failure_of(lying, 2) == failure_of(honest, 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"schemas.openxmlformats.org/wordprocessingml/2006/", b"purl.oclc.org/ooxml/wordprocessingml/"),
        (b"schemas.openxmlformats.org/officeDocument/2006/", b"purl.oclc.org/ooxml/officeDocument/"),
        (b'Target="fontTable.xml"', b'Target="../NULL"'),
        (b"openxmlformats-officedocument.wordprocessingml.document.main", b"ms-word.document.macroEnabled.main"),
    ],
)
def test_what_word_opens_is_read(old, new):
    assert read_office(changed(WORD, old, new), "file:///a", 50).text == "The contract runs for 27 months."
