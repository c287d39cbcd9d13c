from datetime import date

import pytest

from agent.document import Page
from standins.model_player import answer, call
from standins.web import Reply

FOUNDED = "Acme Robotics was founded in 2014."


def search(query):
    return call("search", query=query, goal=query)


def test_three_origins_that_agree_end_the_research(any_reasoner):
    any_reasoner.publish_founding()
    any_reasoner.model.script(search("Acme Robotics founded"), lambda seen: answer((FOUNDED, seen.holding("2014"))))
    report = any_reasoner.ask()
    assert (report.status, report.stop_reason, report.usage.searches) == ("answered", "sources_agree", 1)
    assert report.confidence_reason.startswith("3 independent sources")
    assert "2014" in report.answer and "[1]" in report.answer
    assert "2014" in report.evidence[0].quote


def test_every_step_is_recorded_and_progress_is_shown(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask()
    first, last = any_reasoner.steps[1], any_reasoner.steps[len(any_reasoner.steps)]
    assert first.thought and "search" in first.actions[0] and "3 pages" in first.observations[0] and first.reflection
    assert last.actions[0] == "answer"
    assert sum(step.cost_usd for step in any_reasoner.steps.values()) == pytest.approx(report.usage.cost_usd, abs=1e-5)
    assert any(shown.plan and shown.searches and len(shown.reading) == 3 for shown in any_reasoner.progress)


def test_arithmetic_and_small_talk_are_not_researched(any_reasoner):
    sum_, hello = any_reasoner.ask("What is 12% of 250?"), any_reasoner.ask("hello!")
    assert (sum_.status, sum_.short_answer, sum_.usage.model_calls) == ("unresearched", "30", 0)
    assert (hello.status, hello.stop_reason) == ("unresearched", "no_research_needed")
    assert any_reasoner.web.queries == []


def test_with_no_evidence_it_says_so(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask("Who won the Zorblat marathon?")
    assert (report.status, report.short_answer, report.evidence) == ("not_found", None, [])
    assert report.searched


def test_search_being_down_is_a_failure_not_an_empty_answer(any_reasoner):
    any_reasoner.web.search_reply = Reply(status=503)
    report = any_reasoner.ask()
    assert (report.status, report.stop_reason) == ("failed", "search_failed")


def test_unreadable_pages_are_listed_with_their_reason(any_reasoner):
    any_reasoner.publish_founding()
    any_reasoner.web.add("http://daily.example/acme", "No", status=403)
    report = any_reasoner.ask()
    assert [(entry.url, entry.reason.split(":")[0]) for entry in report.unread] == [
        ("http://daily.example/acme", "blocked")
    ]
    assert report.status == "answered"


def test_a_follow_up_uses_the_thread(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask("and how many people does it employ?", history=[any_reasoner.ask()])
    assert "320" in report.answer
    assert "Acme" in any_reasoner.web.queries[-1]


def test_links_and_files_that_come_with_the_question_are_read(any_reasoner):
    url = "http://notes.example/plan"
    any_reasoner.web.add(url, "The Heron bridge opens on 4 May 2027. It carries two lanes of traffic.", "text/plain")
    assert any_reasoner.ask(f"When does the Heron bridge open? {url}").evidence[0].url == url
    memo = Page(url="attachment:memo.txt", title="memo.txt", text="The Otter tunnel is 840 metres long.")
    assert "840" in any_reasoner.ask("How long is the Otter tunnel?", documents=[memo]).answer


class Steering:
    def __init__(self, stop=lambda: False, said=lambda: []):
        self.stop, self.said = stop, said

    async def stop_requested(self):
        return self.stop()

    async def messages(self):
        return self.said()


def test_stop_shows_what_was_found_and_claims_nothing(harness):
    harness.publish_founding()
    harness.use_model(search("Acme Robotics founded"), lambda seen: answer(("It was 1999.", [1])))
    report = harness.ask(host={"steering": Steering(stop=lambda: len(harness.model.requests) > 1)})
    assert (report.stop_reason, report.short_answer) == ("stopped", None)
    assert report.evidence and "1999" not in report.answer


def test_steering_reaches_the_next_step(any_reasoner):
    any_reasoner.publish_founding()
    any_reasoner.ask(host={"steering": Steering(said=lambda: ["only Leeds"] if any_reasoner.web.queries else [])})
    heard = [seen.last for seen in any_reasoner.model.research_requests[1:]] or any_reasoner.web.queries[1:]
    assert "only Leeds" in heard[0]


def test_an_overlong_question_is_refused_at_once(harness):
    report = harness.ask("why " * 2000)
    assert report.status == "failed" and "4,000" in report.answer


def test_a_follow_up_as_of_an_earlier_day_cites_nothing_published_after_it(any_reasoner):
    any_reasoner.publish_founding()
    first = any_reasoner.ask()
    assert {str(row.published) for row in first.evidence} == {"2026-03-08"}
    assert any_reasoner.ask("When was it founded?", history=[first], as_of=date(2026, 1, 1)).evidence == []
