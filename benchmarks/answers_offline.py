"""The evidence pipeline on a saved web without HTTP, with model outputs kept on disk, for fitting and ablation."""

import argparse
import hashlib
import pickle
import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from agent.document import Page
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.inference.options import Model
from agent.inference.predictions import Item
from agent.inference.worker import InferenceWorker
from agent.passage import Passage
from agent.reasoners.local.factual import PASSAGES_PER_SEARCH
from agent.text.dates import EDIT_DATE_MARGIN
from benchmarks import frozenweb


@dataclass
class Case:
    row: dict[str, Any]
    today: date
    pages: list[Page]

    @property
    def question(self) -> str:
        return self.row["question"]


class RememberingWorker(InferenceWorker):
    def __init__(self, options: EvidenceOptions, file: Path | None) -> None:
        super().__init__(options)
        self._store = sqlite3.connect(file or ":memory:", isolation_level=None, timeout=60)
        self._store.execute("pragma synchronous=off")
        self._store.execute("create table if not exists c(k primary key, v)")

    async def run(self, model: Model, items: Sequence[Item]) -> list[Any]:
        keys = {item: hashlib.md5(repr((model, item)).encode()).digest() for item in items}
        rows = {
            item: self._store.execute("select v from c where k = ?", [key]).fetchone() for item, key in keys.items()
        }
        known = {item: pickle.loads(row[0]) for item, row in rows.items() if row}
        missing = [item for item in keys if item not in known]
        for item, result in zip(missing, await super().run(model, missing), strict=True):
            known[item] = result
            self._store.execute("insert or replace into c values (?, ?)", [keys[item], pickle.dumps(result)])
        return [known[item] for item in items]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of one data set")
    parser.add_argument("--size", type=int, help="use only the first so many rows")
    return parser


def is_held_out(key: str) -> bool:
    """A fixed half of the rows, on which nothing is fitted."""
    return zlib.crc32(key.encode()) % 2 == 1


def load_cases(data: Path, size: int | None) -> list[Case]:
    """Each question with the pages of one search."""
    saved = {row["url"]: row for row in frozenweb.load(data / "web.jsonl.gz")}
    cases = []
    with frozenweb.FrozenWeb(saved.values()) as web:
        for row in frozenweb.load(data / "questions.jsonl")[:size]:
            today = date.fromisoformat(row["as_of"]) if row.get("as_of") else date.today()
            pages = [_page(saved[hit["url"]]) for hit in web.search(row["question"])]
            cases.append(Case(row, today, [p for p in pages if (p.published or today) <= today + EDIT_DATE_MARGIN]))
    return cases


async def passages_for(finder: EvidenceFinder, case: Case) -> list[Passage]:
    passages = await finder.best_passages(case.question, case.pages, case.today, PASSAGES_PER_SEARCH)
    numbered = [passage.model_copy(update={"number": n}) for n, passage in enumerate(passages, 1)]
    return await finder.mark_origins(numbered, case.pages)


def as_report(case: Case, finding: Finding, passages: list[Passage]) -> dict[str, Any]:
    """As much of a report as score.py reads."""
    by_number = {passage.number: passage for passage in passages}
    rows = [by_number[number] for number in finding.supporting + finding.contradicting + finding.related]
    return finding.model_dump(include={"status", "short_answer", "confidence"}) | {
        "id": case.row["id"],
        "evidence": [{"quote": passage.text, "url": passage.url} for passage in rows],
        "usage": {"seconds": 0},
    }


def _page(row: dict[str, Any]) -> Page:
    lines = [row["title"], *(" ".join(line.split()) for line in row["text"].split("\n") if line.strip())]
    text = "\n".join(lines)
    return Page(url=row["url"], title=row["title"], text=text, published=row["published"], authors=row["authors"][:1])
