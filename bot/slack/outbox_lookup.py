"""Finds out whether Slack already has a letter, by reading the stretch of the conversation in which it would be.

Some apps may read only 15 messages a minute, so a reading that Slack interrupts goes on later where it stopped.
"""

import hashlib
import time
from dataclasses import dataclass, field
from typing import Any

import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.outbox import Content
from bot.slack.outbox_layout import laid_out
from bot.slack.outbox_refusals import THROTTLED, error_code, retry_after
from storage.outbox import Letter, Priority

log = structlog.get_logger()

EVENT_TYPE = "footnote_message"
MAX_PAGES = 25
CLOCK_DRIFT_SECONDS = 2
LATE_ARRIVAL_SECONDS = 60


class LookLater(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass
class Reading:
    oldest: float
    latest: float
    attempts: int
    cursor: str | None = None
    pages: int = 0
    finished: bool = False
    from_bots: list[dict[str, Any]] = field(default_factory=list)


def metadata(letter: Letter, content: Content) -> dict[str, Any]:
    """What a post is known by. The whole workspace can read metadata, and keys may name people."""
    return {"event_type": EVENT_TYPE, "event_payload": {"key": _digest(letter.key), "words": _digest(content.text)}}


class Lookup:
    def __init__(self, client: AsyncWebClient) -> None:
        self._client = client
        self._own: dict[str, Reading] = {}
        self._shared: dict[tuple[str, str | None, float], Reading] = {}
        self._paused_until = {"replies": 0.0, "history": 0.0}

    async def find(self, letter: Letter, content: Content, since: float, now: float) -> str | None:
        """The ts of the letter's message, if Slack got it between two times of its own clock."""
        # A letter that was never tried can only have been sent before a restore. That no longer changes,
        # so one reading serves all such letters of a conversation.
        fresh = Reading(max(since - CLOCK_DRIFT_SECONDS, 0), now + LATE_ARRIVAL_SECONDS, letter.attempts)
        if not letter.attempts:
            reading = self._shared.setdefault((letter.channel, letter.thread_ts, since), fresh)
        elif (reading := self._own.setdefault(letter.key, fresh)).attempts != letter.attempts:
            reading = self._own[letter.key] = fresh  # Another worker has tried it meanwhile.
        while not (found := _among(reading, letter, content)) and not reading.finished:
            await self._read_page(letter, reading)
        return found

    def forget(self, letter: Letter) -> None:
        """Drop the letter's own reading, which says nothing about a later attempt."""
        self._own.pop(letter.key, None)

    async def _read_page(self, letter: Letter, reading: Reading) -> None:
        method = "replies" if letter.thread_ts else "history"
        if (wait := self._paused_until[method] - time.monotonic()) > 0:
            raise LookLater(wait)
        common: dict[str, Any] = {"channel": letter.channel, "cursor": reading.cursor, "include_all_metadata": True}
        common |= {"oldest": f"{reading.oldest:.6f}", "latest": f"{reading.latest:.6f}", "limit": 200}
        try:
            if letter.thread_ts:
                page = await self._client.conversations_replies(ts=letter.thread_ts, **common)
            else:
                page = await self._client.conversations_history(**common)
        except SlackApiError as error:
            if error_code(error) == "invalid_cursor" and reading.cursor:
                reading.cursor = None
                raise LookLater(1) from None
            if error_code(error) not in THROTTLED:
                raise
            self._paused_until[method] = time.monotonic() + retry_after(error)
            log.info("rate_limited", key=letter.key, method=f"conversations.{method}", seconds=retry_after(error))
            raise LookLater(retry_after(error)) from None
        reading.from_bots += [_traits(message) for message in page["messages"] if _may_be_ours(message, reading)]
        reading.cursor = (page.get("response_metadata") or {}).get("next_cursor")
        reading.pages += 1
        reading.finished = not reading.cursor or reading.pages >= MAX_PAGES
        if reading.cursor and reading.finished:
            log.warning("cannot_check_for_duplicate", key=letter.key, channel=letter.channel, error="too_many_messages")


def _may_be_ours(message: dict[str, Any], reading: Reading) -> bool:
    """A thread's first message comes with every range. A file that a bot shares need not be marked as a bot's."""
    return float(message["ts"]) >= reading.oldest and bool(message.get("bot_id") or message.get("files"))


def _traits(message: dict[str, Any]) -> dict[str, Any]:
    """Enough to know it by, and none of its text: a reading may be kept for as long as the process lives."""
    files = message.get("files") or []
    return {
        "ts": message["ts"],
        "payload": (message.get("metadata") or {}).get("event_payload"),
        "text": _digest(message.get("text") or "") if message.get("bot_id") else None,
        "files": {mark for file in files for mark in (file.get("id"), _file_mark(file.get("name"), file.get("size")))},
    }


def _among(reading: Reading, letter: Letter, content: Content) -> str | None:
    others = (message for message in reading.from_bots if message["ts"] != content.second_copy)
    return next((message["ts"] for message in others if _is_letter(message, letter, content)), None)


def _is_letter(message: dict[str, Any], letter: Letter, content: Content) -> bool:
    if letter.kind == "upload":
        return (content.file_id or _file_mark(content.filename, len(content.file))) in message["files"]
    if payload := message["payload"]:
        ours = metadata(letter, content)["event_payload"]
        # After a restore a watch is checked again, and what it finds then may be more than was posted.
        has_news = letter.priority == Priority.DIGEST and payload.get("words", ours["words"]) != ours["words"]
        return payload.get("key") == ours["key"] and not has_news
    # Where metadata is not given back, a bot's message with the same words has to do.
    return bool(content.text) and message["text"] == _digest(laid_out(content)[0])


def _file_mark(name: str | None, size: int | None) -> str:
    return _digest(f"{name}:{size}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
