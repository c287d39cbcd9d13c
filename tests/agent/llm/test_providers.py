"""Whole runs against each kind of model server."""

import json

import pytest

from standins.model import KEY, Turn
from standins.model_player import call, say

SEARCH = call("search", query="Acme Robotics founded", goal="When was Acme Robotics founded?")


@pytest.fixture(autouse=True)
def _pages(harness):
    harness.publish_founding()


def test_ollama_is_sent_only_what_it_supports(harness):
    harness.use_model(anthropic_api_key=None, model="llama-small")
    report = harness.ask()
    assert (report.status, report.reasoner, report.usage.cost_usd) == ("answered", "llama-small", 0)
    assert harness.model.rejected == []


def test_an_openai_server_works_despite_broken_arguments_and_prose(harness):
    broken = call("search") | {"raw": '{"query": "Acme'}
    prose = lambda seen: say(f"Acme Robotics was founded in 2014 {seen.holding('2014')}.")  # noqa: E731
    openai = {"openai_model": "llama-small", "openai_base_url": f"{harness.model.url}/v1", "openai_api_key": KEY}
    harness.use_model(broken, SEARCH, prose, **openai, price_input=1, price_output=1)
    report = harness.ask()
    assert report.answer == "Acme Robotics was founded in 2014 [1][2][3]."
    assert "Invalid input" in harness.model.requests[1].last and harness.model.rejected == []
    assert report.usage.cost_usd == pytest.approx((report.usage.input_tokens + report.usage.output_tokens) / 1e6)


def test_schemas_that_are_too_large_to_compile_are_sent_as_advice(harness):
    harness.use_model()
    harness.model.compiles_schemas = False
    report = harness.ask()
    assert (report.status, report.reasoner, report.notes) == ("answered", "claude-sonnet-5-6", [])
    assert "unverified" not in report.answer and len(harness.model.rejected) == 2


def test_claude_in_a_cloud_is_cached_and_priced_and_judges_itself(harness):
    harness.use_model(model="us.anthropic.claude-sonnet-5-6")
    report = harness.ask()
    assert (report.status, harness.model.rejected) == ("answered", []) and report.usage.cost_usd > 0
    assert (
        harness.model.usages[1]["cache_read_input_tokens"] == harness.model.usages[0]["cache_creation_input_tokens"] > 0
    )
    assert {used["model"] for used in harness.model.usages} == {"us.anthropic.claude-sonnet-5-6"}


def test_openai_reasons_with_tools_on_the_responses_api(harness):
    openai = {"openai_model": "gpt-6-sol", "openai_base_url": f"{harness.model.url}/v1", "openai_api_key": KEY}
    harness.use_model(Turn(stop_reason="max_tokens"), **openai)
    report = harness.ask()
    assert (report.status, report.reasoner, len(harness.model.rejected)) == ("answered", "gpt-6-sol", 1)
    assert set(harness.model.paths[1:]) == {"/v1/responses"} and "unverified" not in report.answer
    used = report.usage
    assert used.cost_usd == pytest.approx((2 * used.input_tokens + 10 * used.output_tokens) / 1e6, abs=1e-6)


@pytest.mark.parametrize("api", ["messages", "completions"])
def test_an_open_models_thoughts_and_written_calls_are_understood(harness, api):
    written = f"<tool_call>{json.dumps({'name': 'search', 'arguments': SEARCH['input']})}</tool_call>"

    def prose(seen):
        first, second, _ = seen.holding("2014")
        return say(
            f"Hmm, 2014 is in [1]. Let me word it.</think>Acme Robotics was founded in 2014 [{first}], [{second}]."
        )

    openai = {"openai_model": "llama-small", "openai_base_url": f"{harness.model.url}/v1", "openai_api_key": KEY}
    harness.use_model(say(written), prose, **({"model": "llama-small"} if api == "messages" else openai))
    report = harness.ask()
    assert (report.answer, harness.model.rejected) == ("Acme Robotics was founded in 2014 [1][2].", [])
