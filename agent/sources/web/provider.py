"""A general search engine, and the two ways in which engines take a query's bounds."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from typing import Self

from agent.failure import Failure
from agent.llm.chat import ModelError
from agent.llm.metering import Meter
from agent.sources.query import Hit, Query
from agent.sources.source import Source, SourceError
from agent.text import one_line, parse_date

MAX_HITS = 10
MAX_OPERATORS = 5
MAX_CHARACTERS, MAX_WORDS = 400, 50
CONTROL_QUERY = "weather"
"""Every working engine has results for it, so it tells a block from a search that found nothing."""
RANGES = {"day": 1, "week": 7, "month": 30, "year": 365}


class Provider(Source):
    _meter: Meter | None = None
    _paying: asyncio.Lock
    """Held by one of a search's requests at a time, so that each sees what the others have left of its money."""

    def paid_by(self, meter: Meter | None) -> Self:
        """This provider for one search. It shares the original's cooldown and rate limiter."""
        paid = copy(self)
        paid._meter, paid._paying = meter, asyncio.Lock()
        return paid

    @asynccontextmanager
    async def billed(self, usd_a_thousand: float) -> AsyncIterator[None]:
        """Around one search, on a plan with that price."""
        if not usd_a_thousand:
            yield
            return
        if self._meter is None:
            raise SourceError("not_allowed", f"{self.title} costs money, so it needs a budget")
        try:
            async with self._paying, self._meter.fixed_fee(usd_a_thousand / 1000) as fee:
                try:
                    yield
                except SourceError as error:
                    if error.failure.kind != "timed_out":  # which may have been carried out
                        fee.usd = 0
                    raise
        except ModelError as error:
            remedy = f"If your plan is free, set FOOTNOTE_{self.name.upper()}_PRICE=0"
            raise SourceError("not_allowed", f"{self.title} costs money, and {error}. {remedy}") from None

    def site_groups(self, sites: list[str]) -> list[list[str]]:
        """The sites, in as few groups as it takes for one request to name each group."""
        groups: list[list[str]] = [[]]
        for site in sites:
            is_too_long = len(_any_of([*groups[-1], site])) > MAX_CHARACTERS // 2
            if len(groups[-1]) == MAX_OPERATORS or (groups[-1] and is_too_long):
                groups.append([])
            groups[-1].append(site)
        return groups

    def needs_cooldown(self, failure: Failure) -> bool:
        return super().needs_cooldown(failure) or failure.kind == "not_found"

    def time_range(self, query: Query) -> str | None:
        """The shortest named range that reaches back to `since`. Engines count from the real today, not the query's."""
        if query.since is None:
            return None
        age = (self.context.now().date() - query.since).days
        return next((name for name, days in RANGES.items() if age < days), None)


def with_operators(query: Query) -> str:
    """The text with `site:` operators, within an engine's limits. Filtering afterwards covers those left out."""
    operators = [*_any_of(query.sites).split(), *(f"-site:{site}" for site in query.excluded_sites[:MAX_OPERATORS])]
    while len(" ".join(operators)) > MAX_CHARACTERS // 2:
        operators.pop()
    room = MAX_CHARACTERS - sum(len(operator) + 1 for operator in operators)
    return " ".join([*query.text[:room].split()[: MAX_WORDS - len(operators)], *operators])


def groups_of(sites: list[str], most: int) -> list[list[str]]:
    """For an engine that takes a list of sites. With no sites there is still one group, and so one request."""
    return [sites[first : first + most] for first in range(0, len(sites) or 1, most)]


def _any_of(sites: list[str]) -> str:
    return " OR ".join(f"site:{site}" for site in sites)


def result_hit(url: str, title: str | None, snippet: str | None, published: object = None) -> Hit:
    return Hit(url=url, title=one_line(title), snippet=one_line(snippet), published=parse_date(published))
