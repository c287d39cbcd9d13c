import json

import pytest

from agent import Limits
from standins.model import KEY, Error, Turn
from standins.model_player import answer, call, say

SEARCH = call("search", query="Acme Robotics founded", goal="When was Acme Robotics founded?")


@pytest.fixture(autouse=True)
def _pages(lab):
    lab.publish_founding()


def test_a_simple_question_takes_at_most_four_calls_and_is_priced(lab):
    lab.use_model()
    report = lab.ask(timezone="Asia/Tokyo")
    assert report.reasoner == "claude-sonnet-5-6" and lab.model.rejected == []
    assert report.usage.model_calls == len(lab.model.requests) <= 4
    assert "Tuesday, 2026-03-10 18:30" in lab.model.requests[0].text
    prices = {"claude-sonnet-5-6": (2, 10, 0.10), "claude-haiku-5-5": (0.10, 0.50, 0.01)}
    cost = 0
    for used in lab.model.usages:
        reading, writing, cached = prices[used["model"]]
        cost += (used["input_tokens"] + 1.25 * used["cache_creation_input_tokens"]) * reading
        cost += used["output_tokens"] * writing + used["cache_read_input_tokens"] * cached
    assert report.usage.cost_usd == pytest.approx(cost / 1e6, abs=1e-6)


def test_history_is_only_appended_to_and_the_cache_is_hit(lab):
    lab.use_model()
    lab.ask()
    first, second = (seen.body for seen in lab.model.research_requests[:2])
    assert second["messages"][:1] == first["messages"] and second["tools"] == first["tools"]
    assert second["messages"][1]["content"][0]["type"] == "thinking"
    assert lab.model.usages[1]["cache_read_input_tokens"] == lab.model.usages[0]["cache_creation_input_tokens"] > 0
    lab.model.usages.clear()
    lab.ask("Where is Acme Robotics?")
    assert lab.model.usages[0]["cache_read_input_tokens"] > 0


def test_the_model_can_ask_for_more_of_a_page(lab):
    url = "http://manual.example/arm"
    chapters = [
        f"Chapter {n} of the Acme arm manual covers joint {n}. " + f"Tighten bolt {n} to {n * 7} newtons. " * 8
        for n in range(32)
    ]
    lab.web.add_article(url, "Acme arm manual", "\n".join(chapters))
    read = call("read", url=url, goal="How tight are the bolts?")
    lab.use_model(read, read, call("answer", status="not_found"))
    lab.ask(f"How tight are the bolts? {url}")
    counts = [len(seen.passages) for seen in lab.model.requests]
    assert counts[0] < counts[1] < counts[2]
    assert lab.web.requests.count(url) == 1


