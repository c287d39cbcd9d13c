"""Uses the wait for a search's slowest pages on those that are in. The ranking proper then finds most of it done."""

import asyncio
from datetime import date
from typing import Self

from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.evidence.long_pages import LONG_PAGE
from agent.failure import Failure
from agent.research.actions import Search

LULL = 0.05
"""Seconds without a new page, after which the rest are taken to be slow."""


class RankingAhead:
    """Nothing that it computes is used but through caches, so the order of arrival never changes a result."""

    def __init__(self, finder: EvidenceFinder, search: Search, today: date, expected: int) -> None:
        self._finder, self._search, self._today, self._expected = finder, search, today, expected
        self._arrivals: asyncio.Queue[Page | Failure] = asyncio.Queue()

    def __enter__(self) -> Self:
        self._task = self._finder.work_ahead(self._work())
        return self

    def __exit__(self, *_: object) -> None:
        self._task.cancel()

    def add(self, result: Page | Failure) -> None:
        self._arrivals.put_nowait(result)

    async def _work(self) -> None:
        pages: list[Page] = []
        for count in range(self._expected if self._search.goals else 0):
            # The model is spent once, on half of the pages or more: a passage that later ones push out is wasted.
            try:
                async with asyncio.timeout(LULL if 2 * count >= self._expected else None):
                    result = await self._arrivals.get()
            except TimeoutError:
                for goal in self._search.goals:
                    await self._finder.best_passages(goal, pages, self._today, self._search.passages)
                return
            if isinstance(result, Page) and sum(len(page.text) for page in [*pages, result]) <= LONG_PAGE:
                pages.append(result)
                await self._finder.cut_ahead(result)
