"""Reading from Slack's Web API, where a slow or refused call must not hold up a reply."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from agent.text.messages import in_language, translatable, translate
from bot.slack.errors import TOKEN_REFUSED, TRANSIENT, error_code
from bot.slack.events import Json

log = structlog.get_logger()


PAGE_SIZE = 500
_NOT_A_MEMBER = translatable("Add me to the channel with /invite @Footnote.")
_REMEDIES = {
    **dict.fromkeys(TOKEN_REFUSED, translatable("Whoever runs Footnote must give it a new SLACK_BOT_TOKEN.")),
    **dict.fromkeys(("not_in_channel", "channel_not_found"), _NOT_A_MEMBER),
    **dict.fromkeys(
        ("file_not_found", "file_deleted", "not_visible", "access_denied"), translatable("Upload a copy here.")
    ),
    "ratelimited": translatable("Try again in a minute. An app that was made in your own workspace has higher limits."),
}


@dataclass(frozen=True)
class CallFailure:
    """A call that brought no reply. As a string, it is for the person who asked."""

    code: str
    """Slack's own, or "no_answer"."""
    needed_scope: str = ""
    retry_after: float | None = None

    @property
    def is_transient(self) -> bool:
        return self.code in (*TRANSIENT, "ratelimited", "no_answer")

    @property
    def remedy(self) -> str:
        if self.code == "missing_scope":
            if self.needed_scope:
                return translate(
                    "Whoever runs Footnote must give its Slack app the scope {needed_scope} and reinstall it.",
                    needed_scope=self.needed_scope,
                )
            return translate(
                "Whoever runs Footnote must give its Slack app the scopes in manifest.yml and reinstall it."
            )
        if self.code in _REMEDIES:
            return translate(_REMEDIES[self.code])
        return translate("Please try again.") if self.is_transient else ""

    def __str__(self) -> str:
        what = (
            translate("Slack did not answer in time.")
            if self.code == "no_answer"
            else translate("Slack refused ({code}).", code=self.code)
        )
        return f"{what} {self.remedy}".strip()


@dataclass(frozen=True)
class Pages:
    items: list[Json]
    stopped: CallFailure | None = None
    """Why these are only the first of the items."""


async def reply_or_failure(call: Awaitable[AsyncSlackResponse], seconds: float = 5) -> Json | CallFailure:
    try:
        async with asyncio.timeout(seconds):
            data = (await call).data
        return data if isinstance(data, dict) else CallFailure("service_unavailable")
    except SlackApiError as error:
        code, response = error_code(error), error.response
        needed = response.data.get("needed", "") if code == "missing_scope" else ""
        wait = str(response.headers.get("Retry-After", ""))
        refused = CallFailure(code, needed, (int(wait) if wait.isdecimal() else 1) if code == "ratelimited" else None)
        method = str(getattr(response, "api_url", "")).rpartition("/")[2]
        with in_language("en"):
            log.warning("slack_call_refused", method=method, reason=code, remedy=refused.remedy)
        return refused
    except (aiohttp.ClientError, TimeoutError) as error:
        log.warning("slack_call_failed", reason=type(error).__name__)
        return CallFailure("no_answer")


async def reply_or_none(call: Awaitable[AsyncSlackResponse], seconds: float = 5) -> Json | None:
    """Slack's reply, or None when it gave none. Each caller decides what is safe to assume then."""
    reply = await reply_or_failure(call, seconds)
    return None if isinstance(reply, CallFailure) else reply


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
) -> Pages:
    """Waits out a rate limit and goes on from the same page, unless the list could not be finished in time anyway.

    `total` tells the length of the list from its first items, where Slack says it.
    """
    items: list[Json] = []
    cursor, page_size, deadline = None, PAGE_SIZE, time.monotonic() + seconds
    while time.monotonic() < deadline:
        reply = await reply_or_failure(method(**given, limit=PAGE_SIZE, cursor=cursor))
        if isinstance(reply, CallFailure):
            pages_left = max(1, math.ceil((total(items) - len(items)) / page_size)) if items else 1
            if reply.retry_after is None or time.monotonic() + reply.retry_after * pages_left >= deadline:
                return Pages(items, reply)
            await asyncio.sleep(max(reply.retry_after, 1))
            continue
        page = reply.get(field, [])
        items += page
        page_size = len(page) or page_size
        if not (cursor := (reply.get("response_metadata") or {}).get("next_cursor")):
            return Pages(items, CallFailure("no_answer") if reply.get("has_more") else None)
    log.warning("slack_list_unfinished", field=field, items=len(items), seconds=seconds)
    return Pages(items, CallFailure("no_answer"))
