"""Chooses the passages that bear on a goal."""

import asyncio
from datetime import date

from agent.evidence.cutting import cut_passages
from agent.evidence.inference import Inference
from agent.evidence.predictions import sigmoid
from agent.evidence.reliability import rate
from agent.evidence.sites import SiteTable
from agent.evidence.words import bm25, terms
from agent.page import Page
from agent.passage import Passage


async def best_passages(
    inference: Inference, table: SiteTable, goal: str, pages: list[Page], today: date, limit: int
) -> list[Passage]:
    def shortlist() -> list[Passage]:
        ratings = {page.url: rate(page.url, goal, page, table) for page in pages}
        passages = [p.model_copy(update={"rating": ratings[p.url]}) for page in pages for p in cut_passages(page)]
        scores = bm25(terms(goal), [terms(p.text) for p in passages])
        return [p for _, p in sorted(zip(scores, passages, strict=True), key=lambda pair: -pair[0])[:32]]

    passages = await asyncio.to_thread(shortlist)
    for passage, score in zip(passages, await inference.rank(goal, [p.text for p in passages]), strict=True):
        passage.score = sigmoid(score / 2)
    return sorted(passages, key=lambda p: -p.score)[:limit]
