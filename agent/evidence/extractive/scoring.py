"""Scores candidate answers by the passages that give them, and estimates the chance that each is right."""

import asyncio
import json
import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from agent.evidence.extractive.candidates import AnswerCandidate, Mention, group_mentions, is_expected_type, mentions_in
from agent.evidence.extractive.places import members_of
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import date_of, in_context
from agent.evidence.selection import log_odds
from agent.evidence.timing import freshness
from agent.inference.calls import Inference
from agent.inference.predictions import Span, logit
from agent.passage import Passage

PASSAGES_READ = 7
CANDIDATES_CHECKED = 2
CLOSE_VOTE = 2.5
READ_AT_A_GLANCE = 4
SURE = 0.45
SURE_MARGIN, SURE_SHARE = 2.0, 0.3
LEAST_ENTAILED = 0.002

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
"""Fitted by benchmarks/answers_fit.py."""

Effort = Literal["glance", "enough", "all"]
"""A glance reads a few passages and checks nothing. "enough" checks where there is doubt, and "all" always does."""


@dataclass
class ScoredCandidate:
    candidate: AnswerCandidate
    signals: dict[str, float]
    entailed: float = 0.0
    """The probability that its best passage entails the question with this answer put in."""
    likelihood: float = 0.0

    def odds(self, entailed: float | None = None) -> float:
        """With `entailed`, what they would be if the entailment model gave that."""
        supposed = {"entailed": _entailment_signal(entailed)} if entailed and "checked" in self.signals else {}
        return math.exp(sum(WEIGHTS[name] * value for name, value in (self.signals | supposed).items()))

    @property
    def plain_mentions(self) -> list[Mention]:
        """Where the reader model was sure of it."""
        return [m for m in self.candidate.mentions if m.margin >= SURE_MARGIN and m.share >= SURE_SHARE]


async def score_candidates(
    inference: Inference, question: QuestionShape, passages: list[Passage], today: date, effort: Effort = "enough"
) -> list[ScoredCandidate]:
    """Likeliest first. What the likelihoods leave of 1 is the chance that none is right."""
    read = sorted(passages, key=lambda p: -p.score)[: READ_AT_A_GLANCE if effort == "glance" else PASSAGES_READ]
    spans = await inference.read(question.text, [in_context(passage) for passage in read])
    ranked = await asyncio.to_thread(_with_signals, question, list(zip(read, spans, strict=True)), passages, today)
    await _check_kind(inference, question, ranked)
    close = _close_votes(ranked)
    for scored in close:
        scored.signals["checked"] = 1.0
    if effort == "all" or (effort == "enough" and _is_in_doubt(ranked)):
        await _check_entailment(inference, question, close)
    odds = [scored.odds() for scored in ranked]
    for scored, own in zip(ranked, odds, strict=True):
        scored.likelihood = own / (1 + sum(odds))
    return sorted(ranked, key=lambda scored: -scored.likelihood)


def weight_of(mention: Mention) -> float:
    """In log-odds: the passage's relevance, age and source, and how sure the reader model is."""
    return log_odds(mention.passage) + 0.25 * mention.margin + 0.5 * math.log(mention.share + 1e-3)


def _with_signals(
    question: QuestionShape, read: list[tuple[Passage, list[Span]]], passages: list[Passage], today: date
) -> list[ScoredCandidate]:
    mentions = [mention for passage, spans in read for mention in mentions_in(question, passage, spans)]
    members = members_of(question.focus)
    ranked = []
    for candidate in group_mentions(mentions, passages, weight_of):
        if not is_expected_type(question, candidate):
            continue
        signals = {
            "bias": 1.0,
            "votes": math.log(sum(math.exp(weight_of(mention)) for mention in candidate.mentions)),
            "reader": max(mention.margin for mention in candidate.mentions) / 4,
            "fresh": 3 * max(freshness(question.asked, date_of(p, today), today) for p in candidate.found_in),
            "listed": (candidate.text in members) - 0.5 if members else 0.0,
            "wordy": float(len(candidate.text.split()) > 5),
        }
        ranked.append(ScoredCandidate(candidate, signals))
    return sorted(ranked, key=lambda scored: -scored.signals["votes"])


def _close_votes(ranked: list[ScoredCandidate]) -> list[ScoredCandidate]:
    least = max(0.0, ranked[0].signals["votes"] - CLOSE_VOTE) if ranked else 0.0
    return [scored for scored in ranked[:CANDIDATES_CHECKED] if scored.signals["votes"] > least]


def _is_in_doubt(ranked: list[ScoredCandidate]) -> bool:
    """Whether the entailment model, the slowest of all, could change the answer, its confidence or a dispute."""
    if not ranked or not ranked[0].plain_mentions or any(other.plain_mentions for other in ranked[1:]):
        return True
    worst, others = ranked[0].odds(LEAST_ENTAILED), [other.odds(1 - LEAST_ENTAILED) for other in ranked[1:]]
    return worst < max(others, default=0) or worst / (1 + worst + sum(others)) < SURE


def _entailment_signal(entailed: float) -> float:
    return logit(min(max(entailed, LEAST_ENTAILED), 1 - LEAST_ENTAILED)) / 3


async def _check_entailment(inference: Inference, question: QuestionShape, close: list[ScoredCandidate]) -> None:
    pairs = [(in_context(one.candidate.best_passage), question.statement(one.candidate.text)) for one in close]
    for scored, result in zip(close, await inference.entail(pairs), strict=True):
        scored.entailed = result.entails
        scored.signals["entailed"] = _entailment_signal(result.entails)


async def _check_kind(inference: Inference, question: QuestionShape, ranked: list[ScoredCandidate]) -> None:
    """Whether each candidate is more like the kind of thing asked for than the others are."""
    kind = question.focus or {"person": "person name", "place": "city, place"}.get(question.expects)
    if kind and ranked:
        vectors = await inference.embed([kind, *(scored.candidate.text for scored in ranked[:8])], english=True)
        similarity = vectors[1:] @ vectors[0]
        for n, scored in enumerate(ranked):
            scored.signals["kind"] = 5 * float(similarity[n] - similarity.mean()) if n < len(similarity) else -0.5
