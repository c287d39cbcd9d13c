"""The local claim check: values by code, then an entailment model on the whole evidence and on its closest part."""

from dataclasses import dataclass
from typing import Literal

from agent.evidence.look_alikes import names_held
from agent.evidence.questions import analyse
from agent.evidence.wording import current
from agent.inference.calls import Inference
from agent.inference.predictions import logit
from agent.text import language_of, overlap, split_sentences, terms, unmatched_values

Verdict = Literal["supported", "refuted", "unsupported"]

# Fitted by benchmarks/claims_fit.py.
WEIGHTS = {"whole": 0.17, "closest": 0.27, "words": 1.1, "names": 0.42}
SUPPORTED = 1.57

LONGEST_PREMISE = 1200
LONGEST_CLAIM = 800
"""The model would not see the end of a longer one, so a longer one is never supported."""
UNRELATED = 0.3
SAME_SUBJECT = 0.5
CONTRADICTED = 0.8


@dataclass(frozen=True)
class ClaimSignals:
    signals: dict[str, float] | None
    """None when support is ruled out."""
    is_contradicted: bool = False


async def check_claim(inference: Inference, claim: str, evidence: str) -> Verdict:
    measured = await measure_claim(inference, claim, evidence)
    if measured.signals and sum(WEIGHTS[name] * value for name, value in measured.signals.items()) >= SUPPORTED:
        return "supported"
    return "refuted" if measured.is_contradicted else "unsupported"


async def measure_claim(inference: Inference, claim: str, evidence: str) -> ClaimSignals:
    evidence = current(evidence)
    wanted, sentences = set(terms(claim)), split_sentences(evidence)
    if not wanted or not sentences:
        return ClaimSignals(None)
    is_translated = language_of(claim) != language_of(evidence)
    # Across languages shared words mean nothing, so the model decides alone.
    words = 0.8 if is_translated else overlap(wanted, set(terms(evidence)))
    if words < UNRELATED:
        return ClaimSignals(None)
    premise = evidence if len(evidence) <= LONGEST_PREMISE else await _most_relevant(inference, claim, sentences)
    [whole] = await inference.entail([(premise, claim)])
    closest = premise if is_translated else _closest_two(wanted, sentences)
    if whole.entails < 0.1 or len(claim) > LONGEST_CLAIM or unmatched_values(claim, [evidence]):
        # The model also calls a text contradictory for being about something else.
        is_same_subject = is_translated or overlap(wanted, set(terms(closest))) >= SAME_SUBJECT
        return ClaimSignals(None, is_same_subject and whole.contradicts >= CONTRADICTED)
    [part] = await inference.entail([(closest, claim)])
    if max(whole.contradicts, part.contradicts) > 0.5:
        return ClaimSignals(None)
    names = 1.0 if is_translated else names_held(analyse(claim), evidence)
    return ClaimSignals({"whole": _odds(whole.entails), "closest": _odds(part.entails), "words": words, "names": names})


def _closest_two(wanted: set[str], sentences: list[str]) -> str:
    """The sentence that shares most with the claim, and the one that adds most to it."""
    held = [wanted & set(terms(sentence)) for sentence in sentences]
    first = max(range(len(sentences)), key=lambda n: len(held[n]))
    second = max(range(len(sentences)), key=lambda n: (len(held[n] - held[first]), n == first))
    return " ".join(sentences[n] for n in sorted({first, second}))


async def _most_relevant(inference: Inference, claim: str, sentences: list[str]) -> str:
    """As much of a long text as the model can read, in its own order."""
    wanted = set(terms(claim))
    listed = sorted(range(len(sentences)), key=lambda n: -len(wanted & set(terms(sentences[n]))))[:24]
    relevance = dict(zip(listed, await inference.rank(claim, [sentences[n] for n in listed]), strict=True))
    kept: list[int] = []
    for n in sorted(listed, key=lambda n: -relevance[n]):
        if not kept or sum(len(sentences[m]) for m in [*kept, n]) <= LONGEST_PREMISE:
            kept.append(n)
    return " ".join(sentences[n] for n in sorted(kept))


def _odds(probability: float) -> float:
    return logit(min(max(probability, 0.001), 0.999))
