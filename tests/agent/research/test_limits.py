import pytest

from agent import Limits
from standins.model_player import answer, call
from standins.web import Reply


def search(query):
    return call("search", query=query, goal=query)


def test_blocked_domains_are_never_read(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask(blocked_domains=["daily.example"])
    assert "http://daily.example/acme" not in any_reasoner.web.requests
    assert report.evidence and all("daily" not in row.url for row in report.evidence)


def test_parallel_searches_cannot_pass_the_search_limit(harness):
    harness.publish_founding()
    harness.use_model([search(f"Acme Robotics {word}") for word in ("founded", "history", "origin", "start")])
    report = harness.ask(limits=Limits(searches=2))
    assert len(harness.web.queries) == report.usage.searches == 2
    assert (report.status, report.stop_reason) == ("answered", "search_limit")
    assert "search limit (2)" in report.notes[-1]


def test_a_model_that_ignores_the_step_limit_is_replaced(harness):
    harness.publish_founding(1)
    harness.use_model(*(search(f"Acme Robotics founded {n}") for n in range(9)))
    report = harness.ask(limits=Limits(steps=1))
    assert (report.usage.steps, len(harness.web.queries), report.reasoner) == (1, 1, "local")
    assert (report.stop_reason, report.short_answer) == ("step_limit", "2014")
    assert harness.model.rejected == []


def test_a_repeated_search_is_refused_and_two_rounds_without_progress_end_the_run(harness):
    harness.publish_founding(1)
    harness.use_model(search("Acme Robotics founded"), search("founded  ACME robotics"), search("zzz"))
    report = harness.ask()
    assert harness.web.queries == ["Acme Robotics founded", "zzz"]
    assert (
        "Failed, repeated" in harness.model.requests[2].last
        and "Change your approach" in harness.model.requests[2].last
    )
    assert report.stop_reason == "no_progress"


def test_the_time_limit_cuts_a_hung_search_short(harness):
    harness.web.search_reply = Reply(delay=60)
    report = harness.ask(limits=Limits(seconds=0.5))
    assert (report.status, report.stop_reason) == ("not_found", "time_limit")


@pytest.mark.parametrize("limit", [0.001, 0.03, 0.05])
def test_the_cost_limit_is_never_passed(harness, limit):
    harness.publish_founding()
    harness.use_model(
        *(call("search", query=f"Acme Robotics {'founded ' * n}{n}", goal=str(n)) for n in range(9)), price_input=6
    )
    report = harness.ask(limits=Limits(cost_usd=limit))
    assert report.usage.cost_usd <= limit
    assert report.status == "answered"
    assert report.stop_reason == "cost_limit" or "cost limit" in report.notes[0]


def test_with_the_budget_spent_simple_questions_go_local_and_hard_ones_wait(harness, spent_budget):
    harness.publish_founding()
    harness.use_model()
    simple = harness.ask(host={"budget": spent_budget})
    hard = harness.ask("Compare Acme and Bolt on price", host={"budget": spent_budget})
    assert (simple.reasoner, simple.short_answer) == ("local", "2014") and "No money" in simple.notes[0]
    assert (hard.status, hard.stop_reason) == ("failed", "budget_spent")
    assert harness.model.requests == []


def test_a_site_that_is_blocked_later_is_no_longer_cited(any_reasoner):
    any_reasoner.publish_founding()
    first = any_reasoner.ask()
    assert "http://daily.example/acme" in [row.url for row in first.evidence]
    later = any_reasoner.ask("When was it founded?", history=[first], blocked_domains=["daily.example"])
    assert later.evidence and "daily.example" not in str(later.evidence)


def test_a_continued_fact_check_checks_again_what_a_site_that_is_now_blocked_had_settled(harness):
    harness.publish_founding()
    claims = ["Acme Robotics was founded in 2014.", "Acme Robotics employs 320 people."]
    first = harness.ask(" ".join(claims), task="fact_check", claims=claims, limits=Limits(searches=1))
    assert [checked.verdict for checked in first.claims] == ["supported", "not checked"]
    assert "daily.example" in str(first.evidence)
    later = harness.ask("continue", task="continue", history=[first], blocked_domains=["daily.example"])
    assert "daily.example" not in str(later.evidence)
    assert [checked.verdict for checked in later.claims] == ["supported", "supported"]


def test_a_fact_check_does_not_read_a_blocked_link(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask("http://daily.example/acme", task="fact_check", blocked_domains=["daily.example"])
    assert "blocked in this channel" in " ".join(report.notes)
    assert "daily.example" not in str(any_reasoner.web.seen)


def test_a_redirect_does_not_give_a_picture_of_a_blocked_site(harness):
    harness.publish_founding()
    harness.web.add_handler(
        "http://short.example/", lambda _: Reply(status=302, headers={"Location": "http://daily.example/acme"})
    )
    harness.use_model([call("look", url="http://short.example/")], answer(status="not_found"))
    harness.ask("What is shown at http://short.example/ ?", blocked_domains=["daily.example"])
    assert "blocked" in harness.steps[2].observations[0] and "base64" not in str(harness.model.requests)
