"""A backup is behind Slack. Whatever the original sent since is not sent again, whichever work it stems from."""

import pytest

from bot.slack.blocks import render_notice
from standins.slack import ASKER, GENERAL, StandinSlack
from storage import Database, transfer
from storage.outbox import Priority
from tests.bot.slack.outbox.running_sender import HELLO, delivered, sending


@pytest.fixture
def slack():
    with StandinSlack() as standin:
        yield standin


async def test_work_that_is_done_again_after_a_restore_posts_only_what_is_new(slack, tmp_path):
    url, backup = f"sqlite:///{tmp_path}/footnote.db", tmp_path / "backup.db"
    thread, unanswered = slack.say("question"), slack.say("question")

    async def work(outbox, news):
        await outbox.post("answer:0", GENERAL, HELLO, thread.ts, Priority.ANSWER)
        await outbox.post("answer:1", GENERAL, render_notice("More"), thread.ts, Priority.ANSWER)
        await outbox.upload("export", GENERAL, thread.ts, "evidence.csv", b"a,b\n")
        await outbox.post("warning", ASKER, HELLO)
        await outbox.post("same digest", GENERAL, render_notice("A story"), priority=Priority.DIGEST)
        await outbox.post("grown digest", GENERAL, render_notice(news), priority=Priority.DIGEST)
        return ["answer:0", "answer:1", "export", "warning", "same digest", "grown digest"]

    async with sending(slack, url) as sender:
        await transfer.back_up(sender.database, backup)
        await sender.outbox.show("progress", GENERAL, thread.ts, render_notice("Searching"))
        await delivered(sender, "progress")
        await delivered(sender, *await work(sender.outbox, "One story"))
    async with Database(url) as database:
        await transfer.load(backup, database, replace=True)

    async with sending(slack, url) as sender:
        async with sender.database.write():
            await sender.outbox.show("progress", GENERAL, thread.ts, render_notice("Searching"))
            await sender.outbox.close("progress", render_notice("Done"))
        keys = await work(sender.outbox, "Two stories")
        await sender.outbox.post("other answer", GENERAL, HELLO, unanswered.ts, Priority.ANSWER)
        assert all(result.delivered for result in await delivered(sender, *keys, "progress", "other answer"))

    in_thread = sorted(reply.readable for reply in slack.replies(thread))
    assert in_thread == ["(file evidence.csv)", "Done", "Hello there", "More"]
    assert [each.readable for each in slack.messages() if not each.thread_ts] == ["A story", "One story", "Two stories"]
    assert (len(slack.replies(unanswered)), len(slack.messages(slack.dm_channel()))) == (1, 1)
    assert len(slack.calls_to("conversations.replies")) == 2
