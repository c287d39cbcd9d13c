"""One question whose answer is spread over GitHub, Hugging Face and a third party's review."""

import json
import os
import subprocess
import sys

import pytest

from standins.apis import StandinApis
from standins.model import StandinModel
from standins.model_player import answer, call
from standins.web import Reply

QUESTION = "What is new with the Qwen models: where is the code, how do they compare, how popular are they?"
CODE, WEIGHTS = "https://github.com/QwenLM/Qwen3", "https://huggingface.co/Qwen/Qwen3-8B"
REVIEW = "http://benchnotes.example/qwen3-review"
VERDICT = "Compared with Llama 4, the Qwen models scored higher on 7 of our 9 coding benchmarks."


@pytest.fixture
def apis():
    with StandinApis() as apis:
        apis.add_repository("QwenLM/Qwen3", 24512, "Qwen3 is a series of large language models.")
        apis.add_model("Qwen/Qwen3-8B", 4210993, 812, "2025-04-27")
        apis.add_model("Qwen/Qwen3-Next-80B", 90210, 340, "2026-03-02")
        text = f"We ran the open models on our own hardware for a month.\n{VERDICT}\nThey were slower on long inputs."
        apis.add_article(REVIEW, "Qwen3 review: how the models compare", text, "2026-03-04", "Mira Holt")
        yield apis


def ask(env, folder):
    command = [sys.executable, "-m", "bot", "ask", QUESTION, "--json", "--as-of", "2026-03-10"]
    env = os.environ | env | {"FOOTNOTE_DATA_DIR": str(folder)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def cited(report, url):
    """The rows from one address that the answer's text refers to."""
    rows = enumerate(report["evidence"], 1)
    return [row for number, row in rows if row["url"] == url and f"[{number}]" in report["answer"]]


def assert_draws_on_all_three(report):
    assert report["status"] == "answered", report["answer"]
    assert any(CODE in row["quote"] for row in cited(report, CODE)), report["answer"]
    assert cited(report, WEIGHTS) and "4,210,993 downloads" in report["answer"], report["answer"]
    assert any(VERDICT in row["quote"] for row in cited(report, REVIEW)), report["answer"]
    assert all(row["kind"] == "data" and row["retrieved_at"] for row in cited(report, CODE) + cited(report, WEIGHTS))
    assert {row["kind"] for row in cited(report, REVIEW)} == {"quote"}


def test_without_a_model(apis, tmp_path):
    report = ask(apis.env(), tmp_path)
    assert_draws_on_all_three(report)
    assert "Qwen3-Next-80B" in report["answer"] and report["answer"].count("4,210,993") == 1, report["answer"]
    assert report["usage"]["searches"] > len(apis.queries)


def test_with_claude_and_one_source_down(apis, tmp_path):
    def conclude(seen):
        findings = ["Qwen/Qwen3-8B had 4,210,993 downloads", "The code of QwenLM/Qwen3 is on GitHub", VERDICT]
        return answer(*((finding, seen.holding(finding)) for finding in findings))

    apis.faults["hackernews"] = Reply(status=503)
    searches = [
        call("search", source="github", query="Qwen", goal="Where is the code of the Qwen models?"),
        call("search", source="huggingface", query="Qwen newest", goal="How many downloads do Qwen models have?"),
        call("search", source="hackernews", query="Qwen", goal="What do people say about Qwen?"),
        call("search", query="Qwen benchmark review", goal="How do the Qwen models compare?"),
    ]
    with StandinModel() as model:
        model.script(searches, conclude, conclude)
        report = ask(apis.env() | model.env(), tmp_path)
    assert_draws_on_all_three(report)
    assert report["usage"]["searches"] >= len(searches) and not model.rejected
    assert "Hacker News answered 503" in model.research_requests[1].last
