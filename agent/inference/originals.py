"""The models as their publishers gave them, loaded with torch. Only the process that exports them imports this."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

from agent.inference.predictions import Item, ModelKind

MAX_TOKENS = 320
_LOADING = {"dtype": torch.float32, "attn_implementation": "eager"}


class Original(torch.nn.Module):
    """`forward` takes one text's tokens, and is what gets exported. `expected` gives the same by the library's way."""

    tokenizer: Any
    transformer: Any
    max_tokens = MAX_TOKENS
    prompt = ""

    def expected(self, item: Item) -> np.ndarray:
        raise NotImplementedError

    def features(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> dict[str, torch.Tensor]:
        given = {"token_type_ids": token_type_ids, "attention_mask": torch.ones_like(input_ids)}
        return {"input_ids": input_ids} | {n: v for n, v in given.items() if n in self.tokenizer.model_input_names}


class Embedder(Original):
    """Gives a unit vector."""

    def __init__(self, folder: str) -> None:
        super().__init__()
        self.model = SentenceTransformer(folder, device="cpu", model_kwargs=dict(_LOADING))
        self.tokenizer, self.transformer = self.model.tokenizer, self.model.transformers_model
        self.max_tokens, self.prompt = self.model.max_seq_length, _default_prompt(self.model)

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        vectors = self.model(self.features(input_ids, token_type_ids))["sentence_embedding"]
        return torch.nn.functional.normalize(vectors, dim=1)

    def expected(self, item: Item) -> np.ndarray:
        return self.model.encode(item, normalize_embeddings=True, show_progress_bar=False)


class Classifier(Original):
    """Gives logits: the one for relevance, or with `is_entailment` those of entailment, contradiction and the rest."""

    def __init__(self, folder: str, is_entailment: bool) -> None:
        super().__init__()
        self.model = CrossEncoder(folder, device="cpu", max_length=MAX_TOKENS, model_kwargs=dict(_LOADING))
        self.tokenizer, self.transformer = self.model.tokenizer, self.model.model
        self.prompt = _default_prompt(self.model)
        labels = {label.lower(): int(n) for n, label in self.transformer.config.id2label.items()}
        if is_entailment and not {"entailment", "contradiction"} <= labels.keys():
            raise ValueError("its labels are not entailment, neutral and contradiction")
        if not is_entailment and len(labels) != 1:
            raise ValueError(f"it gives {len(labels)} scores for a passage, and a ranking model gives one")
        first = [labels.pop("entailment"), labels.pop("contradiction")] if is_entailment else []
        self.columns = [*first, *labels.values()]

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        return self.model(self.features(input_ids, token_type_ids))["scores"][:, self.columns]

    def expected(self, item: Item) -> np.ndarray:
        logits = self.model.predict([item], activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return logits.ravel()[self.columns]


class SpanReader(Original):
    """Gives two rows of logits: for each token to start the answer, and to end it."""

    def __init__(self, folder: str) -> None:
        super().__init__()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.transformer = transformers.AutoModelForQuestionAnswering.from_pretrained(folder, **_LOADING)

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        output = self.transformer(**self.features(input_ids, token_type_ids))
        return torch.stack([output.start_logits, output.end_logits], 1)

    @torch.no_grad()
    def expected(self, item: Item) -> np.ndarray:
        output = self.transformer(**self.tokenizer(*item, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"))
        return torch.cat([output.start_logits, output.end_logits]).numpy()


def load_original(kind: ModelKind, folder: Path) -> Original:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if kind in ("rank", "entail"):
        return Classifier(str(folder), is_entailment=kind == "entail").eval()
    return (Embedder if kind == "embed" else SpanReader)(str(folder)).eval()


def _default_prompt(model: Any) -> str:
    return model.prompts.get(model.default_prompt_name) or ""
