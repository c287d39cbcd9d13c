"""Pages on disk, one file each. Files are replaced whole, so processes can share the folder without locks."""

import contextlib
import hashlib
import math
import os
import re
import time
import uuid
from pathlib import Path
from typing import Self

import structlog
from pydantic import BaseModel, ValidationError

from agent.document import Page
from agent.reading.options import MEGABYTE, ReadingOptions
from agent.reading.response import Response

log = structlog.get_logger()

_PAGES, INDEXES, LIBRARY_INDEXES = "pages", "folders", "libraries"
"""Inside the cache's folder: web pages, and the indexes of folders of documents and of libraries."""
_HEADROOM = 0.1
"""The share of the limit that a sweep frees, and that a process may write before it sweeps again."""
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class CacheEntry(BaseModel):
    page: Page
    validators: dict[str, str] = {}
    """Request headers that ask the site whether the page has changed."""
    lifetime: float
    checked_at: float

    @property
    def is_fresh(self) -> bool:
        return 0 <= time.time() - self.checked_at < self.lifetime

    @classmethod
    def of(cls, page: Page, response: Response, longest: float, revalidate: bool) -> Self | None:
        """None if the site forbids keeping the page."""
        control = response.headers.get("Cache-Control", "").lower()
        if "no-store" in control:
            return None
        stated = re.search(r"(?<![\w-])max-age=(\d{1,10})", control)
        lifetime = 0 if "no-cache" in control else min(longest, int(stated[1])) if stated else longest
        validators = {ask: value for name, ask in _VALIDATORS.items() if (value := response.headers.get(name))}
        usable = {name: value for name, value in validators.items() if revalidate and value.isascii()}
        return cls(page=page, validators=usable, lifetime=lifetime, checked_at=time.time())


def drop_cached_pages(cache_dir: Path, unused_since: float = math.inf) -> None:
    """All of them, or those that nobody has read since a time. A folder's index counts as one page.

    A library's goes only when it is unused: it tells nothing of what was asked, and is slow to make again.
    """
    folders = [_PAGES, INDEXES] + [LIBRARY_INDEXES] * math.isfinite(unused_since)
    for path in [path for folder in folders for path in (cache_dir / folder).glob("*")]:
        with contextlib.suppress(FileNotFoundError):
            if path.stat().st_mtime < unused_since:
                path.unlink()


class PageCache:
    """Its methods block. A cache that cannot be read or written is logged and costs only a download."""

    def __init__(self, cache_dir: Path, options: ReadingOptions, parsing_scope: str) -> None:
        self._folder = cache_dir / _PAGES
        self._limit = options.page_cache_mb * MEGABYTE
        self._unswept = self._limit
        # Pages that were read under other permissions or rules must not be reused.
        proxy = options.proxy and options.proxy.get_secret_value()
        self._scope = repr((proxy, sorted(options.internal_hosts), options.user_agent, parsing_scope))

    def get(self, url: str) -> CacheEntry | None:
        path = self._path(url)
        try:
            entry = CacheEntry.model_validate_json(path.read_bytes())
            os.utime(path)
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            log.warning("page_cache_unreadable", error=type(error).__name__)
            return None
        return entry

    def put(self, url: str, entry: CacheEntry | None) -> None:
        """None forgets the page."""
        data = entry.model_dump_json().encode() if entry else b""
        try:
            if not data or len(data) > self._limit / 2:
                self._path(url).unlink(missing_ok=True)
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self._folder / f"{uuid.uuid4().hex}.draft"
            draft.write_bytes(data)
            draft.replace(self._path(url))
            self._unswept += len(data)
            if self._unswept >= self._limit * _HEADROOM:
                self._sweep()
        except OSError as error:
            log.warning("page_cache_unwritable", error=error.strerror)

    def _sweep(self) -> None:
        """Drops the least recently used files, and with them any draft that a killed process left."""
        self._unswept = 0
        files = []
        for path in self._folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        room = self._limit * (1 - _HEADROOM)
        for _, size, path in sorted(files, reverse=True):
            room -= size
            if room < 0:
                path.unlink(missing_ok=True)

    def _path(self, url: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._scope}{url}'.encode()).hexdigest()[:40]}.json"
