import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
import pytest_asyncio

from bot.server.process import running
from bot.settings import Settings, variable_names
from bot.watches.manager import WatchManager
from standins.apis import StandinApis
from standins.slack import StandinSlack
from storage.outbox import OutboxStore

MONDAY = datetime(2025, 6, 2, 6, tzinfo=UTC)


class Clock:
    def __init__(self, now=MONDAY):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock():
    return Clock()


@dataclass
class Office:
    """A whole bot in this process, whose clock moves only when told to."""

    slack: StandinSlack
    web: StandinApis
    clock: Clock
    watches: WatchManager
    channel: str = ""

    @property
    def today(self):
        return self.clock.now.date()

    @property
    def posts(self):
        return [m for m in self.slack.messages(self.channel) if not m.thread_ts and not m.only_for]

    async def say(self, text, expect="", **who):
        said = self.slack.mention(text, channel=self.channel, **who)
        return await self.hear(said, expect)

    async def hear(self, where, expect):
        return await self.slack.until(lambda: self.slack.find(where, expect), what=repr(expect))

    async def watch(self, number=1):
        return await self.watches.numbered(self.channel, number)

    async def wait(self, **span):
        """Let time pass, then wait until all that fell due is done and sent."""
        self.clock.advance(**span)
        store = self.watches.store
        async with asyncio.timeout(180):
            while (
                await store.due(self.clock.now)
                or await store.checks()
                or await OutboxStore(self.watches.database).unsent()
            ):
                await asyncio.sleep(0.05)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def whole_bot(tmp_path_factory):
    with StandinSlack() as slack, StandinApis() as web:
        fields = {variable: name for name, variable in variable_names().items()}
        given = {fields[variable]: value for variable, value in (slack.env() | web.env()).items()}
        quick = {"slack_pace": 100, "watch_tick_seconds": 0.05, "watches_per_channel": 3}
        clock = Clock()
        settings = Settings(**given, **quick, data_dir=tmp_path_factory.mktemp("bot"))
        async with running(settings, clock) as worker:
            yield Office(slack, web, clock, WatchManager(worker.questions.database, settings, clock))


@pytest_asyncio.fixture(loop_scope="module")
async def office(whole_bot):
    """A new channel, an empty web and no watches, on a Monday at 6:00 UTC."""
    whole_bot.web.clear()
    whole_bot.channel = whole_bot.slack.add_channel()
    whole_bot.clock.now = MONDAY
    yield whole_bot
    store = whole_bot.watches.store
    for watch in await store.everywhere():
        await store.delete(watch.id)
    whole_bot.slack.heal()
    assert whole_bot.slack.mistakes == []
