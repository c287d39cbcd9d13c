"""The time by Slack's clock, which stamps the messages, whatever is done to this machine's."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError

log = structlog.get_logger()

COMPARE_EVERY = 600
AFTER_FAILURE = 10
NOTICEABLE_SECONDS = 5
REMEDY = "Keep the clock set by NTP. Messages are still sent, but watches follow this machine's clock."


class SlackClock:
    def __init__(self, wall: Callable[[], float] = time.time) -> None:
        self._wall = wall
        self._wall_offset = self._offset = wall() - time.monotonic()
        self._compare_at = 0.0

    def now(self) -> float:
        """Up to a second early, as Slack tells whole seconds."""
        return time.monotonic() + self._offset

    async def keep_in_step(self, ask_slack: Callable[[], Awaitable[float]]) -> None:
        """Call often. Asks Slack now and then, and logs what happens to this machine's clock."""
        wall_offset = self._wall() - time.monotonic()
        if abs(jump := wall_offset - self._wall_offset) > NOTICEABLE_SECONDS:
            log.warning("clock_changed", direction="forward" if jump > 0 else "back", seconds=round(abs(jump)))
            self._compare_at = 0.0
        self._wall_offset = wall_offset
        if time.monotonic() < self._compare_at:
            return
        try:
            async with asyncio.timeout(2):
                self._offset = await ask_slack() - time.monotonic()
        except (SlackApiError, aiohttp.ClientError, OSError, ValueError) as error:
            log.debug("clock_not_compared", reason=type(error).__name__)
            self._compare_at = time.monotonic() + AFTER_FAILURE
            return
        self._compare_at = time.monotonic() + COMPARE_EVERY
        if abs(ahead := wall_offset - self._offset) > NOTICEABLE_SECONDS:
            log.warning("clock_differs_from_slack", seconds_ahead=round(ahead), remedy=REMEDY)
