"""Fits how a keyless answer is chosen, and how often it is right, on one half of several data sets together.

    python -m benchmarks.answers_fit choice data/news data/hops … --cache outputs.db --write
    python -m benchmarks.answers_fit fit data/talk --cache outputs.db --write
    python -m benchmarks.answers_fit rate data/news data/hops … --cache outputs.db --write
    python -m benchmarks.answers_fit check data/news data/hops … --cache outputs.db

`check` judges each set's held-out half by a rate that was fitted without that set.
"""

import argparse
import asyncio
import json
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from agent import Host
from agent.document import Page
from agent.evidence.extractive.answers import usable_passages
from agent.evidence.extractive.calibration import WEIGHTS, WEIGHTS_FILE, Signals, level_for
from agent.evidence.extractive.excerpts import sentence_with
from agent.evidence.extractive.finding import Finding
from agent.evidence.extractive.scoring import Effort, ScoredCandidate, score_candidates
from agent.evidence.extractive.thread_fit import Fit, Thread
from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.evidence.questions import analyse
from agent.inference.calls import Inference
from agent.inference.worker import InferenceWorker
from agent.passage import Passage
from agent.reasoners.local.reasoner import LocalReasoner
from agent.research.compose.report import compose
from agent.research.loop import run_loop
from agent.text import language_of
from benchmarks.offline import Memory, is_held_out, offline_researcher, request_for
from bot.scoring import grading
from bot.scoring.rows import Row, load

SHRINKAGE = {"choice": 2.0, "fit": 2.0, "rate": 1.5}

Options = list[tuple[Signals, bool]]
"""What could be answered, and whether it would be right. One of them may be right, or none."""


@dataclass
class Asked:
    report: Row
    choice: Options = field(default_factory=list)
    rate: Options = field(default_factory=list)
    fit: list[Options] = field(default_factory=list)
    """For each reading of a message in a thread, the passage that fitted best."""

    def examples(self, model: str) -> list[Options]:
        return self.fit if model == "fit" else [getattr(self, model)]


class Recorder(EvidenceFinder):
    def __init__(self, options: EvidenceOptions, worker: InferenceWorker) -> None:
        super().__init__(options, Inference(options, worker))
        self.read: dict[str, tuple[list[Passage], list[Page], date]] = {}
        self.fitted: dict[str, list[Fit]] = {}

    async def find_answer(
        self,
        question: str,
        passages: list[Passage],
        pages: list[Page],
        today: date,
        effort: Effort = "all",
        thread: Thread | None = None,
    ) -> Finding:
        self.read[question] = passages, pages, today
        if thread and analyse(question).english:
            await self.fits(question, thread, passages, pages, today)
        return await super().find_answer(question, passages, pages, today, effort, thread)

    async def fits(
        self, question: str, thread: Thread, passages: list[Passage], pages: list[Page], today: date
    ) -> list[Fit]:
        self.fitted[question] = await super().fits(question, thread, passages, pages, today)
        return self.fitted[question]

    async def candidates(self, asked: str) -> list[ScoredCandidate]:
        question = analyse(asked)
        if asked not in self.read or not question.english or question.form not in ("short", "keywords"):
            return []
        passages, pages, today = self.read[asked]
        english = [p for p in usable_passages(question, passages, pages, today) if language_of(p.text) == "en"]
        return await score_candidates(self._inference, question, english, today)


