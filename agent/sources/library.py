"""The team's library: a folder of documents that is searched beside the web."""

import asyncio
import contextvars
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote_from_bytes, unquote_to_bytes

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.reading.cache import LIBRARY_INDEXES
from agent.reading.html.published import date_on_line
from agent.sources.folder import MAX_HITS, PARALLEL_FILES, Folder, Result, content_of
from agent.sources.folder_index import FolderIndex
from agent.sources.folder_listing import FolderListing, changed_on, is_document, list_files
from agent.text import is_web_address, term_overlap, terms
from agent.text.library_files import EARLIER_ANSWER, LIBRARY, LIBRARY_ROOT
from agent.text.messages import translatable

MAX_FILES = 10_000
SHARED_WAIT = 3.0
"""Seconds for which a question waits for a shared library's index. Then it makes do with what is in it."""

OPENING, OPENING_LINES = 1000, 4
"""Where a file may state its date."""

_NOT_THERE = Failure(kind="not_found", detail=translatable("the library has no such file"))


@dataclass(frozen=True)
class LibraryStatus:
    files: int = 0
    waiting: int = 0
    """Of those files, the ones that are not indexed yet."""
    unread: dict[str, Failure] = field(default_factory=dict)
    """The documents that cannot be read, by their names inside the library."""
    problem: Failure | None = None
    """Why none of it can be searched. It names no path."""


def list_library(root: Path, cache_dir: Path | None = None) -> FolderListing | Failure:
    """It blocks. Links are not followed, as whoever can add a file must not be able to open the rest of the disk."""
    if not root.is_dir():
        return Failure(kind="not_found", detail=translatable("its folder is missing"))
    listing = list_files(root, FolderListing(most=MAX_FILES, follows_links=False), skipped=cache_dir)
    if listing.excess:
        detail = translatable("it holds more than {most} documents, or ten times as many other files")
        return Failure(kind="too_large", detail=detail.format(most=f"{MAX_FILES:,}"))
    if str(root) in listing.others:
        return Failure(kind="unreachable", detail=translatable("its folder cannot be opened"))
    return listing


