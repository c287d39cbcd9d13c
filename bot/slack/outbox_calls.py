"""The Web API calls that send a letter, and that find out whether one already arrived."""

import base64
import hashlib
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.outbox import Content
from storage.outbox import Letter

EVENT_TYPE = "footnote_message"
MAX_PAGES = 25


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
        posted: dict[str, Any] | None = response.get("message")
        if letter.thread_ts and posted and not posted.get("thread_ts"):
            # Slack puts a reply to a deleted message into the channel itself.
            await self._client.chat_delete(channel=letter.channel, ts=response["ts"])
            raise Undeliverable("thread_not_found")
        return response.get("channel", letter.channel), response["ts"]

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

    async def find(self, letter: Letter, content: Content) -> str | None:
        """The ts of the letter's message, if Slack has it."""
        async for message in self._messages(letter):
            payload = (message.get("metadata") or {}).get("event_payload") or {}
            files = [file.get("id") for file in message.get("files") or []]
            if payload.get("key") == _mark(letter) or (content.file_id and content.file_id in files):
                return message["ts"]
        return None

    async def _messages(self, letter: Letter) -> AsyncIterator[dict[str, Any]]:
        channel, cursor = letter.channel, None
        if channel.startswith(("U", "W")):
            return  # Finding the conversation with a person would take another scope, for one warning a month.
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


def _mark(letter: Letter) -> str:
    """The whole workspace can read metadata, and keys may name people."""
    return hashlib.sha256(letter.key.encode()).hexdigest()[:24]
