"""Guests, and channels that another organisation reads."""

import pytest

from standins.slack import ADMIN, ASKER, COLLEAGUE
from tests.e2e.office import WHEN, WIKI

PLAN = f"http://{WIKI}/plan"
ASKED = f"When does the Wexcombe depot close? {PLAN}"


@pytest.fixture
def guest(slack):
    return slack.add_user(guest=True)


@pytest.fixture
def wiki(office):
    office.web.add(PLAN, "<title>Plan</title><article><p>The Wexcombe depot closes on 9 May 2031.</p></article>")


def test_internal_pages_are_for_full_members_where_no_outsider_reads(office, slack, channel, guest, wiki):
    shared, visits = slack.add_channel(shared=True), office.web.requests.count(PLAN)
    for where in ({"channel": channel, "user": guest}, {"channel": shared, "user": ADMIN}):
        assert "only for full members" in office.answer(slack.mention(ASKED, **where)).readable
        assert "only for full members" in office.command(f"watch {PLAN} daily", **where).readable
    assert office.web.requests.count(PLAN) == visits

    answer = office.answer(slack.mention(ASKED, channel=channel))
    assert "9 May 2031" in answer.readable
    slack.click(answer, "Watch this answer", user=guest)
    slack.wait_for_reply(answer, "only for full members")
    assert "No watches" in office.command("watch list", channel=channel).readable


def test_a_guest_changes_nothing_of_others(office, slack, channel, guest):
    office.command("limits context=“we plan to leave Skerry”", channel=channel, user=ADMIN)
    office.command("watch harbour tolls weekly", channel=channel, user=ADMIN)
    for text in ("limits context=tea daily=0", "limits reset", "watch change 1 hourly", "watch pause 1", "watch run 1"):
        assert "Guests cannot" in office.command(text, channel=channel, user=guest).readable
    office.command("watch delete 1", channel=channel, user=guest)
    assert "leave Skerry" in office.command("limits", channel=channel).readable
    assert "Every Monday" in office.command("watch list", channel=channel).readable

    for text in ("limits", "limits history", "usage"):
        shown = office.slash(text, channel, user=guest).readable
        assert "leave Skerry" not in shown and "$100" not in shown
    assert "watch 2" in office.command("watch ferry fares weekly", channel=channel, user=guest).readable
    assert "paused" in office.command("watch pause 2", channel=channel, user=guest).readable
    office.command("watch delete 1", channel=channel, user=ADMIN)


@pytest.mark.parametrize("texts", [[WHEN], ["watch the Harlow Bridge weekly", "watch run 1"]])
@pytest.mark.parametrize(("is_guest", "shared"), [(False, False), (True, False), (False, True)])
def test_a_model_gets_the_standing_context_only_for_members_where_no_outsider_reads(paying, texts, is_guest, shared):
    slack = paying.slack
    channel, seen = slack.add_channel(shared=shared), len(paying.model.requests)
    saved = paying.slash("limits context=“we plan to sell Ansel Freight”", channel)
    for reply in (saved, paying.slash("limits", channel)):
        assert ("is not used here" in reply.readable) == shared
    user = slack.add_user(guest=is_guest)
    for text in texts:
        paying.command(text, channel=channel, user=user)
        paying.settle()
    slack.wait_for(lambda: not paying.rows("select 1 from watch_checks"), what="the check to end")
    prompts = [request.text for request in paying.model.requests[seen:]]
    assert prompts and any("Ansel Freight" in prompt for prompt in prompts) == (not is_guest and not shared)


@pytest.mark.parametrize("text", ["limits", "limits context=“we undercut Paylo”", "usage", "watch list"])
def test_the_teams_affairs_are_a_private_reply_where_outsiders_read(office, slack, text):
    shared = slack.add_channel(shared=True)
    slack.mention(text, channel=shared)
    office.settle()
    assert [message.only_for for message in slack.messages(shared)] == [ASKER]


def test_asking_in_a_thread_gives_no_right_to_end_its_watch(office, slack, channel, guest):
    answer = office.answer(slack.mention(WHEN, channel=channel))
    slack.click(answer, "Watch this answer")
    slack.wait_for_reply(answer, "only if a fact changes")
    for user, told in ((guest, "cannot delete other people's"), (COLLEAGUE, "is somebody else's")):
        slack.wait_for_reply(slack.mention("1+1", thread=answer, user=user), "2")
        office.settle()
        slack.wait_for_reply(slack.mention("forget", thread=answer, user=user), told)
        assert "Harlow Bridge" in office.command("watch list", channel=channel).readable
    office.command("watch delete 1", channel=channel)


def test_a_forget_that_was_refused_changes_nothing(paying):
    slack = paying.slack
    root = slack.say("Our lorries cross at dawn.", channel=slack.add_channel(), user=COLLEAGUE)
    paying.answer(slack.mention(WHEN, thread=root))
    assert "Only somebody who asked" in paying.command("forget", thread=root, user=slack.add_user(guest=True)).readable
    paying.answer(slack.mention("how much did the Harlow Bridge cost?", thread=root))
    assert "Our lorries cross" in paying.model.research_requests[-1].text
