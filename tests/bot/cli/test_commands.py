import json
import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from standins.deployment import COMMAND, files_holding
from standins.hub import every_model
from standins.model import KEY, StandinModel
from standins.postgres import free_port
from standins.slack import GENERAL, StandinSlack

EXAMPLES = Path(__file__).parents[3] / "examples" / "docs"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_batch_keeps_its_order_and_survives_bad_lines(footnote, tmp_path):
    rows = [
        '{"id": "a", "question": "When was Acme Robotics founded?", "as_of": "10 March 2026"}',
        "not json",
        '{"id": "c", "question": "2+2", "as_of": "03/04/2026"}',
        '{"id": 4, "question": "6*7", "answer": "42", "asker": "Kim"}',
        '{"question": "2+2", "As off": "2026-03-04"}',
    ]
    (tmp_path / "in.jsonl").write_text("\r\n".join(rows), encoding="utf-8-sig")
    result = footnote("ask", "--batch", "in.jsonl", "--jobs", 2)
    good, broken, ambiguous, sum_, misspelt = lines(result)
    assert misspelt["answer"] == 'Line 5: "as_off" is not a field. Did you mean "as_of"?'
    assert (good["id"], good["short_answer"], good["evidence"][0]["url"]) == ("a", "2014", "http://daily.example/acme")
    assert broken["status"] == "failed" and "Line 2" in broken["answer"]
    assert "2026-03-04 or 2026-04-03" in ambiguous["answer"]
    assert (sum_["id"], sum_["short_answer"], result.returncode) == ("4", "42", 1)
    assert "When was Acme Robotics founded" in footnote("trace", "a").stdout


def test_a_thread_carries_follow_ups_and_no_secret_is_logged(footnote):
    with StandinModel() as model:
        first = footnote("ask", "Hello", "--thread", "t", FOOTNOTE_LOG_LEVEL="debug", **model.env())
        second = footnote("ask", "thanks", "--thread", "t", "--json", **model.env())
    assert "What shall I look up?" in first.stdout and '"event": "step"' in first.stderr and KEY not in first.stderr
    assert "Earlier question: Hello" in model.requests[-1].text
    (step,) = lines(footnote("trace", lines(second)[0]["id"], "--json"))
    assert step["actions"] == ["answer"] and step["cost_usd"] > 0


def test_a_folder_is_researched_without_the_web_and_without_the_model_unless_asked(footnote, web):
    with StandinModel() as model:
        question = "How much does the Moonkettle Classic cost?"
        result = footnote("ask", "--thread", "t", "--docs", EXAMPLES, question, **model.env())
        assert "$249" in result.stdout and result.returncode == 0
        assert "disagree" not in result.stdout and "--send-to-model" in result.stdout
        footnote("ask", "--thread", "t", "thanks", **model.env())
        assert web.queries == web.seen == model.requests == []
        footnote("ask", "--thread", "t", "thanks", "--send-to-model", **model.env())
    assert "$249" in model.requests[-1].text


def test_a_library_is_researched_beside_the_web_and_kept_from_the_model(footnote, tmp_path):
    (library := tmp_path / "library").mkdir()
    (library / "acme.txt").write_text("Acme Robotics employs 290 people.")
    (library / "old.doc").write_text("Not read.")
    with StandinModel() as model:
        asked = {"stdin": '{"question": "How many people does Acme Robotics employ?"}', **model.env()}
        result = footnote("ask", "--library", library, "--batch", "-", **asked)
        assert model.requests == []
    (report,) = lines(result)
    assert report["status"] == "disputed" and "--send-to-model" in report["notes"][-1]
    assert {row["url"] for row in report["evidence"]} == {"http://daily.example/acme", (library / "acme.txt").as_uri()}
    assert "old.doc (.doc files are not read" in result.stderr


