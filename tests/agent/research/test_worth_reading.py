"""Time goes only to the results that may matter, and none that does matter is lost for it."""

import asyncio

import pytest

from agent.inference.calls import Inference
from standins.documents import until
from standins.web import Reply, article_html

APP = "http://app.example/story"
FILLER = "\nThe weather stayed mild all week, and the market on the square was as busy as ever on Saturday morning." * 2
ASIDE = f"A school choir sang at the town fair, which Acme had sponsored.{FILLER}"


@pytest.fixture
def rendered(harness, monkeypatch):
    urls, browser = [], harness.researcher.reader._browser
    render = browser.render
    monkeypatch.setattr(browser, "render", lambda shell, **more: urls.append(shell.url) or render(shell, **more))
    return urls


def test_the_browser_is_spared_a_page_that_promises_less_than_the_others_gave(any_reasoner, rendered):
    any_reasoner.publish_founding()
    any_reasoner.web.add_article(APP, "Choir at the fair", ASIDE, "2026-03-08", shell=True)
    report = any_reasoner.ask()
    assert "2014" in report.answer and rendered == [] and report.unread == []
    assert f"left {APP} unread" in any_reasoner.steps[1].observations[0]


def test_the_model_is_told_of_every_page_that_was_spared(harness):
    harness.use_model()
    harness.publish_founding()
    for number in range(3):
        harness.web.add_article(f"{APP}{number}", f"Choir {number}", ASIDE, "2026-03-08", shell=True)
    harness.ask()
    assert all(f"Not read: Choir {number}" in str(harness.model.requests) for number in range(3))


def test_a_promising_page_gets_the_browser_and_is_downloaded_once(any_reasoner, rendered):
    any_reasoner.publish_founding()
    text = f"Acme Robotics has named Ida Brandt as its chief executive.{FILLER}"
    any_reasoner.web.add_article(APP, "New chief executive at Acme Robotics", text, "2026-03-08", shell=True)
    report = any_reasoner.ask("Who is the chief executive of Acme Robotics?")
    assert "Ida Brandt" in report.answer
    assert rendered == [APP] and any_reasoner.web.requests.count(APP) == 1


@pytest.mark.parametrize(
    ("url", "snippet", "request_fields"),
    [
        ("http://acmerobotics.com/about", ASIDE, {}),
        ("http://registry.gov/acme", ASIDE, {}),
        (APP, ASIDE, {"preferred_domains": ["app.example"]}),
        (APP, "", {}),
    ],
    ids=["the maker", "official", "preferred", "no snippet"],
)
def test_some_pages_get_the_browser_whatever_they_promise(harness, rendered, url, snippet, request_fields):
    harness.publish_founding()
    harness.web.add(url, article_html("Acme at the fair", ASIDE, shell=True))
    harness.web.list_in_search(url, "Acme at the fair", snippet)
    harness.ask(**request_fields)
    assert url in rendered


def test_nothing_is_called_not_found_while_a_page_waits_for_the_browser(harness, rendered):
    harness.publish_founding()
    text = f"{ASIDE}\nThe chief executive of Acme Robotics is Ida Brandt."
    harness.web.add_article(APP, "Choir at the fair", text, "2026-03-08", shell=True)
    report = harness.ask("Who is the chief executive of Acme Robotics?")
    assert f"left {APP} unread" in harness.steps[1].observations[0]
    assert report.short_answer == "Ida Brandt" and rendered == [APP]


def test_a_cross_check_reads_the_results_that_are_on_the_subject(any_reasoner):
    web, second = any_reasoner.web, "http://wire.example/acme"
    any_reasoner.publish_founding(1)
    search = web._search

    def with_more_for_the_cross_check(form):
        if "-site:" in form["q"][0]:
            web.add_article(second, "Acme Robotics at twelve", "Acme Robotics has grown since its start in 2014.")
            web.add_article(APP, "Choir at the fair", ASIDE)
        return search(form)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(web, "_search", with_more_for_the_cross_check)
        any_reasoner.ask()
    assert second in web.requests and APP not in web.requests


def test_pages_are_ranked_while_a_slow_one_is_awaited_and_the_result_is_the_same(harness, monkeypatch):
    harness.publish_founding()
    text = "Acme Robotics, founded in 2014, is to open a third site."
    harness.web.add_article(APP, "Acme Robotics grows", text, "2026-03-08")
    at_once = harness.ask()
    ranked, rank, waited = [], Inference.rank, []
    monkeypatch.setattr(Inference, "rank", lambda self, goal, texts: ranked.append(texts) or rank(self, goal, texts))

    def once_the_others_are_ranked(_):
        asyncio.run(until(lambda: ranked))
        waited.append(True)
        return Reply(article_html("Acme Robotics grows", text, "2026-03-08"))

    harness.web.add_handler(APP, once_the_others_are_ranked)
    late = harness.ask()
    assert waited and text not in str(ranked[0])
    assert [row.quote for row in late.evidence] == [row.quote for row in at_once.evidence]
