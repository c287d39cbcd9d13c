"""The local claim check: values by code, then an entailment model on the whole claim and on each of its parts."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from agent.evidence.claim_parts import MOST_PARTS, SHORTLIST, Sentences, parts_of
from agent.evidence.denials import denial_of, is_hearsay
from agent.evidence.look_alikes import names_held
from agent.evidence.overrides import takes_back
from agent.evidence.questions import analyse
from agent.evidence.wording import current
from agent.inference.calls import Inference
from agent.inference.predictions import Entailment, logit
from agent.text import language_of, overlap, split_sentences, term_overlap, terms, unmatched_values

Verdict = Literal["supported", "refuted", "unsupported"]
Size = Literal["passage", "page"]

WEIGHTS = {
    "passage": {"bias": -1.57, "whole": 0.17, "closest": 0.27, "words": 1.1, "names": 0.42},
    "page": {"bias": -0.93, "whole": 0.24, "weakest_part": 0.05, "closest_words": 0.45, "names": 0.52},
}
"""For short evidence and for long. Fitted by benchmarks/claims_fit.py, so that a claim passes from 0."""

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


async def check_claim(inference: Inference, claim: str, evidence: str, may_be_page: bool = False) -> Verdict:
    """Only a page is worth the large model's memory, so a run's joined passages never count as one."""
    size = size_of(evidence) if may_be_page else "passage"
    measured, weights = await measure_claim(inference, claim, evidence, size), WEIGHTS[size]
    if measured.signals and sum(weight * measured.signals[name] for name, weight in weights.items()) >= 0:
        return "supported"
    return "refuted" if measured.is_contradicted else "unsupported"


def size_of(evidence: str) -> Size:
    return "page" if len(evidence) > LONGEST_PREMISE else "passage"


async def measure_claim(inference: Inference, claim: str, evidence: str, size: Size) -> ClaimSignals:
    is_page, is_long = size == "page", size_of(evidence) == "page"
    evidence, wanted = current(evidence), set(terms(claim))
    is_translated = language_of(claim) != language_of(evidence)
    # Across languages shared words mean nothing, so the model decides alone.
    words = 0.8 if is_translated else overlap(wanted, set(terms(evidence)))
    if not wanted or not evidence.strip() or words < UNRELATED:
        return ClaimSignals(None)
    sentences = await asyncio.to_thread(lambda: Sentences(split_sentences(evidence), claim))
    best, premise = (
        await _premise(inference, claim, sentences) if is_long else (sentences.covering(claim, [], 1), evidence)
    )
    if takes_back(premise, claim) or denial_of(claim, premise):
        return ClaimSignals(None, is_contradicted=True)
    closest = premise if is_translated else sentences.joined(sentences.covering(claim, best, 2), LONGEST_PREMISE)
    held = words if is_translated else overlap(wanted, set(terms(closest)))
    could_pass = (
        (words >= TOO_FEW_WORDS or not is_long)
        and len(claim) <= LONGEST_CLAIM
        and not unmatched_values(claim, [evidence])
        and not is_hearsay(claim, premise)
    )
    [whole] = await inference.entail([(premise, claim)], for_pages=is_page and could_pass)
    if not could_pass or whole.contradicts > 0.5 or whole.entails < (0.02 if is_page else 0.1):
        # The model also calls a text contradictory for being about something else.
        return ClaimSignals(None, held >= SAME_SUBJECT and whole.contradicts >= CONTRADICTED)
    names = 1.0 if is_translated else names_held(analyse(claim), evidence)
    signals = {"bias": 1, "whole": _odds(whole.entails), "names": names}
    if not is_page:
        [near] = await inference.entail([(closest, claim)])
        return ClaimSignals(
            signals | {"closest": _odds(near.entails), "words": words} if near.contradicts <= 0.5 else None
        )
    # Among a page's many words the model overlooks a missing part, so each is checked against its own sentences.
    parts = [claim] if is_translated else parts_of(claim)
    for_parts = [sentences.covering(part, sentences.covering(part, [], 1) + best, 3) for part in parts]
    premises = [sentences.joined(chosen, LONGEST_FOR_A_PART) for chosen in for_parts] if len(parts) > 1 else [closest]
    each = await inference.entail(list(zip(premises, parts, strict=True)))
    if not is_translated and any(map(part_fails, each, premises, parts)):
        return ClaimSignals(None)
    return ClaimSignals(signals | {"weakest_part": _odds(min(each).entails), "closest_words": held})


def part_fails(result: Entailment, premise: str, part: str) -> bool:
    """A part is no sentence, and the model doubts some that hold. So its words must be missing too."""
    return result.entails < 0.1 and term_overlap(part, premise) < TOO_FEW_WORDS


async def _premise(inference: Inference, claim: str, sentences: Sentences) -> tuple[list[int], str]:
    """A long text's best sentence, and as much as the model can read: first what covers the claim's words."""
    listed = sentences.likeliest() or list(range(min(len(sentences.texts), SHORTLIST)))
    relevance = dict(zip(listed, await inference.rank(claim, [sentences.texts[n] for n in listed]), strict=True))
    listed.sort(key=lambda n: -relevance[n])
    beside = [n for n in (listed[0] - 1, listed[0] + 1) if 0 <= n < len(sentences.texts)]
    chosen = [*sentences.covering(claim, listed[:1], MOST_PARTS), *listed[:3], *beside, *listed[3:]]
    return listed[:1], sentences.joined(chosen, LONGEST_PREMISE)


def _odds(probability: float) -> float:
    return logit(probability, least=0.001)
