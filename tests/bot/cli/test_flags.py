"""Each flag's effect, through the real command. No page is ranked, which spares these tests the local models."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from standins.model import StandinModel
from standins.model_player import call
from standins.web import article_html

QUESTION = "Who designed the Harlow Bridge?"
PRICING = "http://acme.example/pricing"


@pytest.fixture
def model():
    with StandinModel() as model:
        yield model
    assert model.rejected == []


@pytest.fixture
def ask(footnote, model):
    return lambda *arguments: json.loads(footnote("ask", "--json", *arguments, **model.env()).stdout)


def searches(*queries):
    return [call("search", query=query, goal=QUESTION) for query in queries]


def pricing(price):
    text = (
        f"The Team plan costs {price} for each seat, and includes single sign-on.\nThe Free plan is for three people."
    )
    return article_html("Pricing", text + "\nEvery plan keeps a year of history for all of your documents and notes.")


def test_quick_depth_keeps_to_four_searches_and_continue_goes_on_from_there(ask, model, web):
    model.script(searches(*(f"Harlow {word}" for word in ("pylons", "deck", "tolls", "cables", "opening", "lanes"))))
    quick = ask("--thread", "t", "--depth", "quick", QUESTION)
    assert (quick["usage"]["searches"], quick["stop_reason"]) == (4, "search_limit")
    model.script(searches("Harlow Bridge architect"))
    continued = ask("--thread", "t", "--continue")
    assert continued["question"] == QUESTION and "Harlow Bridge architect" in web.queries


@pytest.mark.parametrize("asked", ["--fact-check", "fact check:"])
def test_fact_check_gives_each_claim_a_verdict(footnote, asked):
    claims = [
        "The Harlow Bridge opened to traffic after the war.",
        "The Skerry ferry carries nine thousand cars a day.",
    ]
    report = json.loads(footnote("ask", "--json", asked, " ".join(claims)).stdout)
    assert [(row["claim"], row["verdict"]) for row in report["claims"]] == [(claim, "unsupported") for claim in claims]


def test_cost_stops_a_call_that_could_pass_it(ask, model):
    report = ask("--cost", "0.0001", QUESTION)
    assert model.requests == [] and report["usage"]["cost_usd"] == 0
    assert any("cost limit" in note for note in report["notes"])


def test_fresh_asks_the_site_about_a_cached_page(footnote, web):
    web.add(PRICING, pricing("$20"))
    footnote("read", PRICING)
    web.add(PRICING, pricing("$25"))
    assert "$20" in footnote("read", PRICING).stdout
    assert "$25" in footnote("read", "--fresh", PRICING).stdout


def test_wait_stays_and_runs_a_check_that_falls_due_later(footnote, web, tmp_path):
    web.add(PRICING, pricing("$20"))
    footnote("watch", PRICING, "daily", "--as-of", "2025-06-02")
    # The real entry point, with a shorter pause between its rounds.
    script = "import bot.cli.watch, bot.cli.main; bot.cli.watch.WAIT_SECONDS = 0.05; bot.cli.main.main()"
    command = [sys.executable, "-c", script, "watch", "due", "--wait", "--json"]
    env = os.environ | web.env() | {"FOOTNOTE_DATA_DIR": str(tmp_path / "data")}
    with (
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as waiting,
        closing(sqlite3.connect(tmp_path / "data" / "footnote.db", timeout=30, isolation_level=None)) as database,
    ):

        def wait_for_check():
            deadline = time.monotonic() + 90
            while database.execute("select checked_at from watches").fetchone() == (None,):
                assert waiting.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)

        try:
            wait_for_check()
            web.add(PRICING, pricing("$25"))
            database.execute("update watches set next_due = checked_at, checked_at = null")
            wait_for_check()
        finally:
            waiting.kill()
        assert "$25" in json.loads(waiting.stdout.readline())["stories"][0]["evidence"][0]["quote"]
