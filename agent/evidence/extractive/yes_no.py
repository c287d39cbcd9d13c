"""Answers yes or no: each of the best passages bears out the question as a statement, denies it, or does neither."""

import math
import re

from agent.evidence.denials import denial_of, is_hearsay
from agent.evidence.extractive.finding import Answer
from agent.evidence.extractive.sentence_answers import independent_credible
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import in_focus
from agent.evidence.wording import plain_wording
from agent.inference.calls import Inference
from agent.passage import Passage
from agent.text import language_of, split_sentences, term_overlap

PASSAGES_ASKED = 4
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
            leaning < 0 and term_overlap(question.claim, whole) < SAME_SUBJECT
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
    words = ("是", "否") if language_of(question.text) == "zh" else ("Yes", "No")
    answer, other = words if sign > 0 else words[::-1]
    details = {"yes_no_relevance": relevance[order[0]] / 4}
    return Answer("yes_no", answer, agreeing, (1 + abs(vote)) / 2, other if against else None, against, details=details)
