"""What the passages say in answer to a question."""

from typing import Literal

from pydantic import BaseModel

from agent.evidence.confidence import Settled
from agent.report import Confidence


class Finding(BaseModel):
    """Numbers are those of passages, best first."""

    status: Literal["answered", "disputed", "not_found"]
    short_answer: str | None = None
    """None when the question has no short answer, and the supporting passages are the answer."""
    statement: str = ""
    """The page's own cell, price or step that gives the answer, with what names it."""
    supporting: list[int] = []
    rival_answer: str | None = None
    contradicting: list[int] = []
    related: list[int] = []
    confidence: Confidence = "low"
    confidence_reason: str = ""
    settled: Settled | None = None
    origins: int = 0
    likelihood: float = 0.0
    """The estimated chance that the short answer is right."""
