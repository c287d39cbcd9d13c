"""The Web API calls that send a letter, and that find out whether one already arrived."""

import base64
import hashlib
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.outbox import Content
from storage.outbox import Letter

log = structlog.get_logger()

EVENT_TYPE = "footnote_message"
MAX_PAGES = 25
CLOCK_DRIFT_SECONDS = 2


class Undeliverable(Exception):
    """With the error code as its text."""


class SlackCalls:
    def __init__(self, client: AsyncWebClient, session: aiohttp.ClientSession) -> None:
        """The client must not retry by itself: a retry after a lost response posts twice."""
        self._client = client
        self._session = session

    async def post(self, letter: Letter, content: Content) -> tuple[str, str]:
        """Returns the channel and ts that Slack gave it."""
        response = await self._client.chat_postMessage(
            channel=letter.channel,
            thread_ts=letter.thread_ts,
            text=content.text,
            blocks=content.blocks or None,
            metadata={"event_type": EVENT_TYPE, "event_payload": {"key": _mark(letter)}},
            unfurl_links=False,
            unfurl_media=False,
        )
        channel, ts = response.get("channel", letter.channel), response["ts"]
        posted: dict[str, Any] = response.get("message") or {}
        # It is posted, so no failure of the tidying below may count as the post's.
        try:
            if letter.thread_ts and posted and not posted.get("thread_ts"):
                await self._remove_if_orphan(channel, letter.thread_ts, ts)
            elif letter.uncertain and channel != letter.channel:
                ts = await self._remove_if_double(letter.model_copy(update={"channel": channel}), content, ts)
        except (SlackApiError, aiohttp.ClientError, OSError) as error:
            log.warning("post_not_tidied", key=letter.key, reason=type(error).__name__)
        return channel, ts

    async def update(self, letter: Letter, ts: str, content: Content) -> None:
        await self._client.chat_update(
            channel=letter.channel, ts=ts, text=content.text, blocks=content.blocks, parse="none"
        )

    async def ephemeral(self, letter: Letter, content: Content) -> None:
        await self._client.chat_postEphemeral(
            channel=letter.channel,
            user=content.user or "",
            thread_ts=letter.thread_ts,
            text=content.text,
            blocks=content.blocks or None,
        )

    async def upload(self, content: Content) -> str:
        """Hand over the bytes, which nobody sees until they are shared. Returns the file's id."""
        data = base64.b64decode(content.file_base64)
        place = await self._client.files_getUploadURLExternal(filename=content.filename, length=len(data))
        async with self._session.post(place["upload_url"], data=data, proxy=self._client.proxy) as response:
            response.raise_for_status()
        return place["file_id"]

    async def share(self, letter: Letter, content: Content) -> None:
        await self._client.files_completeUploadExternal(
            files=[{"id": content.file_id or "", "title": content.filename}],
            channel_id=letter.channel,
            thread_ts=letter.thread_ts,
        )

    async def find(self, letter: Letter, content: Content, besides: str | None = None) -> str | None:
        """The ts of the letter's message, if Slack has it."""
        if letter.channel.startswith(("U", "W")):
            return None  # Only a post tells which conversation is the one with this person; `post` looks then.
        async for message in self._messages(letter):
            if message["ts"] != besides and _is_letter(message, letter, content):
                return message["ts"]
        return None

    async def _remove_if_orphan(self, channel: str, thread_ts: str, ts: str) -> None:
        """Slack puts a reply to a deleted message into the channel itself."""
        try:
            await self._client.conversations_replies(channel=channel, ts=thread_ts, limit=1)
        except SlackApiError as error:
            if "thread_not_found" not in str(error.response):
                raise
            await self._client.chat_delete(channel=channel, ts=ts)
            raise Undeliverable("thread_not_found") from None

    async def _remove_if_double(self, letter: Letter, content: Content, ts: str) -> str:
        if earlier := await self.find(letter, content, besides=ts):
            await self._client.chat_delete(channel=letter.channel, ts=ts)
        return earlier or ts

    async def _messages(self, letter: Letter) -> AsyncIterator[dict[str, Any]]:
        channel, cursor = letter.channel, None
        for _ in range(MAX_PAGES):
            common: dict[str, Any] = {"channel": channel, "cursor": cursor, "limit": 200, "include_all_metadata": True}
            if letter.thread_ts:
                page = await self._client.conversations_replies(ts=letter.thread_ts, **common)
            else:
                page = await self._client.conversations_history(oldest=f"{letter.created_at - 3600:.6f}", **common)
            for message in page["messages"]:
                yield message
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                return


def _is_letter(message: dict[str, Any], letter: Letter, content: Content) -> bool:
    if content.file_id:
        return content.file_id in [file.get("id") for file in message.get("files") or []]
    if payload := (message.get("metadata") or {}).get("event_payload"):
        return payload.get("key") == _mark(letter)
    # Where metadata is not given back, a bot's message with the same words, sent since, has to do.
    sent_since = float(message["ts"]) >= letter.created_at - CLOCK_DRIFT_SECONDS
    return bool(message.get("bot_id") and content.text) and message.get("text") == content.text and sent_since


def _mark(letter: Letter) -> str:
    """The whole workspace can read metadata, and keys may name people."""
    return hashlib.sha256(letter.key.encode()).hexdigest()[:24]
