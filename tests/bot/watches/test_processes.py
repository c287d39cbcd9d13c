"""Real processes. Their clocks are the wall's, so a watch is made due by creating it in the past."""

import asyncio
import json
import threading
from datetime import UTC, datetime, timedelta

from agent.digests.subject import Followed, Subject
from bot.watches.manager import WatchManager
from bot.watches.options import WatchOptions
from bot.watches.schedule import PartialSchedule, Schedule
from bot.watches.watch import WatchSpec
from standins.deployment import Deployment
from standins.postgres import shared_postgres
from standins.slack import GENERAL, StandinSlack
from standins.web import Reply, StandinWeb, article_html
from storage import Database

PRICING = "http://acme.example/pricing"


def pricing(price):
    text = (
        f"The Team plan costs {price} for each seat, and includes single sign-on.\nThe Free plan is for three people."
    )
    return article_html("Pricing", text + "\nEvery plan keeps a year of history for all of your documents and notes.")


async def test_a_digest_outlives_its_worker_and_arrives_once(tmp_path):
    url, reached, release = shared_postgres().new_database(), threading.Event(), threading.Event()

    def held_page(_):
        reached.set()
        release.wait(120)
        return Reply(pricing("$25"))

    with StandinSlack() as slack, StandinWeb() as web:
        env = slack.env() | web.env() | {"FOOTNOTE_DATABASE_URL": url, "FOOTNOTE_TAKEOVER_SECONDS": "5"}
        first, second, third = (Deployment(tmp_path / name, env) for name in "abc")
        async with Database(url) as database:
            manager = WatchManager(database, WatchOptions(), lambda: datetime.now(UTC) - timedelta(days=3))
            subject = Subject(followed=[Followed(kind="address", name=PRICING)])
            watch, _ = await manager.create(
                GENERAL, "U1", WatchSpec(subject=subject, schedule=Schedule(month_day=1)), PartialSchedule()
            )

            async def check_done():
                async with asyncio.timeout(180):
                    while await manager.store.due(datetime.now(UTC)) or await manager.store.checks():
                        await asyncio.sleep(0.1)

            web.add(PRICING, pricing("$20"))
            with first:
                await manager.store.update(watch.id, next_due=manager.clock())
                await check_done()
                web.add_handler(PRICING, held_page)
                await manager.store.update(watch.id, next_due=manager.clock())
                assert await asyncio.to_thread(reached.wait, 120)
            release.set()
            with second, third:
                await check_done()
        (digest,) = [message for message in slack.messages() if not message.thread_ts]
        assert "$20" in digest.readable and "$25" in digest.readable and slack.mistakes == []


def test_the_command_line(tmp_path):
    with StandinWeb() as web:
        footnote = Deployment(tmp_path, web.env() | {"TZ": "Asia/Tokyo"}).command
        web.add(PRICING, pricing("$20"))
        made = footnote("watch", PRICING, "every", "weekday", "at", "8am", "--as-of", "2025-06-02")
        assert "every weekday at 8:00 (Asia/Tokyo)" in made.stdout and "Tue 3 Jun, 8:00" in made.stdout
        assert "First look" in footnote("watch", "run", "1", "--as-of", "2025-06-02").stdout
        web.add(PRICING, pricing("$25"))
        digest = json.loads(footnote("watch", "due", "--json", "--as-of", "2025-06-03").stdout)
        assert digest["status"] == "news" and "$25" in digest["stories"][0]["evidence"][0]["quote"]
        assert "1 new item" in footnote("watch", "list").stdout
        wrong = footnote("watch", "delete", "7")
        assert wrong.returncode == 2 and "no watch 7" in wrong.stderr
