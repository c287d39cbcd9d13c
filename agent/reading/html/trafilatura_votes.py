"""Scores each of our blocks by whether trafilatura takes it for main text.

Its own text is not used: it drops and reorders inline parts, and a quote must stand as it does on the page.
"""

import copy

import numpy as np

from agent.reading.html.cues import WORD
from agent.reading.html.dom import Dom
from agent.reading.html.layout import Numbers

_MAX_BLOCKS = 1500
"""Its time grows faster than the page, so beyond this size it is not asked."""
_RUN = 4


def trafilatura_votes(dom: Dom) -> Numbers:
    """For each block, the share of its runs of words that trafilatura kept."""
    import trafilatura

    blocks = dom.outline.blocks
    if len(blocks) > _MAX_BLOCKS:
        return np.zeros(len(blocks))
    kept = WORD.findall(trafilatura.extract(copy.deepcopy(dom.root), fast=True, include_comments=False) or "")
    runs = {tuple(kept[start : start + length]) for length in range(1, _RUN + 1) for start in range(len(kept))}
    votes = []
    for block in blocks:
        words = WORD.findall(block.text[:400])
        length = min(_RUN, len(words)) or 1
        found = [tuple(words[start : start + length]) in runs for start in range(0, len(words) - length + 1, length)]
        votes.append(sum(found) / (len(found) or 1))
    return np.array(votes)
