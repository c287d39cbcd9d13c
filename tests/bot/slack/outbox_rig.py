"""The real sender and Slack client on a database, with nothing else of the bot."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine.patience import repeat
from bot.engine.slack_link import TokenWatch
from bot.service import Identity, Service
from bot.settings import Settings
from bot.slack.blocks import render_notice
from bot.slack.outbox_calls import SlackCalls
from bot.slack.outbox_sender import Sender
from standins.slack import BOT_TOKEN
from storage import Database

HELLO = render_notice("Hello there")


@asynccontextmanager
async def sending(slack, url, worker="local", pace=100):
    async with Database(url) as database, aiohttp.ClientSession() as session:
        client = AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, session=session, retry_handlers=[])
        service = Service(Settings(slack_pace=pace), database, None, client, Identity())
        sender = Sender(service, SlackCalls(client, session), worker, TokenWatch(service).refused)
        task = asyncio.create_task(repeat(sender.turn, 0.1, service.outbox.changed))
        yield service
        task.cancel()
        await asyncio.wait([task])
        await sender.finish(5)


async def delivered(service, *keys):
    async with asyncio.timeout(90):
        return [await service.outbox.wait(key) for key in keys]
