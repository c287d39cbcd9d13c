import asyncio
import csv
import gzip
import io
import json
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.formats.feeds import read_feed
from agent.reading.formats.plain import read_csv, read_json, read_text, read_xml
from agent.text.lines import one_line
from standins.documents import ARTICLE, STORY, pdf_of

URL = "http://files.example/report"


async def test_a_pdf_without_a_suffix_gives_its_pages(web, reader):
    first = [
        "Harbour report 2024",
        "The gates of the new barrier can be closed against a storm surge in",
        "eleven minutes.",
    ]
    web.add(URL, pdf_of([first, [], ["It cost 412 million euros."]], padding=25_000_000), "text/html")
    page = await reader.read(URL)
    assert (page.kind, page.title, page.authors, str(page.published)) == ("pdf", first[0], ["Ines Varga"], "2024-03-05")
    assert "storm surge in eleven minutes." in page.text
    assert [page.text[start:][:7] for start in page.page_starts] == ["Harbour", "It cost", "It cost"]


async def test_pdfs_that_cannot_be_read_say_why(make_reader):
    reader = await make_reader(max_pdf_pages=2)
    assert (await reader.parse(pdf_of([None, None]), URL)).kind == "scanned_pdf"
    assert "3 pages, over the limit of 2" in (await reader.parse(pdf_of([["a"]] * 3), URL)).detail
    assert (await reader.parse(b"%PDF-1.4 and no more", URL)).detail == "the PDF is damaged"


async def test_html_at_a_pdf_address_and_in_a_gzip_file(reader):
    assert STORY in (await reader.parse(ARTICLE.encode(), f"{URL}.pdf", "application/pdf")).text
    assert STORY in (await reader.parse(gzip.compress(ARTICLE.encode()), f"{URL}.gz")).text


async def test_markdown(reader):
    source = (
        "\ufeff---\r\nauthor: Ines Varga\r\ndate: 2024-03-05\r\n---\r\n# Gates\r\n\r\nThe gates close in\r\n"
        "eleven minutes, see [the log](https://a.example/log).\r\n\r\n```py\r\nif surge:\r\n\tclose()\r\n```\r\n"
    )
    page = await reader.parse(source.encode(), "file:///notes/gates.md")
    assert (page.title, page.authors, str(page.published)) == ("Gates", ["Ines Varga"], "2024-03-05")
    assert page.links == ["https://a.example/log"]
    assert page.text.splitlines()[1:] == [
        "The gates close in eleven minutes, see [the log](https://a.example/log).",
        "if surge:",
        "    close()",
    ]


@pytest.mark.parametrize(
    ("data", "kind", "text"),
    [
        (b'port;cost\r\nEmden;"4;12"\r\nKiel;9\r\n', "csv", "port\tcost\nEmden\t4;12\nKiel\t9"),
        (b'[{"a":1.10,"b":"caf\\u00e9"},{"a":2}]', "json", '[\n{"a": 1.10, "b": "café"},\n{"a": 2}]'),
        (b"First, a line.\nThen, another.\nLast, this.", "text", "First, a line.\nThen, another.\nLast, this."),
        (b"<?xml version='1.0'?><r><a>One <b>two</b></a><a>Three</a></r>", "text", "One two\nThree"),
    ],
)
async def test_formats_are_told_by_their_bytes(reader, data, kind, text):
    page = await reader.parse(data, URL, "application/octet-stream")
    assert (page.kind, page.text) == (kind, text)


async def test_a_feed_gives_its_entries(reader):
    feed = (
        "<?xml version='1.0' encoding='iso-8859-1'?><rss version='2.0'><channel><title>Häfen</title><item>"
        "<title>Gates</title><link>/gates</link><author>Ines</author><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>"
        "<description>&lt;p&gt;They &lt;b&gt;close&lt;/b&gt;.&lt;/p&gt;</description></item></channel></rss>"
    )
    page = await reader.parse(feed.encode("latin-1"), URL, "text/html")
    assert (page.kind, page.title, page.text) == ("feed", "Häfen", "Gates\nThey close.")
    assert (page.links, str(page.posts[0].published)) == (["http://files.example/gates"], "2024-03-05")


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


@pytest.mark.parametrize(
    "xml",
    [
        "<a>" * 300 + "R&amp;D" + "</a>" * 300 + "<b>ends</b>",
        "<a>R&D</a><b><![CDATA[ends]]></b>",
        "<a>R&amp;D</a></r><r><!-- not this -->ends",
    ],
)
async def test_deep_or_damaged_xml_loses_no_text(reader, xml):
    assert (await reader.parse(f"<?xml version='1.0'?><r>{xml}</r>".encode(), URL)).text == "R&D\nends"


async def test_a_single_page_of_pictures_is_named(reader):
    page = await reader.parse(pdf_of([["The gates close in eleven minutes."], None]), URL)
    assert page.labels == ["1 of 2 pages is a picture and was not read"]


async def test_a_long_title_is_shortened_visibly(reader):
    page = await reader.parse(f"---\ntitle: {'gate ' * 500}\n---\nThe gates close.".encode(), f"{URL}.md")
    assert (len(page.title), page.title[-1]) == (300, "…")


async def test_a_document_that_takes_too_long_is_refused_and_the_next_is_read(make_reader):
    reader = await make_reader(page_timeout=1)
    # libxml2 compares each attribute with all before it, and cannot be interrupted.
    endless = b"<html><p " + b" ".join(b"a%d=1" % n for n in range(400_000)) + b">"
    slow, quick = await asyncio.gather(reader.parse(endless, URL), reader.parse(b"The gates close.", URL))
    assert (str(slow), quick.text) == ("timed out: not parsed within 1 s (FOOTNOTE_PAGE_TIMEOUT)", "The gates close.")


CELLS = st.lists(st.text('ab ,;"\n防', min_size=1).filter(str.strip), min_size=3, max_size=3)


@given(st.lists(CELLS, max_size=8), st.sampled_from(",;\t"))
def test_csv_cells_come_back_as_written(rows, delimiter):
    rows = [["port", "gate", "cost"], *rows]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert read_csv(file.getvalue(), URL).text == "\n".join("\t".join(map(one_line, row)) for row in rows)


WORDS = st.text("ab<&防", min_size=1)
VALUES = st.recursive(
    WORDS | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=9
)


@given(VALUES, st.sampled_from([None, 2]))
def test_json_keeps_its_value(value, indent):
    assert json.loads(read_json(json.dumps(value, indent=indent), URL).text) == value


@given(st.lists(WORDS, min_size=1), st.sampled_from(["</r>", "", "</x>"]))
def test_xml_gives_each_elements_text_whether_sound_or_not(words, ending):
    xml = "<r>" + "".join(f"<a><b>{escape(word)}</b></a>" for word in words) + ending
    assert read_xml(xml, URL).text.split("\n") == words


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=30))
def test_every_entry_of_a_feed_is_a_post(entries):
    item = "<item><title>T{}</title><description>{}</description></item>"
    items = (item.format(escape(escape(title)), escape(f"<p>{escape(body)}</p>")) for title, body in entries)
    page = read_feed(f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>", URL)
    assert [page.text[post.start : post.end] for post in page.posts] == [f"T{one}\n{two}" for one, two in entries]


@given(st.text("ab .#=\n\r\t防", max_size=200))
def test_plain_text_keeps_all_but_its_white_space(text):
    assert "".join(read_text(text, URL).text.split()) == "".join(text.split())
