"""Waiting out a database that is locked, full or out of reach."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import structlog

from storage import DatabaseUnavailable

log = structlog.get_logger()
T = TypeVar("T")


async def patiently(operation: Callable[[], Awaitable[T]]) -> T:
    """Repeat a transaction until the database takes it."""
    pause = 0.25
    while True:
        try:
            return await operation()
        except DatabaseUnavailable as error:
            log.warning("database_unavailable", reason=str(error), retry_in=pause)
            await asyncio.sleep(pause)
            pause = min(pause * 2, 5.0)


async def repeat(turn: Callable[[], Awaitable[None]], seconds: float, wake: asyncio.Event | None = None) -> None:
    """Take a turn every so often, and at once when woken. No failure ends the loop."""
    wake = wake or asyncio.Event()
    while True:
        wake.clear()
        try:
            await patiently(turn)
        except Exception:
            log.exception("turn_failed", turn=getattr(turn, "__qualname__", "tick"))
            await asyncio.sleep(1)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await wake.wait()
