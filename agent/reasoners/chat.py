"""What Footnote needs of a language model. Messages have the shape of Anthropic's API, whichever server answers."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from agent.actions import GaveUp
from agent.reasoners.prices import Prices, Tokens

Json = dict[str, Any]


@dataclass(frozen=True)
class Prompt:
    messages: list[Json]
    system: str = ""
    tools: list[Json] = field(default_factory=list)
    output_schema: Json | None = None
    max_tokens: int = 4096


@dataclass(frozen=True)
class Reply:
    content: list[Json]
    stop_reason: str | None
    refusal: str = ""

    @property
    def text(self) -> str:
        return "\n".join(block["text"] for block in self.content if block["type"] == "text").strip()


class ModelError(Exception):
    """The model cannot go on with this run."""

    def __init__(
        self, cause: Literal["unavailable", "refused", "malformed", "cost_limit", "budget_spent"], detail: str
    ) -> None:
        super().__init__(detail)
        self.gave_up = GaveUp(cause=cause, detail=detail)


class PassingError(Exception):
    """A failure that another try may get past."""

    def __init__(self, detail: str, retry_after: str | None = None) -> None:
        super().__init__(detail)
        self.retry_after = float(retry_after) if retry_after and retry_after.replace(".", "", 1).isdigit() else 0.0


class Chat(Protocol):
    name: str
    prices: Prices
    sees_images: bool

    async def send(self, prompt: Prompt, used: Tokens) -> Reply:
        """One try. `used` is filled in as tokens are counted, so that a call cut short is still paid for."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Models:
    main: Chat
    judge: Chat

    async def close(self) -> None:
        await self.main.close()
        await self.judge.close()


def error_for_status(status: int, retry_after: str | None, key_setting: str) -> Exception:
    if status in (408, 409, 429) or status >= 500:
        return PassingError(
            {429: "it is rate limited", 529: "it is overloaded"}.get(status, f"error {status}"), retry_after
        )
    causes = {
        401: f"{key_setting} was rejected",
        402: "the account needs payment",
        403: f"{key_setting} may not use this model",
        404: "the server does not know this model",
        413: "the request was too large",
    }
    return ModelError("unavailable", causes.get(status, f"the request was rejected with {status}"))
