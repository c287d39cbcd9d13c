"""The whole bot, with a clock that the tests move."""

import pytest
from prometheus_client import REGISTRY

from agent.digests.subject import Subject
from bot.slack.blocks import actions
from bot.slack.blocks.watches import render_answer_offer
from bot.slack.handlers.watch_answer import AnswerWatch
from bot.slack.outbox.outbox import Outbox
from bot.watches.parsing.conditions import split_condition
from bot.watches.parsing.schedules import split_schedule
from bot.watches.schedule import Schedule
from bot.watches.watch import WatchSpec
from standins.news import FACTORY, OFF_TOPIC, RECALL, RECALL_FINE, RECALL_RETOLD
from standins.slack import ADMIN, ASKER, COLLEAGUE
from standins.web import Reply
from storage import run_id_for
from tests.agent.digests.pages.reading import markup
from tests.agent.digests.test_figures import plans

pytestmark = pytest.mark.asyncio(loop_scope="module")

WATCH = "watch Zephyr Motors every day at 9:00 UTC"


def is_answer(message):
    return actions.MENU in message.action_ids


async def test_a_week_of_digests(office):
    slack, web = office.slack, office.web
    web.add_article("http://wire.example/recall", *RECALL, office.today)
    web.add_article("http://sail.example/wind", *OFF_TOPIC, office.today)
    await office.say(WATCH, "Next run: Mon 2 Jun, 9:00")
    await office.wait(hours=2)
    assert office.posts == []

    await office.wait(hours=1)
    (first,) = office.posts
    assert RECALL[0] in first.readable and "regatta" not in first.readable and "local reasoner" in first.readable
    assert "a faulty valve can weaken" in slack.find(first, lambda reply: reply.table).readable

    web.add_article("http://copy.example/a", "Vans called back", RECALL[1], "2025-06-03")
    web.add_article("http://wire.example/recall-v2", *RECALL, "2025-06-03")
    web.add_article("http://other.example/brakes", *RECALL_RETOLD, "2025-06-03")
    await office.wait(days=1)
    assert office.posts == [first]
    await office.say("watch list", "Last check Tue 3 Jun, 9:00: Nothing new.")

    web.add_article("http://wire.example/fine", *RECALL_FINE, "2025-06-04")
    web.add_article("http://auto.example/porto", *FACTORY, "2025-06-07")
    await office.wait(days=6)
    _, caught_up = office.posts
    assert f"Update: {RECALL_FINE[0]}" in caught_up.readable.replace("*", "") and FACTORY[0] in caught_up.readable
    assert caught_up.readable.count("Update:") == 1
    assert any(first.ts.replace(".", "") in str(link) for link in caught_up.links)

    web.clear()
    answer = await office.say("how many jobs will the factory create?", is_answer, thread=caught_up)
    assert "900 jobs" in answer.readable
    answer = await office.say("how many jobs will the factory create?", is_answer, thread=first)
    assert "900 jobs" in answer.readable


async def test_failure_is_told_once_and_so_is_recovery(office):
    await office.say(WATCH, "watch 1")
    office.web.search_reply = Reply(status=500)
    await office.wait(hours=3)
    assert office.posts == []
    assert "Nothing new" not in (await office.say("watch list", "Could not check the web")).readable
    for _ in range(3):
        await office.wait(days=1)
    (told,) = office.posts
    assert "the last 2 checks failed" in told.readable

    office.web.search_reply = None
    office.web.add_article("http://wire.example/recall", *RECALL, "2025-05-27")
    await office.wait(days=1)
    await office.wait(days=1)
    _, digest, recovery = office.posts
    assert RECALL[0] in digest.readable and "working again" in recovery.readable


async def test_a_story_counts_only_once_it_is_delivered(office):
    office.web.add_article("http://wire.example/recall", *RECALL, office.today)
    await office.say(WATCH, "watch 1")
    office.slack.fail("chat.postMessage", "is_archived")
    await office.wait(hours=3)
    assert office.posts == []
    await office.say("watch list", "Paused: the channel was archived")
    await office.say("watch resume 1", "resumed")
    await office.wait(days=1)
    assert RECALL[0] in office.posts[0].readable


