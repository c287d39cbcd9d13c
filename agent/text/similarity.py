"""How alike texts are, and how well one matches a query, by their terms."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from typing import TypeVar

from agent.text.words import terms

Item = TypeVar("Item")
MIN_SHINGLES = 12


def overlap(part: Set[Item], whole: Set[Item]) -> float:
    """The share of `part` that is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


def term_overlap(part: str, whole: str) -> float:
    return overlap(set(terms(part)), set(terms(whole)))


def shingles(text: str, size: int = 3) -> set[tuple[str, ...]]:
    """Each run of `size` terms, or all of a shorter text. Texts that share many were not written independently."""
    words = terms(text)
    return {tuple(words[start : start + size]) for start in range(max(1, len(words) - size + 1))}


def shares_wording(first: Set[Item], second: Set[Item], share: float) -> bool:
    """Of two sets of shingles. Short texts never do: independent writers state one fact in the same few words."""
    smaller = min(len(first), len(second))
    return smaller >= MIN_SHINGLES and len(first & second) >= share * smaller


def rarity(holding: int, total: int) -> float:
    """The inverse document frequency of a term that `holding` of `total` texts have."""
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def rarities(query: Iterable[str], texts: Sequence[Collection[str]]) -> dict[str, float]:
    wanted = set(query)
    holding = Counter(term for text in texts for term in wanted.intersection(text))
    return {term: rarity(holding[term], len(texts)) for term in sorted(wanted)}


def coverage(weights: dict[str, float], words: Set[str]) -> float:
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)


def bm25(query: Iterable[str], texts: Sequence[Counter[str]]) -> list[float]:
    """Each text is given as the counts of its terms."""
    weights, lengths = rarities(query, texts), [counts.total() for counts in texts]
    mean_length = sum(lengths) / (len(texts) or 1) or 1
    scores = []
    for counts, length in zip(texts, lengths, strict=True):
        damping = 0.9 * (0.6 + 0.4 * length / mean_length)
        scores.append(
            math.fsum(weights[term] * counts[term] / (counts[term] + damping) for term in counts.keys() & weights)
        )
    return scores
