import json
from datetime import date
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.formats.feed_dates import days_of
from agent.sources.feed_entries import read_entries
from standins.text_files import parts, read

RSS = "<rss version='2.0'><channel>{}</channel></rss>".format
ITEM = "<item><title>{}</title><description>{}</description></item>".format
ATOM = "<feed xmlns='http://www.w3.org/2005/Atom'><entry>{}</entry></feed>".format


@pytest.mark.parametrize(
    ("feed", "title", "body"),
    [
        (
            RSS(ITEM("Q&A at the f&ecirc;te", "The R&D team\x08 &nbsp;has < 5.")),
            "Q&A at the fête",
            "The R&D team has < 5.",
        ),
        (
            RSS(ITEM("No &lt;carousel&gt;", "Use a &lt;div&gt; or --dir &lt;path&gt;.")),
            "No <carousel>",
            "Use a <div> or --dir <path>.",
        ),
        (
            RSS(ITEM("A &lt;b&gt;B&lt;/b&gt;", "<![CDATA[<p>R&D gives Result<Config>.</p>]]>")),
            "A B",
            "R&D gives Result<Config>.",
        ),
        (ATOM("<title>No &lt;b&gt;</title><summary>Use &lt;b&gt;a&lt;/b&gt;.</summary>"), "No <b>", "Use <b>a</b>."),
        (
            ATOM(
                "<title type='html'>A &lt;em&gt;B&lt;/em&gt;</title><content type='xhtml'><div><p>C</p></div></content>"
            ),
            "A B",
            "C",
        ),
        (
            json.dumps(
                {"items": [{"title": "<a>", "content_text": "<b>"}], "version": "https://jsonfeed.org/version/1"}
            ),
            "<a>",
            "<b>",
        ),
    ],
)
def test_words_are_the_same_when_read_and_when_watched(feed, title, body):
    page, (hit,) = read(feed, "feed"), read_entries(feed.encode(), "http://files.example/feed")
    assert parts(page) == parts(hit.page) == [f"# {title}", body]


def test_an_entry_is_a_post_and_a_dated_group():
    feed = "<?xml version='1.0' encoding='iso-8859-1'?>" + RSS(
        "<title>Häfen</title><item><title>Gates</title><link>/gates?a=1&b=2</link><author>Ines</author>"
        "<pubDate>September 3, 2024</pubDate><description>&lt;ol&gt;&lt;li&gt;Shut&lt;/ol&gt;</description></item>"
    )
    page = read(feed.encode("latin-1"), "feed")
    assert (page.kind, page.title, parts(page)) == ("feed", "Häfen", ["# Gates", "- 1. Shut"])
    assert page.links == ["http://files.example/gates?a=1&b=2"]
    assert [group[:5] for group in page.groups] == [("entry", 0, len(page.text), "Gates", date(2024, 9, 3))]
    assert (page.posts[0].author, page.posts[0].published) == ("Ines", date(2024, 9, 3))
    assert read_entries(feed.encode("latin-1"), page.url)[0].published == date(2024, 9, 3)


@pytest.mark.parametrize(
    "written",
    [
        *(
            "Tue, 03 Sep 2024 23:30:00 -0800",
            "Tue, 03 Sep 24 10:00 GMT",
            "Tue, Sep 3 2024 04:15:00 PM",
            "3rd Sept 2024",
        ),
        *("2024-09-03T10:00:00Z", "2024/9/3", "03.09.2024 10:00", "1725357600", "mar, 03 set 2024 10:00:00 +0200"),
        *("Dienstag, 3. September 2024", "2024年9月3日", "Tuesday, September 3, 2024 - 10:00", "Sep 3, 24"),
    ],
)
def test_dates_that_are_plain_to_a_reader(written):
    assert days_of([written], "") == [date(2024, 9, 3)]


@pytest.mark.parametrize(
    ("others", "language", "day"),
    [
        (["25/09/2024"], "en-us", date(2024, 9, 3)),
        (["09/25/2024"], "", date(2024, 3, 9)),
        ([], "en-GB", date(2024, 9, 3)),
        ([], "", None),
    ],
)
def test_an_ambiguous_date_is_read_only_with_evidence(others, language, day):
    assert days_of(["03/09/2024 10:00", *others], language)[0] == day


WORDS = st.text("ab<&防", min_size=1)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=10))
def test_every_entry_is_a_post(entries):
    items = (ITEM(f"T{escape(escape(title))}", escape(f"<p>{escape(body)}</p>")) for title, body in entries)
    page = read(RSS("".join(items)), "feed")
    assert [page.text[post.start : post.end] for post in page.posts] == [f"T{one}\n{two}" for one, two in entries]
