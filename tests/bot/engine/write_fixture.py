"""Has this version write a database for later versions' migration tests: `python -m tests.bot.engine.write_fixture`.

Run it once for each release that changes the schema, and never replace an older one.
"""

import asyncio
import gzip
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.slack.blocks import actions
from bot.slack.events import HomeOpened
from standins.slack import ADMIN, ASKER, GENERAL
from standins.towers import is_spinning
from storage import Database, Question
from storage.inbox import InboxStore
from storage.threads import ThreadStore
from tests.bot.deployed_bot import staged
from tests.storage.old_versions import FIXTURES


def has_menu(message):
    return actions.MENU in message.action_ids


def use(stage, bot):
    """Leaves one question answered, one in flight and steered, one queued, a watch with a digest, a recall, and an
    audit that is watched."""
    slack = stage.slack
    answered = stage.ask()
    slack.click(stage.answer_to(answered), "thumbs_up")
    slack.wait_for_reply(slack.mention("limits searches=7", user=ADMIN), "7")
    news = "The Harbour Bridge reopened on Monday after repairs to its deck that took two years, the city said."
    stage.web.add_news(
        "harbour", "Harbour Bridge reopens after repairs", f"{news}\n{answered.tower.pages.popitem()[1]}"
    )
    slack.wait_for_reply(slack.mention("watch Harbour Bridge every day at 9:00"), "9:00")
    slack.mention("watch run 1")
    slack.wait_for(lambda: bot.records.query("SELECT 1 FROM watch_stories"))
    slack.wait_for_reply(slack.mention("What did we already find out about the Harbour Bridge?"), has_menu)
    stage.web.add_article("http://tolls.example/", "Tolls", "The toll for a lorry is $27 each way.")
    card = {"card.md": b"The toll for a lorry is $27 each way (http://tolls.example/)."}
    audit = slack.mention("audit this", files=card)
    slack.click(slack.wait_for_reply(audit, has_menu), actions.WATCH_ANSWER)
    slack.wait_for_reply(audit, "as watch 2")
    in_flight = stage.ask(hold=True)
    stage.wait_until_held(in_flight)
    slack.wait_for_reply(slack.say("only official sources", thread=in_flight), "Got it")
    slack.wait_for_reply(stage.ask(), is_spinning)
    slack.fail("chat.postMessage", 503, times=1000)
    slack.mention("watch run 1")
    slack.wait_for(lambda: bot.records.query("SELECT 1 FROM watch_checks"))
    bot.kill()


async def add_what_lasts_only_a_moment(data_dir):
    async with Database(None, data_dir) as database:
        event = HomeOpened(key="interaction:Ev1", user=ASKER)
        await InboxStore(database).add(event.key, event.lane, event.model_dump_json())
        claim = Question(channel=GENERAL, thread_ts="1.0", ts="1.0", user=ASKER, text="It is tall.", task="fact_check")
        await ThreadStore(database).propose(claim)


def main():
    with tempfile.TemporaryDirectory() as scratch, staged(Path(scratch)) as stage:
        bot = stage.deploy(concurrent_runs=1).start()
        use(stage, bot)
        asyncio.run(add_what_lasts_only_a_moment(bot.data_dir))
        folder = FIXTURES / bot.records.query("SELECT version_num FROM alembic_version")[0][0]
        folder.mkdir(parents=True)
        for file in bot.data_dir.glob("footnote*.db"):
            with closing(sqlite3.connect(file)) as connection:
                connection.execute("VACUUM")
            (folder / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
