"""A folder of documents, searched in place of the web."""

import asyncio
import hashlib
import os
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import structlog

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.reading.cache import INDEXES
from agent.sources.folder_index import FolderIndex
from agent.sources.folder_listing import (
    CONTENT_TYPES,
    READABLE,
    FolderListing,
    list_files,
    not_opened,
    printable,
    summarise_failures,
)
from agent.sources.own_exports import is_own_export
from agent.sources.query import Hit, Query, with_note
from agent.text import terms
from agent.text.library_files import EARLIER_ANSWER
from agent.text.messages import translate

log = structlog.get_logger()

Result = TypeVar("Result")

LARGEST_FILE = 50 * 2**20
MAX_HITS = 10
PARALLEL_FILES = 4
_FORMAT = 4
"""Raise it when the index's tables or the terms of a text change."""
RETRY_SECONDS = 900
"""How soon a server looks again at the files that it could not read, if nothing changes."""
_RETRIED = ("timed_out", "unreachable")
"""Any other failure is the file's own, such as its size, and stands until the file changes."""


class Folder:
    """Reads each file once, and again when it changes."""

    _indexes = INDEXES

    def __init__(self, root: Path, reader: Reader, parallel: int = PARALLEL_FILES) -> None:
        self._root, self._reader, self._parallel = root.expanduser().resolve(), reader, parallel
        name = hashlib.sha256(repr((_FORMAT, str(self._root), reader.parsing_scope)).encode()).hexdigest()[:40]
        self._file = reader.cache_dir / self._indexes / f"{name}.sqlite" if reader.cache_dir else None
        self._index: FolderIndex | None = None
        self._indexed: dict[str, str] = {}
        """The stamps of the files when the index was last brought up to date."""
        self._retry_at = 0.0
        self._failed: dict[str, Failure] = {}
        self._others: dict[str, Failure] = {}
        self._waiting = 0
        """The files that are still to be read."""
        self._turn = asyncio.Lock()

    @property
    def unread(self) -> dict[str, Failure]:
        return summarise_failures(self._root, {Path(path): why for path, why in (self._others | self._failed).items()})

    def close(self) -> None:
        if self._index:
            self._index.close()
        self._index, self._indexed = None, {}

    async def search(self, query: Query) -> list[Hit] | Failure:
        return await self._mending(partial(self._search, query))

    async def _mending(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """A damaged index is made anew. One that cannot be kept on the disk is kept in memory."""
        async with self._turn:
            for _ in range(2):
                try:
                    return await work()
                except FolderIndex.ERRORS as error:
                    self._discard(self._index, error)
            self._file = None
            return await work()

    def _discard(self, index: FolderIndex | None, error: Exception) -> None:
        if index is not self._index:
            return  # Another search has met the same damage.
        log.warning("folder_index_unusable", error=type(error).__name__)
        Folder.close(self)
        if self._file and getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            with suppress(OSError):
                self._file.unlink()

    async def _follow(self, listing: FolderListing) -> FolderIndex:
        """The index, once it has what the listing does."""
        self._others = listing.others
        index = self._index = self._index or await asyncio.to_thread(FolderIndex, self._file)
        is_retry_due = bool(self._failed) and time.monotonic() >= self._retry_at
        if listing.stamps != self._indexed or not listing.stamps or is_retry_due:
            await self._update(index, listing.stamps)
        elif self._file:
            with suppress(OSError):
                os.utime(self._file)  # Retention goes by this, and a server opens it only once.
        return index

    async def _search(self, query: Query) -> list[Hit] | Failure:
        if not self._root.exists():
            return Failure(kind="not_found", detail=f"there is no folder {self._root}")
        listing = await asyncio.to_thread(list_files, self._root, FolderListing())
        if listing.excess:
            return Failure(kind="too_large", detail=f"{self._root} holds {listing.excess}; choose a folder inside it")
        index = await self._follow(listing)
        if not listing.stamps:
            return Failure(kind="not_found", detail=f"{self._root} holds no {READABLE} file")
        wanted = set(terms(query.text))
        pages = await asyncio.to_thread(index.best_pages, wanted, MAX_HITS)
        if not pages:
            reasons = "; ".join(
                f"{printable(Path(path).name)}: {why}" for path, why in sorted(self._failed.items())[:3]
            )
            return Failure(kind="unsupported", detail=f"no file in {self._root} could be read ({reasons})")
        hits = [Hit(url=p.url, title=p.title, snippet=p.text[:200], published=p.published, page=p) for p in pages]
        if await asyncio.to_thread(index.count_holding, wanted) > MAX_HITS:
            return with_note(
                hits, translate("More than {most} files match, and only the best {most} were searched.", most=MAX_HITS)
            )
        return hits

    async def _update(self, index: FolderIndex, stamps: dict[str, str]) -> None:
        self._indexed = {}
        known = await asyncio.to_thread(index.keep_only, stamps)
        self._failed = {path: failure for path, failure in known.items() if failure}
        waiting, self._waiting = iter(sorted(stamps.keys() - known.keys())), len(stamps) - len(known)

        async def read_some() -> None:
            for path in waiting:
                read = await self._read(Path(path))
                if isinstance(read, Failure):
                    self._failed[path] = read
                if isinstance(read, Page) or read.kind not in _RETRIED:
                    await asyncio.to_thread(index.add, path, stamps[path], read, printable(Path(path).stem))
                self._waiting -= 1
                self._on_read()

        readers = [asyncio.create_task(read_some()) for _ in range(self._parallel)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()
        self._indexed, self._retry_at = stamps, time.monotonic() + RETRY_SECONDS

    def _on_read(self) -> None:
        """After each file that had to be read."""

    def _content(self, path: Path) -> bytes | Failure:
        return content_of(path)

    async def _read(self, path: Path) -> Page | Failure:
        if isinstance(data := await asyncio.to_thread(self._content, path), Failure):
            return data
        page = await self._reader.parse(data, path.as_uri(), CONTENT_TYPES[path.suffix.lower()])
        if isinstance(page, Failure):
            return page
        if is_own_export(data, page):
            # It was written after its sources, so its date would make them look newer.
            page = page.model_copy(update={"labels": [*page.labels, EARLIER_ANSWER], "published": None})
        return page.model_copy(update={"title": page.title or printable(path.name), "private": True})


def content_of(path: Path) -> bytes | Failure:
    """It blocks."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            return Failure(kind="too_large", detail=f"the file is over {LARGEST_FILE // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        return not_opened(error)
