"""The real sender and Slack client on a database, with nothing else of the bot."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine.options import EngineOptions
from bot.engine.retry import repeat
from bot.slack.blocks import render_notice
from bot.slack.connection import TokenCheck
from bot.slack.outbox.calls import SlackCalls
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.sender import Sender
from standins.slack import BOT_TOKEN
from storage import Database

HELLO = render_notice("Hello there")


@asynccontextmanager
async def sending(slack, url, worker="local", pace=100):
    async with Database(url) as database, aiohttp.ClientSession() as session:
        client = AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, session=session, retry_handlers=[])
        outbox, token = Outbox(database), TokenCheck(client)
        sender = Sender(outbox, SlackCalls(client, session), token, EngineOptions(slack_pace=pace), worker)
        task = asyncio.create_task(repeat(sender.turn, 0.1, outbox.changed))
        yield SimpleNamespace(outbox=outbox, token=token, database=database)
        task.cancel()
        await asyncio.wait([task])
        await sender.finish(5)


async def delivered(sender, *keys):
    async with asyncio.timeout(90):
        return [await sender.outbox.wait(key) for key in keys]