class Library(Folder):
    """Its index is kept by `refresh`, apart from searches, so that no question's time limit pays for it.

    A `shared` one serves people on other machines: its addresses hold no path, and nobody waits long for its index.
    """

    _indexes = LIBRARY_INDEXES

    def __init__(self, root: Path, reader: Reader, shared: bool = False) -> None:
        # A server's parsers have the web's pages to read meanwhile.
        super().__init__(root, reader, parallel=1 if shared else PARALLEL_FILES)
        self.show: Callable[[LibraryStatus], None] = lambda _: None
        """Is called after each file that had to be read."""
        self._shared = shared
        self._stamps: dict[str, str] = {}
        self._problem: Failure | None = Failure(kind="timed_out", detail=translatable("it is still being opened"))
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def status(self) -> LibraryStatus:
        failures = {Path(path): why for path, why in sorted((self._others | self._failed).items())}
        unread = {self._name(path): why for path, why in failures.items() if is_document(path)}
        return LibraryStatus(len(self._stamps), self._waiting, unread, self._problem)

    def close(self) -> None:
        if self._refreshing:
            self._refreshing.cancel()
        super().close()

    async def refresh(self) -> None:
        """Reads the files that are new or have changed, and forgets those that are gone."""
        if self._refreshing and not self._refreshing.done():
            await asyncio.wait([self._refreshing])  # It may have listed the folder before the latest change.
        if not self._refreshing or self._refreshing.done():
            # It belongs to no run: one that is stopped must not end it.
            work = self._mending(self._refresh)
            self._refreshing = asyncio.create_task(work, context=contextvars.Context())
        await asyncio.shield(self._refreshing)

    async def prepare(self) -> None:
        """Before a question."""
        try:
            await asyncio.wait_for(self.refresh(), SHARED_WAIT if self._shared else None)
        except TimeoutError:
            return  # `status` tells how far it has come, and the answer says so.

    async def pages_about(self, text: str) -> list[Page] | Failure:
        """Those that share most with the text, best first. Unlike in `search`, one that shares nothing is left out."""
        return await self._ask(lambda index: index.best_pages(set(terms(text)), MAX_HITS, fill=False))

    async def has_more_about(self, text: str) -> bool:
        """Whether more files hold all of its words than `pages_about` gives."""
        counted = await self._read_index(lambda index: index.count_holding(set(terms(text))))
        return not isinstance(counted, Failure) and counted > MAX_HITS

    async def page_at(self, url: str) -> Page | Failure:
        path = self._path_of(url)
        found = await self._ask(lambda index: index.pages_at(path)) if path else []
        return found if isinstance(found, Failure) else next(iter(found), _NOT_THERE)

    async def content_at(self, url: str) -> bytes | Failure:
        path = self._path_of(url)
        return await asyncio.to_thread(self._content, Path(path)) if path else _NOT_THERE

    def holds(self, url: str) -> bool:
        return url.startswith(LIBRARY_ROOT if self._shared else f"{self._root.as_uri().rstrip('/')}/")

    async def _refresh(self) -> None:
        listing = await asyncio.to_thread(list_library, self._root, self._reader.cache_dir)
        if isinstance(listing, Failure):
            # The index stays, as a disk that is away for a moment would cost a whole new one.
            self._problem, self._stamps, self._others = listing, {}, {}
            return
        self._stamps, self._problem = listing.stamps, None
        await self._follow(listing)
        if not listing.stamps:
            self._problem = Failure(kind="empty", detail=translatable("it holds no document that I can read"))

    async def _read(self, path: Path) -> Page | Failure:
        if isinstance(page := await super()._read(path), Failure):
            return page
        # In competitors/paylo/pricing.md, only a folder may say whose prices they are, and every check reads titles.
        parts = [part.replace("_", " ") for part in Path(self._name(path)).with_suffix("").parts]
        more = " / ".join(part for part in parts if terms(part) and term_overlap(part, page.title) < 1)
        prose = [block for block in page.blocks[:OPENING_LINES] if block.kind in ("heading", "paragraph")]
        lines = "\n".join(page.text[block.start : block.end][:OPENING] for block in prose).split("\n")
        stated = map(date_on_line, lines[:OPENING_LINES])
        published = (
            None if EARLIER_ANSWER in page.labels else max(filter(None, [page.published, *stated]), default=None)
        )
        return page.model_copy(
            update={"title": f"{page.title} ({more})" if more else page.title, "published": published}
        )

    def _on_read(self) -> None:
        self.show(LibraryStatus(len(self._stamps), self._waiting))

    def _content(self, path: Path) -> bytes | Failure:
        """It may have become a link since it was listed."""
        return content_of(path) if path.resolve() == path else _NOT_THERE

    async def _ask(self, read: Callable[[FolderIndex], list[Page]]) -> list[Page] | Failure:
        found = await self._read_index(read)
        return found if isinstance(found, Failure) else [page for page in map(self._marked, found) if page]

    async def _read_index(self, read: Callable[[FolderIndex], Result]) -> Result | Failure:
        for _ in range(2):
            if self._problem:
                return self._problem
            if index := self._index:
                try:
                    return await asyncio.to_thread(read, index)
                except FolderIndex.ERRORS as error:
                    self._discard(index, error)
            await self.prepare()
        return Failure(kind="unreachable", detail=translatable("its index cannot be read"))

    def _marked(self, page: Page) -> Page | None:
        """None for a file that is gone, though the index has not forgotten it yet."""
        path = _file_at(page.url)
        if (stamp := self._stamps.get(path)) is None:
            return None
        changed = page.declared.modified or changed_on(stamp)
        changes = {
            "url": LIBRARY_ROOT + quote_from_bytes(self._inside(path)) if self._shared else page.url,
            "final_url": None,
            "canonical_url": page.canonical_url if is_web_address(page.canonical_url or "") else None,
            "links": list(filter(is_web_address, page.links)),
            "labels": [LIBRARY, *page.labels],
            "declared": page.declared.model_copy(update={"modified": changed}),
            "left_out": [],
            "borderline": [],
        }
        return page.model_copy(update=changes)

    def _path_of(self, url: str) -> str | None:
        """Only of a file that was listed, so that no address leads anywhere else."""
        inside = os.fsdecode(unquote_to_bytes(url.removeprefix(LIBRARY_ROOT)))
        path = os.path.join(self._root, inside) if self._shared else _file_at(url)
        return path if self.holds(url) and path in self._stamps else None

    def _inside(self, path: str | Path) -> bytes:
        return os.fsencode(os.path.relpath(path, self._root))

    def _name(self, path: Path) -> str:
        return self._inside(path).decode(errors="replace")


def _file_at(url: str) -> str:
    return os.fsdecode(unquote_to_bytes(url.removeprefix("file://")))
