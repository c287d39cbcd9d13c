"""A page watch in the first release's database, checked from a terminal."""

import json
import sqlite3
from contextlib import closing

from tests.agent.digests.pages.reading import SAMPLES
from tests.bot.cli.conftest import footnote, web  # noqa: F401
from tests.storage.old_versions import unpack

STORED = json.loads((SAMPLES / "stored-by-0003.json").read_text())
PAGES = [f"http://files.example/{name}" for name in ("pricing.html", "raised-cents.html", "ticks.html", "plans.json")]


def test_the_first_check_tells_the_real_change_and_no_other(footnote, web, tmp_path):  # noqa: F811
    with closing(sqlite3.connect(unpack("0003", tmp_path / "data"))) as database, database:
        plan, notebook = map(json.loads, database.execute("SELECT plan, notebook FROM watches").fetchone())
        plan["subject"] |= {"topic": "", "followed": [{"kind": "address", "name": url} for url in PAGES]}
        notebook["snapshots"] = {url: STORED[url] for url in PAGES}
        values = json.dumps(plan), json.dumps(notebook)
        database.execute("UPDATE watches SET id = 'terminal:1', channel = 'terminal', plan = ?, notebook = ?", values)
    for url in PAGES:
        text = (SAMPLES / "upgrade" / url.rpartition("/")[2]).read_text().replace("$10 per", "$20 per")
        web.add(url, text, "application/json" if url.endswith("json") else "text/html")

    checked = footnote("watch", "run", "1", "--json")
    assert checked.returncode == 0, checked.stderr
    (story,) = json.loads(checked.stdout)["stories"]
    assert story["line"] == "Starter: $10 to $20 per month"
    ((quote, before),) = [(row["quote"], row["before"]) for row in story["evidence"]]
    assert quote == "$20 per month" and before.endswith("Starter\n")

    with closing(sqlite3.connect(tmp_path / "data" / "footnote.db")) as database:
        snapshots = json.loads(database.execute("SELECT notebook FROM watches").fetchone()[0])["snapshots"]
    assert [bool(one["page"]) and not one["lines"] for one in snapshots.values()] == [True] * len(PAGES)
