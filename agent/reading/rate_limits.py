"""Keeps to a polite rate for each host, and pauses for one that sent Retry-After."""

import asyncio
import time
from dataclasses import dataclass

from agent.reading.errors import ReadError
from agent.text.messages import translatable

BURST = 10
MAX_WAIT = 10.0
"""A site that wants a longer wait than this is reported as blocked, and left alone meanwhile."""
_MAX_RETRY_AFTER = 3600.0
_MAX_HOSTS = 5000


@dataclass
class _Host:
    interval: float
    burst: int = BURST
    busy_until: float = 0.0
    paused_until: float = 0.0


class HostRateLimit:
    """A leaky bucket for each host. No library's, as robots.txt and Retry-After change it while requests wait."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate
        self._hosts: dict[str, _Host] = {}

    async def wait_turn(self, name: str) -> None:
        host = self._host(name)
        while True:
            now = time.monotonic()
            if host.paused_until - now > MAX_WAIT:
                raise ReadError(
                    "blocked",
                    translatable("the site asked us to wait; {paused_until:.0f} s are left").format(
                        paused_until=host.paused_until - now
                    ),
                )
            wait = max(host.paused_until, host.busy_until - (host.burst - 1) * host.interval) - now
            if wait <= 0:
                host.busy_until = max(host.busy_until, now) + host.interval
                return
            await asyncio.sleep(wait)

    def pause(self, name: str, seconds: float) -> None:
        host = self._host(name)
        host.paused_until = max(host.paused_until, time.monotonic() + min(seconds, _MAX_RETRY_AFTER))

    def slow_down(self, name: str, crawl_delay: float) -> None:
        host = self._host(name)
        if crawl_delay > self._interval:
            host.interval, host.burst, host.busy_until = min(crawl_delay, MAX_WAIT), 1, 0.0

    def _host(self, name: str) -> _Host:
        host = self._hosts.pop(name, None) or _Host(self._interval)
        self._hosts[name] = host
        if len(self._hosts) > _MAX_HOSTS:
            del self._hosts[next(iter(self._hosts))]
        return host
