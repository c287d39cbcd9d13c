"""Tells a statement of fact from an opinion, a piece of advice or a remark, by the examples in facts.toml."""

import tomllib
from functools import cache
from pathlib import Path

from agent.intent.classifier import Classifier
from agent.text import language_of, terms

_LONG = 6


@cache
def _classifier() -> Classifier:
    examples = tomllib.loads(Path(__file__).with_name("facts.toml").read_text(encoding="utf-8"))
    return Classifier(examples)


def fact_likeness(text: str) -> float:
    """From about -1 to 1. The examples are English; in other languages, any figure or longer sentence counts."""
    if language_of(text) != "en":
        return 0.1 if any(map(str.isdigit, text)) or len(terms(text)) >= _LONG else 0.0
    scores = _classifier().scores(text)
    return scores["fact"] - scores["other"]
