import json
from datetime import date

import pytest

from agent.reading import Reader, ReadingOptions
from agent.sources import SourceOptions, Sources
from standins.apis import TAVILY_KEY, data
from standins.engines import StandinEngines
from standins.web import Reply

PROVIDERS = ["searxng", "brave", "tavily"]


@pytest.fixture(autouse=True)
def pages(apis):
    apis.list_in_search("http://old.example/a", "Bridge planned", "The bridge is planned.", "2024-01-05")
    apis.list_in_search("http://news.example/b", "Bridge & tunnel open", "The bridge opened.", "2026-03-08")
    apis.list_in_search("http://blog.example/c", "Bridge notes", "My bridge notes.")


def hosts(hits):
    return sorted(hit.url.split("/")[2].removesuffix(".example") for hit in hits)


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_each_provider_gives_plain_text_and_keeps_to_sites(search, make_sources, provider):
    sources = make_sources(search=provider)
    [hit] = await search("bridge SITE:www.News.example", using=sources)
    assert (hit.title, hit.snippet) == ("Bridge & tunnel open", "The bridge opened.")
    assert hosts(await search("bridge -site:old.example", using=sources, excluded_sites=["blog.example"])) == ["news"]
    assert hosts(await search("bridge (site:old.example OR site:blog.example)", using=sources)) == ["blog", "old"]
    assert (await search("zebra", using=sources)).kind == "empty"
    many = [f"s{n}.example" for n in range(200)]
    assert len(await search("bridge " * 300, using=sources, excluded_sites=many)) == 3


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_search_is_aimed_at_every_one_of_many_sites(search, make_sources, apis, provider):
    for n in range(40):
        apis.list_in_search(f"http://loud.example/{n}", "Bridge tunnel open", "The bridge and the tunnel are open.")
    quiet = [f"department-of-{'very-' * n}quiet-things.example" for n in range(10)]
    sites = ["old.example", *quiet, "news.example"]
    hits = await search("bridge tunnel open", using=make_sources(search=provider), sites=sites)
    assert [hit.url for hit in hits] == ["http://news.example/b", "http://old.example/a"]


async def test_many_sites_cannot_pass_the_cost_limit_and_those_left_out_are_named(search, make_sources, apis):
    sites = ["news.example", *(f"s{n}.example" for n in range(6))]
    [hit] = await search("bridge", using=make_sources(search="brave", brave_price=600), sites=sites)
    assert len(apis.calls) == 1
    assert hit.note.startswith("One search left out s4.example, s5.example: Brave Search costs money")


def test_a_source_with_no_pages_on_the_sites_is_not_offered(make_sources):
    assert set(make_sources().describe(["nih.gov", "de.wikipedia.org"])) == {
        "pubmed",
        "openfda",
        "wikipedia",
        "feed",
        "discourse",
    }


@pytest.mark.parametrize("provider", ["searxng", "brave"])
async def test_dates_are_enforced_even_when_the_provider_ignores_them(search, make_sources, provider):
    sources = make_sources(search=provider)
    assert hosts(await search("bridge", using=sources, since=date(2026, 3, 1))) == ["blog", "news"]
    assert hosts(await search("bridge", using=sources, today=date(2025, 1, 1))) == ["blog", "old"]


@pytest.mark.parametrize(
    ("today", "since", "time_range"),
    [
        ("2026-03-10", "2026-03-10", "day"),
        ("2026-03-10", "2026-03-09", "week"),
        ("2026-01-10", "2026-01-08", "year"),
        ("2024-01-10", "2024-01-03", None),
    ],
)
async def test_time_range_counts_from_the_real_day(search, make_sources, apis, today, since, time_range):
    await search("bridge", using=make_sources(search="tavily", tavily_api_key=TAVILY_KEY), today=today, since=since)
    assert apis.calls[0][2].get("time_range") == time_range


async def test_spellings_of_one_address_are_one_hit_and_other_schemes_none(search, apis):
    urls = ["https://a.example/x", "http://www.a.example/x/?utm_source=y#top", "file:///notes.txt", "http://[bad"]
    apis.search_reply = data({"results": [{"url": url} for url in urls]})
    assert [hit.url for hit in await search("anything")] == ["https://a.example/x"]


