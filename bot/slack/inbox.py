"""Listeners record an event and acknowledge it; the slow part happens here, and survives a restart.

A handler that was interrupted runs again, so whatever it does is keyed by the event.
"""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from bot.engine.patience import patiently, repeat
from bot.service import Service
from bot.slack.events import EVENT, Event
from bot.slack.replying import reply
from storage import DatabaseUnavailable
from storage.inbox import HOLD_SECONDS, InboxStore, Item

log = structlog.get_logger()

AT_ONCE = 50
SORRY = "Sorry, something went wrong on my side and I could not do that. Please try again."


class Inbox:
    def __init__(self, service: Service, handle: Callable[[Service, Event], Awaitable[None]]) -> None:
        self.store = InboxStore(service.database)
        self._service = service
        self._handle = handle
        self._changed = asyncio.Event()
        self._in_hand: dict[str, asyncio.Task[None]] = {}

    async def record(self, event: Event) -> bool:
        """False for a repeated delivery."""
        service = self._service
        async with service.database.write(urgent=True):
            if not await service.receipts.first_time(event.key, service.clock()):
                return False
            await self.store.add(event.key, event.lane, event.model_dump_json())
            service.database.after_commit(self._changed.set)
        return True

    async def work(self) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as tasks:

            async def take() -> None:
                # A handler may wait for as long as Slack refuses its post, and holds no place meanwhile.
                busy = set(self._in_hand.values()) - self._service.outbox.waiting
                for item in await self.store.claim(max(AT_ONCE - len(busy), 0)):
                    if item.key not in self._in_hand:
                        self._in_hand[item.key] = tasks.create_task(self._see_to(item))

            tasks.create_task(repeat(self._renew, HOLD_SECONDS / 4))
            await repeat(take, 1.0, self._changed)

    async def _renew(self) -> None:
        if self._in_hand:
            await self.store.renew(list(self._in_hand))

    async def _see_to(self, item: Item) -> None:
        try:
            await patiently(lambda: self._handle_or_apologise(EVENT.validate_json(item.content)))
        except Exception:
            log.exception("event_dropped", key=item.key)
        await patiently(lambda: self.store.remove(item.key))
        del self._in_hand[item.key]
        self._changed.set()

    async def _handle_or_apologise(self, event: Event) -> None:
        try:
            await self._handle(self._service, event)
        except DatabaseUnavailable:
            raise
        except Exception:
            log.exception("event_failed", key=event.key, kind=event.kind)
            if event.user:
                await reply(self._service, event, SORRY)
