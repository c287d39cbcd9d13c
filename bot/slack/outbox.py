"""Everything that Footnote says goes through here: stored first, then sent once, within Slack's rate limits.

Each message has a key. Storing a key again does nothing, so a redelivered event or a replayed step cannot double it.
"""

import asyncio
import base64
from typing import Any, Protocol

from pydantic import BaseModel

from storage.database import Database
from storage.outbox import UNSENT, Letter, OutboxStore, Priority

__all__ = ["CHANNEL_CLOSED", "Content", "Delivery", "Outbox", "Priority"]

CHANNEL_CLOSED = frozenset({"is_archived", "is_inactive", "not_in_channel", "channel_not_found", "restricted_action"})
"""Errors after which nothing more can be posted in a channel."""


class Postable(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def blocks(self) -> list[dict[str, Any]]: ...


class Content(BaseModel):
    text: str = ""
    blocks: list[dict[str, Any]] = []
    user: str | None = None
    """Who sees an ephemeral message."""
    filename: str = ""
    file_base64: str = ""
    file_id: str | None = None


class Delivery(BaseModel):
    delivered: bool
    channel: str | None = None
    """Where it landed: for a message to a person, the id of the conversation with them."""
    ts: str | None = None
    error: str | None = None
    """Slack's code, such as `is_archived`."""

    @property
    def channel_closed(self) -> bool:
        return (self.error or "").startswith(tuple(CHANNEL_CLOSED))


class Outbox:
    def __init__(self, database: Database) -> None:
        self.store = OutboxStore(database)
        self.changed = asyncio.Event()
        self._database = database

    async def post(
        self,
        key: str,
        channel: str,
        message: Postable,
        thread_ts: str | None = None,
        priority: Priority = Priority.NOTICE,
        *,
        maybe_sent: bool = False,
    ) -> None:
        """A person's id as the channel makes it a direct message. Posts in one thread keep their order."""
        letter = Letter(key=key, channel=channel, thread_ts=thread_ts, content=_dump(message), priority=priority)
        await self._add(letter.model_copy(update={"uncertain": maybe_sent}))

    async def update(self, key: str, channel: str, ts: str, message: Postable) -> None:
        await self._add(Letter(key=key, channel=channel, ts=ts, content=_dump(message)))

    async def ephemeral(
        self, key: str, channel: str, user: str, message: Postable, thread_ts: str | None = None
    ) -> None:
        content = _dump(message, user)
        await self._add(Letter(key=key, kind="ephemeral", channel=channel, thread_ts=thread_ts, content=content))

    async def upload(self, key: str, channel: str, thread_ts: str | None, filename: str, data: bytes) -> None:
        content = Content(filename=filename, file_base64=base64.b64encode(data).decode()).model_dump_json()
        await self._add(Letter(key=key, kind="upload", channel=channel, thread_ts=thread_ts, content=content))

    async def show(
        self, key: str, channel: str, thread_ts: str, message: Postable, *, maybe_sent: bool = False
    ) -> None:
        """Post a progress reply, or replace it in place. Only the latest content is sent."""
        await self.store.add_or_replace(
            Letter(
                key=key,
                channel=channel,
                thread_ts=thread_ts,
                content=_dump(message),
                priority=Priority.PROGRESS,
                final=False,
                uncertain=maybe_sent,
            )
        )
        self._database.after_commit(self.changed.set)

    async def close(self, key: str, message: Postable) -> None:
        """A progress reply's last words; `show` has no effect afterwards."""
        await self.store.close(key, _dump(message))
        self._database.after_commit(self.changed.set)

    async def outcome(self, key: str) -> Delivery | None:
        """None while the message is on its way, and for an unknown key."""
        letter = await self.store.get(key)
        if letter is None or letter.status in UNSENT:
            return None
        return Delivery(
            delivered=letter.status == "delivered", channel=letter.channel, ts=letter.ts, error=letter.error
        )

    async def wait(self, key: str) -> Delivery:
        """Until the message is delivered or given up, which takes as long as Slack is down."""
        pause = 0.05
        while (delivery := await self.outcome(key)) is None:
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 2.0)
        return delivery

    async def _add(self, letter: Letter) -> None:
        await self.store.add(letter)
        self._database.after_commit(self.changed.set)


def _dump(message: Postable, user: str | None = None) -> str:
    return Content(text=message.text, blocks=message.blocks, user=user).model_dump_json()
