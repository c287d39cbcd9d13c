"""The real sender and Slack client against the stand-in's faults."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine.options import EngineOptions
from bot.engine.patience import repeat
from bot.engine.slack_link import TokenWatch
from bot.service import Identity, Service
from bot.slack.blocks import render_notice
from bot.slack.outbox import Priority
from bot.slack.outbox_calls import SlackCalls
from bot.slack.outbox_sender import Sender
from storage import Database
from tests.standins.postgres import shared_postgres
from tests.standins.slack import ASKER, BOT_TOKEN, GENERAL, StandinSlack

HELLO = render_notice("Hello there")


@pytest.fixture
def slack():
    with StandinSlack() as standin:
        yield standin


@asynccontextmanager
async def sending(slack, url, worker="local", pace=100):
    async with Database(url) as database, aiohttp.ClientSession() as session:
        client = AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, session=session, retry_handlers=[])
        service = Service(EngineOptions(slack_pace=pace), database, None, client, Identity())
        sender = Sender(service, SlackCalls(client, session), worker, TokenWatch(service).refused)
        task = asyncio.create_task(repeat(sender.turn, 0.1, service.outbox.changed))
        yield service
        task.cancel()
        await asyncio.wait([task])
        await sender.finish(5)


@pytest.fixture
async def service(slack, tmp_path):
    async with sending(slack, f"sqlite:///{tmp_path}/footnote.db") as running:
        yield running


async def delivered(service, *keys):
    async with asyncio.timeout(90):
        return [await service.outbox.wait(key) for key in keys]


async def test_each_passing_fault_leaves_exactly_one_message(slack, service):
    faults = ["ratelimited", 500, 503, "lost_request", "lost_reply", "error_after_success"]
    threads = {fault: slack.say("question") for fault in faults}
    injected = [
        slack.fail("chat.postMessage", fault, when=lambda args, ts=thread.ts: args.get("thread_ts") == ts)
        for fault, thread in threads.items()
    ]
    for fault, thread in threads.items():
        await service.outbox.post(str(fault), GENERAL, HELLO, thread.ts)
    results = await delivered(service, *map(str, faults))
    assert [[reply.ts for reply in slack.replies(thread)] for thread in threads.values()] == [[r.ts] for r in results]
    assert all(fault.hits for fault in injected)
    assert not any(message.unfurls for message in slack.messages())


async def test_a_lost_reply_doubles_no_digest_or_file(slack, service):
    thread = slack.say("question")
    slack.fail("chat.postMessage", "lost_reply")
    slack.fail("files.completeUploadExternal", "lost_reply")
    await service.outbox.post("digest", GENERAL, HELLO, priority=Priority.DIGEST)
    await service.outbox.upload("export", GENERAL, thread.ts, "evidence.csv", b"a,b\n")
    assert all(result.delivered for result in await delivered(service, "digest", "export"))
    assert len(slack.messages()) == 2
    assert [file.data for reply in slack.replies(thread) for file in reply.files] == [b"a,b\n"]


async def test_a_direct_message_that_was_doubled_is_taken_back(slack, service):
    slack.fail("chat.postMessage", "lost_reply")
    await service.outbox.post("warning", ASKER, HELLO)
    (result,) = await delivered(service, "warning")
    assert [(each.channel, each.ts) for each in slack.messages(slack.dm_channel())] == [(result.channel, result.ts)]


async def test_a_post_is_known_by_its_words_where_metadata_is_not_kept(slack, service):
    thread = slack.say("question")
    slack.fail("chat.postMessage", "lost_reply", when=lambda args: args.pop("metadata"))
    await service.outbox.post("answer", GENERAL, HELLO, thread.ts)
    await delivered(service, "answer")
    assert [reply.metadata for reply in slack.replies(thread)] == [None]


async def test_an_answer_is_sent_even_if_the_thread_may_not_be_read(slack, service):
    thread = slack.say("question")
    slack.fail("conversations.replies", "access_denied", times=99)
    await service.outbox.post("answer", GENERAL, HELLO, thread.ts, maybe_sent=True)
    await delivered(service, "answer")
    assert [reply.blocks != [] for reply in slack.replies(thread)] == [True]


async def test_progress_whose_first_post_was_lost_is_still_closed(slack, service):
    thread = slack.say("question")
    slack.fail("chat.postMessage", "lost_reply")
    await service.outbox.show("progress", GENERAL, thread.ts, render_notice("Searching"))
    await slack.until(lambda: slack.replies(thread))
    await service.outbox.close("progress", render_notice("Done"))
    await service.outbox.post("answer", GENERAL, HELLO, thread.ts, Priority.ANSWER)
    await delivered(service, "answer", "progress")
    assert [reply.readable for reply in slack.replies(thread)] == ["Done", "Hello there"]


async def test_rejected_blocks_fall_back_to_plain_text(slack, service):
    thread = slack.say("question")
    await service.outbox.show("progress", GENERAL, thread.ts, render_notice("Searching"))
    await delivered(service, "progress")
    slack.reject_blocks()
    await service.outbox.close("progress", render_notice("Done"))
    await service.outbox.post("answer", GENERAL, render_notice(["<!channel> 330 m"]), thread.ts, Priority.ANSWER)
    await delivered(service, "answer", "progress")
    done, answer = slack.replies(thread)
    assert (done.readable, done.blocks, answer.blocks, answer.pings) == ("Done", [], [], [])
    assert "330 m" in answer.readable


async def test_an_archived_channel_is_given_up_and_holds_up_no_other(slack, service):
    closed = slack.add_channel()
    slack.archive(closed)
    await service.outbox.post("closed", closed, HELLO)
    await service.outbox.post("open", GENERAL, HELLO)
    refused, sent = await delivered(service, "closed", "open")
    assert (refused.channel_closed, sent.delivered, len(slack.calls_to("chat.postMessage"))) == (True, True, 2)


async def test_a_reply_to_a_deleted_message_does_not_stay_in_the_channel(slack, service):
    slack.delete(thread := slack.say("question"))
    await service.outbox.post("answer", GENERAL, HELLO, thread.ts)
    assert (await delivered(service, "answer"))[0].error == "thread_not_found"
    assert slack.messages() == []


async def test_a_revoked_token_halts_sending_and_loses_nothing(slack, service):
    slack.revoke_token()
    await service.outbox.post("answer", GENERAL, HELLO)
    assert "SLACK_BOT_TOKEN (token_revoked)" in await slack.until(lambda: service.halted)
    slack.heal()
    await TokenWatch(service).check()
    await delivered(service, "answer")
    assert (len(slack.messages()), len(slack.calls_to("chat.postMessage"))) == (1, 2)


async def test_two_workers_send_everything_once_and_in_order_through_chaos(slack):
    url, threads = shared_postgres().new_database(), [slack.say("question") for _ in range(8)]
    slack.chaos(0.15, seed=1)
    async with sending(slack, url, "one") as one, sending(slack, url, "two") as two:
        keys = {f"{thread.ts}:{number}": (thread, number) for thread in threads for number in range(3)}
        for key, (thread, number) in keys.items():
            for service in (one, two):
                await service.outbox.post(key, GENERAL, render_notice(f"part {number}"), thread.ts)
        await delivered(one, *keys)
    for thread in threads:
        assert [reply.readable for reply in slack.replies(thread)] == ["part 0", "part 1", "part 2"]
