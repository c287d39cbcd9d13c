from datetime import UTC, date, datetime

import pytest

from agent.host import Host
from agent.llm.metering import Meter
from agent.reading import Reader, ReadingOptions
from agent.sources import Query, SourceOptions, Sources
from standins.apis import BRAVE_KEY, StandinApis

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)


@pytest.fixture(scope="session")
def running_apis():
    with StandinApis() as apis:
        yield apis


@pytest.fixture
def apis(running_apis):
    running_apis.clear()
    return running_apis


@pytest.fixture
async def reader(apis):
    async with Reader(ReadingOptions(proxy=apis.url, host_rate=100)) as reader:
        yield reader


@pytest.fixture
def make_sources(apis, reader):
    """Sources for which it is 10 March 2026, and whose every request ends at the stand-in."""

    made = []

    def make(docs=None, **settings):
        usual = {"search": "searxng", "searxng_url": apis.url, "brave_api_key": BRAVE_KEY, "search_timeout": 60}
        usual["source_urls"] = apis.env()["FOOTNOTE_SOURCE_URLS"]
        sources = Sources(SourceOptions(**usual | settings), reader, docs)
        sources.clock = lambda: NOW
        made.append(sources)
        return sources

    yield make
    for sources in made:
        sources.close()


@pytest.fixture
def search(make_sources):
    usual = make_sources()

    async def search(text, source="web", using=usual, today=date(2026, 3, 10), **bounds):
        return await using.search(Query(text=text, source=source, today=today, **bounds), Meter(Host().budget, "1", 1))

    return search
