"""How often a keyless answer is right, from what is known of it, and the confidence that this earns."""

import json
from pathlib import Path

from agent.inference.predictions import sigmoid
from agent.report import Confidence

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
"""Fitted by benchmarks/answers_fit.py: "choice" picks among short answers, "fit" among the passages for a message in
a thread, and "rate" judges the answer given."""
HIGH, MEDIUM = 0.84, 0.74

Signals = dict[str, float]


def weighed(signals: Signals, model: str) -> float:
    """In log-odds. A signal that no data set has shown counts for nothing."""
    return sum(WEIGHTS[model].get(name, 0) * value for name, value in signals.items())


def rate_of(signals: Signals) -> float:
    return sigmoid(weighed(signals, "rate"))


def level_for(rate: float) -> Confidence:
    return "high" if rate >= HIGH else "medium" if rate >= MEDIUM else "low"
