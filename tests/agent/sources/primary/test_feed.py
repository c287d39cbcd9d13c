from datetime import date
from html import escape

from hypothesis import given
from hypothesis import strategies as st

from agent.reading import Reader, ReadingOptions
from agent.sources import Query, SourceOptions, Sources
from agent.sources.feed_entries import announced_feed, read_entries
from agent.text.lines import one_line
from standins.web import Reply

LONG = "The whole story is told in the feed. " * 20
RSS = f"""<?xml version="1.0" encoding="windows-1252"?><rss version="2.0"><channel><title>Acme</title>
<item><title>Old café news</title><link>/old</link><pubDate>Mon, 05 Jan 2026 10:00:00 GMT</pubDate>
<description>A teaser…</description></item>
<item><title>Launch</title><link>http://acme.example/launch</link><pubDate>Mon, 09 Mar 2026 10:00:00 GMT</pubDate>
<author>ann@acme.example (Ann Lee)</author>
<description><![CDATA[<p>{LONG}</p><script>x()</script>]]></description></item>
</channel></rss>""".encode("cp1252")
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Changes</title>
<entry><id>a</id><title>v1</title><link href="/changes#v1"/><updated>2026-03-01T00:00:00Z</updated>
<content>Use a &lt;div&gt; here.</content></entry>
<entry><id>b</id><title>v2</title><link href="/changes#v2"/><updated>2026-03-02T00:00:00Z</updated></entry>
<entry><id>urn:c</id><title>A note with no page</title></entry></feed>"""


async def test_whole_entries_are_pages_and_teasers_are_left_to_be_read(search, apis):
    address = apis.add("http://acme.example/rss", RSS, "application/rss+xml")
    whole, teaser = await search(address, "feed")
    assert (whole.page.text, whole.page.authors) == (f"Launch\n{LONG.strip()}", ["Ann Lee"])
    assert (teaser.url, teaser.title, teaser.page) == ("http://acme.example/old", "Old café news", None)
    assert await search(address, "feed", since=date(2026, 3, 1)) == [whole]
    assert await search(f"{address} café", "feed") == [teaser, whole]


async def test_a_sites_feed_is_found_and_sections_of_one_page_stay_apart(search, apis):
    apis.add("http://acme.example/", '<html><link href="/atom" rel="alternate" type="application/atom+xml"></html>')
    apis.add("http://acme.example/atom", ATOM, "application/atom+xml")
    hits = await search("http://acme.example/", "feed")
    assert [hit.page.text for hit in hits] == ["v2", "v1\nUse a <div> here.", "A note with no page"]
    assert hits[2].url.startswith("http://acme.example/atom#")


async def test_one_bad_feed_is_named_and_does_not_pause_the_others(search, apis):
    apis.add_handler("http://down.example/rss", lambda _: Reply(status=503))
    assert (await search("http://down.example/rss", "feed")).kind == "unreachable"
    assert "not a feed" in (await search(apis.add("http://plain.example/", "<p>Hello</p>"), "feed")).detail
    assert len(await search(apis.add("http://acme.example/rss", RSS), "feed")) == 2


async def test_a_body_that_names_a_file_does_not_open_it(search, apis, tmp_path):
    (tmp_path / "private.xml").write_bytes(RSS)
    address = apis.add("http://acme.example/rss", str(tmp_path / "private.xml"))
    assert (await search(address, "feed")).kind == "unsupported"


async def test_private_and_excluded_feeds_are_not_fetched(search, apis):
    assert (await search(apis.add("/rss", RSS), "feed")).kind == "not_allowed"
    assert (await search("http://acme.example/rss", "feed", excluded_sites=["acme.example"])).kind == "not_allowed"
    assert apis.requests == []


async def test_entries_that_share_one_link_are_all_kept(search, apis):
    items = "".join(f"<item><title>Version {n}</title><link>http://acme.example/</link></item>" for n in (1, 2))
    address = apis.add("http://acme.example/rss", f'<rss version="2.0"><channel>{items}</channel></rss>')
    assert [hit.page.text for hit in await search(address, "feed")] == ["Version 1", "Version 2"]


async def test_a_long_feed_is_searched_whole_and_says_how_much_was_left(search, apis):
    entry = "<item><title>Note {0}</title><pubDate>{1}</pubDate><description>{2}</description></item>".format
    items = [entry(n, f"2026-02-{n:02}", LONG) for n in range(2, 28)] + [entry(1, "0000-01-01", f"{LONG} Zebras.")]
    address = apis.add("http://acme.example/rss", f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>')
    newest = await search(address, "feed")
    assert (len(newest), newest[0].note) == (20, "The feed has 27 entries; only the 20 newest were looked at.")
    assert (await search(f"{address} zebra", "feed"))[0].title == "Note 1"


async def test_a_feed_that_takes_too_long_to_parse_is_ended(apis):
    address = apis.add("http://acme.example/rss", "<rss><channel>" + "<item><title>a</title></item>" * 300_000)
    async with Reader(ReadingOptions(proxy=apis.url, page_timeout=1)) as reader:
        failure = await Sources(SourceOptions(), reader).search(Query(text=address, source="feed", today=date.today()))
    assert failure.kind == "timed_out" and "not parsed within 1 s" in failure.detail


TODAY = date(2026, 3, 10)


@given(
    st.permutations(['rel="alternate"', "type='application/ATOM+xml'", 'href="/a?b=1&amp;c"']),
    st.text("<>a ", max_size=9),
)
def test_an_announced_feed_is_found_in_any_order_of_attributes(attributes, noise):
    assert announced_feed(f'<link href="/style.css">{noise}<link {" ".join(attributes)}>') == "/a?b=1&c"


@given(
    st.lists(
        st.tuples(st.text("ab &<é中", min_size=1).map("x{}x".format), st.dates(date(1990, 1, 1), TODAY)), max_size=5
    )
)
def test_every_entry_of_a_feed_keeps_its_title_and_day(entries):
    body = "".join(f"<entry><title>{escape(title)}</title><updated>{day}</updated></entry>" for title, day in entries)
    hits = read_entries(f'<feed xmlns="http://www.w3.org/2005/Atom">{body}</feed>'.encode(), "https://a.example")
    assert [(hit.title, hit.published) for hit in hits] == [(one_line(title), day) for title, day in entries]
