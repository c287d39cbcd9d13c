"""Which language model reasons, if any, and what it costs."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_JUDGE = "claude-haiku-5-5"


class ModelOptions(BaseModel):
    model_config = ConfigDict(populate_by_name=True)

    anthropic_api_key: SecretStr | None = Field(
        None,
        validation_alias="ANTHROPIC_API_KEY",
        description="A key for Claude. With no model, research runs locally.",
    )
    anthropic_base_url: str | None = Field(
        None,
        validation_alias="ANTHROPIC_BASE_URL",
        description="The address of another server of the Messages API, such as Ollama or llama.cpp.",
    )
    openai_model: str | None = Field(
        None, description="A model of OpenAI or a compatible server. Setting it selects that API in place of Claude."
    )
    openai_api_key: SecretStr | None = Field(
        None,
        validation_alias="OPENAI_API_KEY",
        description="The key for FOOTNOTE_OPENAI_MODEL, if its server needs one.",
    )
    openai_base_url: str | None = Field(
        None, validation_alias="OPENAI_BASE_URL", description="The address of a compatible server, ending in /v1."
    )
    model: str = Field(DEFAULT_MODEL, description="The model that researches, on the Messages API.")
    judge_model: str | None = Field(
        None, description=f"The model that checks claims: {DEFAULT_JUDGE} beside Claude, else the researching model."
    )
    effort: Literal["low", "medium", "high", "xhigh", "max"] = Field(
        "low", description="How hard Claude thinks: low, medium, high, xhigh or max."
    )
    price_input: float | None = Field(
        None, ge=0, description="Dollars for a million input tokens. Claude's prices are built in; others count as 0."
    )
    price_output: float | None = Field(None, ge=0, description="Dollars for a million output tokens.")
    price_cache_read: float | None = Field(None, ge=0, description="Dollars for a million tokens read from the cache.")
    model_timeout: float = Field(60, gt=0, description="Seconds of silence after which a model call is tried again.")

    @field_validator("effort", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("anthropic_base_url", "openai_base_url")
    @classmethod
    def _is_address(cls, value: str | None) -> str | None:
        if value and not value.lower().startswith(("http://", "https://")):
            raise ValueError("it must begin with http:// or https://")
        return value

    @model_validator(mode="after")
    def _openai_is_reachable(self) -> Self:
        if self.openai_model and not (self.openai_api_key or self.openai_base_url):
            raise ValueError(
                "FOOTNOTE_OPENAI_MODEL is set, so set OPENAI_API_KEY, or OPENAI_BASE_URL for your own server"
            )
        return self
