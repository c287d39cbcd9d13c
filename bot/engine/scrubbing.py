"""Removes from the data folder what deleted rows leave behind: stale bytes in SQLite's files, and cached pages."""

import asyncio
import sqlite3
import time
import uuid
from pathlib import Path

import structlog

from agent.reading.cache import drop_cached_pages
from storage import Database, Receipts
from storage.sqlite_connection import rewrite

log = structlog.get_logger()

ERASURES = "erasures"
PAUSE_FACTOR = 50
"""Writers wait while a file is rewritten, so it is then left alone for this many times as long."""


async def note_erasure(database: Database) -> None:
    """Call it in the transaction that deletes. Every worker then scrubs its own folder, also after a crash."""
    await Receipts(database).replace(ERASURES, f"erasure:{uuid.uuid4().hex}")


class FileScrubber:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._not_before = 0.0

    async def scrub(self) -> bool:
        """False when it must be tried again later."""
        if time.monotonic() < self._not_before:
            return False
        try:
            seconds = await asyncio.to_thread(rewrite, self._path)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                log.warning("not_scrubbed", file=self._path.name, reason=str(error))
                self._not_before = time.monotonic() + 60
            return False
        self._not_before = time.monotonic() + seconds * PAUSE_FACTOR
        return True


class Scrubber:
    def __init__(self, database: Database, cache_dir: Path) -> None:
        self._receipts = Receipts(database)
        self._cache_dir = cache_dir
        self._file = FileScrubber(database.path) if database.path else None
        self._done = cache_dir / "scrubbed"

    async def turn(self) -> None:
        latest = " ".join(await self._receipts.keys_of(ERASURES))
        if self._done.exists() and self._done.read_text() == latest:
            return
        # Which pages a question read would say what it was about, and is not recorded. So all go.
        await asyncio.to_thread(drop_cached_pages, self._cache_dir)
        if self._file is None or await self._file.scrub():
            self._cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._done.write_text(latest)
