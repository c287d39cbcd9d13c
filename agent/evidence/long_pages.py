"""Finds the parts of a very long page that are worth cutting into passages. Every word of the page is looked at."""

import heapq
import re
from array import array

from agent.text import rarity, uncached_terms

LONG_PAGE = 250_000
OPENING = 20_000
MAX_STRETCHES = 200
MARGIN = 400
"""Characters kept on each side of a stretch of prose, for its sense. A table's row needs none."""

# A table's row; else a line, with the next if it is tiny; else part of a long line.
_STRETCH = re.compile(r"(?:[^\n\t]{0,400}+\t|.{24})[^\n]{0,400}+(?:\n|\Z)|.{200,400}[\s。]|.{1,400}", re.DOTALL)


def best_parts(text: str, wanted: list[str]) -> list[tuple[int, int]]:
    """The stretches that hold most of the rarest wanted words, best first, and last the opening."""
    if len(text) <= LONG_PAGE:
        return [(0, len(text))]
    edges = array("L", [0])
    found_in = {word: array("L") for word in wanted}
    for number, stretch in enumerate(_STRETCH.finditer(text)):
        edges.append(stretch.end())
        for word in found_in.keys() & uncached_terms(stretch[0]):
            found_in[word].append(number)
    scores = array("d", [0]) * (len(edges) - 1)
    for numbers in found_in.values():
        weight = rarity(len(numbers), len(scores))
        for number in numbers:
            scores[number] += weight
    parts = []
    for number in heapq.nlargest(MAX_STRETCHES, range(len(scores)), key=scores.__getitem__):
        start, end = edges[number], edges[number + 1]
        margin = 0 if "\t" in text[start:end] else MARGIN
        parts += [(start - margin, end + margin)] if scores[number] else []
    return [*parts, (0, OPENING)]
