"""Fits the local classifier of messages to agent/intent/examples.toml: python -m benchmarks.intents_fit"""

import hashlib
import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from agent.intent.features import message_features, token_features, tokens_of
from agent.intent.weights import EXAMPLES, STEP, WEIGHTS, encoded
from agent.text import language_of, stem

SHARPNESS = 5
"""Turns margins into log-odds."""
STRENGTH = 100
SWAPS = 1
LEAST_USES = 2
LEAST_WEIGHT = 3
"""In steps. Smaller weights change few readings, and would double the file."""

Features = Sequence[Sequence[str]]


class Example(NamedTuple):
    kind: str
    action: str
    text: str
    span: tuple[int, int] | None


def examples() -> list[Example]:
    found = []
    for label, lines in tomllib.loads(EXAMPLES.read_text(encoding="utf-8")).items():
        kind, _, action = label.partition(".")
        for line in lines.strip().splitlines():
            marked = re.search(r"\[(.+)\]", line)
            span = (marked.start(), marked.end() - 2) if marked else None
            found.append(Example(kind, action, re.sub(r"[\[\]]", "", line), span))
    return found


def fingerprint() -> str:
    return hashlib.sha256(repr(examples()).encode()).hexdigest()


def matrix_of(rows: list[Features], least: int) -> tuple[np.ndarray, csr_matrix]:
    """Over the features that so many rows have."""
    values = list(map(encoded, rows))
    keys = sorted(key for key, count in Counter(key for row in values for key in row).items() if count >= least)
    columns = {key: column for column, key in enumerate(keys)}
    cells = [(value, n, columns[key]) for n, row in enumerate(values) for key, value in row.items() if key in columns]
    data, *places = zip(*cells, strict=True)
    return np.array(keys, np.uint32), csr_matrix((data, places), shape=(len(rows), len(keys)), dtype=np.float32)


def stored(name: str, labels: list[str], keys: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    steps = np.round(weights.T / STEP).astype(np.int16)
    steps[abs(steps) < LEAST_WEIGHT] = 0
    kept = steps.any(axis=1)
    return {f"{name}.labels": np.array(labels), f"{name}.keys": keys[kept], f"{name}.weights": steps[kept]}


def classifier(name: str, texts: list[str], labels: list[str]) -> dict[str, np.ndarray]:
    keys, matrix = matrix_of(list(map(message_features, texts)), least=1 if name != "kind" else 2)
    rarity = np.log(1 + len(texts) / np.asarray((matrix > 0).sum(axis=0)).ravel())
    rarity /= rarity.mean()
    fitted = LinearSVC(C=3, fit_intercept=False, random_state=0).fit(matrix.multiply(rarity).tocsr(), labels).coef_
    weights = np.vstack([-fitted, fitted]) if len(fitted) == 1 else fitted
    return stored(name, sorted(set(labels)), keys, weights * rarity * SHARPNESS)


def with_swaps(found: list[Example]) -> list[Example]:
    """Each also about what others are about, so that the words around a stretch count for more than those in it."""
    chance, alike = random.Random(0), defaultdict(list)
    for one in found:
        if one.span:
            alike[one.kind, one.action, language_of(one.text)].append((one, one.span))
    swapped = []
    for group in alike.values():
        for one, (start, end) in group * SWAPS:
            other, span = chance.choice(group)
            words = other.text[slice(*span)]
            swapped.append(
                one._replace(text=one.text[:start] + words + one.text[end:], span=(start, start + len(words)))
            )
    return found + swapped


def tagger(all_examples: list[Example]) -> dict[str, np.ndarray]:
    """A choice among all stretches and none. A stretch scores by its first token, its last, and each inside it."""
    marked = {example.kind for example in all_examples if example.span}
    outside = (one.text[: one.span[0]] + " " + one.text[one.span[1] :] for one in all_examples if one.span)
    counts = Counter(stem(token.word) for text in outside for token in tokens_of(text))
    asking = {word for word, count in counts.items() if count >= LEAST_USES}
    rows: list[Features] = []
    places: list[tuple[int, int]] = []
    roles: list[tuple[bool, bool, bool]] = []
    for number, example in enumerate(with_swaps([example for example in all_examples if example.kind in marked])):
        tokens, (start, end) = tokens_of(example.text), example.span or (0, 0)
        rows += [[features] for features in token_features(tokens, example.kind, example.action, asking)]
        inside = [n for n, token in enumerate(tokens) if token.start < end and start < token.end]
        places += [(number, n) for n in range(len(tokens))]
        roles += [(n in inside[:1], n in inside, n in inside[-1:]) for n in range(len(tokens))]
    keys, matrix = matrix_of(rows, least=4)
    at, wanted = tuple(torch.tensor(places).T), torch.tensor(roles)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, 3)
        scores = torch.tensor(matrix @ weights, requires_grad=True)
        padded = torch.full((*(int(axis.max()) + 1 for axis in at), 3), -100.0, dtype=scores.dtype).index_put(
            at, scores
        )
        first, inside, last = padded.unbind(2)
        through = inside.cumsum(1)
        stretches = (last + through + (first - through + inside).logcumsumexp(1)).logsumexp(1)
        value = torch.nn.functional.softplus(stretches).sum() - (scores * wanted).sum()
        value.backward()
        gradient = matrix.T @ scores.grad.numpy() + weights / STRENGTH
        return value.item() + (weights**2).sum() / (2 * STRENGTH), gradient.ravel()

    fitted = minimize(loss, np.zeros(3 * len(keys)), jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
    return stored("span", ["first", "inside", "last"], keys, fitted.reshape(-1, 3).T) | {
        "asking": np.array(sorted(asking))
    }


def main() -> None:
    found = examples()
    arrays = classifier("kind", [one.text for one in found], [one.kind for one in found]) | tagger(found)
    for kind in sorted({one.kind for one in found if one.action}):
        own = [one for one in found if one.kind == kind]
        arrays |= classifier(kind, [one.text for one in own], [one.action for one in own])
    np.savez_compressed(WEIGHTS, fingerprint=np.array(fingerprint()), **arrays)
    print(f"Fitted to {len(found):,} examples: {WEIGHTS.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
