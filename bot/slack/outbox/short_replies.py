"""Short replies, sent the way that suits how the request came."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import aiohttp
import structlog
from slack_sdk.webhook.async_client import AsyncWebhookClient

from agent.text.messages import translatable
from bot.slack.blocks import Message, render_notice
from bot.slack.events import Interaction, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.workspace.workspace import Workspace

log = structlog.get_logger()

INVITE_ME = translatable(
    "I can't post in this conversation. In a channel, add me with `/invite @Footnote`; or send me a direct message."
)


async def reply(outbox: Outbox, event: Interaction, message: Message | str) -> None:
    """A message is answered in its thread. A slash command or a click is answered for that person alone."""
    if isinstance(event, Said) and event.ts:
        await outbox.post(f"reply:{event.key}", event.channel, _message(message), event.thread_ts)
    else:
        await reply_privately(outbox, event, message)


async def reply_to_members(outbox: Outbox, workspace: Workspace, said: Said, message: Message) -> None:
    """Privately where another organisation is in the channel, since the team's limits and usage are its own affair."""
    await (reply_privately if await workspace.has_outsiders(said.channel) else reply)(outbox, said, message)


async def reply_privately(outbox: Outbox, event: Interaction, message: Message | str) -> None:
    message, key = _message(message), f"whisper:{event.key}"
    while event.response_url and await _respond(event.response_url, message):
        if not message.rest:
            return
        message = replace(message.rest[0], rest=message.rest[1:])
    if not event.channel:
        await outbox.post(key, event.user, message)
        return
    # Slack does not show an ephemeral reply under a message that has no thread yet.
    thread_ts = None if isinstance(event, Said) and not event.in_thread else event.thread_ts
    await outbox.ephemeral(key, event.channel, event.user, message, thread_ts)
    with suppress(TimeoutError):
        async with asyncio.timeout(10):
            if not (await outbox.wait(key)).delivered:
                await outbox.post(f"{key}:direct", event.user, message)


async def _respond(url: str, message: Message) -> bool:
    """The response address works even where the bot is no member, which the outbox does not."""
    try:
        response = await AsyncWebhookClient(url, timeout=5, retry_handlers=[]).send(
            text=message.text, blocks=message.blocks, response_type="ephemeral", replace_original=False
        )
    except (aiohttp.ClientError, TimeoutError) as error:
        log.warning("response_url_failed", reason=type(error).__name__)
        return False
    if response.status_code != 200:
        log.warning("response_url_failed", status=response.status_code)
    return response.status_code == 200


def _message(message: Message | str) -> Message:
    return render_notice(message) if isinstance(message, str) else message
