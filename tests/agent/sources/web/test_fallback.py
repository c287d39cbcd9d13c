"""Each provider as its real service behaves, and the chain that an unset FOOTNOTE_SEARCH gives."""

from datetime import date

import pytest

from agent import ResearchOptions
from agent.llm.metering import Meter
from agent.reading import Reader
from agent.sources import Query, Sources
from standins.apis import BRAVE_KEY, TAVILY_KEY, data
from standins.engines import HOSTS, StandinEngines
from standins.model import KEY, StandinModel, Turn
from standins.model_player import say, searched
from standins.search_apis import StandinSearchApis

KEYLESS_LIMIT = data({"error": {"code": "LIMIT", "message": "Hourly cap", "retry_after_seconds": 1800}}, 429)


class Ledger:
    def __init__(self, has_money=True):
        self.has_money, self.reserved, self.settled = has_money, {}, {}

    async def reserve(self, key, usd):
        self.reserved[key] = usd
        return self.has_money

    async def settle(self, key, usd):
        self.settled[key] = usd


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with (
        StandinSearchApis() as apis,
        StandinEngines(tmp_path_factory.mktemp("tls")) as engines,
        StandinModel() as model,
    ):
        yield apis, engines, model


class World:
    """Every provider at a stand-in. ddgs is blocked, unless a test lets it in."""

    def __init__(self, apis, engines, model):
        self.apis, self.engines, self.model = apis, engines, model
        apis.clear()
        model.reset()
        engines.status, engines.stalled = 202, ()
        engines.results.clear()
        engines.forms.clear()
        model.web_search = apis._matches
        apis.list_in_search("http://old.example/a", "Bridge planned", "The bridge is planned.", "2024-01-05")
        apis.list_in_search("http://news.example/b", "Bridge open", "The bridge opened.", "2026-03-08")
        self.reader = Reader(self._options())
        self.ledger = Ledger()

    def _options(self, **settings):
        usual = {
            "proxy": self.engines.url,
            "source_urls": self.apis.env()["FOOTNOTE_SOURCE_URLS"],
            "search_timeout": 60,
        }
        return ResearchOptions(**usual | {"anthropic_api_key": KEY, "anthropic_base_url": self.model.url} | settings)

    def set_up(self, **settings):
        self.sources = Sources(self._options(**settings), self.reader)

    async def search(self, text="bridge", allowance=0.5, **bounds):
        self.meter = Meter(self.ledger, "1.0", allowance)
        return await self.sources.search(Query(text=text, today=date(2026, 3, 10), **bounds), self.meter)


@pytest.fixture
async def world(servers, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(servers[1].authority))
    world = World(*servers)
    async with world.reader:
        yield world


async def test_with_one_key_a_blocked_search_falls_back_to_tavily_and_then_to_claude(world):
    world.set_up()
    assert len(await world.search()) == 2 and world.engines.forms
    assert (await world.search("zebra")).kind == "empty"
    assert world.model.requests == []

    world.apis.faults["tavily"] = KEYLESS_LIMIT
    [hit] = await world.search("bridge -site:old.example")
    assert (hit.url, hit.title, hit.published) == ("http://news.example/b", "Bridge open", date(2026, 3, 8))
    [seen], [used] = world.model.requests, world.model.usages
    assert (seen.text, seen.body["tools"][0]["max_uses"], world.model.rejected) == ("bridge", 1, [])
    cost = 0.01 + (0.1 * used["input_tokens"] + 0.5 * used["output_tokens"]) / 1e6
    assert world.ledger.settled == {"1.0.0": pytest.approx(cost)}
    assert world.meter.spend.cost_usd == pytest.approx(cost) and cost < world.ledger.reserved["1.0.0"]

    world.model.web_search = None
    failure = await world.search()
    assert failure.kind == "blocked"
    assert all(words in failure.detail for words in ("ddgs", "Hourly cap", "TAVILY_API_KEY", "an administrator can"))


async def test_without_money_claude_is_not_asked_and_the_next_run_may_still_use_it(world):
    world.set_up(search="claude")
    assert "cost limit" in (await world.search(allowance=0)).detail
    world.ledger.has_money = False
    assert str(await world.search()) == "blocked: Claude's web search could not be used: the budget is spent"
    assert (await world.sources.search(Query(text="bridge", today=date(2026, 3, 10)))).kind == "not_allowed"
    assert world.model.requests == []
    world.ledger.has_money = True
    assert len(await world.search(sites=["old.example", "news.example"], excluded_sites=["old.example"])) == 1


