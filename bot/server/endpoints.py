"""What `serve` answers over HTTP: health, readiness, metrics and, without Socket Mode, Slack's requests."""

import asyncio
from collections.abc import Awaitable, Callable

import sqlalchemy as sa
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier

from bot.engine.durable import Workflows
from bot.server.metrics_access import may_read_metrics
from bot.settings import Settings
from bot.slack.connection import CannotServe, secret_text
from storage import Database, DatabaseError

DEFAULT_PORT = 3000


async def listen(
    settings: Settings, events: AsyncApp | None, check: Callable[[], Awaitable[dict[str, str]]]
) -> web.AppRunner:
    async def health(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def readiness(_: web.Request) -> web.Response:
        checks = await check()
        return web.json_response(checks, status=200 if set(checks.values()) == {"ok"} else 503)

    async def metrics(request: web.Request) -> web.Response:
        if not await may_read_metrics(request, secret_text(settings.metrics_token), behind_proxy=bool(events)):
            return web.Response(status=403, text="Send FOOTNOTE_METRICS_TOKEN as a bearer token.\n")
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/readyz", readiness), web.get("/metrics", metrics)])
    if events:
        app.add_routes([web.post("/slack/events", _slack_handler(events, secret_text(settings.slack_signing_secret)))])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    host, port = settings.http_host, settings.http_port
    port = DEFAULT_PORT if port is None else port
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        await runner.cleanup()
        raise CannotServe(
            f"Cannot listen on {host}:{port} ({error.strerror}). Change FOOTNOTE_HTTP_PORT or FOOTNOTE_HTTP_HOST."
        ) from None
    return runner


def _slack_handler(events: AsyncApp, secret: str) -> Callable[[web.Request], Awaitable[web.Response]]:
    verifier = SignatureVerifier(secret)

    async def handle(request: web.Request) -> web.Response:
        # Bolt checks the signature too, but only after parsing the body, and fails on headers that are malformed.
        try:
            signed = verifier.is_valid_request(await request.read(), dict(request.headers))
        except (ValueError, TypeError):
            signed = False
        if not signed:
            return web.json_response({"error": "invalid signature"}, status=401)
        return await to_aiohttp_response(await events.async_dispatch(await to_bolt_request(request)))

    return handle


async def database_state(database: Database, workflows: Workflows) -> str:
    try:
        async with asyncio.timeout(3), database.read() as connection:
            await connection.execute(sa.select(1))
            if database.path and await workflows.are_damaged():
                return "checkpoints damaged"
    except (DatabaseError, TimeoutError):
        return "unreachable"
    return "refuses writes" if database.refuses_writes else "ok"
