"""Answers for which no span is sought: explanations, and languages that the reader model does not know."""

import math

from agent.evidence.extractive.candidates import FIGURES, same_answer
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.extractive.figures import figure_in
from agent.evidence.extractive.finding import Answer
from agent.evidence.look_alikes import is_about_another, names_held
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import in_context
from agent.evidence.reliability import CREDIBLE
from agent.evidence.selection import log_odds
from agent.evidence.wording import labelled, says_something
from agent.inference.calls import Inference
from agent.inference.predictions import sigmoid
from agent.passage import Passage
from agent.text import language_of, overlap, terms, with_periods_named

MAX_PASSAGES = 8
MAX_SENTENCES = 12

_ASKING_WORDS = frozenset(
    terms(
        "recent latest new news papers research studies people users developers think say saying opinions explain "
        "describe summarise summarize compare tell me give list happened known work works going difference between"
    )
)


async def open_answer(inference: Inference, question: QuestionShape, passages: list[Passage]) -> Answer | None:
    """The passages themselves."""
    passages = [p for p in passages if not is_about_another(question, with_periods_named(labelled(p), p.published))]
    if not (relevant := await relevant_among(inference, question, passages)):
        return None
    best, texts = relevant[0], [in_context(passage) for passage in relevant]
    relevance = await inference.rank(question.text, texts)
    others = [score for passage, score in zip(relevant, relevance, strict=True) if passage.url != best.url]
    details = {
        "passages_lead": min(relevance[0] - max(others, default=-4), 8) / 4,
        "passages_for_short": float(question.form != "open" and question.english),
    }
    return Answer("passages", None, relevant, sigmoid(relevance[0] / 3), details=details)


async def by_pattern(inference: Inference, question: QuestionShape, passages: list[Passage]) -> Answer | None:
    """A figure or date from the closest sentences, if one stands out."""
    relevant = await relevant_among(inference, question, passages) if question.expects in FIGURES else []
    wanted, units = set(terms(question.text)), {}
    found = []
    for passage, sentence in ((one, said) for one in relevant for said in sentences_of(one)):
        is_another = is_about_another(question, with_periods_named(sentence, passage.published))
        if not is_another and (figure := figure_in(question, sentence)):
            units[figure[0]] = figure[1]
            found.append((figure[0], sentence, passage))
    found = sorted(found, key=lambda row: -overlap(wanted, set(terms(row[1]))))[:MAX_SENTENCES]
    if not found:
        return None
    relevance = await inference.rank(question.text, [sentence for _, sentence, _ in found])
    weighted = [(math.exp(0.6 * own + 0.3 * log_odds(row[2])), row) for own, row in zip(relevance, found, strict=True)]
    tally: dict[str, list[tuple[float, Passage]]] = {}
    for weight, (text, _, passage) in sorted(weighted, key=lambda pair: -pair[0]):
        known = next((other for other in tally if same_answer(other, text)), text)
        tally.setdefault(known, []).append((weight, passage))
    totals = {text: sum(weight for weight, _ in votes) for text, votes in tally.items()}
    best, *others = sorted(totals, key=lambda text: -totals[text])
    supporters = {text: list({p.number: p for _, p in votes}.values()) for text, votes in tally.items()}
    answer = Answer("figure", best, supporters[best], totals[best] / (1 + sum(totals.values())))
    # Both sides must say nearly all that the question says, and count the same thing.
    plain = {text for text, sentence, _ in found if overlap(wanted, set(terms(sentence))) >= 0.6}
    rival = others[0] if others else ""
    if {best, rival} <= plain and units[best] == units[rival] and totals[rival] > max(1.0, totals[best] / 3):
        answer.contradicting = independent_credible(supporters[rival], supporters[best])
        answer.rival = rival if answer.contradicting else None
    return answer if answer.rival or totals[best] >= sum(totals.values()) / 2 else None


async def relevant_among(inference: Inference, question: QuestionShape, passages: list[Passage]) -> list[Passage]:
    """Those that the ranking model is sure of, or that it half accepts and that hold the question's subject."""
    best = sorted(filter(says_something, passages), key=lambda passage: -passage.score)[:MAX_PASSAGES] or passages[:1]
    subject = set(terms(question.text)) - _ASKING_WORDS
    texts = [in_context(passage) for passage in best]
    kept = []
    for passage, text, relevance in zip(best, texts, await inference.rank(question.text, texts), strict=True):
        covered = overlap(subject, set(terms(text)))
        if language_of(text) != language_of(question.text):
            covered = 0.5  # Words cannot be compared, so the model decides alone.
        elif names_held(question, f"{text} {passage.url}") < 0.5:
            continue
        if relevance + 10 * covered >= (5 if question.english else 3) or (covered == 1 and relevance > -9):
            kept.append(passage)
    return kept


def independent_credible(passages: list[Passage], than: list[Passage]) -> list[Passage]:
    origins = {passage.origin for passage in than}
    return [p for p in passages if p.rating.reliability >= CREDIBLE and p.origin not in origins]
