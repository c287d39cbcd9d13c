"""What a reply says when a source cannot be used, and how a maker's site is recognised."""

from agent import ResearchOptions
from agent.sources import Sources
from standins.apis import StandinApis
from standins.web import article_html


def test_when_yahoo_refuses_us_the_web_gives_the_price_and_the_reply_the_reason(harness):
    harness.publish({"http://markets.example/acme": "Acme stock traded at a price of $41.20 on Monday morning."})
    with StandinApis() as apis:
        apis.yahoo_wants_chrome = True
        options = ResearchOptions(**harness.options, source_urls=apis.env()["FOOTNOTE_SOURCE_URLS"])
        harness.researcher.sources = Sources(options, harness.researcher.reader)
        harness.researcher.sources.clock = lambda: harness.now
        report = harness.ask("What is Acme's stock price?")
    assert "$41.20" in report.answer and "Acme stock price" in harness.web.queries
    assert "Yahoo Finance answered 429" in report.notes[0] and report.notes[0].endswith("The web was used instead.")


def test_a_source_that_is_down_and_a_question_too_long_to_search_are_named(harness):
    harness.publish_founding()
    report = harness.ask("Which GitHub stars has acme/widget " + " ".join(f"word{n}" for n in range(60)))
    assert "GitHub (api.github.com): the proxy answered 502" in report.notes[0]
    assert "only its first 300 characters" in report.notes[1]


def test_whoever_asks_for_reddit_is_told_that_it_was_not_read(any_reasoner):
    any_reasoner.publish({"http://www.reddit.com/r/robots/1": "Acme Robotics arms break all the time, I think."})
    any_reasoner.publish_founding()
    report = any_reasoner.ask("What does Reddit say about Acme Robotics?")
    assert any(note.startswith("Reddit itself was not read") for note in report.notes)
    assert not any("reddit" in url for url in any_reasoner.web.requests)


def test_a_makers_site_is_first_hand_once_an_established_site_links_to_it(harness):
    harness.publish({"http://zephyr.example/pricing": "Zephyr costs $9 a month for each person."}, "Zephyr pricing")
    alone = harness.ask("How much does Zephyr cost?")
    assert (alone.confidence, alone.evidence[0].labels) == ("low", ["owner not confirmed"])

    story = "Zephyr is a small firm whose note-taking app has won many users, says its SITE in a post this week."
    html = article_html("Zephyr grows", story).replace("SITE", '<a href="http://zephyr.example/">site</a>')
    harness.web.list_in_search(harness.web.add("http://www.reuters.com/zephyr", html), "Zephyr grows", story)
    linked = harness.ask("How much does Zephyr cost?")
    assert (linked.stop_reason, linked.evidence[0].labels) == ("primary_source", ["maker's own word"])
