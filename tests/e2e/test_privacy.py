"""Private text, and the click that lets a detail of it go to a search engine."""

import pytest

from standins import model_player
from standins.slack import ASKER, COLLEAGUE
from tests.e2e.office import MAY_I, WHEN, WIKI


def firm(office, name):
    """A company that the web knows, and a private thread that plans to buy it."""
    text = f"{name} Robotics was founded by Petra Lindqvist in 2014.\n{name} Robotics employs 320 people in Leeds."
    office.web.add_article(f"http://trade.example/{name.lower()}", f"{name} Robotics in profile", text)
    slack = office.slack
    return slack.say(f"We are buying {name} Robotics next month", channel=slack.add_channel(private=True))


def memo(name):
    return {"memo.txt": f"Confidential. The Tarn depot is managed by Ilse {name}. It employs 214 people.".encode()}


def test_a_name_from_a_discussion_needs_one_click_from_the_asker(office, slack):
    root = firm(office, "Quorvex")
    held = slack.wait_for_reply(slack.mention("who founded it?", thread=root), MAY_I)
    assert "founded Quorvex Robotics" in held.readable and not office.answers(root)
    slack.click(held, "Search", user=COLLEAGUE)
    slack.wait_for_reply(held, "Only the person who asked")
    assert not office.searches_with("Quorvex")

    slack.click(held, "Search")
    slack.click(held, "Search")
    assert "Lindqvist" in office.answer(held).readable
    assert "Allowed for this thread" in held.readable and not held.action_ids
    assert "320" in office.answer(slack.mention("how many people does it employ?", thread=root)).readable
    office.settle()
    assert len(office.answers(root)) == 2 and not slack.find(root, MAY_I)


def test_a_models_query_meets_the_same_gate(paying):
    slack, root = paying.slack, firm(paying, "Belvorin")
    search = model_player.call("search", query="Belvorin Robotics founder", goal="Who founded Belvorin Robotics?")
    paying.model.script([search], model_player.answer(status="not_found"))
    held = slack.wait_for_reply(slack.mention("who founded it?", thread=root), MAY_I)
    assert "Belvorin Robotics founder" in held.readable and not paying.searches_with("Belvorin")

    founded = "Belvorin Robotics was founded by Petra Lindqvist."
    paying.model.script([search], lambda seen: model_player.answer((founded, seen.holding("Lindqvist"))))
    slack.click(held, "Search")
    assert "Lindqvist" in paying.answer(held).readable


def test_a_refusal_is_remembered_and_the_askers_own_words_still_go(office, slack):
    root = firm(office, "Drelmont")
    held = slack.wait_for_reply(slack.mention("who founded it?", thread=root), MAY_I)
    slack.click(held, "Don't search")
    slack.wait_for(lambda: "Not sent" in held.readable)
    slack.mention("how many people does it employ?", thread=root)
    office.settle()
    assert "OK to search" in office.command("is this true?", thread=root).readable
    assert not office.searches_with("Drelmont") and not slack.find(root, MAY_I)
    assert "Lindqvist" in office.answer(slack.mention("who founded Drelmont Robotics?", thread=root)).readable


@pytest.mark.parametrize(
    ("name", "reply", "is_sent"), [("Vantrell", "Yep, go for it!", True), ("Osmerick", "no, don’t", False)]
)
def test_the_asker_may_type_the_decision(office, slack, name, reply, is_sent):
    root = firm(office, name)
    held = slack.wait_for_reply(slack.mention("who founded it?", thread=root), MAY_I)
    slack.wait_for_reply(slack.mention("yes", thread=root, user=COLLEAGUE), "Only the person who asked")
    slack.mention("ok", thread=root)
    office.settle()
    assert held.action_ids and not office.searches_with(name)
    slack.mention(reply, thread=root)
    office.settle()
    assert not held.action_ids and bool(office.searches_with(name)) == is_sent


