"""Starts the parts of `footnote serve` in order, and stops them in reverse."""

import asyncio
import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
import structlog
from slack_bolt.async_app import AsyncApp

from agent import Researcher
from agent.host import Clock, utc_now
from bot import watches
from bot.engine import endpoints, slack_link
from bot.engine.answering import Answering
from bot.engine.dispatcher import Dispatcher
from bot.engine.local_models import LocalModels
from bot.engine.patience import repeat
from bot.engine.upkeep import Upkeep
from bot.service import Service
from bot.settings import Settings
from bot.slack import listeners
from bot.slack.outbox_calls import SlackCalls
from bot.slack.outbox_sender import Sender
from storage import Database, DatabaseUnavailable
from storage.sole_use import sole_use

log = structlog.get_logger()

SHUTDOWN_SECONDS = 8


async def serve(settings: Settings) -> None:
    """Until SIGTERM or Ctrl-C."""
    # Threads that parse and rank would otherwise keep the event loop waiting 5 ms at each of its many wake-ups.
    sys.setswitchinterval(0.001)
    stop = asyncio.Event()

    def on_signal() -> None:
        log.info("stopping")
        stop.set()
        # Leaving abruptly loses nothing, so nothing is waited for beyond this.
        deadline = threading.Timer(SHUTDOWN_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    async with running(settings):
        await stop.wait()
    log.info("stopped")


@asynccontextmanager
async def running(settings: Settings, clock: Clock = utc_now) -> AsyncIterator[Service]:
    """A whole worker. DBOS allows one in a process at a time."""
    slack_link.check_slack_settings(settings)
    async with AsyncExitStack() as stack:
        timeout = aiohttp.ClientTimeout(total=slack_link.CALL_SECONDS)
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=timeout))
        client = slack_link.web_client(settings, session)
        identity = await slack_link.identify(client)
        database = Database(settings.database_url, settings.data_dir)
        stack.enter_context(sole_use(database))
        await stack.enter_async_context(database)
        # SQLite has one worker, which under a constant name resumes its own work the moment it is back.
        worker = "local" if database.path else f"{socket.gethostname()}-{secrets.token_hex(4)}"
        researcher = Researcher(settings, cache_dir=settings.cache_dir)
        service = Service(settings, database, researcher, client, identity, clock)
        app = slack_link.bolt_app(service)
        await _start_work(stack, service, app, SlackCalls(client, session), worker)
        models = LocalModels(settings, researcher)
        address = await _start_intake(stack, service, app, models)
        log.info("ready", worker=worker, bot_user=identity.user_id, database=str(database), http=address)
        warming = asyncio.create_task(models.load())
        stack.callback(warming.cancel)
        yield service


async def _start_work(stack: AsyncExitStack, service: Service, app: AsyncApp, calls: SlackCalls, worker: str) -> None:
    token = slack_link.TokenWatch(service)
    answering = Answering(service, worker)
    upkeep = Upkeep(service, answering, worker)
    sender = Sender(service, calls, worker, token.refused)
    app.event("app_uninstalled")(token.check)
    app.event("tokens_revoked")(token.check)
    listeners.register(app, service)
    watches.register(service)

    # Only on PostgreSQL can another process change the queue or the outbox in a hurry.
    poll = 1.0 if service.database.path else 0.25
    takeover = service.settings.takeover_seconds
    service.every(poll, Dispatcher(service, answering, worker).turn, service.questions.changed)
    service.every(poll, sender.turn, service.outbox.changed)
    service.every(takeover / 5, upkeep.beat)
    service.every(min(takeover / 5, 5), upkeep.take_over)
    service.every(2, upkeep.clear_workflows)
    service.every(5, upkeep.release_deferred)
    service.every(3600, upkeep.expire)
    service.every(10, token.check_if_halted)

    await upkeep.beat()
    # DBOS takes the loop's thread pool with it, which closing the researcher still needs.
    stack.callback(service.workflows.close)
    await stack.enter_async_context(service.researcher)
    service.workflows.launch(service.database, worker)
    tasks = [asyncio.create_task(repeat(tick, seconds, wake)) for seconds, tick, wake in service.ticks]

    async def stop_work() -> None:
        for task in tasks:
            task.cancel()
        # Before the browser closes, or its failures would be checkpointed as the pages' own.
        await service.workflows.suspend()
        await asyncio.wait(tasks, timeout=1)
        await sender.finish(2)
        try:
            await upkeep.sign_off()
        except DatabaseUnavailable as error:
            log.warning("not_signed_off", reason=str(error))

    stack.push_async_callback(stop_work)


async def _start_intake(stack: AsyncExitStack, service: Service, app: AsyncApp, models: LocalModels) -> str | None:
    """Returns the address that HTTP is served on, if any."""
    handler = None
    if app_token := slack_link.reveal(service.settings.slack_app_token):
        handler = await slack_link.open_socket(app, service.slack, app_token)
        stack.push_async_callback(handler.close_async)
        await handler.connect_async()
        if service.settings.http_port is None:
            return None

    async def connected() -> bool:
        return handler is None or await handler.client.is_connected()

    runner = await endpoints.listen(service, None if handler else app, connected, models)
    stack.push_async_callback(runner.cleanup)
    host, port = runner.addresses[0][:2]
    return f"http://{host}:{port}"
