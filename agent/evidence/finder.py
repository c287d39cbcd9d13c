"""Turns pages into evidence. One finder serves a whole process."""

import asyncio
from collections.abc import Coroutine, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from agent.document import Page
from agent.evidence import entailment, origins, overrides, ranking, reliability
from agent.evidence.extractive import answers
from agent.evidence.extractive.finding import Finding
from agent.evidence.extractive.scoring import Effort
from agent.evidence.extractive.thread_fit import Fit, Thread, fits_of
from agent.evidence.options import EvidenceOptions
from agent.evidence.questions import analyse
from agent.evidence.sites import load_table
from agent.inference.calls import Inference
from agent.inference.predictions import Entailment, sigmoid
from agent.passage import Passage, Rating
from agent.processes.pool import ProcessPool

if TYPE_CHECKING:
    import numpy as np


class EvidenceFinder:
    """Calls that need a local model raise ModelUnavailable when it can be neither found nor downloaded."""

    def __init__(self, options: EvidenceOptions, inference: Inference | None = None, shared: bool = False) -> None:
        self._inference = inference or Inference(options)
        self.models = self._inference.worker.models
        self._table = load_table(options.reliability_table)
        self._processes = ProcessPool()
        self._relevance_turns = asyncio.Semaphore(2)
        self.long_turns = asyncio.Semaphore(max(1, self._inference.worker.thread_count - shared))
        """For work that keeps the models busy for minutes. On a server it leaves a thread for other questions."""
        self._ahead: set[asyncio.Task[object]] = set()

    async def close(self) -> None:
        for task in self._ahead:
            task.cancel()
        await asyncio.gather(*self._ahead, return_exceptions=True)
        self._processes.close()
        await self._inference.worker.close()

    def expect_ranking(self, goal: str) -> None:
        self._inference.expect(goal, ["rank"])

    def expect_answering(self, question: str) -> None:
        self._inference.expect(question, *answers.models_needed(analyse(question)))

    def work_ahead(self, work: Coroutine[Any, Any, object]) -> "asyncio.Task[object]":
        """For calls that will be made again after a wait for the network, and will then find their results ready."""

        def forget(task: asyncio.Task[object]) -> None:
            self._ahead.discard(task)
            if not task.cancelled():
                task.exception()  # The later call meets the same error, and reports it.

        self._ahead.add(task := asyncio.create_task(work))
        task.add_done_callback(forget)
        return task

    def rate_source(
        self, url: str, question: str = "", page: Page | None = None, others: Sequence[Page] = ()
    ) -> Rating:
        """As `reliability.rate_source`, with the operator's table."""
        return reliability.rate_source(url, question, page, self._table, others)

    async def best_passages(self, goal: str, pages: list[Page], today: date, limit: int = 8) -> list[Passage]:
        return await ranking.best_passages(self._inference, self._processes, self._table, goal, pages, today, limit)

    async def cut_ahead(self, page: Page) -> None:
        """Does the part of `best_passages` that needs neither the goal nor the other pages."""
        await asyncio.to_thread(ranking.cut_ahead, page)

    async def rescore(self, goal: str, passages: list[Passage], today: date) -> list[Passage]:
        """Copies of passages that were chosen for another goal, scored for this one."""
        return await ranking.rescore(self._inference, goal, passages, today)

    async def mark_origins(self, passages: list[Passage], pages: list[Page]) -> list[Passage]:
        return await asyncio.to_thread(origins.mark_origins, passages, pages, self._table)

    async def overridden(self, passages: list[Passage], pages: list[Page]) -> list[str]:
        return await asyncio.to_thread(overrides.labels_for, passages, pages)

    async def find_answer(
        self,
        question: str,
        passages: list[Passage],
        pages: list[Page],
        today: date,
        effort: Effort = "all",
        thread: Thread | None = None,
    ) -> Finding:
        """The passages must be numbered, scored for this question, and marked with their origins."""
        if thread and not analyse(question).names:
            passages = reliability.with_maker_marked(passages, thread.said, self._table)
        return await answers.find_answer(self._inference, question, passages, pages, today, effort, thread)

    async def fits(
        self, question: str, thread: Thread, passages: list[Passage], pages: list[Page], today: date
    ) -> list[Fit]:
        """How well the best passages suit this reading of a message in a thread, best first."""
        usable = await asyncio.to_thread(answers.usable_passages, analyse(question), passages, pages, today)
        return await fits_of(self._inference, analyse(question), thread, usable, pages)

    async def check(self, claim: str, evidence: str, may_be_page: bool = False) -> entailment.Verdict:
        return await entailment.check_claim(self._inference, claim, evidence, may_be_page)

    async def entail(self, pairs: list[tuple[str, str]], for_pages: bool = False) -> list[Entailment]:
        """Each pair is a premise and a claim. `for_pages` takes the larger model."""
        return await self._inference.entail(pairs, for_pages)

    async def support(self, claims: list[str], evidence: str) -> list[float]:
        """How likely the evidence entails each claim, by the model alone."""
        return [one.entails for one in await self.entail([(evidence, claim) for claim in claims])]

    async def embed(self, texts: list[str]) -> "np.ndarray":
        """Unit rows. Rows from different calls may come from different models, so embed together what you compare."""
        return await self._inference.embed(texts)

    async def relevance(self, goal: str, texts: list[str]) -> list[float]:
        # A comparison asks for all its cells at once, and other people's questions would wait behind them all.
        async with self._relevance_turns:
            return [sigmoid(score) for score in await self._inference.rank(goal, texts)]
