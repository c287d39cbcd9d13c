"""What holds for every format, through the reader's own process."""

import asyncio
import gzip

import pytest

from standins.documents import ARTICLE, STORY

URL = "http://files.example/report"


async def test_html_at_a_pdf_address_and_in_a_gzip_file(reader):
    assert STORY in (await reader.parse(ARTICLE.encode(), f"{URL}.pdf", "application/pdf")).text
    assert STORY in (await reader.parse(gzip.compress(ARTICLE.encode()), f"{URL}.gz")).text


@pytest.mark.parametrize(
    ("data", "kind"), [(b"\x89PNG....", "unsupported"), (bytes(range(256)), "unsupported"), (b" \n", "empty")]
)
async def test_what_is_no_document(reader, data, kind):
    assert (await reader.parse(data, URL)).kind == kind


async def test_a_long_cell_and_every_member_of_a_gzip_file_are_read(reader):
    rows = [b"name,note\n", b"gate," + b"long " * 40_000 + b"end\n", b"pier,short\n"]
    packed = b"".join(map(gzip.compress, rows))
    page = await reader.parse(packed, f"{URL}.csv")
    assert page.text.endswith("long end\npier\tshort")
    assert (await reader.parse(packed[:-12], URL)).detail == "the compressed file is damaged or incomplete"


async def test_a_long_title_is_shortened_visibly(reader):
    page = await reader.parse(f"---\ntitle: {'gate ' * 500}\n---\nThe gates close.".encode(), f"{URL}.md")
    assert (len(page.title), page.title[-1]) == (300, "…")


async def test_a_document_that_takes_too_long_is_refused_and_the_next_is_read(make_reader):
    reader = await make_reader(page_timeout=1)
    # libxml2 compares each attribute with all before it, and cannot be interrupted.
    endless = b"<html><p " + b" ".join(b"a%d=1" % n for n in range(400_000)) + b">"
    slow, quick = await asyncio.gather(reader.parse(endless, URL), reader.parse(b"The gates close.", URL))
    assert (str(slow), quick.text) == ("timed out: not parsed within 1 s (FOOTNOTE_PAGE_TIMEOUT)", "The gates close.")
