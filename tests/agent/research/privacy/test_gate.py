import pytest

from agent import Host, Request, Researcher, ResearchOptions
from agent.document import Page
from standins.model_player import answer, call

DISCUSSION = ["We are buying Acme Robotics next month."]
MEMO = Page(
    url="https://files.example/memo",
    text="The Tarn depot is managed by Ilse Brandt. Our offer is $4,200,000, see OPS-4471 or ilse@tarn.example.",
)
NOT_FOUND = call("answer", status="not_found")


def search(query, **fields):
    return call("search", query=query, **{"goal": "When was it founded?"} | fields)


@pytest.mark.parametrize("depth", ["standard", "deep"])
def test_a_name_from_a_discussion_waits_for_the_asker(harness, depth):
    harness.publish_founding()
    report = harness.ask("When was it founded?", discussion=DISCUSSION, depth=depth)
    assert (report.status, report.stop_reason) == ("unresearched", "needs_permission")
    assert not harness.web.queries and "“Acme Robotics”" in report.answer

    queries = [held.query for held in report.held]
    allowed = harness.ask("When was it founded?", discussion=DISCUSSION, depth=depth, allowed_queries=queries)
    assert "2014" in allowed.answer and not allowed.held

    harness.reset_traffic()
    declined = harness.ask("Who runs it?", discussion=DISCUSSION, history=[report], declined_queries=queries)
    assert not declined.held and not harness.web.queries and "decided earlier" in declined.answer


def test_an_ordinary_question_needs_no_permission_whatever_else_is_private(any_reasoner):
    any_reasoner.publish_founding()
    report = any_reasoner.ask(discussion=[*DISCUSSION, "Check the official news and Reviews on when it was founded."])
    assert "2014" in report.answer and not report.held
    assert not any_reasoner.ask("How many people does it employ?", discussion=DISCUSSION, history=[report]).held


def test_a_model_is_told_and_may_use_public_words_instead(harness):
    harness.publish_founding()
    leaks = ["Acme offer 4.2 million", "Acme OPS-4471", "ilse@tarn.example", "Brandt Acme"]
    harness.use_model(
        [*map(search, leaks), search("Acme", site="tarn.example"), search("Ilse Brandt", source="hackernews")],
        search("Acme Robotics founded"),
        lambda seen: answer(("Acme Robotics was founded in 2014.", seen.holding("2014"))),
    )
    report = harness.ask(documents=[MEMO])
    assert harness.web.queries == ["Acme Robotics founded"] == report.searched
    assert "only private text gives 4.2 million" in harness.model.research_requests[1].last
    assert report.status == "answered" and not report.held


def test_a_model_is_told_of_a_refusal(harness):
    harness.use_model(search("Ilse Brandt salary"), NOT_FOUND)
    report = harness.ask("what does she earn?", documents=[MEMO], declined_queries=["how old is Ilse Brandt"])
    assert "the asker has refused" in harness.model.requests[-1].text and not report.held and not harness.web.queries


def test_the_private_mark_follows_an_answer_into_follow_ups_that_no_longer_have_the_file(harness):
    first = harness.ask("Who manages the Tarn depot?", documents=[MEMO])
    assert first.short_answer == "Ilse Brandt" and first.evidence[0].private
    second = harness.ask("and what is her salary?", history=[first])
    assert second.held[0].details == ["Ilse Brandt"]
    deeper = harness.ask(second.standalone_question, question_is_private=True, depth="deep", history=[first, second])
    continued = harness.ask("continue", task="continue", history=[first, second, deeper])
    assert deeper.held and continued.held
    harness.use_model(search("Ilse Brandt salary"), NOT_FOUND)
    assert harness.ask("what does she earn?", history=[continued]).held[0].query == "Ilse Brandt salary"
    assert not harness.web.queries


def test_an_answer_stored_before_there_were_private_marks_is_known_by_its_label(harness):
    first = harness.ask(
        "Who manages the Tarn depot?", documents=[MEMO.model_copy(update={"labels": ["attached file"]})]
    )
    first.private = False
    for row in first.evidence:
        row.private = False
    assert harness.ask("and what is her salary?", history=[first]).held and not harness.web.queries


def test_internal_pages_are_private_uncached_and_closed_to_those_without_the_right(harness, tmp_path):
    wiki = "http://wiki.acme.example/deal?token=s3cret"
    harness.web.add_article(
        wiki, "Deal", "Orvane will close its Leeds office in spring. The staff will be told in May."
    )
    harness.web.add("http://short.example/deal", status=302, headers={"Location": wiki})
    options = ResearchOptions(**harness.options, internal_hosts=["wiki.acme.example"])

    async def work():
        async with Researcher(options, tmp_path) as researcher:

            async def ask(question, **fields):
                return await researcher.research(Request(question=question, task="fact_check", **fields), Host())

            for url in (wiki, "http://short.example/deal"):
                assert "full members" in (await ask(url, reads_internal_hosts=False)).notes[0]
            assert not [seen for seen in harness.web.seen if "wiki" in seen.url]
            return [await ask(url) for url in (wiki, "http://short.example/deal")]

    for report in harness.runner.run(work()):
        assert [held.query[:17] for held in report.held] == ["Orvane will close", "The staff will be"]
    assert not harness.web.queries
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
