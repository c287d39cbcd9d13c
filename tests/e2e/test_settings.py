import pytest

from standins.slack import ADMIN, ASKER, COLLEAGUE, OUTSIDER
from tests.e2e.office import WHEN


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("help", "compare Linear"),
        ("limits", "Searches per question: 12"),
        ("usage", "Today: 0 runs"),
        ("watch list", "watch"),
    ],
)
def test_commands_work_as_mention_slash_and_dm(office, slack, channel, command, expected):
    assert expected in office.command(command, channel=channel).readable
    private = office.slash(command, channel)
    assert expected in private.readable and private.only_for == ASKER
    slack.wait_for_reply(slack.dm(command, user=slack.add_user()), expected)


def test_anyone_lowers_a_limit_admins_raise_it_and_all_is_recorded(office, slack, channel):
    assert (
        "Searches per question: 3 (was 12, or 36 if deep)"
        in office.slash("limits searches=3 steps=6", channel).readable
    )
    assert "Only an admin" in office.command("limits searches=4 steps=2", channel=channel).readable
    assert "from 1 to 40" in office.command("limits searches=41", channel=channel, user=ADMIN).readable
    assert "Saved" in office.command("limits searches=40", channel=channel, user=ADMIN).readable
    shown = office.command("limits", channel=channel).readable
    assert "Searches per question: 40" in shown and "Steps per question: 6" in shown
    assert "Searches per question: 12" in office.command("limits", channel=slack.add_channel()).readable
    history = office.slash("limits history", channel).readable
    assert f"3 → 40, by @{ADMIN}" in history and f"12, or 36 if deep → 3, by @{ASKER}" in history


def test_nobody_is_an_admin_while_slack_cannot_say(office, slack, channel):
    slack.fail("users.info", 503, times=10)
    reply = office.command("limits searches=20", channel=channel, user=slack.add_user(admin=True))
    assert "Saved" not in reply.readable
    assert "Searches per question: 12" in office.command("limits", channel=channel).readable


def test_settings_reach_the_research(paying):
    slack = paying.slack
    channel = slack.add_channel()
    paying.command("limits block=span-weekly.example context=“we haul timber to Skerry” depth=quick", channel=channel)
    answer = paying.answer(slack.mention(WHEN, channel=channel))
    assert answer.links and "span-weekly" not in str(answer.links)
    assert "we haul timber to Skerry" in paying.model.research_requests[-1].text


def test_the_hourly_limit_is_for_each_person(office, slack, channel):
    office.command("limits hourly=1", channel=channel)
    slack.wait_for_reply(slack.mention("what is 2 + 2?", channel=channel), "4")
    assert "1 question an hour" in office.command("what is 2 + 3?", channel=channel).readable
    slack.wait_for_reply(slack.mention("what is 20 + 3?", channel=channel, user=COLLEAGUE), "23")


def test_the_dialog_checks_values_and_saves_only_what_was_touched(office, slack, channel):
    slack.click(office.command("limits", channel=channel), "Change…")
    dialog = slack.wait_for(slack.modal)
    office.command("limits steps=2", channel=channel, user=COLLEAGUE)
    slack.wait_for_acks(slack.submit(dialog, {"searches": "20", "cost": "lots"}))
    assert "Only an admin" in dialog.errors["searches"] and "$5.00" in dialog.errors["cost"]
    slack.submit(dialog, {"searches": "5", "depth": "Quick", "prefer": "gov.uk"})
    slack.wait_for_reply(channel, "Preferred sites: gov.uk")
    shown = office.command("limits", channel=channel).readable
    assert all(text in shown for text in ("Searches per question: 5", "Steps per question: 2", "depth: quick"))


def test_outsiders_cannot_ask(office, slack):
    shared = slack.add_channel(shared=True)
    question = slack.mention("Who owns Brightmoor?", channel=shared, user=OUTSIDER)
    slack.wait_for_reply(question, "only take requests from members")
    office.settle()
    assert not office.stores("Brightmoor")
    slack.mention("usage", channel=shared)
    slack.wait_for_reply(shared, "Usage here")


def test_a_channel_is_held_to_sites_by_command_or_dialog(office, slack, channel):
    saved = office.command("limits only=gov.example, who.example block=who.example", channel=channel).readable
    assert "Only these sites: gov.example, who.example (was any site)" in saved and "not used: who.example" in saved
    assert "held to gov.example, who.example" in office.answer(slack.mention(WHEN, channel=channel)).readable
    slack.click(office.command("limits", channel=channel), "Change…")
    slack.submit(slack.wait_for(slack.modal), {"only": "gov.example"})
    slack.wait_for_reply(channel, "Only these sites: gov.example (was")
    assert "gov.example, who.example → gov.example" in office.slash("limits history", channel).readable
