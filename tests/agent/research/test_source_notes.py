"""What a reply says when a source cannot be used, and how a maker's site is told."""

from agent import ResearchOptions
from agent.sources import Sources
from standins.apis import StandinApis
from standins.web import article_html
from tests.agent.research.conftest import NOW


def test_when_yahoo_turns_us_away_the_web_gives_the_price_and_the_reply_the_reason(lab):
    lab.publish({"http://markets.example/acme": "Acme stock traded at a price of $41.20 on Monday morning."})
    with StandinApis() as apis:
        apis.yahoo_wants_chrome = True
        options = ResearchOptions(**lab.base, source_urls=apis.env()["FOOTNOTE_SOURCE_URLS"])
        lab.researcher.sources = Sources(options, lab.researcher.reader)
        lab.researcher.sources.clock = lambda: NOW
        report = lab.ask("What is Acme's stock price?")
    assert "$41.20" in report.answer and "Acme stock price" in lab.web.queries
    assert "Yahoo Finance answered 429" in report.notes[0] and report.notes[0].endswith("The web was used instead.")


def test_a_source_that_is_down_and_a_question_too_long_to_search_are_named(lab):
    lab.publish_founding()
    report = lab.ask("Which GitHub stars has acme/widget " + " ".join(f"word{n}" for n in range(60)))
    assert "GitHub (api.github.com): the proxy answered 502" in report.notes[0]
    assert "only its first 300 characters" in report.notes[1]


def test_whoever_asks_for_reddit_is_told_that_it_was_not_read(either):
    either.publish({"http://www.reddit.com/r/robots/1": "Acme Robotics arms break all the time, I think."})
    either.publish_founding()
    report = either.ask("What does Reddit say about Acme Robotics?")
    assert any(note.startswith("Reddit itself was not read") for note in report.notes)
    assert not any("reddit" in url for url in either.web.requests)


def test_a_makers_site_is_first_hand_once_an_established_site_links_to_it(lab):
    lab.publish({"http://zephyr.example/pricing": "Zephyr costs $9 a month for each person."}, "Zephyr pricing")
    alone = lab.ask("How much does Zephyr cost?")
    assert (alone.confidence, alone.evidence[0].labels) == ("low", ["owner not confirmed"])

    story = "Zephyr is a small firm whose note-taking app has won many users, says its SITE in a post this week."
    html = article_html("Zephyr grows", story).replace("SITE", '<a href="http://zephyr.example/">site</a>')
    lab.web.list_in_search(lab.web.add("http://www.reuters.com/zephyr", html), "Zephyr grows", story)
    linked = lab.ask("How much does Zephyr cost?")
    assert (linked.stop_reason, linked.evidence[0].labels) == ("primary_source", ["maker's own word"])
