"""What search providers and specialised sources have in common."""

import asyncio
import json
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urlencode, urlsplit

import structlog

from agent.failure import Failure, FailureKind
from agent.reading import Response
from agent.reading.errors import ReadError
from agent.reading.statuses import raise_for_missing_contact
from agent.sources.error_reasons import error_reason
from agent.sources.query import Hit, Query
from agent.sources.rate_limits import Cooldown, Rate, RateLimit
from agent.text.messages import translatable

if TYPE_CHECKING:
    from agent.reading import Reader
    from agent.sources import SourceOptions

log = structlog.get_logger()

LONGEST_WAIT = 6.5
"""Seconds that a request may wait for its turn under a rate limit; past that it fails at once."""
LARGEST_REPLY = 10_000_000

_BAD_REPLY_ERRORS = (LookupError, TypeError, ValueError, AttributeError, SyntaxError, ArithmeticError, RecursionError)

Params = Mapping[str, str | int | list[str] | None] | None


class SourceError(ReadError):
    def __init__(self, kind: FailureKind, detail: str, retry_after: float | None = None) -> None:
        super().__init__(kind, detail)
        self.retry_after = retry_after


@dataclass(frozen=True)
class SourceContext:
    options: "SourceOptions"
    reader: "Reader"
    now: Callable[[], datetime]


class Source(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    """What people call it."""
    address: ClassVar[str] = ""
    rates: ClassVar[tuple[Rate, ...]] = ()
    blocked_statuses: ClassVar[tuple[int, ...]] = ()
    """Statuses that elsewhere mean a bad request, and here that we are blocked."""
    largest_reply: ClassVar[int] = LARGEST_REPLY

    def __init__(self, context: SourceContext) -> None:
        self.context, self.options = context, context.options
        self.cooldown = Cooldown()
        self.limit = RateLimit(self.rates)

    @abstractmethod
    async def find(self, query: Query) -> list[Hit]:
        """Hits, best first. Raises SourceError when the service could not be asked."""

    async def attempt(self, query: Query) -> list[Hit] | Failure:
        """`find`, with errors returned as failures. A service that is down or blocks us begins a cooldown."""
        try:
            hits = await self.find(query)
        except SourceError as error:
            problem = error
        except _BAD_REPLY_ERRORS as error:
            # The error's own words may quote the reply, so only its type and place are logged.
            place = traceback.extract_tb(error.__traceback__)[-1]
            at = f"{place.name}:{place.lineno}"
            log.warning("source reply not understood", source=self.name, error=type(error).__name__, at=at)
            problem = SourceError(
                "unsupported", translatable("{title} sent a reply that was not understood").format(title=self.title)
            )
        else:
            self.cooldown.end()
            return hits
        # An error about a query may quote it, and queries are not logged.
        logged = problem.failure.kind if problem.failure.kind == "unsupported" else str(problem.failure)
        log_failure = log.warning if problem.failure.kind == "blocked" else log.info
        log_failure("source failed", source=self.name, failure=logged)
        if self.needs_cooldown(problem.failure):
            self.cooldown.begin(problem.failure, problem.retry_after)
        return problem.failure

    def needs_cooldown(self, failure: Failure) -> bool:
        return failure.kind in ("blocked", "unreachable", "timed_out", "bad_certificate")

    def headers(self) -> dict[str, str]:
        return {}

    def explain(self, status: int, body: bytes) -> str | None:
        """What the operator can do about an error, where this service's meaning of the status is known."""
        return None

    async def wait_turn(self, limit: RateLimit) -> None:
        if (wait := limit.wait()) > LONGEST_WAIT:
            raise SourceError("limit_reached", f"{self.title}'s rate limit allows the next request in {wait:.0f} s")
        await asyncio.sleep(limit.book())

    async def request(
        self, path: str, params: Params = None, *, post: object = None, base: str = "", limit: RateLimit | None = None
    ) -> Response:
        """A successful reply. `base` replaces the service's usual address, but not the operator's own."""
        own = self.options.configured_address(self.name)
        given = {key: value for key, value in (params or {}).items() if value is not None}
        url = (own or base or self.address) + path + ("?" + urlencode(given, doseq=True) if given else "")
        await self.wait_turn(limit or self.limit)
        try:
            async with asyncio.timeout(self.options.search_timeout):
                reply = await self.context.reader.fetcher.request(
                    url, method="POST" if post else "GET", headers=self.headers(), json=post, trusted=bool(own)
                )
        except TimeoutError:
            waited = f"{self.options.search_timeout:g} s"
            raise SourceError(
                "timed_out",
                translatable("{title} did not answer within {waited}").format(title=self.title, waited=waited),
            ) from None
        if isinstance(reply, Failure):
            raise SourceError(reply.kind, f"{self.title} ({urlsplit(url).hostname}): {reply.detail}")
        if reply.status != 200:
            raise self._error_for(reply, sent=[path, urlsplit(base).query, *given.values(), post or ""])
        if len(reply.body) > self.largest_reply:
            raise SourceError("too_large", f"{self.title} sent more than {self.largest_reply // 10**6} MB")
        return reply

    def _error_for(self, reply: Response, sent: list[object]) -> SourceError:
        try:
            raise_for_missing_contact(reply, self.context.reader.fetcher.options)
        except ReadError as error:
            return SourceError("blocked", f"{self.title}: {error.failure.detail}")
        kind = "blocked" if reply.status in self.blocked_statuses else _kind_of(reply.status)
        keys = [value for name, value in self.headers().items() if name != "Accept"]
        reason = error_reason(reply.body, [*sent, *keys]) if kind != "not_found" else ""
        remedy = self.explain(reply.status, reply.body) or ""
        detail = translatable("{title} answered {status}").format(title=self.title, status=reply.status) + (
            f" (“{reason}”)" if reason not in remedy else ""
        )
        return SourceError(kind, detail + (f": {remedy}" if remedy else ""), _retry_after(reply))

    async def get_json(self, path: str, params: Params = None, **details: Any) -> Any:
        """Takes the arguments of `request`."""
        body = (await self.request(path, params, **details)).body
        if body.lstrip().startswith(b"<"):
            raise SourceError("blocked", f"{self.title} sent a web page instead of data, as a bot check does")
        return json.loads(body)


def _kind_of(status: int) -> FailureKind:
    if status in (404, 410):
        return "not_found"
    if status in (400, 414, 422):
        return "unsupported"
    return "unreachable" if status >= 500 else "blocked"


def _retry_after(reply: Response) -> float | None:
    reset = reply.headers.get("X-RateLimit-Reset", "")
    if reply.retry_after is None and reply.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(1.0, float(reset) - time.time())
    return reply.retry_after
