"""Sorts short texts into kinds, by their likeness to examples. A new phrasing is taught with a new example."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise

from agent.text import fold, stem, without_addresses

ANYTHING = "x"
"""In an example, X stands for a name or a subject. So does every word that no example has."""
SMOOTHING = 0.3
UNSEEN = 4.5
MOST_WORDS = 60
LEAST_ALIKE = 86

_WORD = re.compile(r"\d+|[^\W\d_]+|[,:]")


class Classifier:
    """Kernel ridge regression over words and pairs of words. It is fitted anew in each process, in milliseconds."""

    def __init__(self, examples: Mapping[str, str]) -> None:
        """Each kind has one example on each line."""
        import numpy as np

        self._kinds = list(examples)
        texts = [(kind, _words(text)) for kind, listed in examples.items() for text in listed.strip().splitlines()]
        self._known = {word for _, words in texts for word in words}
        self._spellings = sorted({w for listed in examples.values() for w in _WORD.findall(fold(listed))})
        self._used_by = {kind: {word for own, words in texts if own == kind for word in words} for kind in examples}
        counts = Counter(feature for _, words in texts for feature in _features(words))
        self._rarity = {feature: math.log(1 + len(texts) / count) for feature, count in counts.items()}
        rows = np.zeros((len(texts), len(counts)), np.float32)
        places = {feature: place for place, feature in enumerate(counts)}
        for row, (_, words) in zip(rows, texts, strict=True):
            for feature, weight in self._weighed(words).items():
                row[places[feature]] = weight
        wanted = np.array([[own == kind for kind in self._kinds] for own, _ in texts], np.float32)
        weights = rows.T @ np.linalg.solve(rows @ rows.T + SMOOTHING * np.eye(len(texts)), wanted)
        self._weights = dict(zip(counts, weights.tolist(), strict=True))

    def scores(self, text: str) -> dict[str, float]:
        """Near 1 for a kind whose examples it is much like, and near 0 for the others."""
        weighed = self._weighed(self._known_words(text))
        return {
            kind: sum(weight * self._weights[feature][n] for feature, weight in weighed.items())
            for n, kind in enumerate(self._kinds)
        }

    def is_used_by(self, kind: str, word: str) -> bool:
        """Whether that kind's examples have the word, which then says how something is asked and not what about."""
        parts = set(self._known_words(word))
        return bool(parts) and parts <= self._used_by[kind] and not parts & {ANYTHING, "0", "2000"}

    def _weighed(self, words: list[str]) -> dict[str, float]:
        # Pairs that no example has count towards its size, so that a text which is like none scores low for all.
        weights = {feature: self._rarity.get(feature, UNSEEN) for feature in _features(words)}
        size = math.hypot(*weights.values())
        return {feature: weight / size for feature, weight in weights.items() if feature in self._rarity}

    def _known_words(self, text: str) -> list[str]:
        return [word if word in self._known else ANYTHING for word in _words(text, self._spelt)]

    def _spelt(self, word: str) -> str:
        """Forgives a slip of the fingers in a longer word."""
        from rapidfuzz import fuzz, process

        if len(word) <= 4 or stem(word) in self._known:
            return word
        alike = process.extractOne(word, self._spellings, scorer=fuzz.ratio, score_cutoff=LEAST_ALIKE)
        return alike[0] if alike else word


def _words(text: str, spelt: Callable[[str], str] = str) -> list[str]:
    words = _WORD.findall(fold(without_addresses(text, "link")).replace("'", "").replace("’", ""))[:MOST_WORDS]
    return [("2000" if re.fullmatch(r"(?:19|20)\d\d", w) else "0") if w.isdecimal() else stem(spelt(w)) for w in words]


def _features(words: list[str]) -> list[str]:
    words = [
        "^",
        *(word for word, before in zip(words, ["", *words], strict=False) if not word == before == ANYTHING),
        "$",
    ]
    return list(dict.fromkeys([*words[:-1], *map(" ".join, pairwise(words))]))
