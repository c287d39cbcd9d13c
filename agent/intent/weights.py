"""The linear models that benchmarks/intents_fit.py fits to examples.toml. They load and judge in milliseconds."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

EXAMPLES, WEIGHTS = Path(__file__).with_name("examples.toml"), Path(__file__).with_name("weights.npz")
STEP = 1 / 8
"""What one unit of a stored weight is worth."""
BIAS = "always"
PADDING = 8
"""Added to a group's size, or one stray feature would decide a short message."""


def encoded(groups: Sequence[Sequence[str]]) -> dict[int, float]:
    """Features by their hashes. Those that no example has count towards a group's size, so a reading is less sure."""
    values = {_key(feature): 1 / math.sqrt(len(group) + PADDING) for group in groups for feature in group}
    return values | {_key(BIAS): 0.25}


def _key(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace"))


@dataclass(frozen=True)
class Linear:
    labels: list[str]
    keys: "np.ndarray"
    """Sorted."""
    weights: "np.ndarray"

    def scores(self, groups: Sequence[Sequence[str]]) -> dict[str, float]:
        import numpy as np

        features = encoded(groups)
        keys = np.array(list(features), np.uint32)
        rows = np.searchsorted(self.keys, keys) % len(self.keys)
        values = np.array(list(features.values())) * (self.keys[rows] == keys) * STEP
        return dict(zip(self.labels, (values @ self.weights[rows]).tolist(), strict=True))

    def chances(self, groups: Sequence[Sequence[str]]) -> dict[str, float]:
        return shares({label: math.exp(score) for label, score in self.scores(groups).items()})


def shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {label: weight / total for label, weight in weights.items()}


@cache
def models() -> dict[str, Linear]:
    """`kind`; `span`; and by the name of each kind that has several actions, the model that chooses among them."""
    import numpy as np

    with np.load(WEIGHTS) as stored:
        names = [name.removesuffix(".keys") for name in stored if name.endswith(".keys")]
        return {n: Linear(stored[f"{n}.labels"].tolist(), stored[f"{n}.keys"], stored[f"{n}.weights"]) for n in names}


@cache
def asking_words() -> frozenset[str]:
    """The stems that the examples have outside their brackets."""
    import numpy as np

    with np.load(WEIGHTS) as stored:
        return frozenset(stored["asking"].tolist())
