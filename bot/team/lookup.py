"""Reading from Slack's Web API, where a slow or refused call must not hold up a reply."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.service import Service
from bot.slack.outbox_refusals import PASSING, TOKEN_REFUSED, error_code

log = structlog.get_logger()

Json = dict[str, Any]
"""A piece of Slack's own JSON."""

REMEMBER_SECONDS = 120
MAX_REMEMBERED = 5000
PAGE_SIZE = 500
_NOT_A_MEMBER = "Add me to the channel with /invite @Footnote."
_REMEDIES = {
    **dict.fromkeys(TOKEN_REFUSED, "Whoever runs Footnote must give it a new SLACK_BOT_TOKEN."),
    **dict.fromkeys(("not_in_channel", "channel_not_found"), _NOT_A_MEMBER),
    **dict.fromkeys(("file_not_found", "file_deleted", "not_visible", "access_denied"), "Upload a copy here."),
    "ratelimited": "Try again in a minute. An app that was made in your own workspace has higher limits.",
}

_remembered: WeakKeyDictionary[Service, dict[str, tuple[float, asyncio.Task[Json | None]]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Refused:
    """A call that brought no reply. As a string, it is for the person who asked."""

    code: str
    """Slack's own, or "no_answer"."""
    needed_scope: str = ""
    retry_after: float | None = None

    @property
    def is_passing(self) -> bool:
        return self.code in (*PASSING, "ratelimited", "no_answer")

    @property
    def remedy(self) -> str:
        if self.code == "missing_scope":
            scope = f"the scope {self.needed_scope}" if self.needed_scope else "the scopes in manifest.yml"
            return f"Whoever runs Footnote must give its Slack app {scope} and reinstall it."
        return _REMEDIES.get(self.code, "Please try again." if self.is_passing else "")

    def __str__(self) -> str:
        what = "did not answer in time" if self.code == "no_answer" else f"refused ({self.code})"
        return f"Slack {what}. {self.remedy}".strip()


@dataclass(frozen=True)
class Listing:
    items: list[Json]
    stopped: Refused | None = None
    """Why these are only the first of the items."""


async def reply_or_refusal(call: Awaitable[AsyncSlackResponse], seconds: float = 5) -> Json | Refused:
    try:
        async with asyncio.timeout(seconds):
            data = (await call).data
        return data if isinstance(data, dict) else Refused("service_unavailable")
    except SlackApiError as error:
        code, response = error_code(error), error.response
        needed = response.data.get("needed", "") if code == "missing_scope" else ""
        wait = str(response.headers.get("Retry-After", ""))
        refused = Refused(code, needed, (int(wait) if wait.isdecimal() else 1) if code == "ratelimited" else None)
        method = str(getattr(response, "api_url", "")).rpartition("/")[2]
        log.warning("slack_call_refused", method=method, reason=code, remedy=refused.remedy)
        return refused
    except (aiohttp.ClientError, TimeoutError) as error:
        log.warning("slack_call_failed", reason=type(error).__name__)
        return Refused("no_answer")


async def attempt(call: Awaitable[AsyncSlackResponse], seconds: float = 5) -> Json | None:
    """Slack's reply, or None when it gave none. Each caller decides what is safe to assume then."""
    reply = await reply_or_refusal(call, seconds)
    return None if isinstance(reply, Refused) else reply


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
    method: Callable[..., Awaitable[AsyncSlackResponse]], field: str, seconds: float = 15, **given: Any
) -> list[Json] | None:
    """All items of a paged list, or None: a part would be taken for the whole."""
    listing = await read_pages(method, field, seconds, **given)
    return None if listing.stopped else listing.items


async def read_pages(
    method: Callable[..., Awaitable[AsyncSlackResponse]],
    field: str,
    seconds: float,
    total: Callable[[list[Json]], int] = len,
    **given: Any,
) -> Listing:
    """Waits out a rate limit and goes on from the same page, unless the list could not be finished in time anyway.

    `total` tells the length of the list from its first items, where Slack says it.
    """
    items: list[Json] = []
    cursor, page_size, deadline = None, PAGE_SIZE, time.monotonic() + seconds
    while time.monotonic() < deadline:
        reply = await reply_or_refusal(method(**given, limit=PAGE_SIZE, cursor=cursor))
        if isinstance(reply, Refused):
            pages_left = max(1, math.ceil((total(items) - len(items)) / page_size)) if items else 1
            if reply.retry_after is None or time.monotonic() + reply.retry_after * pages_left >= deadline:
                return Listing(items, reply)
            await asyncio.sleep(max(reply.retry_after, 1))
            continue
        page = reply.get(field, [])
        items += page
        page_size = len(page) or page_size
        if not (cursor := (reply.get("response_metadata") or {}).get("next_cursor")):
            return Listing(items, Refused("no_answer") if reply.get("has_more") else None)
    log.warning("slack_list_unfinished", field=field, items=len(items), seconds=seconds)
    return Listing(items, Refused("no_answer"))
