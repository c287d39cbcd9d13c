from contextlib import asynccontextmanager

import pytest
from mcp import Client

from bot.mcp.options import ServerOptions
from bot.mcp.process import LazyService
from bot.mcp.server import build_server
from bot.settings import load_settings
from tests.bot.acme_web import web as web


@pytest.fixture
def env(web, tmp_path):
    return web.env() | {"FOOTNOTE_DATA_DIR": str(tmp_path / "data"), "FOOTNOTE_BROWSER": "off"}


@pytest.fixture
def serve(env, monkeypatch):
    """A server in this process, which starts faster than the command."""

    @asynccontextmanager
    async def serve(settings=None, **options):
        for name, value in (env | (settings or {})).items():
            monkeypatch.setenv(name, value)
        chosen = ServerOptions(**{"wait_seconds": 120} | options)
        async with LazyService(load_settings(), chosen) as service:
            yield build_server(service, chosen)

    return serve


@pytest.fixture
def connect(serve):
    @asynccontextmanager
    async def connect(settings=None, mode="auto", **options):
        async with serve(settings, **options) as server, Client(server, mode=mode) as client:
            yield client

    return connect
