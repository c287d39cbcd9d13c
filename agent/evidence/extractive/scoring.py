"""Gives each candidate answer a likelihood, from the reader model, its passages and two checks."""

import asyncio
import math
from dataclasses import dataclass
from datetime import date
from itertools import permutations
from typing import Literal

from agent.evidence.extractive.calibration import Signals, weighed
from agent.evidence.extractive.candidates import (
    AnswerCandidate,
    Mention,
    group_mentions,
    is_expected_type,
    mentions_in,
)
from agent.evidence.extractive.places import members_of
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import date_of, in_context, in_focus
from agent.evidence.selection import log_odds
from agent.evidence.timing import freshness
from agent.inference.calls import Inference
from agent.inference.predictions import Span, logit
from agent.passage import Passage
from agent.text import STOP_WORDS, mentions, terms

PASSAGES_READ = 8
READ_AT_A_GLANCE = 4
PAIRS_READ = 2
CANDIDATES_CHECKED = 2
CLOSE_VOTE = 2.5
SURE_MARGIN, SURE_SHARE = 2.0, 0.3
LEAST_ENTAILED = 0.002

Effort = Literal["glance", "name", "all"]
"""A glance reads a few passages and checks nothing. "name" reads as few, and takes only a name for an answer."""


@dataclass
class ScoredCandidate:
    candidate: AnswerCandidate
    signals: Signals
    entailed: float = 0.0
    """The probability that its best passage entails the question with this answer put in."""
    likelihood: float = 0.0

    @property
    def votes(self) -> float:
        """In log-odds. They say which candidates are worth checking."""
        return math.log(sum(math.exp(weight_of(mention)) for mention in self.candidate.mentions))

    @property
    def plain_mentions(self) -> list[Mention]:
        """Where the reader model was sure of it."""
        return [m for m in self.candidate.mentions if m.margin >= SURE_MARGIN and m.share >= SURE_SHARE]


async def score_candidates(
    inference: Inference, question: QuestionShape, passages: list[Passage], today: date, effort: Effort = "all"
) -> list[ScoredCandidate]:
    """Likeliest first. What the likelihoods leave of 1 is the chance that none is right."""
    read = sorted(passages, key=lambda p: -p.score)[: PASSAGES_READ if effort == "all" else READ_AT_A_GLANCE]
    pairs = _linked_pairs(question, read) if effort == "all" else []
    texts = [in_focus(question, passage) for passage in read]
    texts += [f"{in_focus(question, first)}\n{in_focus(question, second)}" for first, second in pairs]
    inference.expect(question.text, [] if effort == "glance" else ["entail"])
    spans = await inference.read(question.text, texts)
    relevance = dict(zip(map(id, read), await inference.rank(question.text, texts[: len(read)]), strict=True))

    def measure() -> list[ScoredCandidate]:
        found = [m for passage, own in zip(read, spans, strict=False) for m in mentions_in(question, passage, own)]
        for (first, second), own in zip(pairs, spans[len(read) :], strict=True):
            found += _joint_mentions(question, first, second, own)
        found = [mention for mention in found if effort != "name" or _is_name(mention.text)]
        candidates = [one for one in group_mentions(found, passages, weight_of) if is_expected_type(question, one)]
        scored = [ScoredCandidate(one, _signals(question, one, relevance, today)) for one in candidates]
        return sorted(scored, key=lambda one: -one.votes)

    ranked = await asyncio.to_thread(measure)
    await _check_kind(inference, question, ranked)
    close = _close_votes(ranked)
    for scored in close:
        scored.signals["checked"] = 1.0
    if effort != "glance":
        await _check_entailment(inference, question, close if effort == "all" else ranked[:1])
    odds = [math.exp(weighed(scored.signals, "choice")) for scored in ranked]
    for scored, own in zip(ranked, odds, strict=True):
        scored.likelihood = own / (1 + sum(odds))
    return sorted(ranked, key=lambda scored: -scored.likelihood)


def weight_of(mention: Mention) -> float:
    """In log-odds: the passage's relevance, age and source, and how sure the reader model is."""
    return log_odds(mention.passage) + 0.25 * mention.margin + 0.5 * math.log(mention.share + 1e-3)


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if word not in STOP_WORDS]
    return (
        0 < 2 * sum(word.islower() for word in words) + 1 <= len(words) <= 8
        and not text.islower()
        and any(map(str.isalpha, text))
    )


def _linked_pairs(question: QuestionShape, read: list[Passage]) -> list[tuple[Passage, Passage]]:
    """A passage that names the subject of another page, with that page's. A question may take a fact from each."""
    asked = set(terms(question.text))
    held = {id(passage): asked & set(terms(in_context(passage))) for passage in read}
    pairs = [
        (first, second)
        for first, second in permutations(read, 2)
        if first.title != second.title and mentions(first.text, second.title.partition(" (")[0])
        if held[id(second)] - held[id(first)] and held[id(first)] - held[id(second)]
    ]
    return sorted(pairs, key=lambda pair: -len(held[id(pair[0])] | held[id(pair[1])]))[:PAIRS_READ]


def _joint_mentions(question: QuestionShape, first: Passage, second: Passage, spans: list[Span]) -> list[Mention]:
    border = len(in_focus(question, first)) + 1
    later = [span._replace(start=span.start - border, end=span.end - border) for span in spans if span.start >= border]
    earlier = [span for span in spans if span.end < border]
    return mentions_in(question, first, earlier, via=second) + mentions_in(question, second, later, via=first)


def _signals(question: QuestionShape, candidate: AnswerCandidate, relevance: dict[int, float], today: date) -> Signals:
    said, members = candidate.mentions, members_of(question.focus)
    return {
        "bias": 1.0,
        "reader": max(mention.margin for mention in said) / 4,
        "relevance": max(relevance[id(mention.passage)] for mention in said) / 4,
        "chosen_on": math.log1p(len({m.passage.url for m in said if m.share >= SURE_SHARE and m.margin > 0})),
        "found_on": math.log(len({passage.url for passage in candidate.found_in})),
        "in_row": float(bool(said[0].passage.rows)),
        "fresh": 3 * max(freshness(question.asked, date_of(p, today), today) for p in candidate.found_in),
        "listed": (candidate.text in members) - 0.5 if members else 0.0,
    }


def _close_votes(ranked: list[ScoredCandidate]) -> list[ScoredCandidate]:
    least = max(0.0, ranked[0].votes - CLOSE_VOTE) if ranked else 0.0
    return [scored for scored in ranked[:CANDIDATES_CHECKED] if scored.votes > least]


async def _check_entailment(inference: Inference, question: QuestionShape, close: list[ScoredCandidate]) -> None:
    pairs = [(in_focus(question, one.candidate.best_passage), question.statement(one.candidate.text)) for one in close]
    for scored, result in zip(close, await inference.entail(pairs), strict=True):
        scored.entailed = result.entails
        scored.signals["entailed"] = logit(result.entails, LEAST_ENTAILED) / 3


async def _check_kind(inference: Inference, question: QuestionShape, ranked: list[ScoredCandidate]) -> None:
    """Whether each candidate is more like the kind of thing asked for than the others are."""
    kind = question.focus or {"person": "person name", "place": "city, place"}.get(question.expects)
    if kind and ranked:
        vectors = await inference.embed([kind, *(scored.candidate.text for scored in ranked[:8])], english=True)
        similarity = vectors[1:] @ vectors[0]
        for n, scored in enumerate(ranked):
            scored.signals["kind"] = 5 * float(similarity[n] - similarity.mean()) if n < len(similarity) else -0.5
