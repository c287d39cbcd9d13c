"""The life of the server: it answers at once, opens the researcher at the first call, and ends its work in order."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack
from importlib import import_module
from typing import TYPE_CHECKING, Self

from bot.mcp.options import ServerOptions
from bot.mcp.server import build_server
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.mcp.service import Service


class LazyService:
    """Clients start every server that they know of. One that is never called should cost them little."""

    def __init__(self, settings: Settings, options: ServerOptions) -> None:
        self._settings, self._options = settings, options
        self._exits = AsyncExitStack()
        self._opening: asyncio.Task[Service] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.wait([self._opening])
        await self._exits.aclose()

    async def __call__(self) -> "Service":
        # After a failure the next call tries again: the database may be back.
        if self._opening is None or (self._opening.done() and self._opening.exception()):
            self._opening = asyncio.create_task(self._open())
        return await asyncio.shield(self._opening)

    async def _open(self) -> "Service":
        await asyncio.to_thread(import_module, "bot.mcp.service")  # it takes seconds, in which a ping may come
        from bot.mcp.service import open_service

        return await self._exits.enter_async_context(open_service(self._settings, self._options))


async def serve(settings: Settings, options: ServerOptions, leave: Callable[[], None]) -> None:
    """Until the input ends or a signal comes. `leave` ends the process, as a thread may still be waiting for input."""
    signalled = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    async with LazyService(settings, options) as service:
        serving = asyncio.create_task(build_server(service, options).run_stdio_async())
        await asyncio.wait([serving, asyncio.create_task(signalled.wait())], return_when=asyncio.FIRST_COMPLETED)
    if serving.done():
        serving.result()
    leave()