async def ask_all(data: Path, rows: list[Row], memory: Memory, threads: int = 0) -> list[Asked]:
    found = []
    async with offline_researcher(data, memory, Recorder, inference_threads=threads) as researcher:
        for row in ({"match": "short"} | row for row in rows):
            researcher.finder.read.clear()
            researcher.finder.fitted.clear()
            run = await researcher.start_run(request_for(row), Host())
            draft = await run_loop(run, LocalReasoner(researcher.sources, researcher.finder))
            found.append(asked := Asked(compose(run.state, draft).model_dump(mode="json")))
            for best, *_ in filter(None, researcher.finder.fitted.values()):
                asked.fit.append([(best.signals, best.passage.url in row.get("gold_urls", []))])
            if draft and draft.signals and draft.status != "not_found":
                # Passages that were given in place of a short answer are right if they hold it.
                is_quoted = "passages" in draft.signals and row["match"] in ("short", "figure") and row["answerable"]
                is_held = is_quoted and any(grading.holds(asked.report["answer"], gold) for gold in row["gold"])
                asked.rate = [(draft.signals, is_held or grading.is_right(row, asked.report))]
            is_spanned = row["match"] in ("short", "figure", "words") and draft and "place" not in draft.signals
            for one in await researcher.finder.candidates(draft.standalone_question) if is_spanned else ():
                text = one.candidate.text
                sentence, _ = sentence_with(draft.standalone_question, text, one.candidate.found_in)
                report = {"status": "answered", "short_answer": text, "answer": sentence}
                asked.choice.append((one.signals, grading.is_right(row, report)))
    return found


def fit(examples: list[Options], shrinkage: float, fixed: dict[str, float] | None = None) -> dict[str, float]:
    """A conditional logit in which "none of them" scores 0. With one option, that is logistic regression."""
    fixed = fixed or {}
    names = sorted({name for options in examples for signals, _ in options for name in signals} | fixed.keys())
    tables = [
        (
            np.array([[signals.get(name, 0.0) for name in names] for signals, _ in [*options, ({}, False)]]),
            np.array([*(right for _, right in options), not any(right for _, right in options)], float),
        )
        for options in examples
        if options
    ]
    shrunk = np.array([name != "bias" for name in names]) * shrinkage

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = shrunk @ weights**2 / 2, shrunk * weights
        for signals, right in tables:
            chances = softmax(signals @ weights)
            total -= np.log(chances @ right)
            slope = slope + (chances - chances * right / (chances @ right)) @ signals
        return total, slope

    bounds = [(fixed.get(name), fixed.get(name)) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def by_level(asked: list[Asked], weights: dict[str, float]) -> dict[str, dict[str, float]]:
    """For each level that the rate alone would give: how many answers, the rate foretold, and the rate found."""
    levels: dict[str, list[tuple[float, bool]]] = {}
    # A way of answering that no other set has, such as a shop's price, cannot be judged without its own.
    for signals, right in (option for one in asked for option in one.rate if option[0].keys() <= weights.keys()):
        rate = float(expit(sum(weights.get(name, 0) * value for name, value in signals.items())))
        levels.setdefault(level_for(rate), []).append((rate, right))
    return {
        level: {"n": len(rows), **dict(zip(("foretold", "right"), np.mean(rows, 0).round(2).tolist(), strict=True))}
        for level, rows in sorted(levels.items())
    }


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", choices=["choice", "fit", "rate", "check"])
    parser.add_argument("data", type=Path, nargs="+", help="the folders of the data sets")
    parser.add_argument("--cache", type=Path, help="a file in which to keep pages and model outputs between runs")
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    parser.add_argument("--only", default="", help="fit only the weights whose names begin so, and keep the others")
    args = parser.parse_args()
    memory = Memory(args.cache)

    async def half(data: Path, held_out: bool) -> list[Asked]:
        rows = [row for row in load(data / "questions.jsonl") if is_held_out(row["id"]) == held_out]
        return await ask_all(data, rows, memory)

    sets = {data: await half(data, held_out=False) for data in args.data}
    if args.model == "check":
        for data in sets:
            others = [one.rate for other, asked in sets.items() if other != data for one in asked]
            print(json.dumps({str(data): by_level(await half(data, held_out=True), fit(others, SHRINKAGE["rate"]))}))
        return
    examples = [options for asked in sets.values() for one in asked for options in one.examples(args.model)]
    fixed = {name: weight for name, weight in WEIGHTS[args.model].items() if not name.startswith(args.only)}
    weights = fit(examples, SHRINKAGE[args.model], fixed)
    if args.write:
        WEIGHTS_FILE.write_text(json.dumps(WEIGHTS | {args.model: weights}, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(weights))


if __name__ == "__main__":
    asyncio.run(main())
