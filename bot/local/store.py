"""The database and the ledger, as commands use them while no bot need be running."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agent.host import Clock, utc_now
from agent.reading.guard import Guard
from bot.engine.host import LedgerBudget
from bot.engine.scrubbing import Scrubber
from bot.erasure import Erasure
from bot.policy.channels import Policies, policy_from
from bot.settings import Settings
from storage import TERMINAL, Database, Ledger


@asynccontextmanager
async def open_and_expire(settings: Settings) -> AsyncIterator[Database]:
    async with Database(settings.database_url, settings.data_dir) as database:
        await apply_retention(settings, database)
        yield database


def erasure_of(settings: Settings, database: Database) -> Erasure:
    return Erasure(database, Guard(settings.internal_hosts).is_internal)


async def apply_retention(settings: Settings, database: Database) -> None:
    await erasure_of(settings, database).expire(settings.retention_days, settings.cache_dir)
    await Scrubber(database, settings.cache_dir).turn()


def terminal_budget(settings: Settings, database: Database, clock: Clock = utc_now) -> LedgerBudget:
    """For one piece of work. The terminal counts as one channel, with the operator's default for a day."""
    caps = Policies(database, settings).caps(policy_from(settings, {}).daily_usd)
    return LedgerBudget(Ledger(database), uuid.uuid4().hex, TERMINAL, caps, clock)
