"""The Web API calls that send an item."""

from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.errors import THROTTLED, error_code
from bot.slack.outbox.layout import OutboxContent, laid_out
from bot.slack.outbox.lookup import Lookup, metadata
from storage import OutboxItem

log = structlog.get_logger()


class Undeliverable(Exception):
    """With the error code as its text."""


class SlackCalls:
    def __init__(self, client: AsyncWebClient, session: aiohttp.ClientSession) -> None:
        """The client must not retry by itself: a retry after a lost response posts twice."""
        self._client = client
        self._session = session
        self.lookup = Lookup(client)

    async def time(self) -> float:
        headers = (await self._client.api_test()).headers
        return parsedate_to_datetime(headers.get("Date") or headers.get("date") or "").timestamp()

    async def post(self, item: OutboxItem, content: OutboxContent) -> tuple[str, str]:
        """Returns the channel and ts that Slack gave it."""
        text, blocks = laid_out(content)
        response = await self._client.chat_postMessage(
            channel=item.channel,
            thread_ts=item.thread_ts,
            text=text,
            blocks=blocks or None,
            metadata=metadata(item, content),
            unfurl_links=False,
            unfurl_media=False,
        )
        channel, ts = response.get("channel", item.channel), response["ts"]
        posted: dict[str, Any] = response.get("message") or {}
        # It is posted, so no failure of the check below may count as the post's.
        try:
            if item.thread_ts and posted and not posted.get("thread_ts"):
                await self._remove_if_orphan(channel, item.thread_ts, ts)
        except (SlackApiError, aiohttp.ClientError, OSError) as error:
            log.warning("post_not_tidied", key=item.key, reason=type(error).__name__)
        return channel, ts

    async def update(self, item: OutboxItem, ts: str, content: OutboxContent) -> None:
        text, blocks = laid_out(content, updating=True)
        await self._client.chat_update(channel=item.channel, ts=ts, text=text, blocks=blocks, parse="none")

    async def delete(self, channel: str, ts: str) -> None:
        try:
            await self._client.chat_delete(channel=channel, ts=ts)
        except SlackApiError as error:
            if error_code(error) != "message_not_found":
                raise

    async def ephemeral(self, item: OutboxItem, content: OutboxContent) -> None:
        text, blocks = laid_out(content)
        await self._client.chat_postEphemeral(
            channel=item.channel, user=content.user or "", thread_ts=item.thread_ts, text=text, blocks=blocks or None
        )

    async def upload(self, content: OutboxContent) -> str:
        """Hand over the bytes, which nobody sees until they are shared. Returns the file's id."""
        data = content.file
        place = await self._client.files_getUploadURLExternal(filename=content.filename, length=len(data))
        async with self._session.post(place["upload_url"], data=data, proxy=self._client.proxy) as response:
            response.raise_for_status()
        return place["file_id"]

    async def share(self, item: OutboxItem, content: OutboxContent) -> None:
        await self._client.files_completeUploadExternal(
            files=[{"id": content.file_id or "", "title": content.filename}],
            channel_id=item.channel,
            thread_ts=item.thread_ts,
        )

    async def _remove_if_orphan(self, channel: str, thread_ts: str, ts: str) -> None:
        """Slack puts a reply to a deleted message into the channel itself."""
        try:
            await self._client.conversations_replies(channel=channel, ts=thread_ts, limit=1)
        except SlackApiError as error:
            # If the thread cannot be read just now, Slack's word that the post is outside it has to do.
            if error_code(error) not in {"thread_not_found", *THROTTLED}:
                raise
            await self.delete(channel, ts)
            raise Undeliverable("thread_not_found") from None
