"""Takes out one stage of the keyless pipeline at a time, and prints the scores and each stage's CPU time as JSON.

Stages that choose passages are judged by how often the best eight hold the answer. Stages that find the answer are
judged by score.py, on the same passages. There is one search a question.
"""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from statistics import mean
from typing import Any, get_args

import numpy as np

from agent.document import Page
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.evidence.ranking import SHORTLIST, shortlist
from agent.evidence.sites import load_table
from agent.failure import Failure
from agent.inference.calls import Inference
from agent.inference.options import Model
from agent.inference.predictions import Entailment, Item, ModelKind, Span
from agent.inference.worker import InferenceWorker
from agent.passage import Passage
from agent.reasoners.local.searching import PASSAGES_PER_SEARCH
from agent.sources.query import Query
from benchmarks import score
from benchmarks.offline import Memory, RememberingWorker, arguments, offline_researcher
from bot.scoring import grading
from bot.scoring.rows import Row, load

ROWS = 8


@dataclass
class Case:
    row: Row
    today: date
    pages: list[Page]

    @property
    def question(self) -> str:
        return self.row["question"]


class WithoutEntailment(Inference):
    async def entail(self, pairs: list[tuple[str, str]], for_pages: bool = False) -> list[Entailment]:
        return [Entailment(0.49, 0.0)] * len(pairs)


class WithoutKindCheck(Inference):
    async def embed(self, texts: list[str], english: bool = False) -> np.ndarray:
        return np.zeros((len(texts), 1))


class WithoutVoting(Inference):
    async def read(self, question: str, texts: list[str]) -> list[list[Span]]:
        return await super().read(question, texts[:1]) + [[] for _ in texts[1:]]


class TimedWorker(InferenceWorker):
    """Counts a task only while no other runs, by taking them in turn."""

    def __init__(self, options: EvidenceOptions) -> None:
        super().__init__(options)
        self.seconds: Counter[str] = Counter()
        self._turn = asyncio.Lock()

    async def run(self, model: Model, items: Sequence[Item]) -> list[Any]:
        async with self._turn:
            started = time.process_time()
            results = await super().run(model, items)
            self.seconds[model.kind] += time.process_time() - started
        return results


async def load_cases(data: Path, size: int | None, memory: Memory) -> list[Case]:
    """Each question with the pages of one search."""
    cases = []
    async with offline_researcher(data, memory) as researcher:
        for row in load(data / "questions.jsonl")[:size]:
            today = date.fromisoformat(row["as_of"]) if row.get("as_of") else date.today()
            hits = await researcher.sources.search(Query(text=row["question"], today=today))
            read = [] if isinstance(hits, Failure) else await researcher.reader.read_many([hit.url for hit in hits])
            cases.append(Case(row, today, [page for page in read if isinstance(page, Page)]))
    return cases


async def passages_for(finder: EvidenceFinder, case: Case) -> list[Passage]:
    passages = await finder.best_passages(case.question, case.pages, case.today, PASSAGES_PER_SEARCH)
    numbered = [passage.model_copy(update={"number": n}) for n, passage in enumerate(passages, 1)]
    return await finder.mark_origins(numbered, case.pages)


def as_report(case: Case, finding: Finding, passages: list[Passage]) -> Row:
    """As much of a report as score.py reads."""
    rows = [passages[number - 1] for number in finding.supporting + finding.contradicting + finding.related]
    return finding.model_dump(include={"status", "short_answer", "confidence"}) | {
        "id": case.row["id"],
        "evidence": [{"quote": passage.text, "url": passage.url} for passage in rows],
        "usage": {"seconds": 0},
    }


async def choices(finder: EvidenceFinder, case: Case) -> dict[str, list[Passage]]:
    listed = [passage for passage, _ in shortlist(load_table(), case.question, case.pages, case.today, SHORTLIST)]
    ranked = await finder.best_passages(case.question, case.pages, case.today, SHORTLIST)
    undated = await finder.rescore(
        case.question, [p.model_copy(update={"published": None}) for p in ranked], case.today
    )
    return {
        "all stages": ranked,
        "without variety": sorted(ranked, key=lambda passage: -passage.score),
        "without variety or dates": sorted(undated, key=lambda passage: -passage.score),
        "shortlist alone": listed,
    }


async def cpu_seconds(cases: list[Case]) -> dict[str, float]:
    options = EvidenceOptions(inference_threads=1)
    worker = TimedWorker(options)
    finder = EvidenceFinder(options, Inference(options, worker))
    for kind in get_args(ModelKind):
        await finder.models.network(options.local_model(kind))
    started = time.process_time()
    for case in cases:
        await finder.find_answer(case.question, await passages_for(finder, case), case.pages, case.today)
    worker.seconds["code"] = time.process_time() - started - worker.seconds.total()
    await finder.close()
    return {stage: round(seconds / len(cases), 2) for stage, seconds in worker.seconds.items()}


async def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--cache", type=Path, help="a file in which to keep model outputs between runs")
    parser.add_argument("--timed", type=int, default=20, help="questions on which to measure CPU time")
    args = parser.parse_args()
    options, memory = EvidenceOptions(), Memory(args.cache)
    cases, worker = await load_cases(args.data, args.size, memory), RememberingWorker(options, memory)
    kinds = {
        "all stages": Inference,
        "without entailment": WithoutEntailment,
        "without the kind check": WithoutKindCheck,
        "reading one passage": WithoutVoting,
    }
    finders = {name: EvidenceFinder(options, kind(options, worker)) for name, kind in kinds.items()}
    recalled: dict[str, list[bool]] = {}
    reports: dict[str, list[Any]] = {name: [] for name in finders}
    for case in cases:
        if case.row["answerable"]:
            for name, chosen in (await choices(finders["all stages"], case)).items():
                found = any(grading.holds(passage.text, gold) for passage in chosen[:ROWS] for gold in case.row["gold"])
                recalled.setdefault(name, []).append(found)
        passages = await passages_for(finders["all stages"], case)
        for name, finder in finders.items():
            finding = await finder.find_answer(case.question, passages, case.pages, case.today)
            reports[name].append(as_report(case, finding, passages))
    await worker.close()
    result = {
        "answer_in_best_eight": {name: round(mean(found), 3) for name, found in recalled.items()},
        "answers": {name: score.answers(args.data, rows) for name, rows in reports.items()},
        "cpu_seconds_a_question": await cpu_seconds(cases[: args.timed]),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    asyncio.run(main())