@pytest.mark.parametrize(("mishap", "reason"), [("archive", "archived"), ("kick", "no longer post")])
async def test_even_a_quiet_watch_pauses_in_a_channel_that_is_gone(office, mishap, reason):
    office.channel = office.slack.add_channel(private=mishap == "kick")
    await office.say(WATCH, "watch 1")
    getattr(office.slack, mishap)(office.channel)
    await office.wait(hours=3)
    watch = await office.watch()
    assert watch.state == "paused" and reason in watch.pause_reason and office.web.queries == []
    await office.hear(office.slack.dm_channel(ASKER), reason)


async def test_watches_that_fall_due_together_show_as_a_backlog(office):
    def backlog_is(count):
        return office.slack.until(lambda: REGISTRY.get_sample_value("footnote_unfinished_checks") == count)

    await office.say(WATCH, "watch 1")
    await office.say("watch ferries daily at 9:00 UTC", "watch 2")
    office.web.search_reply = Reply('{"results": []}', delay=0.5)
    office.clock.advance(hours=3)
    await backlog_is(2)
    await office.wait()
    await backlog_is(0)


async def test_managing_watches(office):
    slack = office.slack
    berliner = slack.add_user(tz="Europe/Berlin")
    await office.say("watch Zephyr Motors daily", "every day at 9:00 (Europe/Berlin)", user=berliner)
    await office.say("Watch  zephyr motors every day", "I already watch")
    await office.say("watch change 1 weekdays at 5pm", "every weekday at 17:00 (Europe/Berlin)")
    await office.say("watch fusion weekly", "watch 2")
    await office.say("watch <!channel> tea weekly", "watch 3")
    await office.say("watch coffee weekly", "limit of 3")
    await office.say("watch delete 2", "Only the person who made", user=COLLEAGUE)
    await office.say("watch delete 2", "deleted", user=ADMIN)
    await office.say("watch pause 2", "There is no watch 2")
    await office.say("watch coffee weekly", "watch 4")
    await office.say("watch pause 1", "paused")
    await office.wait(days=1)
    assert "coffee" in office.web.queries and "Zephyr Motors" not in office.web.queries
    asked = slack.mention("watch run 1", channel=office.channel)
    await office.hear(asked, "Nothing new.")
    assert not any(message.pings for message in slack.messages(office.channel))

    slack.open_home(ASKER)
    home = await slack.until(lambda: slack.home(ASKER))
    assert "coffee" in home.readable and "Zephyr" not in home.readable.partition("Your watches")[2]
    slack.click(home, "Pause")
    await slack.until(lambda: "Paused" in slack.home(ASKER).readable)
    assert (await office.watch(3)).state == "paused"


async def test_free_words_get_a_choice(office):
    slack = office.slack
    office.web.add_article("http://wire.example/recall", *RECALL, office.today)
    offer = await office.say("每天8点监控Zephyr Motors", "每天 8:00")
    slack.click(offer, "创建关注")
    slack.click(offer, "创建关注")
    await office.hear(offer, "编号为 1")

    slack.slash("keep an eye on the Zephyr Motors recall", channel=office.channel)
    slack.click(await office.hear(office.channel, lambda message: message.only_for), "Answer once")
    await office.hear(office.channel, is_answer)
    assert "2." not in (await office.say("watch list", "1. Zephyr")).readable


async def test_answer_once_can_be_pressed_again_after_the_hourly_limit_refused_it(office):
    slack = office.slack
    await office.say("What is 6 * 7?", "42")
    await office.say("limits hourly=1", "Saved")
    offer = await office.say("keep an eye on the Zephyr Motors recall", "Answer once")
    slack.click(offer, "Answer once")
    await office.hear(offer, "limit of 1 question an hour")
    await office.say("limits hourly=9", "Saved", user=slack.add_user(admin=True))
    slack.click(offer, "Answer once")
    await office.hear(offer, is_answer)


