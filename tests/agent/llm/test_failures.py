"""Whole runs against a model server that fails."""

import pytest

from standins.model import KEY, Error, Turn
from standins.model_player import call, say

SEARCH = call("search", query="Acme Robotics founded", goal="When was Acme Robotics founded?")


@pytest.fixture(autouse=True)
def _pages(harness):
    harness.publish_founding()


@pytest.mark.parametrize(
    "failure",
    [
        Error(529, "overloaded_error"),
        Error(500),
        Error(429, "rate_limit_error", headers={"retry-after": "0.1"}),
        Turn(fault="overloaded_in_stream"),
        Turn(fault="cut_short"),
        Turn(fault="dropped"),
        Turn(fault="garbage"),
        Turn(stop_reason="max_tokens"),
        Turn([call("search", query="discard me", goal="x")], stop_reason="schema_enforcement_failed"),
        Turn([say("Working on it.")], stop_reason="pause_turn"),
        Turn([SEARCH], stop_reason="stop_sequence"),
        Turn([]),
    ],
    ids=str,
)
def test_a_transient_failure_is_retried(harness, failure):
    harness.use_model(failure, SEARCH)
    report = harness.ask()
    assert (report.status, report.reasoner, harness.model.rejected) == ("answered", "claude-sonnet-5-6", [])
    assert "discard me" not in harness.web.queries


@pytest.mark.parametrize(
    ("failures", "expected"),
    [
        ([Error(401, "authentication_error")], "ANTHROPIC_API_KEY was rejected"),
        ([Error(402, "billing_error")], "needs payment"),
        ([Error(403, "permission_error")], "may not use"),
        ([Error(404, "not_found_error")], "does not know this model"),
        ([Error(413, "request_too_large")], "too large"),
        ([Error(400, "invalid_request_error")], "rejected with 400"),
        ([Error(400, "invalid_request_error", message="You have reached your API usage limits.")], "spend limit"),
        ([Error(429, "rate_limit_error", code="enforced_spend_limit_reached")], "spend limit"),
        ([Error(429, "rate_limit_error", headers={"retry-after": "3600"})], "rate limited"),
        ([Error(529, "overloaded_error")] * 3, "overloaded"),
        ([Turn(stop_reason="refusal")], "declined"),
        ([Turn(stop_reason="model_context_window_exceeded")], "context window"),
        ([say("2015, I think."), call("guess"), call("search", words=3)], "usable reply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_permanent_failure_falls_back_to_the_local_reasoner(harness, failures, expected):
    harness.use_model(*failures)
    report = harness.ask()
    assert (report.reasoner, report.short_answer, len(harness.model.requests)) == ("local", "2014", len(failures))
    assert expected in report.notes[0] and KEY not in report.model_dump_json()
    assert harness.model.rejected == []


def test_a_stalled_model_is_given_up(harness):
    harness.use_model(*[Turn(delay=30)] * 3, model_timeout=0.1)
    report = harness.ask()
    assert report.reasoner == "local" and "stalled" in report.notes[0]