def test_a_files_names_stay_private_in_follow_ups_deep_research_and_watches(office, slack):
    user = slack.add_user()
    first = office.answer(slack.dm("Who manages the Tarn depot?", user=user, files=memo("Brandtner")))
    assert "Ilse Brandtner" in first.readable and not slack.find(first.channel, MAY_I)
    slack.click(first, "Watch this answer", user=user)
    slack.wait_for_reply(first.channel, "comes only from what was attached")

    for text in ("and what is her salary?", "deep: and what is her background?"):
        held = slack.wait_for_reply(slack.dm(text, user=user), MAY_I)
        assert "Brandtner" in held.readable
    slack.click(first, "Dig deeper", user=user)
    office.settle()
    assert not office.searches_with("Brandtner")


def test_ordinary_questions_meet_no_click(either):
    slack = either.slack
    root = slack.say("Keep this quiet: Zentrava pays us $4,200,000.", channel=slack.add_channel(private=True))
    assert "1998" in either.answer(slack.mention(WHEN, thread=root)).readable
    assert "$420" in either.answer(slack.mention("and how much did it cost?", thread=root)).readable
    answer = either.answer(slack.mention("who designed the Harlow Bridge?", thread=root, files=memo("Holmqvist")))
    assert either.model or "Okafor" in answer.readable  # The stand-in model answers from what it is given.
    either.answer(slack.dm("fact check: The Harlow Bridge opened in 1998.", user=slack.add_user()))
    either.settle()
    assert not slack.find(root, MAY_I) and not either.searches_with("Zentrava")


def test_the_claims_of_an_internal_page_wait_for_the_asker(office, slack):
    url = f"http://{WIKI}/deal"
    office.web.add(url, "<title>Deal</title><article><p>Torvalen will close its Leeds office in 2031.</p></article>")
    question = slack.mention(f"fact check: {url}", channel=slack.add_channel(private=True))
    held = slack.wait_for_reply(question, MAY_I)
    assert "Torvalen" in held.readable and not office.searches_with("Torvalen")
    slack.click(held, "Search")
    office.answer(held)
    assert office.searches_with("Torvalen")


def test_a_watch_asks_before_it_searches_for_a_private_name(office, slack):
    root = firm(office, "Halbrisk")
    page = "<article><p>Halbrisk Robotics was founded by Petra Lindqvist in 2014.</p></article>"
    office.web.add(url := f"http://{WIKI}/targets", page)
    answer = office.answer(slack.mention(f"who founded it? {url}", thread=root))
    slack.click(answer, "Watch this answer", user=COLLEAGUE)
    slack.wait_for_reply(answer, "only the person who asked can allow")
    slack.click(answer, "Watch this answer")
    offer = slack.wait_for_reply(answer, "Every check would look for")
    assert offer.only_for == ASKER and "No watches" in office.command("watch list", thread=root).readable
    assert not office.searches_with("Halbrisk")

    slack.click(offer, "Search and watch")
    slack.wait_for_reply(answer, "only if a fact changes")
    slack.wait_for_reply(slack.mention("watch run 1", thread=root), "No change")
    office.command("watch delete 1", thread=root)


@pytest.mark.parametrize(
    ("firm_name", "text", "prompt", "button"),
    [("Zandrel", "who founded it?", MAY_I, "Search"), ("Ostrava", "is this true?", "OK to search", "Check them")],
)
def test_consent_that_meets_the_hourly_limit_can_be_given_again(office, slack, firm_name, text, prompt, button):
    root = firm(office, firm_name)
    asked = slack.wait_for_reply(slack.mention(text, thread=root), prompt)
    slack.wait_for_reply(slack.mention("What is 6 * 7?", channel=root.channel), "42")
    office.command("limits hourly=1", channel=root.channel)
    slack.click(asked, button)
    slack.wait_for_reply(asked, "limit of 1 question an hour")
    office.settle()
    assert asked.action_ids and not office.searches_with(firm_name)
    assert "Saved" in office.slash("limits hourly=9", root.channel, user=slack.add_user(admin=True)).readable
    slack.click(asked, button)
    office.answer(asked)
    assert office.searches_with(firm_name)
