"""The small model that gives each block its chance of being content.

Weights for the words in markup and text feed boosted trees, along with the block's other features.
benchmarks/pages_fit.py fits it.
"""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agent.reading.html.cues import CueWeights
from agent.reading.html.features import BlockFeatures
from agent.reading.html.layout import Indices, Numbers

MODEL_FILE = Path(__file__).with_name("content_model.npz")
_ROWS_AT_ONCE = 64


@dataclass
class Forest:
    """All trees' nodes in flat arrays. A leaf's children are itself, so every tree can take `depth` steps."""

    roots: NDArray[np.int32]
    column: NDArray[np.int32]
    threshold: Numbers
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    value: NDArray[np.float32]
    depth: int
    width: int

    def probabilities(self, rows: Numbers) -> Numbers:
        if rows.shape[1] != self.width:
            raise ValueError("the features have changed since the content model was fitted")
        sums = [self._sums(rows[start : start + _ROWS_AT_ONCE]) for start in range(0, len(rows), _ROWS_AT_ONCE)]
        return 1 / (1 + np.exp(-np.concatenate(sums).astype(float)))

    def _sums(self, rows: Numbers) -> Numbers:
        column, threshold, children = self._by_branch
        cells, row_starts = rows.ravel(), np.arange(len(rows))[:, None] * self.width
        at = children[2 * self.roots + (rows[:, self.column[self.roots]] > self.threshold[self.roots])]
        for _ in range(self.depth - 1):  # "wrap" only spares the check of each index
            places = column.take(at, mode="wrap")
            places += row_starts
            at += cells.take(places, mode="wrap") > threshold.take(at, mode="wrap")
            at = children.take(at, mode="wrap")
        return self.value.take(at >> 1).sum(axis=1)

    @cached_property
    def _by_branch(self) -> tuple[Indices, Numbers, Indices]:
        """Each node twice, for its left and right branch, in the types that numpy need not convert."""
        near = self.threshold.astype(np.float32)
        threshold = np.where(near > self.threshold, np.nextafter(near, np.float32(-np.inf)), near)
        children = 2 * np.column_stack([self.left, self.right]).ravel().astype(np.intp)
        return self.column.astype(np.intp).repeat(2), threshold.repeat(2), children


@dataclass
class ContentModel:
    cue_weights: dict[str, float]
    forest: Forest

    def probabilities(self, features: BlockFeatures) -> Numbers:
        return self.forest.probabilities(features.with_cues(self._weights))

    @cached_property
    def _weights(self) -> CueWeights:
        return CueWeights(self.cue_weights)

    def save(self, path: Path) -> None:
        weights = np.array(list(self.cue_weights.values()), dtype=np.float32)
        np.savez_compressed(
            path,
            cues=np.array(list(self.cue_weights)),
            weights=weights,
            **{part.name: getattr(self.forest, part.name) for part in fields(Forest)},
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            forest = Forest(*(arrays[part.name] for part in fields(Forest)))
            return cls(dict(zip(arrays["cues"].tolist(), arrays["weights"].tolist(), strict=True)), forest)


@cache
def shipped_model() -> ContentModel:
    return ContentModel.load(MODEL_FILE)