async def test_a_failing_provider_is_skipped_during_its_cooldown(search, make_sources, apis):
    apis.faults["brave"] = data({"error": {"code": "RATE_LIMITED"}}, 429)
    sources = make_sources(search="brave, searxng")
    assert len(await search("bridge", using=sources)) == len(await search("bridge notes", using=sources)) == 3
    assert len(apis.calls) == 1


async def test_a_lone_provider_is_tried_again_at_once(search, apis):
    apis.search_reply = Reply(status=503)
    assert (await search("bridge")).kind == "unreachable"
    apis.search_reply = None
    assert len(await search("bridge")) == 3


async def test_an_empty_provider_hands_on_to_the_next(search, make_sources, apis):
    apis.search_reply = data({"results": []})
    assert len(await search("bridge", using=make_sources(search="searxng brave"))) == 3


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (Reply(status=403), "blocked", "search.formats"),
        (Reply("<html>Are you human?</html>"), "blocked", "web page"),
        (data({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}), "blocked", "bing: CAPTCHA"),
        (data({"results": [], "unresponsive_engines": []}), "empty", "nothing"),
        (Reply(json.dumps({"results": []})[:-3]), "unsupported", "not understood"),
    ],
)
async def test_blocked_is_told_from_empty(search, apis, reply, kind, words):
    apis.search_reply = reply
    failure = await search("bridge")
    assert failure.kind == kind and words in failure.detail


async def test_when_all_fail_each_is_named_with_its_remedy_and_no_key(search, make_sources):
    sources = make_sources(search="brave tavily", brave_api_key="wrong-1", tavily_api_key="wrong-2")
    failure = await search("bridge", using=sources)
    assert failure.kind == "blocked"
    assert "FOOTNOTE_BRAVE_API_KEY" in failure.detail and "FOOTNOTE_TAVILY_API_KEY" in failure.detail
    assert "wrong" not in failure.detail


async def test_a_silent_provider_times_out(search, make_sources, apis):
    apis.search_reply = Reply(delay=30)
    assert (await search("bridge", using=make_sources(search_timeout=0.1))).kind == "timed_out"


async def test_ddgs_uses_the_proxy_and_is_unreachable_when_that_has_no_way_out(search, make_sources):
    assert (await search("bridge", using=make_sources(search="ddgs"))).kind == "unreachable"


@pytest.fixture
async def ddgs(tmp_path, monkeypatch):
    with StandinEngines(tmp_path) as engines:
        monkeypatch.setenv("SSL_CERT_FILE", str(engines.authority))
        async with Reader(ReadingOptions(proxy=engines.url)) as reader:
            yield engines, Sources(SourceOptions(search="ddgs", search_timeout=60), reader)


async def test_ddgs_finds_pages_within_a_window(search, ddgs):
    engines, sources = ddgs
    engines.results["bridge site:news.example"] = [("https://news.example/b", "Bridge"), ("https://ad.example/", "Ad")]
    today = sources.clock().date()
    [hit] = await search("bridge", using=sources, sites=["news.example"], today=today, since=today)
    assert (hit.url, hit.title) == ("https://news.example/b", "Bridge")
    assert engines.forms[0]["df"] == "d"


@pytest.mark.parametrize(("status", "kind"), [(200, "empty"), (202, "blocked")])
async def test_ddgs_tells_blocked_from_empty(search, ddgs, status, kind):
    engines, sources = ddgs
    engines.status, engines.results["weather"] = status, [("https://weather.example/", "Weather")]
    assert (await search("zebra", using=sources)).kind == kind


@pytest.mark.parametrize(
    ("settings", "is_paid"),
    [
        ({}, False),
        ({"brave_api_key": "key"}, True),
        ({"tavily_api_key": "key"}, True),
        ({"brave_api_key": "key", "brave_price": 0}, False),
        ({"brave_api_key": "key", "search": ["ddgs"]}, False),
    ],
)
def test_search_is_paid_only_with_a_billed_key_that_is_in_use(settings, is_paid):
    assert SourceOptions(**settings).has_paid_search == is_paid
