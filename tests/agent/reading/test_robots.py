from hypothesis import given
from hypothesis import strategies as st
from protego import Protego

from agent.reading.robots import parse_robots
from standins.documents import ARTICLE, STORY

AGENTS = st.builds(
    "{}{}".format,
    st.sampled_from(["User-agent: ", "user-agent:", " UserAgent : ", "User agent "]),
    st.sampled_from(["*", "Footnote", "footnote*", "Foot", "note", "Googlebot", "Bingbot # theirs", "* # all"]),
)
RULES = st.sampled_from(["Disallow: /", "Disallow: /a", "Allow: /a/b", "Disallow: /*.pdf$", "Disallow:", "", "# x"])


@given(st.lists(AGENTS | RULES | st.just("Crawl-delay: 3"), max_size=14).map("\r\n".join))
def test_leaving_out_other_agents_changes_nothing_for_us(text):
    ours, whole = parse_robots(text.encode("utf-8-sig"), "Footnote"), Protego.parse(text)
    for url in ("http://a.example/", "http://a.example/a", "http://a.example/a/b", "http://a.example/c.pdf"):
        assert ours.can_fetch(url, "Footnote") == whole.can_fetch(url, "Footnote")
    assert ours.crawl_delay("Footnote") == whole.crawl_delay("Footnote")


async def test_the_sec_wants_a_contact_and_the_failure_says_how_to_give_one(web, reader, make_reader):
    filing = web.add("http://www.sec.gov/Archives/10-k.htm", ARTICLE)
    failure = await reader.read(filing)
    assert "Undeclared Automated Tool" in failure.detail
    assert 'FOOTNOTE_USER_AGENT="Footnote you@example.com"' in failure.detail
    known = await make_reader(user_agent="Footnote you@example.com")
    assert STORY in (await known.read(filing)).text

    web.add(f"{filing}/2", "<title>SEC.gov | Request Rate Threshold Exceeded</title>", status=403)
    too_fast = await known.read(f"{filing}/2")
    assert too_fast.detail == "the site answered 403 (“SEC.gov | Request Rate Threshold Exceeded”)"
    other = web.add("http://data.example/", "Please set a User-Agent that says who you are.", status=403)
    assert "FOOTNOTE_USER_AGENT" in (await reader.read(other)).detail


def test_our_name_with_a_version_means_us():
    assert not parse_robots(b"User-agent: Footnote/0.1\nDisallow: /", "Footnote").can_fetch(
        "http://a.example/", "Footnote"
    )
