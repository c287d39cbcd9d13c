"""Turns text into a model's inputs. Vocabularies are most of the models' size, so little of them is kept in memory."""

import hashlib
import os
import weakref
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from agent.inference.exports import TOKENIZER, VECTORS


class _Shared:
    """A tokenizer for many languages takes 270 MB, and two of the models have the same one."""

    def __init__(self, content: bytes) -> None:
        self.tokenizer = Tokenizer.from_buffer(content)


_shared: weakref.WeakValueDictionary[bytes, _Shared] = weakref.WeakValueDictionary()


class Vocabulary:
    def __init__(self, folder: Path, max_tokens: int, width: int) -> None:
        content = (folder / TOKENIZER).read_bytes()
        key = hashlib.sha256(content).digest()
        self._shared = _shared[key] = _shared.get(key) or _Shared(content)
        self._tokenizer = _with_limit(self._shared.tokenizer, max_tokens)
        self._row_bytes = 2 * width
        self._vectors = os.open(folder / VECTORS, os.O_RDONLY)
        weakref.finalize(self, os.close, self._vectors)

    def encode(self, first: str, second: str | None) -> Encoding:
        return self._tokenizer.encode(first, second)

    def vectors(self, tokens: list[int]) -> np.ndarray:
        """Read row by row. Mapped into memory, the whole table would soon count as ours."""
        rows = b"".join(os.pread(self._vectors, self._row_bytes, token * self._row_bytes) for token in tokens)
        return np.frombuffer(rows, np.float16).reshape(len(tokens), -1).astype(np.float32)


def _with_limit(whole: Tokenizer, max_tokens: int) -> Tokenizer:
    """A tokenizer with a limit of its own, and the other's tables."""
    tokenizer = Tokenizer(whole.model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = whole.normalizer, whole.pre_tokenizer
    tokenizer.post_processor = whole.post_processor
    tokenizer.add_tokens([token for _, token in sorted(whole.get_added_tokens_decoder().items())])
    tokenizer.enable_truncation(max_tokens)
    return tokenizer
