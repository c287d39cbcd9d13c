"""Retries while the database is locked, full or out of reach, and repeats periodic work."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import structlog
from tenacity import RetryCallState, retry, retry_if_exception_type, wait_exponential

from storage import DatabaseUnavailable

log = structlog.get_logger()
T = TypeVar("T")


def _log_retry(state: RetryCallState) -> None:
    reason = state.outcome and state.outcome.exception()
    log.warning("database_unavailable", reason=str(reason), retry_in=state.upcoming_sleep)


@retry(retry=retry_if_exception_type(DatabaseUnavailable), wait=wait_exponential(0.25, max=5), before_sleep=_log_retry)
async def retry_database(operation: Callable[[], Awaitable[T]]) -> T:
    """Repeat a transaction until the database takes it."""
    return await operation()


async def repeat(turn: Callable[[], Awaitable[None]], seconds: float, wake: asyncio.Event | None = None) -> None:
    """Take a turn every so often, and at once when woken. No failure ends the loop."""
    wake = wake or asyncio.Event()
    while True:
        wake.clear()
        try:
            await retry_database(turn)
        except Exception:
            log.exception("turn_failed", turn=getattr(turn, "__qualname__", "tick"))
            await asyncio.sleep(1)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await wake.wait()
