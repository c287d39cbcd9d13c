"""Runs an exported model, one text at a time: nothing is padded, and no result depends on its neighbours."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Encoding

from agent.inference.exports import GRAPH
from agent.inference.predictions import Entailment, Item, ModelKind, Span
from agent.inference.vocabulary import Vocabulary

LONGEST_SPAN = 20
SPANS_KEPT = 5
_FATAL_ONLY = 4


class Network:
    """Several threads may call it at once."""

    def __init__(self, kind: ModelKind, folder: Path) -> None:
        self._kind = kind
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # or each model keeps for ever what its longest text needed
        options.log_severity_level = _FATAL_ONLY
        # Without VNNI, x86's fastest kernel adds two products in 16 bits, which full-range weights overflow.
        options.add_session_config_entry("session.x64quantprecision", "0" if has_vnni() else "1")
        # That fused kernel is five times as slow as the two that it replaces.
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        facts = self._session.get_modelmeta().custom_metadata_map
        self._vocabulary = Vocabulary(folder, int(facts["max_tokens"]), int(facts["width"]))
        self._prompt = facts["prompt"]

    def predict(self, item: Item) -> Any:
        encoding, output = self.run(item)
        if self._kind == "rank":
            return float(output[0])
        if self._kind == "embed":
            return output
        if self._kind == "entail":
            return Entailment(*_softmax(output)[:2].tolist())
        return _spans(output[0], output[1], encoding)

    def run(self, item: Item) -> tuple[Encoding, np.ndarray]:
        """The graph's own output. `originals.py` says what that is for each kind."""
        first, second = (item, None) if isinstance(item, str) else item
        encoding = self._vocabulary.encode(self._prompt + first, second)
        given = {"tokens": encoding.ids, "parts": encoding.type_ids, "vectors": self._vocabulary.vectors(encoding.ids)}
        [output] = self._session.run(None, {name: np.array([given[name]]) for name in self._inputs})
        return encoding, output[0].copy()


def has_vnni() -> bool:
    processors = Path("/proc/cpuinfo")
    return processors.exists() and "_vnni" in processors.read_text()


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def _spans(starts: np.ndarray, ends: np.ndarray, encoding: Encoding) -> list[Span]:
    inside = [n for n, part in enumerate(encoding.sequence_ids) if part == 1]
    if not inside:
        return []
    size, offsets = len(inside), encoding.offsets[inside[0] :]
    allowed = np.tril(np.triu(np.ones((size, size), bool)), LONGEST_SPAN)
    scores = np.where(allowed, starts[inside, None] + ends[None, inside], -np.inf).ravel()
    shares, no_answer = _softmax(scores), starts[0] + ends[0]
    return [
        Span(offsets[cell // size][0], offsets[cell % size][1], float(scores[cell] - no_answer), float(shares[cell]))
        for cell in np.argsort(-scores, kind="stable")[: min(SPANS_KEPT, size)]
    ]
