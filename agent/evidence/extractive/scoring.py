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
    contains_answer,
    group_mentions,
    is_expected_type,
    mentions_in,
)
from agent.evidence.extractive.places import members_of
from agent.evidence.look_alikes import names_held
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import date_of, in_context, named_on
from agent.evidence.selection import log_odds
from agent.evidence.timing import freshness, wants_fresh
from agent.inference.calls import Inference
from agent.inference.predictions import Span, logit
from agent.passage import Passage
from agent.text import STOP_WORDS, find_dates, mentions, overlap, terms, years_in

PASSAGES_READ = 8
READ_AT_A_GLANCE = 4
PAIRS_READ = 2
CANDIDATES_CHECKED = 2
CLOSE_VOTE = 2.5
SURE_MARGIN, SURE_SHARE = 2.0, 0.3
LEAST_ENTAILED = 0.002

Effort = Literal["glance", "name", "all"]
"""A glance reads a few passages and checks nothing. "name" is a glance that takes only a name for an answer."""


@dataclass
class ScoredCandidate:
    candidate: AnswerCandidate
    signals: Signals
    entailed: float = 0.0
    """The probability that its best passage entails the question with this answer put in."""
    likelihood: float = 0.0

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
    texts = [*map(in_context, read), *(f"{in_context(first)}\n{in_context(second)}" for first, second in pairs)]
    spans = await inference.read(question.text, texts)
    relevance = dict(zip(map(id, read), await inference.rank(question.text, texts[: len(read)]), strict=True))

    def measure() -> list[ScoredCandidate]:
        found = [m for passage, own in zip(read, spans, strict=False) for m in mentions_in(question, passage, own)]
        for (first, second), own in zip(pairs, spans[len(read) :], strict=True):
            found += _joint_mentions(question, first, second, own)
        found = [mention for mention in found if effort != "name" or _is_name(mention.text)]
        candidates = [one for one in group_mentions(found, passages, weight_of) if is_expected_type(question, one)]
        scored = [ScoredCandidate(one, _signals(question, one, passages, relevance, today)) for one in candidates]
        return sorted(scored, key=lambda one: -one.signals["votes"])

    ranked = await asyncio.to_thread(measure)
    await _check_kind(inference, question, ranked)
    close = _close_votes(ranked)
    for scored in close:
        scored.signals["checked"] = 1.0
    if effort == "all":
        await _check_entailment(inference, question, close)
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
    border = len(in_context(first)) + 1
    later = [span._replace(start=span.start - border, end=span.end - border) for span in spans if span.start >= border]
    earlier = [span for span in spans if span.end < border]
    return mentions_in(question, first, earlier, via=second) + mentions_in(question, second, later, via=first)


def _signals(
    question: QuestionShape,
    candidate: AnswerCandidate,
    passages: list[Passage],
    relevance: dict[int, float],
    today: date,
) -> Signals:
    asked, said, members = set(terms(question.text)), candidate.mentions, members_of(question.focus)
    best, text = said[0], candidate.text
    around = " ".join(f"{in_context(one)} {named_on(one.url)}" for one in (best.passage, best.via) if one)
    fresh = 3 * max(freshness(question.asked, date_of(p, today), today) for p in candidate.found_in)
    wants_name = question.expects in ("person", "place") or bool(question.focus)
    return {
        "bias": 1.0,
        "votes": math.log(sum(math.exp(weight_of(mention)) for mention in said)),
        "reader": max(mention.margin for mention in said) / 4,
        "share": max(mention.share for mention in said),
        "chosen_on": math.log1p(len({m.passage.url for m in said if m.share >= SURE_SHARE and m.margin > 0})),
        "found_on": math.log(len({passage.url for passage in candidate.found_in})),
        "in_titles": math.log1p(sum(contains_answer(title, text) for title in {p.title for p in passages})),
        "relevance": max(relevance[id(mention.passage)] for mention in said) / 4,
        "words_in_sentence": 2 * max(overlap(asked, set(terms(m.sentence))) for m in said),
        "words_in_passage": 2 * overlap(asked, set(terms(around))),
        "names_in_passage": names_held(question, around),
        "repeats_question": overlap(set(terms(text)), asked),
        "joint": max((mention.share for mention in said if mention.via), default=0),
        "fresh": fresh,
        "fresh_as_asked": fresh - 1.5 if wants_fresh(question.asked) else 0.0,
        "listed": (text in members) - 0.5 if members else 0.0,
        "is_name": (text != text.lower()) - 0.5 if wants_name else 0.0,
        "is_date": bool(years_in(text) or find_dates(text)[0]) - 0.5 if question.expects == "date" else 0.0,
        "wordy": float(len(text.split()) > 5),
    }


def _close_votes(ranked: list[ScoredCandidate]) -> list[ScoredCandidate]:
    least = max(0.0, ranked[0].signals["votes"] - CLOSE_VOTE) if ranked else 0.0
    return [scored for scored in ranked[:CANDIDATES_CHECKED] if scored.signals["votes"] > least]


async def _check_entailment(inference: Inference, question: QuestionShape, close: list[ScoredCandidate]) -> None:
    pairs = [(in_context(one.candidate.best_passage), question.statement(one.candidate.text)) for one in close]
    for scored, result in zip(close, await inference.entail(pairs), strict=True):
        scored.entailed = result.entails
        scored.signals["entailed"] = logit(min(max(result.entails, LEAST_ENTAILED), 1 - LEAST_ENTAILED)) / 3


async def _check_kind(inference: Inference, question: QuestionShape, ranked: list[ScoredCandidate]) -> None:
    """Whether each candidate is more like the kind of thing asked for than the others are."""
    kind = question.focus or {"person": "person name", "place": "city, place"}.get(question.expects)
    if kind and ranked:
        vectors = await inference.embed([kind, *(scored.candidate.text for scored in ranked[:8])], english=True)
        similarity = vectors[1:] @ vectors[0]
        for n, scored in enumerate(ranked):
            scored.signals["kind"] = 5 * float(similarity[n] - similarity.mean()) if n < len(similarity) else -0.5
