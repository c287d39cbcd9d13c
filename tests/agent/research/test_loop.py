import asyncio

import pytest

from agent import Limits
from agent.document import Page
from standins.model_player import answer, call
from standins.web import Reply

FOUNDED = "Acme Robotics was founded in 2014."


def search(query):
    return call("search", query=query, goal=query)


def test_three_origins_that_agree_end_the_research(either):
    either.publish_founding()
    either.model.script(search("Acme Robotics founded"), lambda seen: answer((FOUNDED, seen.holding("2014"))))
    report = either.ask()
    assert (report.status, report.stop_reason, report.usage.searches) == ("answered", "sources_agree", 1)
    assert report.confidence_reason.startswith("3 independent sources")
    assert "2014" in report.answer and "[1]" in report.answer
    assert "2014" in report.evidence[0].quote


def test_every_step_is_recorded_and_progress_is_shown(either):
    either.publish_founding()
    report = either.ask()
    first, last = either.steps[1], either.steps[len(either.steps)]
    assert first.thought and "search" in first.actions[0] and "3 pages" in first.observations[0] and first.reflection
    assert last.actions[0] == "answer"
    assert sum(step.cost_usd for step in either.steps.values()) == pytest.approx(report.usage.cost_usd, abs=1e-5)
    assert any(shown.plan and shown.searches and len(shown.reading) == 3 for shown in either.progress)


def test_arithmetic_and_small_talk_are_not_researched(either):
    sum_, hello = either.ask("What is 12% of 250?"), either.ask("hello!")
    assert (sum_.status, sum_.short_answer, sum_.usage.model_calls) == ("unresearched", "30", 0)
    assert (hello.status, hello.stop_reason) == ("unresearched", "no_research_needed")
    assert either.web.queries == []


def test_with_no_evidence_it_says_so(either):
    either.publish_founding()
    report = either.ask("Who won the Zorblat marathon?")
    assert (report.status, report.short_answer, report.evidence) == ("not_found", None, [])
    assert report.searched


def test_search_being_down_is_a_failure_not_an_empty_answer(either):
    either.web.search_reply = Reply(status=503)
    report = either.ask()
    assert (report.status, report.stop_reason) == ("failed", "search_failed")


def test_unreadable_pages_are_listed_with_their_reason(either):
    either.publish_founding()
    either.web.add("http://daily.example/acme", "No", status=403)
    report = either.ask()
    assert [(entry.url, entry.reason.split(":")[0]) for entry in report.unread] == [
        ("http://daily.example/acme", "blocked")
    ]
    assert report.status == "answered"


def test_a_follow_up_uses_the_thread(either):
    either.publish_founding()
    report = either.ask("and how many people does it employ?", history=[either.ask()])
    assert "320" in report.answer
    assert "Acme" in either.web.queries[-1]


def test_links_and_files_that_come_with_the_question_are_read(either):
    url = "http://notes.example/plan"
    either.web.add(url, "The Heron bridge opens on 4 May 2027. It carries two lanes of traffic.", "text/plain")
    assert either.ask(f"When does the Heron bridge open? {url}").evidence[0].url == url
    memo = Page(url="attachment:memo.txt", title="memo.txt", text="The Otter tunnel is 840 metres long.")
    assert "840" in either.ask("How long is the Otter tunnel?", documents=[memo]).answer


def test_blocked_domains_are_never_read(either):
    either.publish_founding()
    report = either.ask(blocked_domains=["daily.example"])
    assert "http://daily.example/acme" not in either.web.requests
    assert report.evidence and all("daily" not in row.url for row in report.evidence)


def test_parallel_searches_cannot_pass_the_search_limit(lab):
    lab.publish_founding()
    lab.use_model([search(f"Acme Robotics {word}") for word in ("founded", "history", "origin", "start")])
    report = lab.ask(limits=Limits(searches=2))
    assert len(lab.web.queries) == report.usage.searches == 2
    assert (report.status, report.stop_reason) == ("answered", "search_limit")
    assert "search limit (2)" in report.notes[-1]


def test_a_model_that_ignores_the_step_limit_is_replaced(lab):
    lab.publish_founding(1)
    lab.use_model(*(search(f"Acme Robotics founded {n}") for n in range(9)))
    report = lab.ask(limits=Limits(steps=1))
    assert (report.usage.steps, len(lab.web.queries), report.reasoner) == (1, 1, "local")
    assert (report.stop_reason, report.short_answer) == ("step_limit", "2014")
    assert lab.model.rejected == []


def test_a_repeated_search_is_refused_and_two_barren_rounds_end_the_run(lab):
    lab.publish_founding(1)
    lab.use_model(search("Acme Robotics founded"), search("founded  ACME robotics"), search("zzz"))
    report = lab.ask()
    assert lab.web.queries == ["Acme Robotics founded", "zzz"]
    assert "Failed, repeated" in lab.model.requests[2].last and "Change your approach" in lab.model.requests[2].last
    assert report.stop_reason == "no_progress"


def test_the_time_limit_cuts_a_hung_search_short(lab):
    lab.web.search_reply = Reply(delay=60)
    report = lab.ask(limits=Limits(seconds=0.5))
    assert (report.status, report.stop_reason) == ("not_found", "time_limit")


def test_a_key_claim_on_one_origin_is_cross_checked_elsewhere(either):
    either.publish_founding(1)
    report = either.ask()
    assert "-site:daily.example" in either.web.queries[-1]
    assert report.confidence != "high"


class Steering:
    def __init__(self, stop=lambda: False, said=lambda: []):
        self.stop, self.said = stop, said

    async def stop_requested(self):
        return self.stop()

    async def messages(self):
        return self.said()


def test_stop_shows_what_was_found_and_claims_nothing(lab):
    lab.publish_founding()
    lab.use_model(search("Acme Robotics founded"), lambda seen: answer(("It was 1999.", [1])))
    report = lab.ask(host={"steering": Steering(stop=lambda: len(lab.model.requests) > 1)})
    assert (report.stop_reason, report.short_answer) == ("stopped", None)
    assert report.evidence and "1999" not in report.answer


def test_steering_reaches_the_next_step(either):
    either.publish_founding()
    either.ask(host={"steering": Steering(said=lambda: ["only Leeds"] if either.web.queries else [])})
    heard = [seen.last for seen in either.model.research_requests[1:]] or either.web.queries[1:]
    assert "only Leeds" in heard[0]


class Checkpoints:
    """Runs later branches first, and replays what it has kept."""

    def __init__(self):
        self.kept, self.position = [], 0

    async def run(self, name, branches):
        if self.position == len(self.kept):
            tasks = [asyncio.ensure_future(branch()) for branch in reversed(branches)]
            self.kept.append((name, (await asyncio.gather(*tasks))[::-1]))
        kept_name, results = self.kept[self.position]
        assert (kept_name, len(results)) == (name, len(branches))
        self.position += 1
        return results


def test_a_replay_gives_the_same_report_and_touches_nothing(either):
    either.publish_founding()
    question, steps = "When was Acme Robotics founded, and how many people does it employ?", Checkpoints()
    first = either.ask(question, host={"steps": steps})
    either.reset_traffic()
    steps.position = 0
    assert either.ask(question, host={"steps": steps, "clock": lambda: 1 / 0}) == first
    assert either.web.requests == either.web.queries == either.model.requests == either.progress == []


def test_an_overlong_question_is_refused_at_once(lab):
    report = lab.ask("why " * 2000)
    assert report.status == "failed" and "4,000" in report.answer
