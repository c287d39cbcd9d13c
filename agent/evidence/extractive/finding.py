"""What the passages say in answer to a question."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from agent.evidence.confidence import Settled
from agent.evidence.extractive.calibration import Signals
from agent.inference.predictions import logit
from agent.passage import Passage
from agent.report import Confidence

Way = Literal["span", "place", "price", "figure", "yes_no", "passages", "turn", "two_steps", "pair"]
"""How an answer was found. Each way is right at a rate of its own."""


@dataclass
class Answer:
    """Before its sources are weighed. Passages are best first; without `answer` they themselves are the answer."""

    way: Way
    answer: str | None
    supporting: list[Passage]
    likelihood: float
    """By its own way's reckoning, which the calibration corrects."""
    rival: str | None = None
    contradicting: list[Passage] = field(default_factory=list)
    statement: str = ""
    deciding: str = ""
    via: Passage | None = None
    """It leads from what the question names to the page that has the answer."""
    explaining: list[Passage] = field(default_factory=list)
    """To be shown after a short answer that would say too little by itself."""
    is_entailed: bool = False
    is_own_price: bool = False
    """It is the price on the one shop page that was read."""
    details: Signals = field(default_factory=dict)

    @property
    def signals(self) -> Signals:
        return signals_for(self.way, self.likelihood) | self.details


def signals_for(way: Way, likelihood: float) -> Signals:
    return {way: 1.0, f"{way}_odds": logit(likelihood, least=0.01)}


class Finding(BaseModel):
    """Numbers are those of passages, best first."""

    status: Literal["answered", "disputed", "not_found"]
    short_answer: str | None = None
    """None when the question has no short answer, and the supporting passages are the answer."""
    statement: str = ""
    """The page's own cell, price or step that gives the answer, with what names it."""
    deciding: str = ""
    """The sentence that bears out a "Yes"."""
    supporting: list[int] = []
    via: int | None = None
    explaining: list[int] = []
    rival_answer: str | None = None
    contradicting: list[int] = []
    related: list[int] = []
    confidence: Confidence = "low"
    confidence_reason: str = ""
    settled: Settled | None = None
    origins: int = 0
    likelihood: float = 0.0
    is_entailed: bool = False
    signals: Signals = {}
    rate: float = 0.0
    """The share of answers with such signals that were right."""
