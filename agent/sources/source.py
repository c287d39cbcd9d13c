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
from agent.reading.statuses import refuse_for_contact
from agent.sources.pacing import Pace, Rate, Rest
from agent.sources.query import Hit, Query
from agent.sources.refusals import own_reason

if TYPE_CHECKING:
    from agent.reading import Reader
    from agent.sources import SourceOptions

log = structlog.get_logger()

LONGEST_WAIT = 6.5
"""Seconds that a request may wait for its turn under a rate rule; past that it is refused at once."""
LARGEST_REPLY = 10_000_000

_NOT_AS_EXPECTED = (LookupError, TypeError, ValueError, AttributeError, SyntaxError, ArithmeticError, RecursionError)

Params = Mapping[str, str | int | list[str] | None]


class SourceError(Exception):
    def __init__(self, kind: FailureKind, detail: str, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.failure = Failure(kind=kind, detail=detail)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Context:
    options: "SourceOptions"
    reader: "Reader"
    now: Callable[[], datetime]


class Source(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    """What people call it."""
    address: ClassVar[str] = ""
    rates: ClassVar[tuple[Rate, ...]] = ()
    refusals: ClassVar[tuple[int, ...]] = ()
    """Statuses that elsewhere mean a bad request, and here that we are not let in."""
    largest_reply: ClassVar[int] = LARGEST_REPLY

    def __init__(self, context: Context) -> None:
        self.context, self.options = context, context.options
        self.rest = Rest()
        self.pace = Pace(self.rates)

    @abstractmethod
    async def find(self, query: Query) -> list[Hit]:
        """Hits, best first. Raises SourceError when the service could not be asked."""

    async def attempt(self, query: Query) -> list[Hit] | Failure:
        """`find`, with every way of failing named. A service that is down or refuses us begins a rest."""
        try:
            hits = await self.find(query)
        except SourceError as error:
            problem = error
        except _NOT_AS_EXPECTED as error:
            # The error's own words may quote the reply, so only its type and place are logged.
            place = traceback.extract_tb(error.__traceback__)[-1]
            at = f"{place.name}:{place.lineno}"
            log.warning("source reply not understood", source=self.name, error=type(error).__name__, at=at)
            problem = SourceError("unsupported", f"{self.title} sent a reply that was not understood")
        else:
            self.rest.end()
            return hits
        # A complaint about a query may quote it.
        told = problem.failure.kind if problem.failure.kind == "unsupported" else str(problem.failure)
        (log.warning if problem.failure.kind == "blocked" else log.info)(
            "source failed", source=self.name, failure=told
        )
        if self.should_rest(problem.failure):
            self.rest.begin(problem.failure, problem.retry_after)
        return problem.failure

    def should_rest(self, failure: Failure) -> bool:
        return failure.kind in ("blocked", "unreachable", "timed_out", "bad_certificate")

    def headers(self) -> dict[str, str]:
        return {}

    def explain(self, status: int, body: bytes) -> str | None:
        """The remedy for a refusal, where this service's own meaning of the status is known."""
        return None

    async def take_turn(self, pace: Pace) -> None:
        if (wait := pace.wait()) > LONGEST_WAIT:
            raise SourceError("limit_reached", f"{self.title}'s rate limit allows the next request in {wait:.0f} s")
        await asyncio.sleep(pace.book())

    async def request(
        self, path: str, params: Params | None = None, *, post: object = None, base: str = "", pace: Pace | None = None
    ) -> Response:
        """A successful reply. `base` replaces the service's usual address, but not the operator's own."""
        own = self.options.own_address(self.name)
        given = {key: value for key, value in (params or {}).items() if value is not None}
        url = (own or base or self.address) + path + ("?" + urlencode(given, doseq=True) if given else "")
        await self.take_turn(pace or self.pace)
        try:
            async with asyncio.timeout(self.options.search_timeout):
                reply = await self.context.reader.fetcher.request(
                    url, method="POST" if post else "GET", headers=self.headers(), json=post, trusted=bool(own)
                )
        except TimeoutError:
            waited = f"{self.options.search_timeout:g} s"
            raise SourceError("timed_out", f"{self.title} did not answer within {waited}") from None
        if isinstance(reply, Failure):
            raise SourceError(reply.kind, f"{self.title} ({urlsplit(url).hostname}): {reply.detail}")
        if reply.status != 200:
            raise self._error_for(reply, sent=[path, urlsplit(base).query, *given.values(), post or ""])
        if len(reply.body) > self.largest_reply:
            raise SourceError("too_large", f"{self.title} sent more than {self.largest_reply // 10**6} MB")
        return reply

    def _error_for(self, reply: Response, sent: list[object]) -> SourceError:
        try:
            refuse_for_contact(reply, self.context.reader.fetcher.options)
        except ReadError as refusal:
            return SourceError("blocked", f"{self.title}: {refusal.failure.detail}")
        kind = "blocked" if reply.status in self.refusals else _kind_of(reply.status)
        keys = [value for name, value in self.headers().items() if name != "Accept"]
        reason = own_reason(reply.body, [*sent, *keys]) if kind != "not_found" else ""
        remedy = self.explain(reply.status, reply.body) or ""
        detail = f"{self.title} answered {reply.status}" + (f" (“{reason}”)" if reason not in remedy else "")
        return SourceError(kind, detail + (f": {remedy}" if remedy else ""), _retry_after(reply))

    async def get_json(
        self, path: str, params: Params | None = None, *, post: object = None, base: str = "", pace: Pace | None = None
    ) -> Any:
        body = (await self.request(path, params, post=post, base=base, pace=pace)).body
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
