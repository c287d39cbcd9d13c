"""Reads addresses into pages."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from agent.failure import Failure
from agent.page import Page
from agent.reading.fetcher import Fetcher
from agent.reading.options import ReadingOptions


class Reader:
    def __init__(self, options: ReadingOptions, cache_dir: Path | None = None) -> None:
        self.fetcher = Fetcher(options)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.fetcher.close()

    async def read(self, url: str, fresh: bool = False) -> Page | Failure:
        response = await self.fetcher.request(url)
        if isinstance(response, Failure):
            return response
        if response.status != 200:
            return Failure(
                kind="not_found" if response.status == 404 else "blocked", detail=f"the site answered {response.status}"
            )
        return await self.parse(response.body, url)

    async def read_many(self, urls: list[str], fresh: bool = False) -> list[Page | Failure]:
        return await asyncio.gather(*(self.read(url, fresh) for url in urls))

    async def parse(self, data: bytes, url: str, content_type: str = "") -> Page | Failure:
        import trafilatura

        if b"<" not in data[:200]:
            return Page(url=url, text=data.decode(errors="replace"), kind="text")
        found = await asyncio.to_thread(
            trafilatura.bare_extraction, data, with_metadata=True, date_extraction_params={"extensive_search": False}
        )
        if not isinstance(found, trafilatura.settings.Document) or not found.text:
            return Failure(kind="empty", detail="the page has no text")
        return Page(
            url=url,
            title=found.title or "",
            text=found.text,
            published=found.date,
            authors=[found.author] if found.author else [],
            retrieved_at=datetime.now(UTC),
        )
