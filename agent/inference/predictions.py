"""What the local models take and return."""

import math
from typing import Literal, NamedTuple

ModelKind = Literal["rank", "embed", "read", "entail"]
Item = str | tuple[str, str]
"""A text to embed, or a pair of texts for the other kinds."""


class Span(NamedTuple):
    start: int
    end: int
    margin: float
    """Log-odds of this span against "the text holds no answer"."""
    share: float
    """Its probability, supposing that the text holds an answer."""


class Entailment(NamedTuple):
    entails: float
    contradicts: float


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-max(-40.0, min(40.0, logit))))


def logit(probability: float, least: float = 1e-6) -> float:
    """Nothing is taken to be nearer to 0 or 1 than `least`."""
    bounded = min(max(probability, least), 1 - least)
    return math.log(bounded / (1 - bounded))
