"""Keeps Socket Mode connected.

An address is good for one connection and a few seconds. The SDK reconnects by itself, but once an attempt has failed it
tries the same address for ever, so a watchdog replaces the whole client.
"""

import asyncio
import time
from contextlib import suppress

import aiohttp
import structlog
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine.retry import repeat
from bot.slack.connection import APP_TOKEN_REMEDY, first_call
from bot.slack.errors import THROTTLED, TRANSIENT, error_code, remedy, retry_after

log = structlog.get_logger()

REFUSED_REMEDY = f"Check that Socket Mode is on for the app, and that SLACK_APP_TOKEN is valid. {APP_TOKEN_REMEDY}"
HANDSHAKE_REMEDY = "Check that this machine, and its proxy if it has one, may open WebSockets to slack.com's hosts."
GRACE_SECONDS = 4.0
LONGEST_WAIT = 30


class SocketMode:
    def __init__(
        self, app: AsyncApp, web: AsyncWebClient, app_token: str, address: str, grace: float = GRACE_SECONDS
    ) -> None:
        """`grace` is how long the SDK gets to connect by itself."""
        self._app, self._web, self._app_token, self._grace = app, web, app_token, grace
        self._handler = self._new_handler(address)
        self._last_connected = time.monotonic()
        self._watchdog: asyncio.Task[None] | None = None

    @property
    def client(self) -> SocketModeClient:
        return self._handler.client

    async def connect_async(self) -> None:
        """Returns once connected, and from then on stays so."""
        if not await self._connects_within(self._grace):
            await self._reconnect()
        self._last_connected = time.monotonic()
        self._watchdog = asyncio.create_task(repeat(self._check, self._grace / 4))

    async def close_async(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
            await asyncio.wait([self._watchdog])
        await self._close_client()

    async def _check(self) -> None:
        if not await self.client.is_connected():
            if time.monotonic() - self._last_connected < self._grace:
                return
            await self._reconnect()
        self._last_connected = time.monotonic()

    async def _reconnect(self) -> None:
        log.warning("socket_lost")
        wait = self._grace
        while True:
            await self._close_client()
            try:
                opened = await self._web.apps_connections_open(app_token=self._app_token)
            except SlackApiError as error:
                code = error_code(error)
                advice = remedy(code) if code in TRANSIENT else "" if code in THROTTLED else REFUSED_REMEDY
                pause = retry_after(error) if code in THROTTLED else wait
            except (aiohttp.ClientError, OSError) as error:
                code, advice, pause = type(error).__name__, remedy(type(error).__name__), wait
            else:
                self._handler = self._new_handler(opened["url"])
                if await self._connects_within(wait):
                    log.info("socket_connected")
                    return
                code, advice, pause = "no_handshake", HANDSHAKE_REMEDY, 0
            log.warning("socket_not_connected", error=code, remedy=advice)
            await asyncio.sleep(pause)
            wait = min(wait * 2, LONGEST_WAIT)

    def _new_handler(self, address: str) -> AsyncSocketModeHandler:
        handler = AsyncSocketModeHandler(self._app, self._app_token, web_client=self._web, ping_interval=5)
        handler.client.wss_uri = address
        return handler

    async def _connects_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._handler.connect_async()
        return await self.client.is_connected()

    async def _close_client(self) -> None:
        if not self.client.closed:
            await self._handler.close_async()


async def open_socket(app: AsyncApp, client: AsyncWebClient, app_token: str) -> SocketMode:
    # Left to itself, the SDK would try a wrong token for ever.
    found = await first_call(client, "apps.connections.open", "SLACK_APP_TOKEN", app_token, APP_TOKEN_REMEDY)
    return SocketMode(app, client, app_token, found["url"])
