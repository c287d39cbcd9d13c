import subprocess
import sys

import pytest
from pydantic import ValidationError

from agent import ResearchOptions
from agent.sources import SourceOptions
from agent.sources.primary import SOURCES, PrimarySource


def test_settings_as_people_type_them():
    options = SourceOptions(search=" SearXNG, DuckDuckGo;ddgs ", searxng_url=" http://search.example:8080/search/ ")
    assert (options.search, options.searxng_url) == (["searxng", "ddgs"], "http://search.example:8080")


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"search": "google"}, "choose from ddgs, brave, tavily, searxng"),
        ({"search": "claude"}, "ANTHROPIC_API_KEY"),
        ({"search": "brave"}, "FOOTNOTE_BRAVE_API_KEY"),
        ({"search": "searxng"}, "FOOTNOTE_SEARXNG_URL"),
        ({"searxng_url": "search.example:8080"}, "http://"),
        ({"disabled_sources": "reddit"}, "choose from all, github"),
        ({"source_urls": "https://git.example"}, "NAME=ADDRESS"),
    ],
)
def test_a_wrong_setting_is_told_its_remedy(settings, remedy):
    with pytest.raises(ValidationError, match=remedy):
        SourceOptions(**settings)


BRAVE, TAVILY, SEARXNG = {"brave_api_key": "b"}, {"tavily_api_key": "t"}, {"searxng_url": "http://search.example"}
CLAUDE = {"anthropic_api_key": "a"}


@pytest.mark.parametrize(
    ("settings", "providers"),
    [
        ({}, "ddgs tavily"),
        (BRAVE, "brave ddgs tavily"),
        (TAVILY, "tavily ddgs"),
        (TAVILY | BRAVE, "brave tavily ddgs"),
        (CLAUDE, "ddgs tavily claude"),
        (CLAUDE | BRAVE, "brave ddgs tavily claude"),
        (CLAUDE | {"anthropic_base_url": "http://localhost:11434", "model": "qwen3"}, "ddgs tavily"),
        (CLAUDE | {"search": "ddgs"}, "ddgs"),
        (CLAUDE | SEARXNG, "searxng"),
        (SEARXNG | BRAVE, "brave searxng"),
        (SEARXNG | BRAVE | {"search": "ddgs"}, "ddgs"),
        (SEARXNG | {"search": "searxng,tavily"}, "searxng tavily"),
    ],
)
def test_search_uses_what_is_set_up(settings, providers):
    assert ResearchOptions(**settings).search_providers == providers.split()


def test_a_listed_source_is_known_to_the_settings(make_sources):
    class Crates(PrimarySource):
        name, title, usage = "crates", "The crate registry", "a crate's name"

        async def find(self, query):
            return []

    SOURCES.append(Crates)
    try:
        assert "crates" in make_sources(source_urls="crates=http://mirror.example").describe()
        assert "crates" not in make_sources(disabled_sources="Crates").describe()
        assert make_sources(disabled_sources="all").describe() == {}
    finally:
        SOURCES.remove(Crates)


def test_loading_the_settings_imports_no_source():
    code = (
        "import sys, agent; agent.ResearchOptions(search=[], disabled_sources=[], source_urls=[]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"agent.sources.primary", "aiohttp", "babel", "chardet"} & set(loaded)
