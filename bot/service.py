"""The parts of a running Footnote, as listeners and workflows see them."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel
from slack_sdk.web.async_client import AsyncWebClient

from agent.host import Clock, utc_now
from agent.request import Request
from bot.engine.host import LedgerBudget
from bot.engine.questions import Questions
from bot.engine.workflows import Workflows
from bot.erasure import Erasure
from bot.slack.outbox import Outbox
from storage import Caps, Database, Ledger, RunStore
from storage.queue import RunQueue
from storage.receipts import Receipts

if TYPE_CHECKING:
    from agent import Researcher
    from bot.settings import Settings

Tick = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Identity:
    """Who the bot is in Slack."""

    user_id: str = ""
    bot_id: str = ""
    team_id: str = ""
    enterprise_id: str | None = None
    url: str = ""
    """The workspace's address, ending in a slash."""


class Prepared(BaseModel):
    """A stored question made ready for research."""

    request: Request
    daily_usd: float | None = None
    """The channel's daily cap."""


class Service:
    """Building one starts nothing; `bot.engine.server` sets it in motion."""

    def __init__(
        self,
        settings: "Settings",
        database: Database,
        researcher: "Researcher",
        slack: AsyncWebClient,
        identity: Identity,
        clock: Clock = utc_now,
    ) -> None:
        self.settings = settings
        self.database = database
        self.researcher = researcher
        self.slack = slack
        """For reading, and for views. Messages go through the outbox."""
        self.identity = identity
        self.clock = clock
        self.runs = RunStore(database)
        self.queue = RunQueue(database)
        self.receipts = Receipts(database)
        self.ledger = Ledger(database)
        self.erasure = Erasure(database, settings, clock)
        self.outbox = Outbox(database)
        self.workflows = Workflows()
        self.questions = Questions(self)
        self.ticks: list[tuple[float, Tick, asyncio.Event | None]] = []
        self.halted: str | None = None
        """Why nothing can be sent, while Slack refuses the token."""

    def every(self, seconds: float, tick: Tick, wake: asyncio.Event | None = None) -> None:
        """Run `tick` on every worker: at start-up, periodically, and when woken. An error ends only that turn."""
        self.ticks.append((seconds, tick, wake))

    def caps(self, daily_usd: float | None) -> Caps:
        return Caps(daily_usd=daily_usd, monthly_usd=self.settings.monthly_budget)

    def budget(self, scope: str, channel: str, daily_usd: float | None) -> LedgerBudget:
        """What one piece of research, named by `scope`, may spend in a channel."""
        return LedgerBudget(self.ledger, scope, channel, self.caps(daily_usd), self.clock)
