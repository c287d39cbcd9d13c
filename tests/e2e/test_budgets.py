"""The admin who pays the bill."""

import asyncio
from datetime import UTC, datetime

import pytest

from standins.slack import ADMIN, ASKER, GENERAL
from storage import Caps, Database, Ledger
from tests.e2e.office import QUEUED, WHEN, open_office

COMPARE = "Compare Paylo and Wagewise on price and SSO"


def test_a_spent_day_answers_simple_questions_locally_and_lets_harder_ones_wait(paying):
    slack = paying.slack
    channel = slack.add_channel()
    paying.command("limits daily=0", channel=channel)
    calls = len(paying.model.requests)
    simple = paying.answer(slack.mention(WHEN, channel=channel))
    assert "1998" in simple.readable and "budget" in simple.readable

    hard = slack.mention(COMPARE, channel=channel)
    slack.click(slack.wait_for_reply(hard, "Wait for the budget"), "Wait for the budget")
    waiting = slack.wait_for_reply(hard, "Waiting until there is budget")
    assert len(paying.model.requests) == calls
    paying.command("limits daily=$5", channel=channel, user=ADMIN)
    assert "$12" in paying.answer(waiting).readable
    usage = paying.command("usage", channel=channel).readable
    assert "Today: 3 runs" in usage and "$0.00 of $5.00" not in usage


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    env = {
        "FOOTNOTE_CHANNELS": GENERAL.lower(),
        "FOOTNOTE_ADMINS": ASKER,
        "FOOTNOTE_MONTHLY_BUDGET": "10",
        "FOOTNOTE_CEILING_SEARCHES": "20",
        "FOOTNOTE_QUEUE_SIZE": "1",
    }
    with open_office(tmp_path_factory.mktemp("strict"), **env) as office:
        yield office
        assert office.slack.mistakes == []


def test_the_operator_restricts_channels_and_names_admins(strict):
    slack = strict.slack
    assert "not switched on for this channel" in strict.command(WHEN, channel=slack.add_channel()).readable
    slack.wait_for_reply(slack.dm(WHEN), "not switched on for direct messages")
    assert "from 1 to 20" in strict.command("limits searches=21").readable
    assert "Saved" in strict.command("limits searches=20").readable


def test_past_the_queue_size_a_question_is_politely_refused(strict):
    with strict.held_question(GENERAL) as question:
        strict.slack.wait_for_reply(strict.slack.say("who designed it?", thread=question), QUEUED)
        assert "ask again in a few minutes" in strict.command(WHEN).readable
        strict.slack.say("stop", thread=question)
        strict.settle()


def test_admins_are_warned_once_at_80_percent(strict):
    async def spend(usd):
        async with Database(None, strict.bot.data_dir) as database:
            await Ledger(database).reserve("earlier", GENERAL, usd, Caps(), datetime.now(UTC))

    slack = strict.slack
    asyncio.run(spend(8.0))
    for admin in (ASKER, ADMIN):
        slack.wait_for_reply(slack.dm_channel(admin), "$8.00 of $10.00")
    assert "$8.00 of $10.00 this month (80%)" in strict.command("usage").readable
    assert len(slack.messages(slack.dm_channel(ADMIN))) == 1
