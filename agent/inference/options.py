"""Which local models run, and how."""

from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, Field

from agent.inference.predictions import ModelKind

_MODEL = " A Hugging Face name or a folder."
_ENTAILMENT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_PAGE_ENTAILMENT = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


class Model(NamedTuple):
    kind: ModelKind
    name: str
    precision: Literal["auto", "int8", "float32"]


class InferenceOptions(BaseModel):
    ranking_model: str = Field(
        "cross-encoder/ms-marco-MiniLM-L6-v2", description="Cross-encoder that ranks English passages." + _MODEL
    )
    multilingual_ranking_model: str = Field(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        description="Cross-encoder that ranks passages in other languages." + _MODEL,
    )
    embedding_model: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2", description="Sentence embeddings for English." + _MODEL
    )
    multilingual_embedding_model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="Sentence embeddings for other languages." + _MODEL,
    )
    answer_model: str = Field(
        "deepset/roberta-base-squad2",
        description="Extractive model that finds short answers in English when there is no model key." + _MODEL,
    )
    entailment_model: str = Field(
        _ENTAILMENT,
        description="Entailment model that checks English claims when there is no model key." + _MODEL,
    )
    page_entailment_model: str | None = Field(
        None,
        description="Entailment model that is loaded only for English audits, and to check an English claim against a"
        " whole page. Unset, it is"
        f" {_PAGE_ENTAILMENT}, or your own entailment model if you chose one." + _MODEL,
    )
    multilingual_entailment_model: str = Field(
        "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
        description="Entailment model that checks claims in other languages." + _MODEL,
    )
    inference_precision: Literal["auto", "int8", "float32", "bfloat16"] = Field(
        "auto",
        description="Weights of the local models. auto is int8, or float32 for a model that int8 would spoil."
        " bfloat16 runs as float32.",
    )
    inference_threads: int = Field(
        0, ge=0, le=256, description="CPU threads for the local models. 0 is one for each core, up to eight."
    )
    inference_idle_minutes: float = Field(
        30, ge=0, le=100_000, description="Minutes after which an unused local model is unloaded; 0 keeps it."
    )

    def local_model(self, kind: ModelKind, english: bool = True, for_pages: bool = False) -> Model:
        larger = _PAGE_ENTAILMENT if self.entailment_model == _ENTAILMENT else self.entailment_model
        names = {
            "rank": (self.ranking_model, self.multilingual_ranking_model),
            "read": (self.answer_model, self.answer_model),
            "entail": (
                (self.page_entailment_model or larger) if for_pages else self.entailment_model,
                self.multilingual_entailment_model,
            ),
            "embed": (self.embedding_model, self.multilingual_embedding_model),
        }
        precision = "float32" if self.inference_precision == "bfloat16" else self.inference_precision
        return Model(kind, names[kind][not english], precision)

    def local_models(self, for_pages: bool = True) -> list[Model]:
        """The English ones first. Without `for_pages`, only those that a question can need."""
        models = (self.local_model(kind, english) for english in (True, False) for kind in get_args(ModelKind))
        return list(dict.fromkeys([*models, self.local_model("entail", for_pages=for_pages)]))
