"""The Messages API, through the anthropic SDK: Claude itself, or Ollama and llama.cpp within what they support."""

import anthropic
import httpx2
import structlog

from agent.reasoners.chat import Json, ModelError, PassingError, Prompt, Reply, error_for_status
from agent.reasoners.options import ModelOptions
from agent.reasoners.prices import Prices, Tokens

_CACHED = {"type": "ephemeral"}
_WITHOUT_ADAPTIVE_THINKING = ("claude-haiku", "claude-opus-4-5")

log = structlog.get_logger()


class ClaudeChat:
    def __init__(self, options: ModelOptions, name: str, prices: Prices) -> None:
        self.name = name
        self.prices = prices
        self.sees_images = self._is_claude = name.startswith("claude")
        self._effort = options.effort
        # An explicit key keeps the SDK from picking up other credentials on the machine; local servers ignore it.
        key = options.anthropic_api_key.get_secret_value() if options.anthropic_api_key else "none"
        self._client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=options.anthropic_base_url or "https://api.anthropic.com",
            timeout=anthropic.Timeout(options.model_timeout, connect=5),
            max_retries=0,  # the SDK would retry spend limits, and obey any Retry-After
        )

    async def send(self, prompt: Prompt, used: Tokens) -> Reply:
        message = None
        try:
            async with self._client.messages.stream(**self._arguments(prompt)) as stream:
                async for _ in stream:
                    message = stream.current_message_snapshot
                    _count(message.usage, used)
        except anthropic.APIStatusError as error:
            raise _named(error) from error
        except (anthropic.APITimeoutError, httpx2.TimeoutException) as error:
            raise PassingError("it stalled") from error
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            raise PassingError("it could not be reached") from error
        except (anthropic.APIError, ValueError, RuntimeError, LookupError, AttributeError, TypeError) as error:
            # The SDK does not validate a stream, so a broken one surfaces as any of these.
            raise PassingError("its reply was not readable") from error
        if message is None:
            return Reply([], None)
        content = [block.to_dict(exclude_none=True) for block in message.content]
        content = [block for block in content if block["type"] != "text" or str(block.get("text", "")).strip()]
        details = message.stop_details
        return Reply(content, message.stop_reason, refusal=(details.category or "") if details else "")

    async def close(self) -> None:
        await self._client.close()

    def _arguments(self, prompt: Prompt) -> Json:
        arguments: Json = {"model": self.name, "max_tokens": prompt.max_tokens, "messages": prompt.messages}
        if prompt.system:
            arguments["system"] = prompt.system
        if prompt.tools:
            arguments["tools"] = prompt.tools
        if not self._is_claude:
            return arguments
        if prompt.tools:
            # One breakpoint that all runs share, and a moving one at the end of this run's history.
            arguments["system"] = [{"type": "text", "text": prompt.system, "cache_control": _CACHED}]
            arguments["cache_control"] = _CACHED
            arguments["tools"] = [tool | {"strict": True} for tool in prompt.tools]
        output: Json = {}
        if not self.name.startswith(_WITHOUT_ADAPTIVE_THINKING):
            arguments["thinking"] = {"type": "adaptive", "display": "summarized"}
            output["effort"] = self._effort
        if prompt.output_schema:
            output["format"] = {"type": "json_schema", "schema": prompt.output_schema}
        return arguments | ({"output_config": output} if output else {})


def _count(usage: anthropic.types.Usage | None, used: Tokens) -> None:
    if usage:
        used.input, used.output = usage.input_tokens or 0, usage.output_tokens or 0
        used.cache_read, used.cache_write = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0


def _named(error: anthropic.APIStatusError) -> Exception:
    log.warning("model error", status=error.status_code, type=error.type, message=error.api_message)
    # A limit that the customer set has no code of its own, only its wording.
    own_limit = error.status_code == 400 and any(w in (error.api_message or "") for w in ("usage limit", "spend limit"))
    if own_limit or (error.error_code or "").endswith("spend_limit_reached"):
        return ModelError("budget_spent", "the Anthropic account's spend limit is reached")
    if error.status_code == 200:
        return PassingError("it is overloaded" if error.type == "overloaded_error" else "its reply broke off")
    return error_for_status(error.status_code, error.response.headers.get("retry-after"), "ANTHROPIC_API_KEY")
