from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

import pytest_asyncio

from agent import Researcher
from agent.digests.check import make_digest
from agent.digests.digest import WatchMemory
from agent.digests.novelty import SentStories
from agent.digests.request import CheckRequest
from agent.host import Host, NoSharedBudget
from agent.request import Request
from bot.settings import Settings, variable_names
from standins.apis import StandinApis
from standins.model import StandinModel


@dataclass
class Watch:
    """One watch's memory, kept as the bot keeps it when every digest is delivered."""

    researcher: Researcher
    web: StandinApis
    model: StandinModel
    today: date = date(2025, 6, 2)
    covered_until: date | None = None
    told: list = field(default_factory=list)
    notebook: WatchMemory = field(default_factory=WatchMemory)

    async def digest(self, subject, *, with_model=False, budget=None, **request):
        """Today's digest; then it is tomorrow."""
        now = datetime(self.today.year, self.today.month, self.today.day, 9, tzinfo=UTC)
        self.researcher.sources.clock = lambda: now
        digest = await make_digest(
            self.researcher,
            CheckRequest(subject, self.covered_until, SentStories(self.told), self.notebook),
            Request(question="", local_only=not with_model, **request),
            Host(clock=lambda: now, budget=budget or NoSharedBudget()),
        )
        if not digest.failure:
            told, self.notebook = digest.delivered(f"http://slack.example/{self.today}")
            self.told, self.covered_until = self.told + told, self.today
        self.today += timedelta(days=1)
        return digest


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def services():
    async with AsyncExitStack() as stack:
        web, model = stack.enter_context(StandinApis()), stack.enter_context(StandinModel())
        fields = {variable: name for name, variable in variable_names().items()}
        settings = Settings(**{fields[variable]: value for variable, value in (web.env() | model.env()).items()})
        yield await stack.enter_async_context(Researcher(settings)), web, model


@pytest_asyncio.fixture(loop_scope="module")
async def watch(services):
    researcher, web, model = services
    web.clear()
    model.reset()
    yield Watch(researcher, web, model)
    assert model.rejected == []
