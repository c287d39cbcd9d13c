"""The geometry of an outline, as arrays: sums over any box or neighbourhood cost the same however large it is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from agent.reading.html.blocks import Outline

Numbers = NDArray[Any]
"""One value for each block or box: counts, shares or flags."""
Indices = NDArray[np.intp]

_GROWTH = (1.01, 1.5, 2, 2, 2)
"""Each surrounding of a block holds at least this many times the text of the one before."""


class Layout:
    def __init__(self, outline: Outline) -> None:
        self.size = np.array([len(block.text.encode()) for block in outline.blocks], dtype=float)
        """In bytes, which weighs a Chinese character about as much as its meaning."""
        self.box = np.array([block.box.index for block in outline.blocks])
        self.first = np.array([box.first for box in outline.boxes])
        self.last = np.array([box.last for box in outline.boxes])
        self.parent = np.array([box.parent.index if box.parent else 0 for box in outline.boxes])
        self.total = float(self.size.sum())
        self.box_size = self.box_sums(self.size)
        self._windows: dict[tuple[int, int], tuple[Indices, Indices, Numbers]] = {}
        self.surroundings: list[Indices] = []
        """For each block, ever larger boxes around it. Wrappers that add no text are passed over."""
        boxes, inner = self.box, self.size
        for growth in _GROWTH:
            boxes = self.climb(boxes, inner * growth)
            inner = self.box_size[boxes]
            self.surroundings.append(boxes)

    def climb(self, boxes: Indices, least: Numbers | float) -> Indices:
        """The nearest box, from each of these up, that holds at least so much text."""
        while (small := (self.box_size[boxes] < least) & (boxes > 0)).any():
            boxes = np.where(small, self.parent[boxes], boxes)
        return boxes

    def box_sums(self, values: Numbers) -> Numbers:
        running = _running(values)
        return running[self.last] - running[self.first]

    def box_means(self, values: Numbers) -> Numbers:
        return self.box_sums(values * self.size) / np.maximum(self.box_size, 1)

    def near_mean(self, values: Numbers, start: int, stop: int) -> Numbers:
        """The mean, by size, over the blocks from `start` to before `stop` places away; -1 where there are none."""
        if (start, stop) not in self._windows:
            low, high = (np.clip(np.arange(len(values)) + step, 0, len(values)) for step in (start, stop))
            sizes = _running(self.size)
            self._windows[start, stop] = low, high, np.maximum(sizes[high] - sizes[low], 1)
        low, high, size = self._windows[start, stop]
        sums = _running(values * self.size)
        return np.where(high > low, (sums[high] - sums[low]) / size, -1)

    def group_means(self, groups: Indices, values: Numbers) -> Numbers:
        return (np.bincount(groups, values * self.size) / np.maximum(np.bincount(groups, self.size), 1))[groups]

    def holds(self, box: int) -> Numbers:
        places = np.arange(len(self.size))
        return ((places >= self.first[box]) & (places < self.last[box])).astype(float)

    def tightest(self, weights: Numbers, share: float) -> int:
        """The smallest box that holds this share of the weight."""
        enough = self.box_sums(weights) >= weights.sum() * share - 1e-6
        return int(np.argmin(np.where(enough, self.box_size, np.inf)))


def _running(values: Numbers) -> Numbers:
    """The sum of all before each place, and last that of all."""
    sums = np.zeros(len(values) + 1)
    values.cumsum(out=sums[1:])
    return sums


def shifted(values: Numbers, by: int) -> Numbers:
    """Each block's neighbour's value, `by` places on; -1 past the ends."""
    padded = np.pad(values, abs(by), constant_values=-1)
    return padded[abs(by) + by :][: len(values)]


def since(flags: NDArray[np.bool_]) -> Numbers:
    """How many blocks ago a flag was last set; 999 if never."""
    places = np.arange(len(flags))
    latest = np.maximum.accumulate(np.where(flags, places, -1))
    return np.where(latest < 0, 999, places - latest).astype(float)
