"""The local claim check."""

from typing import Literal

from agent.evidence.inference import Inference
from agent.evidence.values import unmatched_values

Verdict = Literal["supported", "refuted", "unsupported"]


async def check_claim(inference: Inference, claim: str, evidence: str) -> Verdict:
    if not claim.strip() or not evidence.strip():
        return "unsupported"
    [result] = await inference.entail([(evidence, claim)])
    if result.entails > 0.5 and not unmatched_values(claim, [evidence]):
        return "supported"
    return "refuted" if result.contradicts > 0.9 else "unsupported"
