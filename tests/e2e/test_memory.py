"""What a channel found out stays in it, and goes when it is deleted."""

from tests.e2e.office import WIKI
from tests.e2e.test_deletion import add_bridge

NOTHING = "kept nothing"


def recall(slack, about, **where):
    return slack.mention(f"What did we already find out about {about}?", **where)


def test_a_recall_links_its_threads_stays_in_its_channel_and_is_forgotten_with_them(either):
    slack, channel = either.slack, either.slack.add_channel()
    add_bridge(either, "Quenby")
    asked = slack.mention("When did the Quenby Bridge open?", channel=channel)
    either.answer(asked)
    searches, question = len(either.web.queries), recall(slack, "the Quenby Bridge opening", channel=channel)
    told = either.answer(question)
    assert "1961" in told.readable and "earlier today" in told.readable and len(either.web.queries) == searches
    assert any(url.endswith(f"{channel}/p{asked.ts.replace('.', '')}") for url, _ in told.links)
    elsewhere = recall(slack, "Quenby", channel=slack.add_channel())
    slack.wait_for_reply(elsewhere, NOTHING)
    again = slack.mention("When was the Quenby Bridge opened?", channel=channel)
    assert "Asked here earlier today; the answer" in either.answer(again).readable

    slack.wait_for_reply(slack.mention("forget", thread=asked), "Forgotten")
    either.settle()
    assert not either.rows("select 1 from runs where channel = ? and thread_ts != ?", channel, again.ts)
    assert either.rows("select report like '%Asked here%' from runs where channel = ?", channel) == [(0,)]


def test_with_nothing_kept_a_button_starts_the_research(office, slack, channel):
    nothing = slack.wait_for_reply(recall(slack, "Salarix", channel=channel), NOTHING)
    slack.click(nothing, "Research it")
    assert "$15" in office.answer(nothing).readable


def test_words_that_are_edited_out_are_recalled_no_more_and_a_guest_gets_no_internal_page(office, slack, channel):
    url = f"http://{WIKI}/yards"
    office.web.add(url, "<title>Yards</title><article><p>The Ombrel yard closes on 9 May 2031.</p></article>")
    asked = slack.mention(f"When does the Ombrel yard close? {url}", channel=channel)
    office.answer(asked)
    slack.invite(channel, guest := slack.add_user(guest=True))
    slack.wait_for_reply(recall(slack, "the Ombrel yard", channel=channel, user=guest), NOTHING)
    assert "2031" in office.answer(recall(slack, "the Ombrel yard", channel=channel)).readable

    slack.edit(asked, "When does the yard close?")
    office.settle()
    assert office.rows("select count(*) from runs where channel = ? and report like '%2031%'", channel) == [(1,)]
    slack.wait_for_reply(recall(slack, "the Ombrel yard", channel=channel), NOTHING)
