"""Finds a short answer in passages."""

from datetime import date

from agent.evidence.confidence import assess
from agent.evidence.finding import Finding
from agent.evidence.inference import Inference
from agent.page import Page
from agent.passage import Passage


async def find_answer(
    inference: Inference, question: str, passages: list[Passage], pages: list[Page], today: date
) -> Finding:
    passages = sorted(passages, key=lambda p: -p.score)[:8]
    read = await inference.read(question, [p.text for p in passages])
    found = [(s[0].margin, p.text[s[0].start : s[0].end][:80]) for p, s in zip(passages, read, strict=True) if s]
    if not found or max(found)[0] < 0:
        return Finding(status="not_found", confidence_reason="no source says so")
    answer = max(found)[1].strip()
    supporting = [p for p in passages if answer in p.text]
    judged = assess(question, supporting, today)
    return Finding(
        status="answered",
        short_answer=answer,
        supporting=[p.number for p in supporting],
        related=[p.number for p in passages if p not in supporting],
        confidence=judged.confidence,
        confidence_reason=judged.reason,
        settled=judged.settled,
        origins=judged.origins,
    )
