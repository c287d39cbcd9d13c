"""Keeps recorded events across restarts, and hands each to `Router.route` in handlers/routing.py.

A handler that was interrupted runs again, so whatever it does is keyed by the event.
"""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from agent.text.messages import in_language, translatable, translate
from bot.engine.retry import repeat, retry_database
from bot.slack.events import EVENT, Event
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply
from storage import HOLD_SECONDS, Database, DatabaseUnavailable, InboxItem, InboxStore, Receipts

log = structlog.get_logger()

AT_ONCE = 50
SORRY = translatable("Sorry, something went wrong on my side and I could not do that. Please try again.")


class Inbox:
    def __init__(self, database: Database, outbox: Outbox, handle: Callable[[Event], Awaitable[None]]) -> None:
        self._database, self._outbox, self._handle = database, outbox, handle
        self.store = InboxStore(database)
        self._changed = asyncio.Event()
        self._running: dict[str, asyncio.Task[None]] = {}

    async def record(self, event: Event) -> bool:
        """False for a repeated delivery."""
        async with self._database.write(urgent=True):
            if not await Receipts(self._database).first_time(event.key):
                return False
            await self.store.add(event.key, event.lane, event.model_dump_json())
            self._database.after_commit(self._changed.set)
        return True

    async def work(self) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as tasks:

            async def take() -> None:
                # A handler may wait for as long as Slack refuses its post, and holds no place meanwhile.
                busy = set(self._running.values()) - self._outbox.waiting
                for item in await self.store.claim(max(AT_ONCE - len(busy), 0)):
                    if item.key not in self._running:
                        self._running[item.key] = tasks.create_task(self._process(item))

            tasks.create_task(repeat(self._renew, HOLD_SECONDS / 4))
            await repeat(take, 1.0, self._changed)

    async def _renew(self) -> None:
        if self._running:
            await self.store.renew(list(self._running))

    async def _process(self, item: InboxItem) -> None:
        try:
            await retry_database(lambda: self._handle_or_apologise(EVENT.validate_json(item.content)))
        except Exception:
            log.exception("event_dropped", key=item.key)
        await retry_database(lambda: self.store.remove(item.key))
        del self._running[item.key]
        self._changed.set()

    async def _handle_or_apologise(self, event: Event) -> None:
        try:
            await self._handle(event)
        except DatabaseUnavailable:
            raise
        except Exception:
            log.exception("event_failed", key=event.key, kind=event.kind)
            if event.user:
                with in_language(event.language):
                    await reply(self._outbox, event, translate(SORRY))
