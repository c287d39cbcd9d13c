"""Answers yes or no: each of the best passages bears out the question as a statement, denies it, or does neither."""

import math
import re

from agent.evidence.denials import denial_of, is_hearsay
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.extractive.finding import Answer
from agent.evidence.extractive.sentence_answers import independent_credible
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import in_focus
from agent.evidence.wording import plain_wording
from agent.inference.calls import Inference
from agent.passage import Passage
from agent.text import language_of, split_sentences, term_overlap

PASSAGES_ASKED, SENTENCES_ASKED = 4, 8
SAYS_SO, IN_ITS_WORDS = 0.3, 0.5
CLEAR, PLAIN = 0.1, 0.8
"""How far the vote must lean for an answer, and one passage for it to dispute the answer."""
SAME_SUBJECT = 0.4
"""The entailment model also calls a text contradictory for being about something else."""

_NEGATION = re.compile(r"\b(?:not?|never|cannot|without|neither|lacks?|unsupported|only)\b|n['’]t\b|[不没未无]", re.I)


async def yes_or_no(inference: Inference, question: QuestionShape, relevant: list[Passage]) -> Answer | None:
    """None if the passages lean neither way: silence is no "No"."""
    asked = relevant[:PASSAGES_ASKED]
    closest = [
        max(split_sentences(plain_wording(p)) or [p.text], key=lambda sentence: term_overlap(question.claim, sentence))
        for p in asked
    ]
    wholes = [in_focus(question, passage) for passage in asked]
    parts = [f"{p.title}\n{p.heading}\n{sentence}".strip() for p, sentence in zip(asked, closest, strict=True)]
    results = await inference.entail([(premise, question.claim) for premise in wholes + parts])
    relevance = await inference.rank(question.text, wholes)
    leanings = []
    for whole, sentence, of_whole, of_part in zip(wholes, closest, results, results[len(asked) :], strict=False):
        leaning = sum(result.entails - result.contradicts for result in (of_whole, of_part)) / 2
        if denial_of(question.claim, whole):
            leaning = -1
        elif (leaning > 0 and is_hearsay(question.claim, whole)) or (
            leaning < 0 and not _is_same_subject(question, whole)
        ):
            leaning = 0
        elif leaning < 0 and not _NEGATION.search(sentence):
            leaning /= 2
        leanings.append(leaning)
    weights = [
        math.exp(score / 2) * passage.rating.reliability for score, passage in zip(relevance, asked, strict=True)
    ]
    vote = sum(weight * leaning for weight, leaning in zip(weights, leanings, strict=True)) / (sum(weights) or 1)
    if abs(vote) < CLEAR and not max(leanings, default=0) > PLAIN < -min(leanings, default=0):
        return None
    sign = math.copysign(1, vote)
    order = sorted(range(len(asked)), key=lambda n: -sign * leanings[n] * math.sqrt(weights[n]))
    agreeing = [asked[n] for n in order if n == order[0] or sign * leanings[n] > 0.5]
    against = independent_credible([asked[n] for n in order if sign * leanings[n] < -PLAIN], agreeing)
    # A paper reports a small effect in one place, and in another that it is none.
    own = [n for n in order[1:] if asked[n].url == agreeing[0].url and _is_same_subject(question, wholes[n])]
    if sign > 0 and agreeing[0].rating.source_type == "academic" and any(results[n].contradicts > PLAIN for n in own):
        return None
    words = ("是", "否") if language_of(question.text) == "zh" else ("Yes", "No")
    answer, other = words if sign > 0 else words[::-1]
    details = {"yes_no_relevance": relevance[order[0]] / 4}
    found = Answer(
        "yes_no", answer, agreeing, (1 + abs(vote)) / 2, other if against else None, against, details=details
    )
    if sign > 0 and not agreeing[0].rows:
        found.deciding = await _bearing_out(inference, question, [one for one in agreeing if not one.rows])
        agreeing.sort(key=lambda passage: found.deciding not in sentences_of(passage))
    return found


def _is_same_subject(question: QuestionShape, text: str, least: float = SAME_SUBJECT) -> bool:
    return term_overlap(question.claim, text) >= least


async def _bearing_out(inference: Inference, question: QuestionShape, passages: list[Passage]) -> str:
    """The sentence that says so by itself, if one does. With its page's title, any may seem to."""
    sentences = [sentence for passage in passages for sentence in sentences_of(passage) if len(sentence.split()) > 3]
    sentences = sorted(sentences, key=lambda one: -term_overlap(question.claim, one))[:SENTENCES_ASKED]
    if not sentences or _is_same_subject(question, sentences[0], IN_ITS_WORDS):
        return ""
    results = await inference.entail([(sentence, question.claim) for sentence in sentences])
    scores = [
        one.entails + term_overlap(question.claim, text) / 2 for text, one in zip(sentences, results, strict=True)
    ]
    best = max(range(len(scores)), key=scores.__getitem__, default=None)
    return sentences[best] if best is not None and results[best].entails >= SAYS_SO else ""
