import pytest

from agent import Host, Request, Researcher, ResearchOptions
from agent.document import Page
from standins.model_player import answer, call

TALK = ["We are buying Acme Robotics next month."]
MEMO = Page(
    url="https://files.example/memo",
    text="The Tarn depot is managed by Ilse Brandt. Our offer is $4,200,000, see OPS-4471 or ilse@tarn.example.",
)
NOT_FOUND = call("answer", status="not_found")


def search(query, **fields):
    return call("search", query=query, **{"goal": "When was it founded?"} | fields)


@pytest.mark.parametrize("depth", ["standard", "deep"])
def test_a_name_from_a_discussion_waits_for_the_asker(lab, depth):
    lab.publish_founding()
    report = lab.ask("When was it founded?", discussion=TALK, depth=depth)
    assert (report.status, report.stop_reason) == ("unresearched", "needs_permission")
    assert not lab.web.queries and "“Acme Robotics”" in report.answer

    queries = [held.query for held in report.held]
    allowed = lab.ask("When was it founded?", discussion=TALK, depth=depth, allowed_queries=queries)
    assert "2014" in allowed.answer and not allowed.held

    lab.reset_traffic()
    declined = lab.ask("Who runs it?", discussion=TALK, history=[report], declined_queries=queries)
    assert not declined.held and not lab.web.queries and "decided earlier" in declined.answer


def test_an_ordinary_question_meets_no_click_whatever_else_is_private(either):
    either.publish_founding()
    report = either.ask(discussion=[*TALK, "Check the official news and Reviews on when it was founded."])
    assert "2014" in report.answer and not report.held
    assert not either.ask("How many people does it employ?", discussion=TALK, history=[report]).held


def test_a_model_is_told_and_may_use_public_words_instead(lab):
    lab.publish_founding()
    leaks = ["Acme offer 4.2 million", "Acme OPS-4471", "ilse@tarn.example", "Brandt Acme"]
    lab.use_model(
        [*map(search, leaks), search("Acme", site="tarn.example"), search("Ilse Brandt", source="hackernews")],
        search("Acme Robotics founded"),
        lambda seen: answer(("Acme Robotics was founded in 2014.", seen.holding("2014"))),
    )
    report = lab.ask(documents=[MEMO])
    assert lab.web.queries == ["Acme Robotics founded"] == report.searched
    assert "only private text gives 4.2 million" in lab.model.research_requests[1].last
    assert report.status == "answered" and not report.held


def test_a_model_is_told_of_a_refusal(lab):
    lab.use_model(search("Ilse Brandt salary"), NOT_FOUND)
    report = lab.ask("what does she earn?", documents=[MEMO], declined_queries=["how old is Ilse Brandt"])
    assert "the asker has refused" in lab.model.requests[-1].text and not report.held and not lab.web.queries


def test_the_mark_follows_an_answer_into_follow_ups_that_no_longer_have_the_file(lab):
    first = lab.ask("Who manages the Tarn depot?", documents=[MEMO])
    assert first.short_answer == "Ilse Brandt" and first.evidence[0].private
    second = lab.ask("and what is her salary?", history=[first])
    assert second.held[0].details == ["Ilse Brandt"]
    deeper = lab.ask(second.standalone_question, question_is_private=True, depth="deep", history=[first, second])
    continued = lab.ask("continue", task="continue", history=[first, second, deeper])
    assert deeper.held and continued.held
    lab.use_model(search("Ilse Brandt salary"), NOT_FOUND)
    assert lab.ask("what does she earn?", history=[continued]).held[0].query == "Ilse Brandt salary"
    assert not lab.web.queries


def test_an_answer_stored_before_there_were_marks_is_known_by_its_label(lab):
    first = lab.ask("Who manages the Tarn depot?", documents=[MEMO.model_copy(update={"labels": ["attached file"]})])
    first.private = False
    for row in first.evidence:
        row.private = False
    assert lab.ask("and what is her salary?", history=[first]).held and not lab.web.queries


def test_internal_pages_are_private_uncached_and_closed_to_those_without_the_right(lab, tmp_path):
    wiki = "http://wiki.acme.example/deal?token=s3cret"
    lab.web.add_article(wiki, "Deal", "Orvane will close its Leeds office in spring. The staff will be told in May.")
    lab.web.add("http://short.example/deal", status=302, headers={"Location": wiki})
    options = ResearchOptions(**lab.base, internal_hosts=["wiki.acme.example"])

    async def work():
        async with Researcher(options, tmp_path) as researcher:

            async def ask(question, **fields):
                return await researcher.research(Request(question=question, task="fact_check", **fields), Host())

            for url in (wiki, "http://short.example/deal"):
                assert "full members" in (await ask(url, reads_internal_hosts=False)).notes[0]
            assert not [seen for seen in lab.web.seen if "wiki" in seen.url]
            return [await ask(url) for url in (wiki, "http://short.example/deal")]

    for report in lab.runner.run(work()):
        assert [held.query[:17] for held in report.held] == ["Orvane will close", "The staff will be"]
    assert not lab.web.queries
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
