import json
import subprocess
import sys
from pathlib import Path

from tests.standins.model import KEY, StandinModel
from tests.standins.postgres import free_port
from tests.standins.slack import StandinSlack

EXAMPLES = Path(__file__).parents[3] / "examples" / "docs"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_batch_keeps_its_order_and_survives_bad_lines(footnote, tmp_path):
    rows = [
        '{"id": "a", "question": "When was Acme Robotics founded?", "as_of": "10 March 2026"}',
        "not json",
        '{"id": "c", "question": "2+2", "as_of": "03/04/2026"}',
        '{"id": 4, "question": "6*7"}',
    ]
    (tmp_path / "in.jsonl").write_text("\r\n".join(rows), encoding="utf-8-sig")
    result = footnote("ask", "--batch", "in.jsonl", "--jobs", 2)
    good, broken, ambiguous, sum_ = lines(result)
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


def test_a_folder_is_researched_without_the_web(footnote, web):
    result = footnote("ask", "--docs", EXAMPLES, "How much does the Moonkettle Classic cost?")
    assert "$249" in result.stdout and result.returncode == 0
    assert "disagree" not in result.stdout
    assert web.queries == web.seen == []


def test_with_no_network_it_points_to_docs(footnote):
    result = footnote("ask", "Who makes Figma?", FOOTNOTE_SEARXNG_URL=f"http://127.0.0.1:{free_port()}")
    assert result.returncode == 1 and "could not search" in result.stdout and "--docs" in result.stdout


def test_read_gives_a_line_for_each_address(footnote):
    page, missing = lines(footnote("read", "--json", "http://daily.example/acme", "http://daily.example/gone"))
    assert (page["title"], page["published"]) == ("Acme Robotics turns twelve", "2026-03-08")
    assert "320 people" in page["text"] and missing["error"].startswith("not found")


def test_check_does_not_take_the_judges_word_for_a_figure(footnote):
    rows = [
        {"id": n, "claim": f"The bridge is {n} metres long.", "evidence": "The bridge is 840 metres long."}
        for n in (840, 900)
    ]
    agreeing = {"type": "text", "text": '{"judgements": [{"id": 1, "verdict": "supported"}]}'}
    with StandinModel(lambda seen: agreeing) as model:
        result = footnote("check", "--batch", "-", stdin="\n".join(map(json.dumps, rows)), **model.env())
    assert lines(result) == [{"id": "840", "verdict": "supported"}, {"id": "900", "verdict": "unsupported"}]


def test_doctor_passes_a_sound_set_up_and_names_each_fault(footnote, web):
    web.add_article("http://daily.example/world", "World news", "All is quiet in the world.")
    with StandinSlack() as slack, StandinModel() as model:
        sound = footnote("doctor", **slack.env(), **model.env())
        slack.scopes.remove("files:write")
        faults = {"ANTHROPIC_API_KEY": "sk-wrong", "SLACK_APP_TOKEN": "xapp-wrong", "FOOTNOTE_BROWSER_PATH": "/nowhere"}
        faults |= {"FOOTNOTE_DATABASE_URL": f"postgresql://u:hunter22@127.0.0.1:{free_port()}/db"}
        faults |= {"FOOTNOTE_SEARXNG_URL": f"http://127.0.0.1:{free_port()}"}
        broken = footnote("doctor", **slack.env() | model.env() | faults)
    assert sound.returncode == 0, sound.stdout + sound.stderr
    failures = "\n".join(line for line in broken.stdout.splitlines() if line.startswith("FAIL"))
    for named in (
        "files:write",
        "ANTHROPIC_API_KEY",
        "SLACK_APP_TOKEN",
        "FOOTNOTE_BROWSER_PATH",
        "Database",
        "searxng",
    ):
        assert named in failures
    assert broken.returncode == 1 and "hunter22" not in broken.stdout + broken.stderr


def test_a_wrong_setting_is_named_without_a_traceback(footnote):
    result = footnote("ask", "2+2", FOOTNOTE_HOST_RATE="fast")
    assert result.returncode == 2 and result.stderr.startswith("FOOTNOTE_HOST_RATE is not valid")


def test_help_imports_nothing_heavy():
    script = (
        "import sys, bot.cli.main; print(sorted({'pydantic', 'aiohttp', 'sqlalchemy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
