"""A folder of documents, searched in place of the web."""

import asyncio
import hashlib
import sqlite3
from contextlib import suppress
from pathlib import Path

import structlog

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.reading.cache import INDEXES
from agent.sources.folder_index import FolderIndex
from agent.sources.folder_listing import CONTENT_TYPES, READABLE, list_files, not_opened, printable, summarise_failures
from agent.sources.query import Hit, Query, with_note
from agent.text import terms
from agent.text.messages import translate

log = structlog.get_logger()

LARGEST_FILE = 50 * 2**20
MAX_HITS = 10
PARALLEL_FILES = 4
_FORMAT = 3
"""Raise it when the index's tables or the terms of a text change."""
_PASSING_FAILURES = ("timed_out", "unreachable")


class Folder:
    """Reads each file once, and again when it changes."""

    def __init__(self, root: Path, reader: Reader) -> None:
        self._root, self._reader = root.expanduser().resolve(), reader
        name = hashlib.sha256(repr((_FORMAT, str(self._root), reader.parsing_scope)).encode()).hexdigest()[:40]
        self._file = reader.cache_dir / INDEXES / f"{name}.sqlite" if reader.cache_dir else None
        self._index: FolderIndex | None = None
        self._indexed: dict[str, str] = {}
        """The stamps of the files when the index was last brought up to date."""
        self._failed: dict[str, Failure] = {}
        self._others: dict[str, Failure] = {}
        self._searching = asyncio.Lock()

    @property
    def unread(self) -> dict[str, Failure]:
        return summarise_failures(self._root, {Path(path): why for path, why in (self._others | self._failed).items()})

    def close(self) -> None:
        if self._index:
            self._index.close()
        self._index, self._indexed = None, {}

    async def search(self, query: Query) -> list[Hit] | Failure:
        """A damaged index is made anew. One that cannot be kept on the disk is kept in memory."""
        async with self._searching:
            for _ in range(2):
                try:
                    return await self._search(query)
                except (sqlite3.Error, OSError, ValueError) as error:
                    log.warning("folder_index_unusable", error=type(error).__name__)
                    self.close()
                    if self._file and getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                        with suppress(OSError):
                            self._file.unlink()
            self._file = None
            return await self._search(query)

    async def _search(self, query: Query) -> list[Hit] | Failure:
        if not self._root.exists():
            return Failure(kind="not_found", detail=f"there is no folder {self._root}")
        listing = await asyncio.to_thread(list_files, self._root)
        if listing.excess:
            return Failure(kind="too_large", detail=f"{self._root} holds {listing.excess}; choose a folder inside it")
        self._others = listing.others
        index = self._index = self._index or await asyncio.to_thread(FolderIndex, self._file)
        if listing.stamps != self._indexed or not listing.stamps:
            await self._update(index, listing.stamps)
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
        waiting = iter(sorted(stamps.keys() - known.keys()))

        async def read_some() -> None:
            for path in waiting:
                read = await self._read(Path(path))
                if isinstance(read, Failure):
                    self._failed[path] = read
                if isinstance(read, Page) or read.kind not in _PASSING_FAILURES:
                    await asyncio.to_thread(index.add, path, stamps[path], read, printable(Path(path).stem))

        readers = [asyncio.create_task(read_some()) for _ in range(PARALLEL_FILES)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()
        self._indexed = stamps

    async def _read(self, path: Path) -> Page | Failure:
        try:
            if path.stat().st_size > LARGEST_FILE:
                return Failure(kind="too_large", detail=f"the file is over {LARGEST_FILE // 2**20} MB")
            data = await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            return not_opened(error)
        page = await self._reader.parse(data, path.as_uri(), CONTENT_TYPES[path.suffix.lower()])
        if isinstance(page, Failure):
            return page
        return page.model_copy(update={"title": page.title or printable(path.name), "private": True})
