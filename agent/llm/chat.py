"""What Footnote needs of a language model. Messages have the shape of Anthropic's API, whichever server answers."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from agent.failure import GaveUp, GaveUpCause
from agent.llm.loose_json import decoded
from agent.llm.prices import Prices, Tokens
from agent.text.messages import translatable

Json = dict[str, Any]
Feature = Literal["tools", "tool_choice", "schema"]
NO_CONNECTION = translatable("it could not be reached")


@dataclass(frozen=True)
class Prompt:
    messages: list[Json]
    system: str = ""
    tools: list[Json] = field(default_factory=list)
    output_schema: Json | None = None
    max_tokens: int = 4096
    web_search: Json | None = None
    """Lets Claude search the web once, with these further options of that tool."""
    deep: bool = False
    """Think with the effort that is set for deep research."""
    allowed: list[Json] | None = None
    """The calls that make sense now, as narrower `tools`. Binds only small models and those that write JSON."""
    calls: Literal["required", "offered", "json"] = "required"
    """How the tools are put to a model other than Claude, which is only ever offered them."""
    temperature: float | None = None
    """For open models only."""

    def texts(self) -> list[str]:
        """What people, pages and the model wrote in the messages."""
        return list(_texts(self.messages))


def _texts(blocks: list[Json]) -> Iterator[str]:
    for block in blocks:
        if block.get("type") == "text":
            yield block["text"]
        elif block.get("type") == "tool_use":
            yield json.dumps(block["input"], ensure_ascii=False)
        elif isinstance(block.get("content"), list):
            yield from _texts(block["content"])


@dataclass(frozen=True)
class Reply:
    content: list[Json]
    stop_reason: str | None
    refusal: str = ""
    thought: str = ""
    """Reasoning that came apart from the content, and is not sent back."""
    warning: str = ""
    """For the operator: what is wrong with the server, though it answered."""

    @property
    def text(self) -> str:
        return text_of(self.content).strip()


class ModelError(Exception):
    """The model cannot go on with this run."""

    def __init__(self, cause: GaveUpCause, detail: str) -> None:
        super().__init__(detail)
        self.gave_up = GaveUp(cause=cause, detail=detail)


class TooLong(ModelError):
    """The prompt does not fit the model's context. A shorter one may."""

    def __init__(self, detail: str, window: int | None = None) -> None:
        super().__init__("unavailable", detail)
        self.window = window


class Unsupported(ModelError):
    """The server refuses a part of the request that it can be asked without."""

    def __init__(self, feature: Feature, detail: str) -> None:
        super().__init__("unavailable", detail)
        self.feature = feature


class AskAgain(Exception):
    """The reply is of no use, but one to this prompt may be. That is another call, and is paid for as one."""

    def __init__(self, prompt: Prompt) -> None:
        super().__init__("it called no tool")
        self.prompt = prompt


class TransientError(Exception):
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

    async def window(self) -> int | None:
        """How many tokens the server's context holds, if it says. Never raises."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Models:
    main: Chat
    judge: Chat
    judge_is_trusted: bool = True

    async def close(self) -> None:
        await self.main.close()
        await self.judge.close()


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def image_block(data: str) -> Json:
    """Of a PNG or JPEG in base64."""
    kind = "image/jpeg" if data.startswith("/9j/") else "image/png"
    return {"type": "image", "source": {"type": "base64", "media_type": kind, "data": data}}


def text_of(blocks: list[Json]) -> str:
    return "\n\n".join(block["text"] for block in blocks if block["type"] == "text")


def tool_use(call_id: object, name: object, arguments: object) -> Json:
    """A call as a block. Broken arguments are passed on, for the tool's own validation to reject by name."""
    given = decoded(arguments or {})
    given = given if isinstance(given, dict) else {"invalid_json": arguments}
    return {"type": "tool_use", "id": str(call_id or ""), "name": str(name or ""), "input": given}
