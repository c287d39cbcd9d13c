"""Turns pages into evidence. One finder serves a whole process."""

import asyncio
from datetime import date
from typing import TYPE_CHECKING

from agent.document import Page
from agent.evidence import entailment, origins, ranking, reliability
from agent.evidence.extractive import answers
from agent.evidence.extractive.finding import Finding
from agent.evidence.options import EvidenceOptions
from agent.evidence.questions import analyse
from agent.evidence.sites import load_table
from agent.inference.calls import Inference
from agent.inference.predictions import sigmoid
from agent.passage import Passage, Rating
from agent.processes.pool import ProcessPool

if TYPE_CHECKING:
    import numpy as np


class EvidenceFinder:
    """Calls that need a local model raise ModelUnavailable when it can be neither found nor downloaded."""

    def __init__(self, options: EvidenceOptions, inference: Inference | None = None) -> None:
        self._inference = inference or Inference(options)
        self.models = self._inference.worker.models
        self._table = load_table(options.reliability_table)
        self._processes = ProcessPool()
        self._relevance_turns = asyncio.Semaphore(2)

    async def close(self) -> None:
        self._processes.close()
        await self._inference.worker.close()

    def expect_ranking(self, goal: str) -> None:
        self._inference.expect(["rank"], goal)

    def expect_answering(self, question: str) -> None:
        self._inference.expect(answers.models_needed(analyse(question)), question)

    def rate_source(self, url: str, question: str = "", page: Page | None = None) -> Rating:
        """As `reliability.rate_source`, with the operator's table."""
        return reliability.rate_source(url, question, page, self._table)

    async def best_passages(self, goal: str, pages: list[Page], today: date, limit: int = 8) -> list[Passage]:
        return await ranking.best_passages(self._inference, self._processes, self._table, goal, pages, today, limit)

    async def rescore(self, goal: str, passages: list[Passage], today: date) -> list[Passage]:
        """Copies of passages that were chosen for another goal, scored for this one."""
        return await ranking.rescore(self._inference, goal, passages, today)

    async def mark_origins(self, passages: list[Passage], pages: list[Page]) -> list[Passage]:
        return await asyncio.to_thread(origins.mark_origins, passages, pages, self._table)

    async def find_answer(self, question: str, passages: list[Passage], pages: list[Page], today: date) -> Finding:
        """The passages must be numbered, scored for this question, and marked with their origins."""
        return await answers.find_answer(self._inference, question, passages, pages, today)

    async def check(self, claim: str, evidence: str) -> entailment.Verdict:
        return await entailment.check_claim(self._inference, claim, evidence)

    async def embed(self, texts: list[str]) -> "np.ndarray":
        """Unit rows. Rows from different calls may come from different models, so embed together what you compare."""
        return await self._inference.embed(texts)

    async def relevance(self, goal: str, texts: list[str]) -> list[float]:
        # A comparison asks for all its cells at once, and other people's questions would wait behind them all.
        async with self._relevance_turns:
            return [sigmoid(score) for score in await self._inference.rank(goal, texts)]