@pytest.mark.parametrize(
    "mishap",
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
def test_a_passing_mishap_is_got_past(lab, mishap):
    lab.use_model(mishap, SEARCH)
    report = lab.ask()
    assert (report.status, report.reasoner, lab.model.rejected) == ("answered", "claude-sonnet-5-6", [])
    assert "discard me" not in lab.web.queries


@pytest.mark.parametrize(
    ("mishaps", "told"),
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
def test_a_lasting_mishap_hands_over_to_the_local_reasoner(lab, mishaps, told):
    lab.use_model(*mishaps)
    report = lab.ask()
    assert (report.reasoner, report.short_answer, len(lab.model.requests)) == ("local", "2014", len(mishaps))
    assert told in report.notes[0] and KEY not in report.model_dump_json()
    assert lab.model.rejected == []


def test_a_stalled_model_is_given_up(lab):
    lab.use_model(*[Turn(delay=30)] * 3, model_timeout=0.1)
    report = lab.ask()
    assert report.reasoner == "local" and "stalled" in report.notes[0]


@pytest.mark.parametrize("limit", [0.001, 0.03, 0.05])
def test_the_cost_limit_is_never_passed(lab, limit):
    lab.use_model(
        *(call("search", query=f"Acme Robotics {'founded ' * n}{n}", goal=str(n)) for n in range(9)), price_input=6
    )
    report = lab.ask(limits=Limits(cost_usd=limit))
    assert report.usage.cost_usd <= limit
    assert report.status == "answered"
    assert report.stop_reason == "cost_limit" or "cost limit" in report.notes[0]


class Spent:
    async def reserve(self, key, usd):
        return False


def test_with_the_budget_spent_simple_questions_go_local_and_hard_ones_wait(lab):
    lab.use_model()
    simple = lab.ask(host={"budget": Spent()})
    hard = lab.ask("Compare Acme and Bolt on price", host={"budget": Spent()})
    assert (simple.reasoner, simple.short_answer) == ("local", "2014") and "No money" in simple.notes[0]
    assert (hard.status, hard.stop_reason) == ("failed", "budget_spent")
    assert lab.model.requests == []


def test_ollama_is_sent_only_what_it_supports(lab):
    lab.use_model(anthropic_api_key=None, model="llama-small")
    report = lab.ask()
    assert (report.status, report.reasoner, report.usage.cost_usd) == ("answered", "llama-small", 0)
    assert lab.model.rejected == []


def test_an_openai_server_works_despite_broken_arguments_and_prose(lab):
    broken = call("search") | {"raw": '{"query": "Acme'}
    prose = lambda seen: say(f"Acme Robotics was founded in 2014 {seen.holding('2014')}.")  # noqa: E731
    openai = {"openai_model": "llama-small", "openai_base_url": f"{lab.model.url}/v1", "openai_api_key": KEY}
    lab.use_model(broken, SEARCH, prose, **openai, price_input=1, price_output=1)
    report = lab.ask()
    assert report.answer == "Acme Robotics was founded in 2014 [1][2][3]."
    assert "Invalid input" in lab.model.requests[1].last and lab.model.rejected == []
    assert report.usage.cost_usd == pytest.approx((report.usage.input_tokens + report.usage.output_tokens) / 1e6)


def test_only_one_clarifying_question_is_asked(lab):
    clarify = call("answer", status="clarify", remark="Which Acme do you mean?")
    lab.use_model(
        clarify, clarify, SEARCH, lambda seen: answer(("Acme Robotics was founded in 2014.", seen.holding("2014")))
    )
    asked = lab.ask("When was Acme founded?")
    assert (asked.stop_reason, asked.answer) == ("needs_clarification", "Which Acme do you mean?")
    assert lab.ask("the robot maker", history=[asked]).status == "answered"


def test_wordings_of_one_search_share_their_passages(lab):
    sites = ["Leeds", "York", "Hull", "Derby", "Bath", "Ely", "Wells", "Ripon", "Truro", "Perth", "Stoke", "Luton"]
    lines = [
        f"In {2001 + n}, Acme Robotics opened a plant in {town}. " + f"The {town} site has {n + 11} presses. " * 8
        for n, town in enumerate(sites)
    ]
    lab.web.clear()
    lab.publish({"http://plants.example/acme": "\n".join(lines)})

    def passages_shown(*wordings):
        searches = [call("search", query=f"Acme Robotics {word}", goal="Where are Acme's plants?") for word in wordings]
        lab.model.reset()
        lab.use_model(searches, call("answer", status="not_found"))
        lab.ask("Where are Acme's plants?")
        return len(lab.model.research_requests[1].passages)

    assert passages_shown("plant") == 8
    assert passages_shown("plant", "presses", "site opened", "Leeds York") == 4


def test_a_note_that_comes_as_thinking_is_the_reflection(lab):
    note = "Three pages give the year, so I can answer."
    lab.use_model(
        SEARCH, lambda seen: [say(note), answer(("Acme Robotics was founded in 2014.", seen.holding("2014")))]
    )
    lab.ask()
    assert lab.steps[1].reflection.endswith(note) and lab.steps[2].thought == "Let me see what is needed."


def test_after_a_refusal_to_show_reasoning_no_notes_are_asked_for(lab):
    lab.use_model(SEARCH, Turn([], stop_reason="refusal", refusal="reasoning_extraction"), call("read", url="x"))
    report = lab.ask()
    asked = ["progress update" in str(seen.body["system"]) for seen in lab.model.research_requests]
    assert (report.status, report.reasoner, asked) == ("answered", "claude-sonnet-5-6", [True, True, False, False])


def test_schemas_that_are_too_large_to_compile_are_sent_as_advice(lab):
    lab.use_model()
    lab.model.compiles_schemas = False
    report = lab.ask()
    assert (report.status, report.reasoner, report.notes) == ("answered", "claude-sonnet-5-6", [])
    assert "unverified" not in report.answer and len(lab.model.rejected) == 2


def test_claude_in_a_cloud_is_cached_and_priced_and_judges_itself(lab):
    lab.use_model(model="us.anthropic.claude-sonnet-5-6")
    report = lab.ask()
    assert (report.status, lab.model.rejected) == ("answered", []) and report.usage.cost_usd > 0
    assert lab.model.usages[1]["cache_read_input_tokens"] == lab.model.usages[0]["cache_creation_input_tokens"] > 0
    assert {used["model"] for used in lab.model.usages} == {"us.anthropic.claude-sonnet-5-6"}


def test_openai_reasons_with_tools_on_the_responses_api(lab):
    openai = {"openai_model": "gpt-6-sol", "openai_base_url": f"{lab.model.url}/v1", "openai_api_key": KEY}
    lab.use_model(Turn(stop_reason="max_tokens"), **openai)
    report = lab.ask()
    assert (report.status, report.reasoner, len(lab.model.rejected)) == ("answered", "gpt-6-sol", 1)
    assert set(lab.model.paths[1:]) == {"/v1/responses"} and "unverified" not in report.answer
    used = report.usage
    assert used.cost_usd == pytest.approx((2 * used.input_tokens + 10 * used.output_tokens) / 1e6, abs=1e-6)


@pytest.mark.parametrize("api", ["messages", "completions"])
def test_an_open_models_thoughts_and_written_calls_are_understood(lab, api):
    written = f"<tool_call>{json.dumps({'name': 'search', 'arguments': SEARCH['input']})}</tool_call>"

    def prose(seen):
        first, second, _ = seen.holding("2014")
        return say(
            f"Hmm, 2014 is in [1]. Let me word it.</think>Acme Robotics was founded in 2014 [{first}], [{second}]."
        )

    openai = {"openai_model": "llama-small", "openai_base_url": f"{lab.model.url}/v1", "openai_api_key": KEY}
    lab.use_model(say(written), prose, **({"model": "llama-small"} if api == "messages" else openai))
    report = lab.ask()
    assert (report.answer, lab.model.rejected) == ("Acme Robotics was founded in 2014 [1][2].", [])
