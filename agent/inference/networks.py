"""The four kinds of local model. Importing this loads torch, so only the inference worker does."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

from agent.inference import quantising
from agent.inference.options import InferenceOptions
from agent.inference.predictions import Entailment, ModelKind, Span

MAX_TOKENS = 320
LONGEST_SPAN = 20
SPANS_KEPT = 5

# oneDNN keeps a compiled kernel for each shape of batch, and shapes seldom recur: its default caches only fill memory.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")

_SAMPLE = [
    (
        "Which city opened a tram line in March 2021?",
        "Transport news\nOn Tuesday, the mayor (54) opened a 12.5 km tram line in Valdemar. “It cost $340 million,”"
        " she said, but critics don't believe that it will cut traffic by 20%. The line closes at night.",
    ),
    ("The library was founded by two teachers in 1962, and it now holds 80,000 books.", "A teacher founded it."),
    ("图书馆是哪一年建成的？", "这座图书馆建于1962年，现有藏书8万册。Die Bücherei ist täglich geöffnet."),
]
"""Ordinary text, on which quantising measures the size of each feature."""

Network = Callable[[list[Any]], list[Any]]


def load(kind: ModelKind, folder: Path, options: InferenceOptions) -> Network:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if options.inference_threads:
        torch.set_num_threads(options.inference_threads)
    classes: dict[ModelKind, Any] = {"rank": Ranker, "embed": Embedder, "read": SpanReader, "entail": Entailer}
    precision = _precision(options)
    network = classes[kind](str(folder), torch.float16 if precision == "int8" else getattr(torch, precision))
    predict = torch.inference_mode()(network.predict)
    if precision == "int8":
        sample = [" ".join(pair) for pair in _SAMPLE] if kind == "embed" else _SAMPLE
        quantising.quantise(network.model, lambda: predict(sample))
    return predict


def _precision(options: InferenceOptions) -> str:
    if options.inference_precision != "auto":
        return options.inference_precision
    # Without these instructions bfloat16 is emulated, and slower than float32.
    if getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)():
        return "bfloat16"
    return "int8" if quantising.is_fast() else "float32"


def _cross_encoder(folder: str, dtype: torch.dtype) -> CrossEncoder:
    encoder = CrossEncoder(folder, device="cpu", max_length=MAX_TOKENS, model_kwargs={"dtype": dtype})
    if encoder.model.config.model_type in ("bert", "xlm-roberta", "deberta-v2"):
        # These classify by the first token alone, so the last layer need not finish the others.
        last = encoder.model.base_model.encoder.layer[-1].attention.output
        last.register_forward_pre_hook(lambda _, inputs: tuple(states[:, :1] for states in inputs))
    return encoder


class Ranker:
    def __init__(self, folder: str, dtype: torch.dtype) -> None:
        self.model = _cross_encoder(folder, dtype)

    def predict(self, pairs: list[tuple[str, str]]) -> list[float]:
        logits = self.model.predict(
            pairs, activation_fn=torch.nn.Identity(), convert_to_tensor=True, show_progress_bar=False
        )
        return logits.float().tolist()


class Embedder:
    def __init__(self, folder: str, dtype: torch.dtype) -> None:
        self.model = SentenceTransformer(folder, device="cpu", model_kwargs={"dtype": dtype})

    def predict(self, texts: list[str]) -> list[Any]:
        rows = self.model.encode(texts, convert_to_tensor=True, show_progress_bar=False)
        return list(torch.nn.functional.normalize(rows.float(), dim=1).numpy())


class Entailer:
    def __init__(self, folder: str, dtype: torch.dtype) -> None:
        self.model = _cross_encoder(folder, dtype)
        labels = {label.lower(): int(n) for n, label in self.model.model.config.id2label.items()}
        if not {"entailment", "contradiction"} <= labels.keys():
            raise ValueError("its labels are not entailment, neutral and contradiction")
        self.columns = labels["entailment"], labels["contradiction"]

    def predict(self, pairs: list[tuple[str, str]]) -> list[Entailment]:
        logits = self.model.predict(
            pairs, activation_fn=torch.nn.Identity(), convert_to_tensor=True, show_progress_bar=False
        )
        return [Entailment(*row) for row in logits.float().softmax(1)[:, self.columns].tolist()]


class SpanReader:
    def __init__(self, folder: str, dtype: torch.dtype) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.model = transformers.AutoModelForQuestionAnswering.from_pretrained(folder, dtype=dtype).eval()

    def predict(self, pairs: list[tuple[str, str]]) -> list[list[Span]]:
        inputs = self.tokenizer(
            [question for question, _ in pairs],
            [text for _, text in pairs],
            truncation=True,
            max_length=MAX_TOKENS,
            padding=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = inputs.pop("offset_mapping").tolist()
        output = self.model(**inputs)
        starts, ends = output.start_logits.float(), output.end_logits.float()
        return [self._spans(starts[n], ends[n], inputs.sequence_ids(n), offsets[n]) for n in range(len(pairs))]

    @staticmethod
    def _spans(starts: torch.Tensor, ends: torch.Tensor, parts: list[int | None], offsets: list[Any]) -> list[Span]:
        inside = [n for n, part in enumerate(parts) if part == 1]
        if not inside:
            return []
        first, size = inside[0], len(inside)
        scores = starts[inside, None] + ends[None, inside]
        allowed = torch.ones(size, size, dtype=torch.bool).triu().tril(LONGEST_SPAN)
        scores = scores.masked_fill(~allowed, -1e4).flatten()
        no_answer, total = float(starts[0] + ends[0]), float(scores.logsumexp(0))
        best = scores.topk(min(SPANS_KEPT, size))
        return [
            Span(
                start=offsets[first + cell // size][0],
                end=offsets[first + cell % size][1],
                margin=score - no_answer,
                share=float(torch.tensor(score - total).exp()),
            )
            for score, cell in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]