def test_a_batch_is_paid_through_the_ledger(footnote, tmp_path):
    with StandinModel() as model:
        asked = {"stdin": '{"question": "Hello"}', **model.env()}
        footnote("ask", "--batch", "-", **asked, FOOTNOTE_MONTHLY_BUDGET="0")
        assert model.requests == []
        (report,) = lines(footnote("ask", "--batch", "-", **asked))
    with closing(sqlite3.connect(tmp_path / "data" / "footnote.db")) as database:
        (booked,) = database.execute("select sum(micro_usd) / 1e6 from daily_usage where channel = '*'").fetchone()
    assert booked == pytest.approx(report["usage"]["cost_usd"], abs=1e-5) and booked > 0


@pytest.mark.parametrize("command", [("ask", "2+2"), ("watch", "due")])
def test_retention_runs_without_serve(footnote, tmp_path, command):
    footnote("ask", "what is 918273 + 1?")
    assert files_holding(tmp_path / "data", "918273")
    with closing(sqlite3.connect(tmp_path / "data" / "footnote.db")) as database, database:
        database.execute("update runs set finished_at = finished_at - 366 * 86400")
    footnote(*command)
    assert files_holding(tmp_path / "data", "918273") == []


def test_with_no_network_it_points_to_docs(footnote):
    result = footnote("ask", "Who makes Figma?", FOOTNOTE_SEARXNG_URL=f"http://127.0.0.1:{free_port()}")
    assert result.returncode == 1 and "could not search" in result.stdout and "--docs" in result.stdout


def test_read_gives_a_line_for_each_address(footnote):
    page, missing = lines(footnote("read", "--json", "http://daily.example/acme", "http://daily.example/gone"))
    assert (page["title"], page["published"]) == ("Acme Robotics turns twelve", "2026-03-08")
    assert "320 people" in page["text"] and missing["error"].startswith("not found")


def test_read_gives_the_outline_and_says_what_it_could_not_read(footnote, web):
    prose = "<p>The harbour pool is heated all year, and has six lanes for those who swim lengths.</p>"
    frame = '<iframe src="/gone" width="800" height="600"></iframe>'
    web.add("http://pool.example/", f"<main><h1>Harbour pool</h1>{prose}<h2>Opening hours</h2>{frame}{prose}</main>")
    (page,) = lines(footnote("read", "--json", "http://pool.example/"))
    assert (page["outline"][-1]["level"], page["outline"][-1]["title"]) == (2, "Opening hours")
    assert page["labels"][0].startswith("a frame from pool.example was not read")
    assert page["labels"][0] in footnote("read", "http://pool.example/").stdout


def test_check_keeps_to_the_budget_and_does_not_take_the_judges_word_for_a_figure(footnote):
    rows = [
        {"id": n, "claim": f"The bridge is {n} metres long.", "evidence": "The bridge is 840 metres long."}
        for n in (840, 900)
    ]
    agreeing = {"type": "text", "text": '{"judgements": [{"id": 1, "verdict": "supported"}]}'}
    with StandinModel(lambda seen: agreeing) as model:
        result = footnote("check", "--batch", "-", stdin="\n".join(map(json.dumps, rows)), **model.env())
        unpaid = footnote("check", *[rows[0]["claim"]] * 2, **model.env(), FOOTNOTE_MONTHLY_BUDGET="0")
    assert len(model.requests) == 2 and "budget is spent" in unpaid.stderr
    assert lines(result) == [{"id": "840", "verdict": "supported"}, {"id": "900", "verdict": "unsupported"}]


