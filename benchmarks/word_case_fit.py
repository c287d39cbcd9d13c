"""Writes agent/text/word_case.gz: the English words that are mostly written with a capital, or mostly without.

    python -m benchmarks.word_case_fit

The counts behind it are the unigram scores in DeBERTa-v3's vocabulary (Microsoft, MIT), which tells case apart.
"""

import gzip
import json
from pathlib import Path

from huggingface_hub import hf_hub_download
from wordfreq import zipf_frequency

from agent.text.word_frequency import RARE, WORD_CASE

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
UNLISTED = -17.0
MOSTLY_LOWER, MOSTLY_CAPITAL = -1.0, 2.0
"""The logarithm of how many times as often a word has a capital. Sentences and headings give every word some."""


def main() -> None:
    vocabulary = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
    scores = {piece[1:]: score for piece, score in vocabulary if piece.startswith("▁")}
    listed = []
    for word in sorted({word.lower() for word in scores if len(word) > 2 and word.isascii() and word.isalpha()}):
        lean = scores.get(word.title(), UNLISTED) - scores.get(word, UNLISTED)
        if lean <= MOSTLY_LOWER:
            listed.append(word)
        elif lean >= MOSTLY_CAPITAL and zipf_frequency(word, "en") >= RARE:  # A rarer one counts as a name anyway.
            listed.append(word.title())
    WORD_CASE.write_bytes(gzip.compress("\n".join(listed).encode(), mtime=0))


if __name__ == "__main__":
    main()
