"""Words as they are compared: folded, stemmed, and in pairs of characters for scripts without spaces."""

import math
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Literal

UNSPACED = r"\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f"
_TOKEN = re.compile(rf"[{UNSPACED}]+|\d+(?:\.\d+)*|[^\W\d_{UNSPACED}]+")
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_PIECE = re.compile(r".{1,200}[^\x00-\x7f]{0,50}", re.DOTALL)
_STOP = """a an the of and or to in on at by for from with as is are was were be been being it its this that these those
which what who whom whose when where why how does do did has have had will would can could may might should s t he she
they his her their them we you i our your my not no but if than then so such there into about after before over up out
also just many much some any following"""
STOP_WORDS = frozenset(_STOP.split())


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """In pieces, as `unicodedata` is quadratic on a run of accents and no other thread runs meanwhile."""
    return text if text.isascii() else "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))


def fold(text: str) -> str:
    """Lower case without accents, possessives, thousands separators or the dots of "U.S."."""
    if not text.isascii():
        text = re.sub(r"[\u0300-\u036f]", "", normalized("NFKD", text))
        text = normalized("NFC", text)
    text = re.sub(r",(?<=\d,)(?=\d{3})|['’]s\b", "", text.lower())
    return re.sub(r"\b([a-z])\.([a-z])\b\.?", r"\1\2", text)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if len(word) <= 3 or not word.isalpha() or not word.isascii():
        return word
    for ending, replacement in (
        ("ies", "y"),
        ("ied", "y"),
        ("sses", "ss"),
        ("ss", "ss"),
        ("ing", ""),
        ("ed", ""),
        ("s", ""),
    ):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)] + replacement
            break
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


def terms(text: str) -> list[str]:
    """The words that carry meaning."""
    return list(_remembered_terms(text)) if len(text) < 1000 else uncached_terms(text)


@lru_cache(maxsize=4096)
def _remembered_terms(text: str) -> tuple[str, ...]:
    return tuple(uncached_terms(text))


def uncached_terms(text: str) -> list[str]:
    """For text that is met once."""
    found: list[str] = []
    for token in _TOKEN.findall(fold(text)):
        if not token.isascii() and UNSPACED_CHARACTER.match(token):
            found += [token[n : n + 2] for n in range(max(1, len(token) - 1))]
        elif token not in STOP_WORDS:
            found.append(stem(token))
    return found


def overlap(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0


def rarities(query: list[str], documents: list[list[str]]) -> dict[str, float]:
    """Inverse document frequency of each word of the query."""
    wanted = set(query)
    holding = Counter(word for document in documents for word in wanted.intersection(document))
    return {word: rarity(holding[word], len(documents)) for word in query}


def rarity(holding: int, documents: int) -> float:
    return math.log(1 + (documents - holding + 0.5) / (holding + 0.5))


def coverage(weights: dict[str, float], words: set[str]) -> float:
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)


def bm25(query: list[str], documents: list[list[str]]) -> list[float]:
    weights = rarities(query, documents)
    mean_length = sum(map(len, documents)) / (len(documents) or 1) or 1
    scores = []
    for document in documents:
        counts = Counter(word for word in document if word in weights)
        damping = 0.9 * (0.6 + 0.4 * len(document) / mean_length)
        scores.append(sum(weights[word] * 1.9 * count / (count + damping) for word, count in counts.items()))
    return scores
