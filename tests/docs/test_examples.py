"""Runs every Python block in the docs, as it is written, against stand-ins."""

import asyncio
import json
from datetime import date
from textwrap import dedent

import pytest
import structlog

from agent import Researcher, ResearchOptions
from agent.sources import Query, primary
from standins.web import StandinWeb
from tests.docs.pages import FENCED, PAGES, read

BLOCKS = {
    f"{page}:{number}": code
    for page in PAGES
    for number, code in enumerate((dedent(code) for _, kind, code in FENCED.findall(read(page)) if kind == "python"), 1)
}
ASKING, OPTIONS, NEW_SOURCE = "docs/python.md:1", "docs/python.md:2", "docs/sources.md:1"


@pytest.fixture(autouse=True)
def web(monkeypatch, tmp_path):
    """Also the environment's proxy, which keeps a block that does not read the settings on loopback."""
    with StandinWeb() as web:
        for name, value in (web.env() | {"FOOTNOTE_DATA_DIR": str(tmp_path), "ALL_PROXY": web.url}).items():
            monkeypatch.setenv(name, value)
        yield web


def run(block):
    structlog.reset_defaults()  # as in a new program; other tests leave it configured
    names = {"__name__": "__main__"}
    exec(compile(BLOCKS[block], block, "exec"), names)
    return names


def test_a_question_and_its_follow_up(web, capsys):
    story = "Figma was founded by Dylan Field.\nThe design company Figma was founded in 2012."
    web.add_article("http://daily.example/figma", "The story of Figma", story, "2026-02-01")
    web.add_article("http://later.example/figma", "Figma founded", "Figma was founded in 2012.", "2026-06-01")
    run(ASKING)
    first, follow_up = capsys.readouterr().out.splitlines()
    assert first.startswith("Dylan Field ['http://daily.example/figma'")
    assert follow_up.startswith("2012 ['http://daily.example/figma'") and "later.example" not in follow_up
    assert any("When was Figma founded" in query for query in web.queries)


def test_options_as_keywords_ignore_the_environment():
    options = run(OPTIONS)["researcher"].reader.fetcher.options
    assert options.search_providers == ["brave"] and options.searxng_url is None


def test_the_recipe_for_a_source(web):
    crates = {"crates": [{"name": "serde", "url": "https://registry.example/serde", "downloads": 1234567}]}
    web.add("/api/crates?q=serde", json.dumps(crates), "application/json")

    async def search():
        async with Researcher(ResearchOptions(source_urls=[f"crates={web.url}"])) as researcher:
            assert "downloads" in researcher.sources.describe()["crates"]
            return await researcher.sources.search(Query(text="serde", source="crates", today=date.today()))

    primary.SOURCES.append(run(NEW_SOURCE)["Crates"])
    try:
        (hit,) = asyncio.run(search())
    finally:
        primary.SOURCES.pop()
    assert (hit.url, hit.page.text) == ("https://registry.example/serde", "serde has 1,234,567 downloads.")


def test_every_other_block_runs():
    for block in BLOCKS.keys() - {ASKING, OPTIONS, NEW_SOURCE}:
        run(block)
