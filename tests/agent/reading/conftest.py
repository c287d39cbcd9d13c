import contextlib

import pytest

from agent.reading import Reader, ReadingOptions
from standins.web import StandinWeb


@pytest.fixture
def web():
    with StandinWeb() as server:
        yield server


@pytest.fixture
def private():
    """A second loopback server, which no reader is allowed to reach."""
    with StandinWeb() as server:
        server.add("/secret", "<p>The internal secret.</p>", headers={"Access-Control-Allow-Origin": "*"})
        yield server


@pytest.fixture
async def make_reader(web):
    """Readers that reach `web`: as their proxy, or with `direct=True` as an internal host that they may read."""
    async with contextlib.AsyncExitStack() as readers:

        async def make(cache_dir=None, direct=False, **options):
            route = {"internal_hosts": [web.host]} if direct else {"proxy": web.url}
            patient = {"host_rate": 1000, "browser_timeout": 120, "page_timeout": 120, "straggler_wait": 60}
            return await readers.enter_async_context(Reader(ReadingOptions(**route | patient | options), cache_dir))

        yield make


@pytest.fixture
async def reader(make_reader):
    return await make_reader()
