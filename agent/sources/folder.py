"""A folder of documents, searched in place of the web."""

import asyncio
import math
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from agent.evidence.words import terms
from agent.failure import Failure
from agent.page import Page
from agent.sources.query import Hit, Query

if TYPE_CHECKING:
    from agent.reading import Reader

log = structlog.get_logger()

CONTENT_TYPES = {
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".txt": "text/plain",
    ".text": "text/plain",
    ".rst": "text/plain",
    ".html": "text/html",
    ".htm": "text/html",
    ".pdf": "application/pdf",
    ".csv": "text/csv",
}
SKIPPED_FOLDERS = {"node_modules", "__pycache__", "__MACOSX"}
MOST_FILES = 5000
LARGEST_FILE = 50 * 2**20
MOST_HITS = 10
PARALLEL_FILES = 4


@dataclass
class Document:
    page: Page
    counts: Counter[str]
    length: int


class Folder:
    """Reads each file once, and again when it changes."""

    def __init__(self, root: Path, reader: "Reader") -> None:
        self._root, self._reader = root.expanduser().resolve(), reader
        self._files: dict[Path, tuple[tuple[int, int], Document | Failure]] = {}
        self._refreshing = asyncio.Lock()

    @property
    def unread(self) -> dict[str, Failure]:
        return {path.as_uri(): read for path, (_, read) in self._files.items() if isinstance(read, Failure)}

    async def search(self, query: Query) -> list[Hit] | Failure:
        async with self._refreshing:
            if failure := await self._refresh():
                return failure
        documents = [read for _, read in self._files.values() if isinstance(read, Document)]
        if not documents:
            reasons = "; ".join(f"{path.name}: {read}" for path, (_, read) in list(self._files.items())[:3])
            return Failure(kind="unsupported", detail=f"no file in {self._root} could be read ({reasons})")
        # Files that share no word with the query fill the list, since the passage ranker also knows synonyms.
        pages = [document.page for document in _ranked(documents, set(terms(query.text)))[:MOST_HITS]]
        return [Hit(url=p.url, title=p.title, snippet=p.text[:200], published=p.published, page=p) for p in pages]

    async def _refresh(self) -> Failure | None:
        if not self._root.exists():
            return Failure(kind="not_found", detail=f"there is no folder {self._root}")
        stamps = await asyncio.to_thread(self._list)
        if not stamps:
            return Failure(kind="not_found", detail=f"{self._root} holds no Markdown, text, HTML, CSV or PDF file")
        if len(stamps) > MOST_FILES:
            detail = f"{self._root} holds more than {MOST_FILES:,} documents; choose a folder inside it"
            return Failure(kind="too_large", detail=detail)
        slots = asyncio.Semaphore(PARALLEL_FILES)

        async def load(path: Path) -> None:
            async with slots:
                read = await self._read(path, size=stamps[path][1])
            if isinstance(read, Failure):
                log.warning("document not read", file=str(path), reason=str(read))
            self._files[path] = (stamps[path], read)

        self._files = {path: entry for path, entry in self._files.items() if stamps.get(path) == entry[0]}
        await asyncio.gather(*(load(path) for path in stamps if path not in self._files))
        return None

    def _list(self) -> dict[Path, tuple[int, int]]:
        stamps = {}
        walk = [(str(self._root.parent), [], [self._root.name])] if self._root.is_file() else os.walk(self._root)
        for folder, subfolders, names in walk:
            subfolders[:] = [name for name in subfolders if name[0] != "." and name not in SKIPPED_FOLDERS]
            for path in (Path(folder, name) for name in names if name[0] != "."):
                if path.suffix.lower() in CONTENT_TYPES and os.path.isfile(path):
                    status = path.stat()
                    stamps[path] = (status.st_mtime_ns, status.st_size)
            if len(stamps) > MOST_FILES:
                break
        return stamps

    async def _read(self, path: Path, size: int) -> Document | Failure:
        if size > LARGEST_FILE:
            return Failure(kind="too_large", detail=f"the file is over {LARGEST_FILE // 2**20} MB")
        try:
            data = await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            return Failure(kind="unreachable", detail=f"the file could not be opened ({error.strerror})")
        page = await self._reader.parse(data, path.as_uri(), CONTENT_TYPES[path.suffix.lower()])
        if isinstance(page, Failure):
            return page
        page = page.model_copy(update={"title": page.title or path.name})
        counts = Counter(await asyncio.to_thread(terms, f"{path.stem} {page.title} {page.text}"))
        return Document(page, counts, counts.total())


def _ranked(documents: list[Document], wanted: set[str]) -> list[Document]:
    """Best first, by BM25."""
    usual_length = sum(document.length for document in documents) / len(documents) or 1
    holders = {term: sum(term in document.counts for document in documents) for term in wanted}
    rarity = {term: math.log(1 + (len(documents) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}

    def score(document: Document) -> float:
        damping = 1.2 * (0.25 + 0.75 * document.length / usual_length)
        return sum(rarity[term] * document.counts[term] / (document.counts[term] + damping) for term in wanted)

    return sorted(documents, key=lambda document: (-score(document), document.page.url))
