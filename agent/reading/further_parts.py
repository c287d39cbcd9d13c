"""Completes a page with its frames and its further pages, and says what it could not get."""

import asyncio
import re
from collections.abc import Awaitable, Callable

from agent.document import Page
from agent.reading.errors import ReadError
from agent.reading.joining import include
from agent.reading.parsed import Parsed
from agent.text import host_of, term_overlap
from agent.text.messages import translatable

MAX_FRAMES = 3
MAX_PAGES = 10
_SAME_TITLE = 0.7

ReadPart = Callable[[str], Awaitable[Parsed]]
"""Raises ReadError."""


async def complete(page: Page, parsed: Parsed, read: ReadPart) -> None:
    await _add_frames(page, parsed.frames, read)
    if parsed.next_page and page.kind in ("listing", "forum"):
        page.labels.append(translatable("its further pages were not read"))
        page.links.insert(0, parsed.next_page)
    elif parsed.next_page:
        await _add_next_pages(page, parsed.next_page, read)


async def _add_frames(page: Page, frames: list[tuple[str, int]], read: ReadPart) -> None:
    async def read_frame(url: str) -> Page | None:
        try:
            return (await read(url)).require_page()
        except ReadError as error:
            if error.failure.kind != "empty":
                page.labels.append(
                    translatable("a frame from {url} was not read: {detail}").format(
                        url=host_of(url), detail=error.failure.detail
                    )
                )
            return None

    parts = await asyncio.gather(*(read_frame(url) for url, _ in frames[:MAX_FRAMES]))
    for (_, at), part in reversed(list(zip(frames, parts, strict=False))):
        if part:
            await asyncio.to_thread(include, page, part, part.url, at)
    if len(frames) > MAX_FRAMES:
        page.labels.append(
            translatable("only {most} of its {count} frames were read").format(most=MAX_FRAMES, count=len(frames))
        )


async def _add_next_pages(page: Page, url: str | None, read: ReadPart) -> None:
    for number in range(2, MAX_PAGES + 1):
        if url is None:
            return
        try:
            parsed = await read(url)
            part = parsed.require_page()
        except ReadError as error:
            page.labels.append(
                translatable("its page {number} was not read: {detail}").format(
                    number=number, detail=error.failure.detail
                )
            )
            return
        # Numbered addresses may as well be those of the next article, or all give the same one.
        if part.text in page.text or not _is_same_title(page.title, part.title):
            return
        await asyncio.to_thread(include, page, part, part.url)
        url = parsed.next_page
    if url:
        page.labels.append(translatable("only its first {most} pages were read").format(most=MAX_PAGES))


def _is_same_title(first: str, later: str) -> bool:
    first = re.sub(r"\d+", "", first)
    return first == re.sub(r"\d+", "", later) or term_overlap(first, later) >= _SAME_TITLE
