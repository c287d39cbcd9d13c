"""Which local models run, and how."""

from typing import Literal

from pydantic import BaseModel, Field

_MODEL = " A Hugging Face name or a folder."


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
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        description="Entailment model that checks English claims when there is no model key." + _MODEL,
    )
    multilingual_entailment_model: str = Field(
        "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
        description="Entailment model that checks claims in other languages." + _MODEL,
    )
    inference_precision: Literal["auto", "bfloat16", "int8", "float32"] = Field(
        "auto", description="Arithmetic of the local models. auto takes the first of the others that suits the CPU."
    )
    inference_threads: int = Field(
        0, ge=0, le=256, description="CPU threads for the local models. 0 leaves the choice to torch."
    )
