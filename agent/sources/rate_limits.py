"""Keeps to a service's rate limit, and pauses the use of a failing service."""

import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from agent.failure import Failure

FIRST_COOLDOWN = 30.0
MAX_COOLDOWN = 3600.0
MAX_DOUBLED_COOLDOWN = 600.0


class Rate(NamedTuple):
    requests: int
    seconds: float


class RateLimit:
    """Books request times so that no span of `seconds` holds more than `requests`.

    A leaky bucket would allow twice that after a pause, and could not say in advance how long the wait is.
    """

    def __init__(self, rates: tuple[Rate, ...], clock: Callable[[], float] = time.monotonic) -> None:
        self._rates, self._clock = rates, clock
        self._booked: deque[float] = deque(maxlen=max((rate.requests for rate in rates), default=0))

    def wait(self) -> float:
        """Seconds until the next request may go."""
        free_at = (self._booked[-n] + seconds for n, seconds in self._rates if len(self._booked) >= n)
        return max(0.0, max(free_at, default=0.0) - self._clock())

    def book(self) -> float:
        wait = self.wait()
        self._booked.append(self._clock() + wait)
        return wait


class Cooldown:
    """A pause after a failure. Each in a row is twice as long as the last, unless the service names a time."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._cause: Failure | None = None
        self._until = 0.0
        self._next = FIRST_COOLDOWN

    @property
    def cause(self) -> Failure | None:
        """The failure that began the cooldown, or None once it is over."""
        return self._cause if self._clock() < self._until else None

    def begin(self, cause: Failure, seconds: float | None = None) -> None:
        if seconds is None:
            if self.cause:  # Parallel requests that fail together are one failure.
                return
            seconds, self._next = self._next, min(2 * self._next, MAX_DOUBLED_COOLDOWN)
        self._cause, self._until = cause, self._clock() + min(seconds, MAX_COOLDOWN)

    def end(self) -> None:
        self._cause, self._next = None, FIRST_COOLDOWN
