"""Settings of the running service."""

from pydantic import BaseModel, Field, SecretStr


class EngineOptions(BaseModel):
    concurrent_runs: int = Field(10, ge=1, description="Questions that one worker researches at the same time.")
    queue_size: int = Field(500, ge=1, description="Questions that may wait; further ones are politely refused.")
    channel_queue_size: int = Field(100, ge=1, description="Questions that may wait in one channel.")
    retention_days: int = Field(
        90, ge=0, le=36_500, description="Days for which questions, answers and traces are kept; 0 keeps them for ever."
    )
    http_host: str = Field(
        "127.0.0.1", description="Address that `serve` listens on; 0.0.0.0 opens it to other machines."
    )
    http_port: int | None = Field(
        None,
        ge=0,
        le=65_535,
        description="Port for /healthz, /readyz, /metrics and, without Socket Mode, /slack/events. "
        "Unset, it is 3000 without Socket Mode, and nothing listens with it.",
    )
    metrics_token: SecretStr | None = Field(
        None,
        description="The bearer token that /metrics asks for. Unset, only direct requests from this machine get it.",
    )
    takeover_seconds: float = Field(
        20.0, ge=1, description="Silence after which a worker counts as dead and others take over its work."
    )
    slack_pace: float = Field(
        1.0, gt=0, description="Multiplies the rate at which messages are sent; 1 is Slack's published allowance."
    )
