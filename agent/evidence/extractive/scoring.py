"""Scores candidate answers by the passages that give them, and estimates the chance that each is right."""

import asyncio
import json
import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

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
CANDIDATES_CHECKED = 3
CLOSE_VOTE = 2.5

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
"""Fitted by benchmarks/answers_fit.py."""


@dataclass
class ScoredCandidate:
    candidate: AnswerCandidate
    signals: dict[str, float]
    entailed: float = 0.0
    """The probability that its best passage entails the question with this answer put in."""
    likelihood: float = 0.0


async def score_candidates(
    inference: Inference, question: QuestionShape, passages: list[Passage], today: date
) -> list[ScoredCandidate]:
    """Likeliest first. What the likelihoods leave of 1 is the chance that none is right."""
    read = sorted(passages, key=lambda passage: -passage.score)[:PASSAGES_READ]
    spans = await inference.read(question.text, [in_context(passage) for passage in read])
    ranked = await asyncio.to_thread(_with_signals, question, list(zip(read, spans, strict=True)), passages, today)
    await asyncio.gather(_check_entailment(inference, question, ranked), _check_kind(inference, question, ranked))
    odds = [math.exp(sum(WEIGHTS[name] * value for name, value in scored.signals.items())) for scored in ranked]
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


async def _check_entailment(inference: Inference, question: QuestionShape, ranked: list[ScoredCandidate]) -> None:
    least = max(0.0, ranked[0].signals["votes"] - CLOSE_VOTE) if ranked else 0.0
    close = [scored for scored in ranked[:CANDIDATES_CHECKED] if scored.signals["votes"] > least]
    pairs = [(in_context(one.candidate.best_passage), question.statement(one.candidate.text)) for one in close]
    for scored, result in zip(close, await inference.entail(pairs), strict=True):
        scored.entailed = result.entails
        scored.signals |= {"checked": 1.0, "entailed": logit(max(result.entails, 0.002)) / 3}


async def _check_kind(inference: Inference, question: QuestionShape, ranked: list[ScoredCandidate]) -> None:
    """Whether each candidate is more like the kind of thing asked for than the others are."""
    kind = question.focus or {"person": "person name", "place": "city, place"}.get(question.expects)
    if kind and ranked:
        vectors = await inference.embed([kind, *(scored.candidate.text for scored in ranked[:8])], english=True)
        similarity = vectors[1:] @ vectors[0]
        for n, scored in enumerate(ranked):
            scored.signals["kind"] = 5 * float(similarity[n] - similarity.mean()) if n < len(similarity) else -0.5
