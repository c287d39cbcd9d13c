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

from agent import Researcher
from agent.host import Clock, utc_now
from agent.intent.local import read_locally
from agent.intent.situation import Situation
from bot.engine.retry import repeat
from bot.policy.channels import Policies
from bot.server import endpoints
from bot.server.local_models import LocalModels
from bot.server.wiring import Worker, build_worker
from bot.settings import Settings
from bot.slack import connection
from bot.slack.intake.socket_mode import open_socket
from bot.slack.outbox.calls import SlackCalls
from bot.slack.workspace.workspace import Workspace
from storage import Database, DatabaseUnavailable
from storage.serve_lock import serve_lock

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
async def running(settings: Settings, clock: Clock = utc_now) -> AsyncIterator[Worker]:
    """A whole worker. DBOS allows one in a process at a time."""
    connection.check_slack_settings(settings)
    async with AsyncExitStack() as stack:
        timeout = aiohttp.ClientTimeout(total=connection.CALL_SECONDS)
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=timeout))
        client = connection.web_client(settings, session)
        identity = await connection.identify(client)
        database = Database(settings.database_url, settings.data_dir, clock)
        stack.enter_context(serve_lock(database))
        await stack.enter_async_context(database)
        # SQLite has one worker, which under a constant name resumes its own work the moment it is back.
        name = "local" if database.is_sqlite else f"{socket.gethostname()}-{secrets.token_hex(4)}"
        researcher = Researcher(settings, settings.cache_dir, library=settings.library_dir, shared=True)
        workspace = Workspace(client, identity, settings, settings.internal_hosts, Policies(database, settings))
        worker = build_worker(name, settings, database, researcher, workspace, SlackCalls(client, session))
        await _start_work(stack, worker, researcher)
        read_locally("Loads the classifier, which an acknowledgement must not wait for.", Situation())
        models = LocalModels(settings, researcher)
        address = await _start_intake(stack, settings, worker, models)
        log.info("ready", worker=name, bot_user=identity.user_id, database=str(database), http=address)
        warming = asyncio.create_task(models.load())
        stack.callback(warming.cancel)
        yield worker


async def _start_work(stack: AsyncExitStack, worker: Worker, researcher: Researcher) -> None:
    await worker.upkeep.heartbeat()
    # DBOS takes the loop's thread pool with it, which closing the researcher still needs.
    stack.callback(worker.workflows.close)
    await stack.enter_async_context(researcher)
    worker.workflows.launch()
    tasks = [asyncio.create_task(repeat(tick.turn, tick.seconds, tick.wake)) for tick in worker.ticks]

    async def stop_work() -> None:
        for task in tasks:
            task.cancel()
        # Before the browser closes, or its failures would be checkpointed as the pages' own.
        await worker.workflows.suspend()
        await asyncio.wait(tasks, timeout=1)
        await worker.sender.finish(2)
        try:
            await worker.upkeep.sign_off()
        except DatabaseUnavailable as error:
            log.warning("not_signed_off", reason=str(error))

    stack.push_async_callback(stop_work)


async def _start_intake(stack: AsyncExitStack, settings: Settings, worker: Worker, models: LocalModels) -> str | None:
    """Returns the address that HTTP is served on, if any."""
    handler = None
    if app_token := connection.secret_text(settings.slack_app_token):
        handler = await open_socket(worker.app, worker.app.client, app_token)
        stack.push_async_callback(handler.close_async)
        await handler.connect_async()
        if settings.http_port is None:
            return None

    async def readiness() -> dict[str, str]:
        is_connected = handler is None or await handler.client.is_connected()
        return {
            "database": await endpoints.database_state(worker.questions.database, worker.workflows),
            "slack": "token refused" if worker.token.halted else "ok" if is_connected else "not connected",
            "models": models.state,
        }

    runner = await endpoints.listen(settings, None if handler else worker.app, readiness)
    stack.push_async_callback(runner.cleanup)
    host, port = runner.addresses[0][:2]
    return f"http://{host}:{port}"
