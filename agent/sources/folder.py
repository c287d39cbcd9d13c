"""A folder of documents, searched in place of the web."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.sources.folder_listing import CONTENT_TYPES, READABLE, list_files, not_opened, printable, summarise_failures
from agent.sources.query import Hit, Query, with_note
from agent.text import bm25, pieces, terms

LARGEST_FILE = 50 * 2**20
MAX_HITS = 10
PARALLEL_FILES = 4
PIECE = 100_000


@dataclass
class IndexedFile:
    page: Page
    counts: Counter[str]


class Folder:
    """Reads each file once, and again when it changes."""

    def __init__(self, root: Path, reader: Reader) -> None:
        self._root, self._reader = root.expanduser().resolve(), reader
        self._files: dict[Path, tuple[tuple[int, int], IndexedFile | Failure]] = {}
        self._others: dict[Path, Failure] = {}
        self._refreshing = asyncio.Lock()

    @property
    def unread(self) -> dict[str, Failure]:
        failed = {path: read for path, (_, read) in self._files.items() if isinstance(read, Failure)}
        return summarise_failures(self._root, self._others | failed)

    async def search(self, query: Query) -> list[Hit] | Failure:
        async with self._refreshing:
            if failure := await self._refresh():
                return failure
        files = [read for _, read in self._files.values() if isinstance(read, IndexedFile)]
        if not files:
            reasons = "; ".join(f"{printable(path.name)}: {read}" for path, (_, read) in list(self._files.items())[:3])
            return Failure(kind="unsupported", detail=f"no file in {self._root} could be read ({reasons})")
        # Files that share no word with the query fill the list, since the passage ranker also knows synonyms.
        wanted = set(terms(query.text))
        pages = [file.page for file in (await asyncio.to_thread(_ranked, files, wanted))[:MAX_HITS]]
        hits = [Hit(url=p.url, title=p.title, snippet=p.text[:200], published=p.published, page=p) for p in pages]
        if wanted and sum(wanted <= file.counts.keys() for file in files) > MAX_HITS:
            return with_note(hits, f"More than {MAX_HITS} files match, and only the best {MAX_HITS} were searched.")
        return hits

    async def _refresh(self) -> Failure | None:
        if not self._root.exists():
            return Failure(kind="not_found", detail=f"there is no folder {self._root}")
        listing = await asyncio.to_thread(list_files, self._root)
        if listing.excess:
            return Failure(kind="too_large", detail=f"{self._root} holds {listing.excess}; choose a folder inside it")
        stamps, self._others = listing.stamps, listing.others
        self._files = {path: entry for path, entry in self._files.items() if stamps.get(path) == entry[0]}
        if not stamps:
            return Failure(kind="not_found", detail=f"{self._root} holds no {READABLE} file")
        slots = asyncio.Semaphore(PARALLEL_FILES)

        async def load(path: Path) -> None:
            async with slots:
                read = await self._read(path, size=stamps[path][1])
            self._files[path] = (stamps[path], read)

        await asyncio.gather(*(load(path) for path in stamps if path not in self._files))
        return None

    async def _read(self, path: Path, size: int) -> IndexedFile | Failure:
        if size > LARGEST_FILE:
            return Failure(kind="too_large", detail=f"the file is over {LARGEST_FILE // 2**20} MB")
        try:
            data = await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            return not_opened(error)
        page = await self._reader.parse(data, path.as_uri(), CONTENT_TYPES[path.suffix.lower()])
        if isinstance(page, Failure):
            return page
        page = page.model_copy(update={"title": page.title or printable(path.name), "private": True})
        counts = await asyncio.to_thread(count_terms, f"{printable(path.stem)} {page.title} {page.text}")
        return IndexedFile(page, counts)


def count_terms(text: str) -> Counter[str]:
    return Counter(term for piece in pieces(text, PIECE) for term in terms(piece))


def _ranked(files: list[IndexedFile], wanted: set[str]) -> list[IndexedFile]:
    """Best first, by BM25."""
    scores = bm25(wanted, [file.counts for file in files])
    return [file for _, file in sorted(zip(scores, files, strict=True), key=lambda pair: (-pair[0], pair[1].page.url))]
