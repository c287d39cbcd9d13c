"""The real command, over standard input and output."""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from agent import Report
from bot.cli.main import app
from standins.deployment import COMMAND
from standins.model import StandinModel, Turn

QUESTION = {"question": "When was Acme Robotics founded?"}


def command(env, folder, *options):
    """The client passes on little but HOME and PATH. The rest finds this checkout and the cached models."""
    kept = {name: value for name, value in os.environ.items() if name.startswith(("HF_", "XDG_CACHE"))}
    env = env | kept | {"PYTHONPATH": str(Path(__file__).parents[3])}
    return StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", *options], env=env, cwd=folder)


def rows(tmp_path, query):
    with closing(sqlite3.connect(tmp_path / "data" / "footnote.db")) as database:
        return database.execute(query).fetchall()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def test_with_no_key_it_researches_follows_up_and_keeps_the_runs(env, web, tmp_path, connect):
    (tmp_path / "library").mkdir()
    (tmp_path / "library" / "plans.md").write_text("# Plans\n\nOur offer for Tindra is $4 million.\n")
    (tmp_path / ".env").write_text("FOOTNOTE_PAGE_TIMEOUT=another project's")
    progress, strays = [], []

    async def note(count, total, message):
        progress.append((count, message))

    async def unparsed(message):
        strays.extend([message] * isinstance(message, Exception))

    env["FOOTNOTE_LOG_LEVEL"] = "debug"
    server = command(env, tmp_path, "--wait", "120", "--library", "library")
    async with Client(server, mode="legacy", message_handler=unparsed) as client:
        assert not (tmp_path / "data").exists()
        first = await client.call_tool("research", QUESTION, progress_callback=note)
        asked = {"question": "How many people does it employ?", "thread": first.structured_content["thread"]}
        second = await client.call_tool("research", asked)
        searched = await client.call_tool("check_claim", {"claim": "Acme Robotics employs 900 people."})
        claim = {"claim": "Acme Robotics employs 320 people.", "evidence": "http://daily.example/acme"}
        on_page = (await client.call_tool("check_claim", claim)).structured_content
        own = await client.call_tool("research", {"question": "How much is our offer?", "depth": "quick"})
        held = await client.call_tool("research", {"question": "Who founded Tindra?", "depth": "quick"})
    assert "$4 million" in own.content[0].text and "private: team library: plans.md" in own.content[0].text
    assert held.structured_content["held"] and not any("Tindra" in query for query in web.queries)
    report = Report.model_validate(first.structured_content)
    assert (report.status, report.short_answer) == ("answered", "2014")
    assert all(part in first.content[0].text for part in (report.answer, report.evidence[0].url, "Low confidence"))
    assert "320" in second.structured_content["short_answer"] and searched.structured_content["verdict"] == "refuted"
    assert on_page["verdict"] == "supported" and "320 people" in on_page["closest_passages"][0]["text"]
    assert [count for count, _ in progress] == list(range(1, len(progress) + 1)) and len(progress) > 1 and not strays

    ticket = first.structured_content["ticket"]
    async with connect() as restarted:
        assert (await restarted.call_tool("collect", {"ticket": ticket})).structured_content == first.structured_content
    for stored in ("trace", "export"):
        assert "Acme Robotics" in (await asyncio.to_thread(CliRunner().invoke, app, [stored, ticket])).stdout


async def test_with_a_model_a_stop_and_the_clients_end_each_settle_the_cost(env, tmp_path):
    with StandinModel() as model:
        model.script(*[Turn(delay=600)] * 2)
        async with Client(command(env | model.env(), tmp_path, "--wait", "0")) as client:

            async def begin(question):
                calls = len(model.requests)
                running = (await client.call_tool("research", {"question": question})).structured_content
                await until(lambda: len(model.requests) > calls)
                assert running["status"] == "running" and running["ticket"] in running["next"]
                return {"ticket": running["ticket"]}

            ticket = await begin("Who makes Figma?")
            again = await client.call_tool("research", {"question": "Who makes Figma?"})
            assert again.structured_content["ticket"] == ticket["ticket"]
            await client.call_tool("stop", ticket)
            await until(lambda: rows(tmp_path, "select id from runs"))
            await begin("Who makes Canva?")
    reports = [Report.model_validate_json(text) for (text,) in rows(tmp_path, "select report from runs")]
    assert [report.stop_reason for report in reports] == ["stopped"] * 2 and len(model.requests) == 2
    ((booked,),) = rows(tmp_path, "select sum(micro_usd) / 1e6 from daily_usage where channel = 'terminal'")
    assert booked == pytest.approx(sum(report.usage.cost_usd for report in reports), abs=1e-5) and booked > 0


@pytest.mark.parametrize(
    ("limits", "told"),
    [
        (["cost"], "NAME=VALUE"),
        (["cost=50"], "$5.00"),
        (["daily=1"], "FOOTNOTE_CHANNEL_DAILY_USD"),
        (["block=a.example", "block=b.example"], "twice"),
    ],
)
def test_a_wrong_limit_is_refused_at_the_start(limits, told, env):
    result = CliRunner().invoke(app, ["mcp", *(f"--limit={limit}" for limit in limits)], env=env)
    assert result.exit_code == 2 and told in result.stderr and not result.stdout
