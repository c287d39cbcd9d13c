"""How a word is used at large: how often, and with or without a capital. Both tell a name from an ordinary word."""

import gzip
import math
from functools import cache
from pathlib import Path
from typing import Literal

RARE, FAMILIAR, EVERYDAY = 3.6, 4.4, 5.0
"""How often a word is used, as the logarithm of uses in a billion words: "robotics", "salary", "review"."""
WORD_CASE = Path(__file__).with_name("word_case.gz")
"""Made by benchmarks/word_case_fit.py."""


def zipf_frequency(word: str, languages: set[str]) -> float:
    import wordfreq  # Slow to import, and most questions come with no private text.

    listed = languages & wordfreq.available_languages("small").keys()
    share = max(wordfreq.get_frequency_dict(language, "small").get(word.casefold(), 0) for language in listed)
    return math.log10(share) + 9 if share else 0


def usual_case(word: str) -> Literal["lower", "capital"] | None:
    """In English. None for a word that is often written either way, such as "mark", and for an unknown one."""
    return "lower" if word.lower() in _listed() else "capital" if word.title() in _listed() else None


@cache
def _listed() -> frozenset[str]:
    return frozenset(gzip.decompress(WORD_CASE.read_bytes()).decode().split())
