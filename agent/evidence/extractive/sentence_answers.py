"""Answers for which no span is sought: explanations, yes or no, and languages that the reader model does not know."""

import math
import re
from dataclasses import dataclass, field

from agent.evidence.extractive.candidates import FIGURES, same_answer
from agent.evidence.extractive.excerpts import sentences_of
from agent.evidence.extractive.figures import figure_in, unit_of
from agent.evidence.look_alikes import is_about_another, names_held
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import in_context
from agent.evidence.reliability import CREDIBLE
from agent.evidence.selection import log_odds
from agent.inference.calls import Inference
from agent.passage import Passage
from agent.text import language_of, overlap, terms, unmatched_values

MAX_PASSAGES = 8
MAX_SENTENCES = 12
YES_NO_PASSAGES = 4

_ASKING_WORDS = frozenset(
    terms(
        "recent latest new news papers research studies people users developers think say saying opinions explain "
        "describe summarise summarize compare tell me give list happened known work works going difference between"
    )
)
_NEGATION = re.compile(r"\b(?:not?|never|cannot|without|neither|lacks?|unsupported|only)\b|n['’]t\b|[不没未无]", re.I)


@dataclass
class Answer:
    """An answer with its passages, best first. Without `answer` the passages themselves are the answer."""

    answer: str | None
    supporting: list[Passage]
    likelihood: float
    rival: str | None = None
    contradicting: list[Passage] = field(default_factory=list)
    statement: str = ""
    is_own_price: bool = False
    """It is the price on the one shop page that was read."""


async def open_answer(inference: Inference, question: QuestionShape, passages: list[Passage]) -> Answer | None:
    relevant = await _relevant(inference, question, passages)
    return Answer(None, relevant, 0.5) if relevant else None


async def yes_or_no(inference: Inference, question: QuestionShape, passages: list[Passage]) -> Answer | None:
    relevant = await _relevant(inference, question, passages)
    wanted = set(terms(question.claim))
    checked = relevant[:YES_NO_PASSAGES]
    closest = [max(sentences_of(p), key=lambda sentence: overlap(wanted, set(terms(sentence)))) for p in checked]
    premises = [f"{passage.title}\n{sentence}".strip() for passage, sentence in zip(checked, closest, strict=True)]
    results = await inference.entail([(premise, question.claim) for premise in premises])
    sides: dict[str, list[Passage]] = {"Yes": [], "No": []}
    for passage, premise, result in zip(checked, premises, results, strict=True):
        if result.entails > 0.8 and not unmatched_values(question.claim, [premise]):
            sides["Yes"].append(passage)
        # The model also calls a text contradictory for being about something else.
        elif result.contradicts > 0.9 and _NEGATION.search(premise) and overlap(wanted, set(terms(premise))) >= 0.6:
            sides["No"].append(passage)
    first, second = sorted(sides, key=lambda side: -sum(p.score * p.rating.reliability for p in sides[side]))
    if not sides[first]:
        return Answer(None, relevant, 0.2) if relevant else None
    words = {"Yes": "是", "No": "否"} if language_of(question.text) == "zh" else {}
    against = _independent_credible(sides[second], sides[first])
    return Answer(words.get(first, first), sides[first], 0.8, words.get(second, second) if against else None, against)


async def by_pattern(inference: Inference, question: QuestionShape, passages: list[Passage]) -> Answer | None:
    """A figure or date from the closest sentences; for any other answer, the passages."""
    relevant = await _relevant(inference, question, passages)
    wanted = set(terms(question.text))
    found = [
        (figure, sentence, passage)
        for passage in (relevant if question.expects in FIGURES else [])
        for sentence in sentences_of(passage)
        if not is_about_another(question, sentence) and (figure := figure_in(question, sentence))
    ]
    found = sorted(found, key=lambda row: -overlap(wanted, set(terms(row[1]))))[:MAX_SENTENCES]
    if not found:
        return Answer(None, relevant, 0.4) if relevant else None
    relevance = await inference.rank(question.text, [sentence for _, sentence, _ in found])
    weighted = [(math.exp(0.6 * own + 0.3 * log_odds(row[2])), row) for own, row in zip(relevance, found, strict=True)]
    tally: dict[str, list[tuple[float, Passage]]] = {}
    for weight, (figure, _, passage) in sorted(weighted, key=lambda pair: -pair[0]):
        known = next((other for other in tally if same_answer(other, figure)), figure)
        tally.setdefault(known, []).append((weight, passage))
    totals = {figure: sum(weight for weight, _ in votes) for figure, votes in tally.items()}
    best, *others = sorted(totals, key=lambda figure: -totals[figure])
    supporters = {figure: list({p.number: p for _, p in votes}.values()) for figure, votes in tally.items()}
    answer = Answer(best, supporters[best], totals[best] / (1 + sum(totals.values())))
    # Both sides must say nearly all that the question says, and count the same thing.
    plain = {figure for figure, sentence, _ in found if overlap(wanted, set(terms(sentence))) >= 0.6}
    rival = others[0] if others else ""
    if {best, rival} <= plain and unit_of(best) == unit_of(rival) and totals[rival] > max(1.0, totals[best] / 3):
        answer.contradicting = _independent_credible(supporters[rival], supporters[best])
        answer.rival = rival if answer.contradicting else None
    return answer if answer.rival or totals[best] >= sum(totals.values()) / 2 else Answer(None, relevant, 0.4)


async def _relevant(inference: Inference, question: QuestionShape, passages: list[Passage]) -> list[Passage]:
    """Those that the ranking model is sure of, or that it half accepts and that hold the question's subject."""
    best = sorted(passages, key=lambda passage: -passage.score)[:MAX_PASSAGES]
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


def _independent_credible(passages: list[Passage], than: list[Passage]) -> list[Passage]:
    origins = {passage.origin for passage in than}
    return [p for p in passages if p.rating.reliability >= CREDIBLE and p.origin not in origins]
