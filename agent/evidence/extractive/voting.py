"""Lets passages vote for candidates, and turns the votes into the chance that each is right."""

import asyncio
import json
import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from agent.evidence.extractive.candidates import Candidate, Mention, group, is_of_the_sort, mentions_in
from agent.evidence.extractive.places import members_of
from agent.evidence.questions import Question
from agent.evidence.ranking import dated, in_context
from agent.evidence.selection import merit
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
class Ballot:
    candidate: Candidate
    signals: dict[str, float]
    entailed: float = 0.0
    """How surely its best passage bears out the question with this answer put in."""
    likelihood: float = 0.0


async def vote(inference: Inference, question: Question, passages: list[Passage], today: date) -> list[Ballot]:
    """Likeliest first. What the likelihoods leave of 1 is the chance that none is right."""
    read = sorted(passages, key=lambda passage: -passage.score)[:PASSAGES_READ]
    spans = await inference.read(question.text, [in_context(passage) for passage in read])
    ballots = await asyncio.to_thread(_count, question, list(zip(read, spans, strict=True)), passages, today)
    await asyncio.gather(_check_entailment(inference, question, ballots), _check_kind(inference, question, ballots))
    odds = [math.exp(sum(WEIGHTS[name] * value for name, value in ballot.signals.items())) for ballot in ballots]
    for ballot, own in zip(ballots, odds, strict=True):
        ballot.likelihood = own / (1 + sum(odds))
    return sorted(ballots, key=lambda ballot: -ballot.likelihood)


def weight_of(mention: Mention) -> float:
    """In log-odds: the passage's relevance, age and source, and how sure the reader model is."""
    return merit(mention.passage) + 0.25 * mention.margin + 0.5 * math.log(mention.share + 1e-3)


def _count(
    question: Question, read: list[tuple[Passage, list[Span]]], passages: list[Passage], today: date
) -> list[Ballot]:
    mentions = [mention for passage, spans in read for mention in mentions_in(question, passage, spans)]
    members = members_of(question.focus)
    ballots = []
    for candidate in group(mentions, passages, weight_of):
        if not is_of_the_sort(question, candidate):
            continue
        signals = {
            "bias": 1.0,
            "votes": math.log(sum(math.exp(weight_of(mention)) for mention in candidate.mentions)),
            "reader": max(mention.margin for mention in candidate.mentions) / 4,
            "fresh": 3 * max(freshness(question.asked, dated(p, today), today) for p in candidate.holders),
            "listed": (candidate.text in members) - 0.5 if members else 0.0,
            "wordy": float(len(candidate.text.split()) > 5),
        }
        ballots.append(Ballot(candidate, signals))
    return sorted(ballots, key=lambda ballot: -ballot.signals["votes"])


async def _check_entailment(inference: Inference, question: Question, ballots: list[Ballot]) -> None:
    least = max(0.0, ballots[0].signals["votes"] - CLOSE_VOTE) if ballots else 0.0
    close = [ballot for ballot in ballots[:CANDIDATES_CHECKED] if ballot.signals["votes"] > least]
    pairs = [(in_context(b.candidate.best_passage), question.statement(b.candidate.text)) for b in close]
    for ballot, result in zip(close, await inference.entail(pairs), strict=True):
        ballot.entailed = result.entails
        ballot.signals |= {"checked": 1.0, "entailed": logit(max(result.entails, 0.002)) / 3}


async def _check_kind(inference: Inference, question: Question, ballots: list[Ballot]) -> None:
    """Whether each candidate is more like the kind of thing asked for than the others are."""
    kind = question.focus or {"person": "person name", "place": "city, place"}.get(question.expects)
    if kind and ballots:
        vectors = await inference.embed([kind, *(ballot.candidate.text for ballot in ballots[:8])], english=True)
        likeness = vectors[1:] @ vectors[0]
        for n, ballot in enumerate(ballots):
            ballot.signals["kind"] = 5 * float(likeness[n] - likeness.mean()) if n < len(likeness) else -0.5
