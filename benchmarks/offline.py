"""Keyless research on a saved web, with pages and model outputs kept on disk, for fitting and ablation."""

import argparse
import hashlib
import pickle
import sqlite3
import threading
import zlib
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from agent import Report, Request, Researcher, ResearchOptions
from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.failure import Failure
from agent.inference.calls import Inference
from agent.inference.options import Model
from agent.inference.predictions import Item
from agent.inference.worker import InferenceWorker
from agent.reading import Reader
from agent.reading.reader import Wanted
from agent.sources import Sources
from bot.scoring.rows import Row, load
from bot.scoring.saved_web import FrozenWeb


class Memory:
    """Several processes may share its file."""

    def __init__(self, file: Path | None) -> None:
        self._store = sqlite3.connect(file or ":memory:", isolation_level=None, timeout=60)
        self._store.execute("pragma journal_mode=wal")
        self._store.execute("pragma synchronous=off")
        self._store.execute("create table if not exists c(k primary key, v)")

    def get(self, key: object) -> Any:
        row = self._store.execute("select v from c where k = ?", [_digest(key)]).fetchone()
        return row and pickle.loads(row[0])

    def put(self, key: object, value: object) -> None:
        self._store.execute("insert or replace into c values (?, ?)", [_digest(key), pickle.dumps(value)])


class RememberingWorker(InferenceWorker):
    def __init__(self, options: EvidenceOptions, memory: Memory) -> None:
        super().__init__(options)
        self._memory = memory

    async def run(self, model: Model, items: Sequence[Item]) -> list[Any]:
        known = {item: self._memory.get((model, item)) for item in items}
        missing = [item for item, result in known.items() if result is None]
        for item, result in zip(missing, await super().run(model, missing), strict=True):
            known[item] = result
            self._memory.put((model, item), result)
        return [known[item] for item in items]


class RememberingReader(Reader):
    def __init__(self, options: ResearchOptions, memory: Memory) -> None:
        super().__init__(options)
        self._memory = memory

    async def read(self, url: str, fresh: bool = False) -> Page | Failure:
        if (page := self._memory.get(url)) is None and isinstance(page := await super().read(url), Page):
            self._memory.put(url, page)
        return page

    async def read_many(self, pages: Sequence[str | Wanted], on_arrival: object = None) -> list[Page | Failure]:
        return [await self.read(page if isinstance(page, str) else page.url) for page in pages]


@asynccontextmanager
async def offline_researcher(
    data: Path,
    memory: Memory,
    make_finder: Callable[[EvidenceOptions, InferenceWorker], EvidenceFinder] | None = None,
    **settings: Any,
) -> AsyncIterator[Researcher]:
    """No page needs the browser here, so figures differ a little from those of `ask_set`."""
    with FrozenWeb(load(next(data.glob("web.jsonl*"))), scripts=False) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        options = ResearchOptions(**web.settings, **settings)
        researcher, worker = Researcher(options), RememberingWorker(options, memory)
        researcher.reader = RememberingReader(options, memory)
        researcher.sources = Sources(options, researcher.reader)
        researcher.finder = (
            make_finder(options, worker) if make_finder else EvidenceFinder(options, Inference(options, worker))
        )
        async with researcher:
            yield researcher
        web.shutdown()


def request_for(row: Row) -> Request:
    """A question's "history" becomes earlier reports of its thread."""
    history = [Report(**turn, status="answered", stop_reason="reasoner_finished") for turn in row.get("history", [])]
    return Request(id=row["id"], question=row["question"], as_of=row.get("as_of"), history=history)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of one data set")
    parser.add_argument("--size", type=int, help="use only the first so many rows")
    return parser


def is_held_out(key: str) -> bool:
    """A fixed half of the rows, on which nothing is fitted."""
    return zlib.crc32(key.encode()) % 2 == 1


def _digest(key: object) -> bytes:
    return hashlib.md5(repr(key).encode()).digest()