async def test_a_watched_answer_corrects_itself(office):
    slack, web = office.slack, office.web
    url, title = "http://zephyr.example/courier", "The Zephyr Courier van"
    page = "{}\nThe van is built in Leeds and carries two pallets. It is sold through dealers across the country."
    web.add_article(url, title, page.format("The Zephyr Courier van costs $31,000."))
    answer = await office.say("How much does the Zephyr Courier van cost?", is_answer)
    assert "31,000" in answer.readable
    slack.click(answer, "Watch this answer")
    confirmation = await office.hear(answer, "only if a fact changes")

    web.add_article(url, title, page.format("The price of the Zephyr Courier van is 31,000 dollars."))
    await office.wait(hours=3)
    assert (await office.watch()).result == "No change."
    web.clear()
    await office.wait(days=1)
    assert (await office.watch()).result.startswith("Could not check: I found no source")
    assert slack.replies(confirmation) == []

    web.add_article(url, title, page.format("The Zephyr Courier van costs $28,500."))
    await office.wait(days=1)
    await office.wait(days=1)
    (correction,) = slack.replies(confirmation)
    assert "Was: $31,000" in correction.readable and "28,500" in correction.readable and correction.table

    await office.say("forget", "Forgotten", thread=answer)
    await office.say("watch list", "No watches")


async def test_a_figure_is_silent_until_it_crosses_and_has_a_chart(office):
    slack, url = office.slack, "http://acme.example/pricing"
    office.web.add(url, markup(plans()))
    await office.say(f"watch {url} daily at 9 UTC, tell me if the Pro price falls below $20", "falls below $20")
    await office.wait(hours=3)
    assert "Pro: $24 a month" in office.posts[0].readable
    for price in ("$22", "$19", "$18"):
        office.web.add(url, markup(plans(f"{price} a month")))
        await office.wait(days=1)
    _, alert = office.posts
    assert "fell below $20. It is now $19 a month, from $22" in alert.readable and alert.table
    shown = await office.say("watch show 1", "2025-06-05 09:00: $18 a month")
    (chart,) = (block["chart"] for block in shown.blocks if block["type"] == "data_visualization")
    assert [point["value"] for point in chart["series"][0]["data"]] == [24, 22, 19, 18]

    guest = slack.add_user(guest=True)
    await office.say(f"watch {url} daily, tell me if the Pro price falls below $5", "Guests cannot", user=guest)
    await office.say("watch change 1 everything", "Guests cannot", user=guest)
    office.web.add(url, markup(plans(name="")))
    await office.wait(days=1)
    await office.wait(days=1)
    (lost,) = office.posts[2:]
    assert "no longer find “Pro”" in lost.readable


async def test_a_recurring_report_can_be_exported_and_asked_about(office):
    slack = office.slack
    office.web.add_article("http://wire.example/recall", *RECALL, office.today)
    await office.say("watch deep: Zephyr Motors recall daily at 9 UTC", "leads with what changed")
    await office.wait(hours=3)
    office.web.add_article("http://wire.example/fine", *RECALL_FINE, "2025-06-03")
    await office.wait(days=1)
    _, second = office.posts
    assert "What changed since 2025-06-02" in second.readable
    report = await office.hear(second, is_answer)
    slack.click(report, "Export as Markdown")
    assert b"What changed since" in (await office.hear(second, lambda message: message.files)).files[0].data
    office.web.clear()
    await office.say("how many vans were recalled?", is_answer, thread=second)


async def test_an_offer_under_an_answer_carries_its_schedule_and_condition(office):
    slack, url, title = office.slack, "http://zephyr.example/courier", "The Zephyr Courier van"
    page = (
        "The Zephyr Courier van costs {}.\nThe van is built in Leeds, and is sold through dealers across the country."
    )
    office.web.add_article(url, title, page.format("$31,000"))
    asked = slack.mention("How much does the Zephyr Courier van cost?", channel=office.channel)
    await office.hear(asked, is_answer)
    wanted = AnswerWatch(
        run_id=run_id_for(office.channel, asked.ts),
        requested=split_schedule("daily at 8")[0],
        condition=split_condition("tell me if it drops below $30k")[0],
    )
    spec = WatchSpec(subject=Subject(condition=wanted.condition), schedule=wanted.requested.applied_to(Schedule()))
    message = render_answer_offer(spec, wanted.button_value)
    await Outbox(office.watches.database).post("offer", office.channel, message, asked.ts)
    offer = await office.hear(asked, "every day at 8:00 (UTC)?")
    assert "falls below $30k" in offer.readable
    slack.click(offer, "Create the watch")
    await office.hear(asked, "every day at 8:00 (UTC), as watch 1")
    await office.wait(hours=2)
    office.web.add_article(url, title, page.format("$28,500"))
    await office.wait(days=1)
    await office.hear(asked, "It is now $28,500")
