"""The local claim check: values by code, then an entailment model on the whole claim and on each of its parts."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from agent.evidence.claim_parts import MOST_PARTS, SHORTLIST, Sentences, parts_of
from agent.evidence.look_alikes import names_held
from agent.evidence.overrides import is_denied, takes_back
from agent.evidence.questions import analyse
from agent.evidence.wording import current
from agent.inference.calls import Inference
from agent.inference.predictions import Entailment, logit
from agent.text import language_of, overlap, split_sentences, term_overlap, terms, unmatched_values

Verdict = Literal["supported", "refuted", "unsupported"]

WEIGHTS = {"bias": -1.88, "whole": 0.11, "closest": 0.02, "weakest_part": 0.08, "words": 2.85, "names": 0.42}
SUPPORTED = 0.4
"""Both are fitted by benchmarks/claims_fit.py."""

LONGEST_PREMISE, LONGEST_FOR_A_PART = 1200, 700
LONGEST_CLAIM = 800
"""The model would not see the end of a longer one, so a longer one is never supported."""
UNRELATED, TOO_FEW_WORDS = 0.3, 0.45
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
    evidence, wanted = current(evidence), set(terms(claim))
    is_translated = language_of(claim) != language_of(evidence)
    # Across languages shared words mean nothing, so the model decides alone.
    words = 0.8 if is_translated else overlap(wanted, set(terms(evidence)))
    if not wanted or not evidence.strip() or words < UNRELATED:
        return ClaimSignals(None)
    sentences = await asyncio.to_thread(Sentences, split_sentences(evidence), claim)
    is_long = len(evidence) > LONGEST_PREMISE
    best, premise = (
        await _premise(inference, claim, sentences) if is_long else (sentences.covering(claim, [], 1), evidence)
    )
    if takes_back(premise, claim) or is_denied(claim, premise):
        return ClaimSignals(None, is_contradicted=True)
    [whole] = await inference.entail([(premise, claim)])
    closest = premise if is_translated else sentences.joined(sentences.covering(claim, best, 2), LONGEST_PREMISE)
    held = words if is_translated else overlap(wanted, set(terms(closest)))
    is_ruled_out = words < TOO_FEW_WORDS or len(claim) > LONGEST_CLAIM or (whole.entails < 0.1 and not is_long)
    if is_ruled_out or whole.contradicts > 0.5 or unmatched_values(claim, [evidence]):
        # The model also calls a text contradictory for being about something else.
        return ClaimSignals(None, held >= SAME_SUBJECT and whole.contradicts >= CONTRADICTED)
    parts = [] if is_translated or len(parts := parts_of(claim)) == 1 else parts
    for_parts = [sentences.covering(part, sentences.covering(part, [], 1) + best, 3) for part in parts]
    pairs = [
        (sentences.joined(chosen, LONGEST_FOR_A_PART), part) for chosen, part in zip(for_parts, parts, strict=True)
    ]
    near, *each = await inference.entail([(closest, claim), *pairs])
    if near.contradicts > 0.5 or any(_fails(result, *pair) for result, pair in zip(each, pairs, strict=True)):
        return ClaimSignals(None)
    signals = {"whole": whole, "closest": near, "weakest_part": min(each or [near])}
    names = 1.0 if is_translated else names_held(analyse(claim), evidence)
    return ClaimSignals({"bias": 1, "words": held, "names": names} | {n: _odds(r.entails) for n, r in signals.items()})


def _fails(result: Entailment, premise: str, part: str) -> bool:
    """A part is no sentence, and the model doubts some that hold. So its words must be missing too, or be denied."""
    return result.entails < 0.1 and (result.contradicts > CONTRADICTED or term_overlap(part, premise) < SAME_SUBJECT)


async def _premise(inference: Inference, claim: str, sentences: Sentences) -> tuple[list[int], str]:
    """A long text's best sentence, and as much of the text as the model can read: first what covers the claim's words."""
    listed = sentences.likeliest() or list(range(min(len(sentences.texts), SHORTLIST)))
    relevance = dict(zip(listed, await inference.rank(claim, [sentences.texts[n] for n in listed]), strict=True))
    listed.sort(key=lambda n: -relevance[n])
    beside = [n for n in (listed[0] - 1, listed[0] + 1) if 0 <= n < len(sentences.texts)]
    chosen = [*sentences.covering(claim, listed[:1], MOST_PARTS), *listed[:3], *beside, *listed[3:]]
    return listed[:1], sentences.joined(chosen, LONGEST_PREMISE)


def _odds(probability: float) -> float:
    return logit(min(max(probability, 0.001), 0.999))
