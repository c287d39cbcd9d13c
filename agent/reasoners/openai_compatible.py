"""The Chat Completions API of OpenAI and compatible servers. Needs the `openai` extra."""

import json
from collections.abc import Iterator

import openai

from agent.reasoners.chat import Json, ModelError, PassingError, Prompt, Reply, error_for_status
from agent.reasoners.options import ModelOptions
from agent.reasoners.prices import Prices, Tokens

_STOP_REASONS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}


class OpenAIChat:
    sees_images = False

    def __init__(self, options: ModelOptions, name: str, prices: Prices) -> None:
        self.name = name
        self.prices = prices
        # OpenAI's reasoning models reject the older name, and some other servers know no other.
        self._length_argument = "max_tokens" if options.openai_base_url else "max_completion_tokens"
        self._client = openai.AsyncOpenAI(
            api_key=options.openai_api_key.get_secret_value() if options.openai_api_key else "none",
            base_url=options.openai_base_url or "https://api.openai.com/v1",
            timeout=options.model_timeout,
            max_retries=0,
        )

    async def send(self, prompt: Prompt, used: Tokens) -> Reply:
        arguments: Json = {"model": self.name, "messages": list(_messages(prompt))}
        arguments[self._length_argument] = prompt.max_tokens
        if prompt.tools:
            arguments["tools"] = [_tool(tool) for tool in prompt.tools]
        try:
            completion = await self._client.chat.completions.create(**arguments)
        except openai.APIStatusError as error:
            if error.code == "insufficient_quota":
                raise ModelError("budget_spent", "the OpenAI account's quota is used up") from error
            raise error_for_status(
                error.status_code, error.response.headers.get("retry-after"), "OPENAI_API_KEY"
            ) from error
        except openai.APIConnectionError as error:
            raise PassingError("it could not be reached, or stalled") from error
        except (openai.APIError, ValueError) as error:
            raise PassingError("its reply was not readable") from error
        if not getattr(completion, "choices", None):
            return Reply([], None)
        if usage := completion.usage:
            used.cache_read = (usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens) or 0
            used.input, used.output = usage.prompt_tokens - used.cache_read, usage.completion_tokens
        choice = completion.choices[0]
        if choice.message.refusal:
            return Reply([], "refusal")
        content: list[Json] = [{"type": "text", "text": choice.message.content}] if choice.message.content else []
        for call in (made for made in choice.message.tool_calls or [] if made.type != "custom"):
            arguments = _parsed(call.function.arguments)
            content.append({"type": "tool_use", "id": call.id, "name": call.function.name, "input": arguments})
        return Reply(content, _STOP_REASONS.get(choice.finish_reason))

    async def close(self) -> None:
        await self._client.close()


def _parsed(arguments: str) -> Json:
    """Broken arguments are passed on as they are, for the tool's own validation to reject by name."""
    try:
        parsed = json.loads(arguments)
    except (TypeError, ValueError):
        parsed = None
    return parsed if isinstance(parsed, dict) else {"invalid_json": arguments}


def _tool(tool: Json) -> Json:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["input_schema"]}
    return {"type": "function", "function": function}


def _text(blocks: list[Json]) -> str:
    return "\n\n".join(block["text"] for block in blocks if block["type"] == "text")


def _messages(prompt: Prompt) -> Iterator[Json]:
    if prompt.system:
        yield {"role": "system", "content": prompt.system}
    for message in prompt.messages:
        blocks = message["content"]
        for result in (block for block in blocks if block["type"] == "tool_result"):
            yield {"role": "tool", "tool_call_id": result["tool_use_id"], "content": _text(result["content"])}
        calls = [
            {"id": b["id"], "type": "function", "function": {"name": b["name"], "arguments": json.dumps(b["input"])}}
            for b in blocks
            if b["type"] == "tool_use"
        ]
        if calls or _text(blocks):
            yield {"role": message["role"], "content": _text(blocks)} | ({"tool_calls": calls} if calls else {})
