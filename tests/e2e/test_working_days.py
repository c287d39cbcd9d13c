"""A product manager's, a researcher's and an operator's work from start to end. The admin's is in test_budgets.py."""

import csv
import io
import re

from standins.model_player import answer
from standins.slack import ADMIN, COLLEAGUE
from tests.e2e.office import LATELY

BATTERIES = {
    "http://cell-news.example/sodium": (
        "Sodium-ion batteries reach 175 Wh/kg",
        "Sodium-ion batteries from Voltara reached 175 Wh/kg in tests this week, a record for the chemistry.\n"
        "Voltara plans to start production of the sodium-ion cells in Tartu next autumn.",
    ),
    "http://grid-journal.example/storage": (
        "Grid operator orders sodium-ion storage",
        "The grid operator Norvolt ordered 400 MWh of sodium-ion batteries for a site near Bergen.\n"
        "Critics warn that sodium-ion batteries still wear out faster than lithium iron phosphate cells.",
    ),
}
OPINIONS = {
    "ana": "Acme Notes sync keeps losing my edits when I switch devices.",
    "ben": "I tried Acme Notes and the sync lost my edits twice in a day.",
    "cyd": "Sync in Acme Notes is unreliable, it lost edits from my phone.",
    "dov": "The search in Acme Notes is really fast, I love it.",
    "eli": "Acme Notes has the fastest search of any notes app I have used.",
}


def test_a_product_manager_compares_continues_extends_and_exports(office, slack, channel):
    office.command("limits searches=1", channel=channel)
    question = slack.mention("Compare Paylo and Wagewise on price, SSO and uptime", channel=channel)
    first = office.answer(question)
    assert "limit reached" in first.readable
    office.command("limits searches=default", channel=channel, user=ADMIN)
    slack.click(first, "Continue")
    second = office.nth_answer(question, 2)
    assert "$12" in second.readable and "$9" in second.readable and "limit reached" not in second.readable

    third = office.answer(slack.say("Add Salarix", thread=question))
    assert all(text in third.readable for text in ("$12", "$9", "$15", "not found"))
    slack.click(third, "export_csv")
    (file,) = slack.wait_for_reply(third, lambda message: message.files).files
    assert "Salarix" in str(list(csv.reader(io.StringIO(file.data.decode("utf-8-sig")))))


def test_a_researcher_gets_a_report_and_then_keeps_up(office, slack, channel):
    for url, (title, text) in BATTERIES.items():
        office.web.add_article(url, title, text, published=LATELY)
    user = slack.add_user(tz="Europe/Berlin")
    office.command("limits depth=deep", channel=channel, user=user)
    question = slack.mention("What is the state of sodium-ion batteries?", channel=channel, user=user)
    assert "175 Wh/kg" in slack.wait_for_reply(question, "needs a language model").readable

    created = office.command("watch sodium-ion batteries every weekday at 8am", channel=channel, user=user)
    assert "Europe/Berlin" in created.readable
    slack.slash("watch run 1", channel=channel, user=user)
    digest = slack.wait_for_reply(channel, lambda message: not message.thread_ts and "new since" in message.readable)
    assert digest.links
    follow_up = slack.mention("quick: how many MWh did Norvolt order?", thread=digest, user=COLLEAGUE)
    assert "400" in office.answer(follow_up).readable

    slack.click(office.home(user), "Pause")
    slack.wait_for(lambda: "paused" in slack.home(user).readable.lower())


def test_an_operator_follows_reactions_to_a_launch(office, slack, channel):
    for author, text in OPINIONS.items():
        office.web.add_comment(text, author, LATELY.isoformat())
    offer = office.command("keep an eye on feedback on Acme Notes", channel=channel)
    slack.click(offer, offer.action_ids[0])
    slack.wait_for_reply(offer, "Next run")
    slack.mention("watch run 1", channel=channel)
    digest = slack.wait_for_reply(channel, lambda message: not message.thread_ts and "Acme Notes" in message.readable)
    assert "3 people" in digest.readable and "Hacker News" in digest.readable


def test_under_a_digest_the_model_sees_the_watchs_other_stories_and_may_cite_them(paying):
    slack, shown = paying.slack, []
    channel = slack.add_channel()
    paying.command("watch sodium-ion batteries every weekday at 8am", channel=channel)
    for url, (title, text) in BATTERIES.items():
        paying.web.add_article(url, title, text, published=LATELY)
        slack.slash("watch run 1", channel=channel)
        digest = slack.wait_for_reply(channel, title)
        slack.wait_for(lambda: not paying.rows("select 1 from watch_checks"), what="the check to end")

    def summarise(seen):
        shown.append(seen.text)
        cited = [int(re.search(rf"^\[(\d+)\] .*{words}", seen.text, re.M)[1]) for words in ("175 Wh/kg", "400 MWh")]
        return answer(("Voltara reached 175 Wh/kg.", cited[:1]), ("Norvolt ordered 400 MWh.", cited[1:]))

    paying.model.script(summarise)
    summary = paying.answer(slack.mention("summarise this week's digests", thread=digest)).readable
    assert shown[0].count("Your digest of") == 2 and "175 Wh/kg" in summary and "400 MWh" in summary
