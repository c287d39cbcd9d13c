"""Reading from Slack's Web API, where a slow or refused call must not hold up a reply."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakKeyDictionary

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.service import Service

log = structlog.get_logger()

Json = dict[str, Any]
"""A piece of Slack's own JSON."""

REMEMBER_SECONDS = 120
MAX_REMEMBERED = 5000
MAX_PAGES = 10

_remembered: WeakKeyDictionary[Service, dict[str, tuple[float, asyncio.Task[Json | None]]]] = WeakKeyDictionary()


async def attempt(call: Awaitable[AsyncSlackResponse], seconds: float = 5) -> Json | None:
    """Slack's reply, or None when it gave none. Each caller decides what is safe to assume then."""
    try:
        async with asyncio.timeout(seconds):
            data = (await call).data
            return data if isinstance(data, dict) else None
    except SlackApiError as error:
        log.warning("slack_call_refused", reason=str(error).rpartition("responded with: ")[2][:200])
    except (aiohttp.ClientError, TimeoutError) as error:
        log.warning("slack_call_failed", reason=type(error).__name__)
    return None


async def remembered(service: Service, key: str, call: Callable[[], Awaitable[AsyncSlackResponse]]) -> Json | None:
    """A burst of questions shares one call. A failure is not remembered."""
    known = _remembered.setdefault(service, {})
    if key not in known or known[key][0] < time.monotonic():
        if len(known) >= MAX_REMEMBERED:
            known.clear()
        known[key] = (time.monotonic() + REMEMBER_SECONDS, asyncio.create_task(attempt(call(), seconds=3)))
    reply = await asyncio.shield(known[key][1])
    if reply is None:
        known.pop(key, None)
    return reply


async def every_page(
    method: Callable[..., Awaitable[AsyncSlackResponse]], field: str, **given: Any
) -> list[Json] | None:
    """The items of a paged list, as far as Slack gives them; None when even the first page fails."""
    items: list[Json] | None = None
    cursor = None
    for _ in range(MAX_PAGES):
        reply = await attempt(method(**given, limit=200, cursor=cursor))
        if reply is None:
            break
        items = [*(items or []), *reply.get(field, [])]
        cursor = (reply.get("response_metadata") or {}).get("next_cursor")
        if not cursor:
            break
    return items
