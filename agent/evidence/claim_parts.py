"""The parts of a claim, and the sentences of a long text that bear on each."""

import re
from collections.abc import Sequence

from agent.text import coverage, rarities, terms

MOST_PARTS = 5
LEAST_TERMS = 3
SHORTLIST = 16

_BREAK = re.compile(
    r"[;；，—]|(?<!\d), | \((?=[^()]{20})|(?<=\d{4}), "
    r"| (?=(?:and|but|while|before|after|because|which|who|where|when|until|following|despite) )"
)
_LINK = re.compile(r"(?:(?:and|but|while|because|which|who|where|when|although|though|then|also) )+", re.IGNORECASE)


def parts_of(claim: str) -> list[str]:
    """Its clauses and longer phrases, in its own words. A short one stays with its neighbour."""
    cuts = [0]
    for match in _BREAK.finditer(claim):
        if min(len(terms(claim[cuts[-1] : match.start()])), len(terms(claim[match.end() :]))) >= LEAST_TERMS:
            cuts.append(match.end())
    while len(cuts) > MOST_PARTS:
        cuts.pop(min(range(1, len(cuts)), key=lambda n: cuts[n] - cuts[n - 1]))
    pieces = [claim[start:end].strip(" ,;；，—(") for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return [piece[link.end() :] if (link := _LINK.match(piece)) else piece for piece in pieces]


class Sentences:
    """Of the evidence. A claim's words count by how few of them have each."""

    def __init__(self, sentences: Sequence[str], claim: str) -> None:
        self.texts = list(sentences)
        self._terms = [set(terms(sentence)) for sentence in sentences]
        self._weights = rarities(terms(claim), self._terms)

    def likeliest(self) -> list[int]:
        """Those that share most with the claim."""
        shares = [coverage(self._weights, words) for words in self._terms]
        return sorted((n for n, share in enumerate(shares) if share), key=lambda n: -shares[n])[:SHORTLIST]

    def covering(self, words: str, chosen: Sequence[int], most: int) -> list[int]:
        """The chosen ones, and then whichever adds most of these words. Neighbours of a chosen one go first."""
        kept = list(chosen)
        while len(kept) < most:
            had = set().union(*(self._terms[n] for n in kept))
            wanted = {word: self._weights.get(word, 0) for word in terms(words) if word not in had}
            gains = {
                n: share * (1.5 if any(abs(n - other) <= 2 for other in kept) else 1)
                + coverage(self._weights, held) / 5
                for n, held in enumerate(self._terms)
                if (share := coverage(wanted, held))
            }
            if not gains:
                break
            kept.append(max(gains, key=gains.__getitem__))
        return kept

    def joined(self, chosen: Sequence[int], longest: int) -> str:
        """As many as fit, taken in the order given and set in the text's own."""
        kept: list[int] = []
        for n in dict.fromkeys(chosen):
            if not kept or sum(len(self.texts[m]) for m in [*kept, n]) <= longest:
                kept.append(n)
        return " ".join(self.texts[n] for n in sorted(kept))
