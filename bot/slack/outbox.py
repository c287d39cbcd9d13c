"""Everything that Footnote says goes through here: stored first, then sent once, within Slack's rate limits.

Each message has a key. Storing a key again does nothing, so a redelivered event or a replayed step cannot double it.
"""

import asyncio
import base64
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from bot.slack.blocks import Message
from bot.slack.outbox_layout import Layout
from bot.slack.outbox_refusals import CHANNEL_CLOSED
from bot.slack.slack_clock import SlackClock
from storage.database import Database
from storage.outbox import UNSENT, Letter, OutboxStore, Priority
from storage.restores import Gap, RestoreStore

__all__ = ["CHANNEL_CLOSED", "Content", "Delivery", "Outbox", "Priority"]


class Content(BaseModel):
    text: str = ""
    blocks: list[dict[str, Any]] = []
    layout: Layout = "original"
    second_copy: str | None = None
    """The ts of a direct message that was sent again without knowing whether the first had arrived."""
    user: str | None = None
    """Who sees an ephemeral message."""
    filename: str = ""
    file_base64: str = ""
    file_id: str | None = None
    file_text: str = ""
    """What is posted in the file's place if Slack does not take it."""
    upload_errors: list[str] = []

    @property
    def file(self) -> bytes:
        return base64.b64decode(self.file_base64)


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
        self.clock = SlackClock()
        self.waiting: set[asyncio.Task[Any] | None] = set()
        """The tasks that do nothing but `wait`."""
        self._database = database
        self._restores = RestoreStore(database)
        self._resumed = False
        self._gap: Gap | None = None

    async def post(
        self,
        key: str,
        channel: str,
        message: Message,
        thread_ts: str | None = None,
        priority: Priority = Priority.NOTICE,
    ) -> None:
        """A person's id as the channel makes it a direct message. Posts in one thread keep their order."""
        async with self._database.write():
            for part, content in _parts(key, message):
                await self._add(
                    Letter(key=part, channel=channel, thread_ts=thread_ts, content=content, priority=priority)
                )

    async def update(self, key: str, channel: str, ts: str, message: Message) -> None:
        await self._add(Letter(key=key, channel=channel, ts=ts, content=_dump(message)))

    async def ephemeral(
        self, key: str, channel: str, user: str, message: Message, thread_ts: str | None = None
    ) -> None:
        async with self._database.write():
            for part, content in _parts(key, message, user):
                await self._add(
                    Letter(key=part, kind="ephemeral", channel=channel, thread_ts=thread_ts, content=content)
                )

    async def upload(
        self, key: str, channel: str, thread_ts: str | None, filename: str, data: bytes, text: str = ""
    ) -> None:
        """If Slack does not take the file, the thread is told why and gets `text` instead."""
        content = Content(filename=filename, file_base64=base64.b64encode(data).decode(), file_text=text)
        await self._add(
            Letter(key=key, kind="upload", channel=channel, thread_ts=thread_ts, content=content.model_dump_json())
        )

    async def show(self, key: str, channel: str, thread_ts: str, message: Message) -> None:
        """Post a progress reply, or replace it in place. Only the latest content is sent."""
        letter = Letter(
            key=key,
            channel=channel,
            thread_ts=thread_ts,
            content=_dump(message),
            priority=Priority.PROGRESS,
            final=False,
        )
        await self.store.add_or_replace(await self._dated(letter))
        self._database.after_commit(self.changed.set)

    async def close(self, key: str, message: Message) -> None:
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
        pause, task = 0.05, asyncio.current_task()
        self.waiting.add(task)
        try:
            while (delivery := await self.outcome(key)) is None:
                await asyncio.sleep(pause)
                pause = min(pause * 1.5, 2.0)
        finally:
            self.waiting.discard(task)
        return delivery

    async def resume(self) -> None:
        """Before sending. What Slack gets from now on is known to the database, even if that was restored."""
        if not self._resumed:
            # The clock is up to a second early, and no thread that the original knew may count as a new one.
            await self._restores.close_gap(self.clock.now() + 2)
            self._gap, self._resumed = await self._restores.gap(), True

    async def sent_unknown_since(self, letter: Letter) -> float | None:
        """If the database was restored from a backup, and its original may have sent the letter: since when."""
        gap = self._gap if self._resumed else await self._restores.gap()
        return gap.start if gap and gap.may_hold(letter.thread_ts, letter.created_at) else None

    async def _add(self, letter: Letter) -> None:
        await self.store.add(await self._dated(letter))
        self._database.after_commit(self.changed.set)

    async def _dated(self, letter: Letter) -> Letter:
        letter.created_at = self.clock.now()
        letter.uncertain = await self.sent_unknown_since(letter) is not None
        return letter


def _parts(key: str, message: Message, user: str | None = None) -> Iterator[tuple[str, str]]:
    yield key, _dump(message, user)
    for number, part in enumerate(message.rest, 1):
        yield f"{key}:rest:{number}", _dump(part, user)


def _dump(message: Message, user: str | None = None) -> str:
    return Content(text=message.text, blocks=message.blocks, user=user).model_dump_json()