@pytest.mark.parametrize(
    ("turn", "outcome", "fee"),
    [
        (Turn(searched("bridge", []), stop_reason="max_tokens"), "nothing was found", 0.01),
        (searched("bridge", {"type": "web_search_tool_result_error", "error_code": "unavailable"}), "unavailable", 0),
        (say("A bridge is a structure: http://made-up.example"), "not run", 0),
    ],
)
async def test_claude_is_paid_once_and_only_its_search_counts(world, turn, outcome, fee):
    world.set_up(search="claude")
    world.model.script(turn, search=True)
    assert outcome in (await world.search()).detail
    assert len(world.model.requests) == 1 and world.meter.spend.cost_usd == pytest.approx(fee, abs=0.002)


@pytest.mark.parametrize(("name", "key", "fee"), [("brave", BRAVE_KEY, 0.005), ("tavily", TAVILY_KEY, 0.008)])
async def test_a_keyed_provider_is_paid_through_the_ledger(world, name, key, fee):
    settings = {"search": name, f"{name}_api_key": key}
    world.set_up(**settings)
    assert len(await world.search()) == 2
    assert list(world.ledger.settled.values()) == [fee] == [world.meter.spend.cost_usd]
    world.apis.faults[name] = data({}, 503)
    assert (await world.search()).kind == "unreachable" and world.meter.spend.cost_usd == 0
    del world.apis.faults[name]

    world.ledger.has_money, asked = False, len(world.apis.calls)
    assert f"the budget is spent. If your plan is free, set FOOTNOTE_{name.upper()}_PRICE=0" in str(
        await world.search()
    )
    assert len(world.apis.calls) == asked
    world.set_up(**settings, **{f"{name}_price": 0})
    assert len(await world.search(allowance=0)) == 2


async def test_without_money_for_brave_a_keyless_provider_searches(world):
    world.set_up(brave_api_key=BRAVE_KEY)
    world.ledger.has_money = False
    assert len(await world.search()) == 2 and not world.ledger.settled


async def test_a_broken_searxng_sends_nothing_to_third_parties(world):
    world.set_up(searxng_url=world.apis.url)
    world.apis.search_reply = data({}, 503)
    assert (await world.search()).kind == "unreachable"
    assert (world.engines.forms, world.apis.calls, world.model.requests) == ([], [], [])


async def test_ddgs_keeps_what_it_has_when_other_engines_stall(world):
    world.set_up(search="ddgs", search_timeout=2)
    world.engines.status, world.engines.stalled = 200, HOSTS[1:]
    world.engines.results["bridge"] = [(f"https://site{n}.example/", "Bridge") for n in range(3)]
    assert len(await world.search()) == 3


async def test_ddgs_notices_a_block_that_follows_a_success(world):
    world.set_up(search="ddgs")
    world.engines.status = 200
    world.engines.results["Wann wurde die Brücke gebaut"] = [(f"https://s{n}.example/", "Brücke") for n in range(9)]
    assert len(await world.search("Wann wurde die Brücke gebaut")) == 9 and world.engines.forms[0]["l"] == "de-de"
    world.engines.status = 202
    assert (await world.search()).kind == "blocked"


SUSPENDED = "Suspended: too many requests"


@pytest.mark.parametrize(
    ("engines", "unresponsive", "kind"),
    [
        ("a b c d", {"a": SUSPENDED}, "empty"),
        ("a b c d", {"a": SUSPENDED, "b": "timeout", "c": "CAPTCHA"}, "empty"),
        ("a b c", {"a": SUSPENDED, "b": SUSPENDED, "c": SUSPENDED}, "blocked"),
        ("a", {"a": SUSPENDED}, "blocked"),
    ],
)
async def test_searxng_is_blocked_only_when_no_engine_works(world, engines, unresponsive, kind):
    world.set_up(searxng_url=world.apis.url)
    world.apis.engines, world.apis.unresponsive = engines.split(), unresponsive
    world.apis.list_in_search("http://weather.example/", "Weather", "Rain.")
    assert (await world.search("zebra")).kind == kind


async def test_brave_searches_in_the_language_of_the_query(world):
    world.set_up(search="brave", brave_api_key=BRAVE_KEY)
    locales = {
        "Los Angeles population": ("en", "US"),
        "Wie hoch ist der Mindestlohn": ("de", "DE"),
        "東京の人口はいくつ": ("jp", "JP"),
        "苹果手机价格": ("zh-hans", "CN"),
        "蘋果手機價格": ("zh-hant", "TW"),
        "Qual é a população do Brasil": ("pt-br", "BR"),
        "ประชากรไทย": ("th", "ALL"),
        "siapa yang menjadi presiden": ("en", "ID"),
    }
    assert {(await world.search(text)).kind for text in locales} == {"empty"}
    assert world.apis.brave_locales == list(locales.values())


@pytest.mark.parametrize(("knows_dates", "days"), [(True, [date(2026, 3, 8)]), (False, [None, None])])
async def test_tavily_is_asked_for_dates_and_works_without(world, knows_dates, days):
    world.set_up(search="tavily")
    world.apis.tavily_knows_dates = knows_dates
    assert [hit.published for hit in await world.search(since=date(2026, 3, 1))] == days