def test_doctor_passes_a_sound_set_up_and_names_each_fault(footnote, web, tmp_path):
    data = tmp_path / "data"
    web.add_article("http://daily.example/world", "World news", "All is quiet in the world.")
    with StandinSlack() as slack, StandinModel() as model:
        half_blocked = {"FOOTNOTE_SEARCH": "tavily,searxng,claude", "FOOTNOTE_SOURCE_URLS": f"tavily={web.url}/gone"}
        model.web_search = lambda query: [
            SimpleNamespace(url="http://daily.example/world", title="World", published=None)
        ]
        sound = footnote("doctor", **slack.env(), **model.env(), **half_blocked)
        slack.scopes.remove("files:write")
        faults = {"ANTHROPIC_API_KEY": "sk-wrong", "SLACK_APP_TOKEN": "xapp-wrong", "FOOTNOTE_BROWSER_PATH": "/nowhere"}
        faults |= {"FOOTNOTE_CHANNELS": f"{GENERAL},C0MISTYPED", "FOOTNOTE_LIBRARY_DIR": "/nowhere"}
        (data / "footnote-checkpoints.db").write_bytes(b"not SQLite" * 500)
        faults |= {"FOOTNOTE_SEARXNG_URL": f"http://127.0.0.1:{free_port()}"}
        broken = footnote("doctor", **slack.env() | model.env() | faults)
    assert sound.returncode == 0, sound.stdout + sound.stderr
    assert "note  Search tavily" in sound.stdout and "ok    Search claude" in sound.stdout
    with closing(sqlite3.connect(data / "footnote.db")) as database:
        assert database.execute("SELECT micro_usd FROM daily_usage WHERE channel = 'terminal'").fetchone()[0] > 10_000
    assert [path.name for path in (data, data / "footnote.db") if path.stat().st_mode & 0o077] == []
    failures = "\n".join(line for line in broken.stdout.splitlines() if line.startswith("FAIL"))
    for named in (
        "files:write",
        "FOOTNOTE_LIBRARY_DIR",
        "ANTHROPIC_API_KEY",
        "SLACK_APP_TOKEN",
        "FOOTNOTE_BROWSER_PATH",
        "footnote-checkpoints.db is damaged",
        "C0MISTYPED",
        "searxng",
    ):
        assert named in failures
    assert broken.returncode == 1 and GENERAL not in failures


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ({"FOOTNOTE_MONTHLY_BUDGET": "0"}, "budget has no room"),
        ({"FOOTNOTE_DATABASE_URL": f"postgresql://u:p@hunter22@127.0.0.1:{free_port()}/db"}, "FAIL  Database"),
    ],
)
def test_doctor_pays_for_nothing_that_the_ledger_does_not_grant(footnote, setting, told):
    setting = setting | every_model("nobody/nothing") | {"FOOTNOTE_BROWSER": "off", "FOOTNOTE_SEARCH": "claude"}
    with StandinModel() as model:
        result = footnote("doctor", **model.env(), **setting)
    assert told in result.stdout and result.stdout.count("not tried") == 3 and model.requests == []
    assert "nobody/nothing is missing" in result.stdout and "hunter22" not in result.stdout + result.stderr


def test_a_full_disk_is_named(tmp_path):
    def allow_no_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    env = os.environ | {"FOOTNOTE_DATA_DIR": str(tmp_path)}
    result = subprocess.run([*COMMAND, "trace"], env=env, preexec_fn=allow_no_bytes, capture_output=True, text=True)
    assert result.returncode == 1 and f"the disk that holds {tmp_path} is full" in result.stderr


def test_a_wrong_setting_is_named_without_a_traceback(footnote):
    result = footnote("ask", "2+2", FOOTNOTE_HOST_RATE="fast")
    assert result.returncode == 2 and result.stderr.startswith("FOOTNOTE_HOST_RATE is not valid")


def test_help_imports_nothing_heavy():
    script = (
        "import sys, bot.cli.main; print(sorted({'pydantic', 'aiohttp', 'sqlalchemy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_file_is_audited_and_watched(footnote, web, tmp_path):
    (tmp_path / "my card.md").write_text("Acme Robotics employs 320 people today (http://daily.example/acme).")
    [claim] = json.loads(footnote("audit", "--json", "my card.md").stdout)["claims"]
    assert (claim["finding"], claim["cited"]) == ("holds", "http://daily.example/acme")
    assert "No such file" in footnote("audit", "other.md").stderr
    assert "the claims of my card.md every Monday" in footnote("watch", "audit", "my card.md", "weekly").stdout
    web.add_article("http://daily.example/acme", "Acme", "Acme Robotics employs 410 people today.")
    assert "daily.example says 410" in footnote("watch", "run", "1").stdout
    assert web.queries == []
