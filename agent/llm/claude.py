"""The Messages API, through the anthropic SDK: Claude itself, or Ollama and llama.cpp within what they support."""

import re
from dataclasses import replace

import anthropic
import httpx2
import structlog

from agent.llm import openai_completions
from agent.llm.chat import Json, Prompt, Reply, TransientError, Unsupported, text_block
from agent.llm.errors import ANTHROPIC, connection_error, status_error
from agent.llm.metering import estimate_tokens
from agent.llm.names import is_claude, is_cloud_id, thinks_adaptively
from agent.llm.options import ModelOptions
from agent.llm.prices import Prices, Tokens
from agent.text.messages import translatable

_CACHED = {"type": "ephemeral"}
_THINKING = ("thinking", "redacted_thinking")
_ABOUT_SCHEMAS = re.compile(r"grammar|schema|\bstrict\b|output_config\.format", re.IGNORECASE)

log = structlog.get_logger()


class ClaudeChat:
    def __init__(self, options: ModelOptions, name: str, prices: Prices) -> None:
        self.name = name
        self.prices = prices
        self.sees_images = self._is_claude = is_claude(name)
        self._effort_for = options.effort_for
        self._enforces_schemas = True
        # An explicit key keeps the SDK from picking up other credentials on the machine; local servers ignore it.
        self._key = options.anthropic_api_key.get_secret_value() if options.anthropic_api_key else "none"
        workspace = options.anthropic_workspace_id
        self._client = anthropic.AsyncAnthropic(
            api_key=self._key,
            base_url=options.anthropic_base_url or "https://api.anthropic.com",
            default_headers={"anthropic-workspace-id": workspace} if workspace else None,
            timeout=anthropic.Timeout(options.model_timeout, connect=5),
            max_retries=0,  # the SDK would retry spend limits, and obey any Retry-After
        )

    async def send(self, prompt: Prompt, used: Tokens) -> Reply:
        arguments = self._arguments(prompt)
        try:
            if prompt.output_schema and not self._is_claude:
                return await self._complete(prompt, used)
            return await self._stream(arguments, used)
        except anthropic.APIStatusError as error:
            reason = f"{error.api_message or error.body or ''} {error.error_code or ''}"
            if error.status_code == 400:
                prompt = self._without_rejected(prompt, reason)
                if self._arguments(prompt) != arguments:
                    return await self.send(prompt, used)
            if error.status_code == 200:
                broke = (
                    translatable("it is overloaded")
                    if error.type == "overloaded_error"
                    else translatable("its reply broke off")
                )
                raise TransientError(broke) from error
            used.exact = True
            raise status_error(ANTHROPIC, error.response, reason, prompt, self._key) from error
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            raise connection_error(ANTHROPIC, error, used) from error
        except (anthropic.APIError, ValueError, RuntimeError, LookupError, AttributeError, TypeError) as error:
            # The SDK does not validate a stream, so a broken one surfaces as any of these.
            raise TransientError(translatable("its reply was not readable")) from error

    async def window(self) -> int | None:
        return None

    async def close(self) -> None:
        await self._client.close()

    async def _complete(self, prompt: Prompt, used: Tokens) -> Reply:
        """llama.cpp ignores a schema on the Messages API. It, Ollama and vLLM enforce one on their Chat Completions."""
        request = openai_completions.request(self.name, prompt)
        try:
            response = await self._client.post("/v1/chat/completions", body=request, cast_to=httpx2.Response)
        except anthropic.APIStatusError as error:
            if error.status_code not in (401, 403, 404, 405, 501):
                raise
            used.exact = True
            raise Unsupported("schema", f"Chat Completions answered {error.status_code}") from error
        return openai_completions.reply(response.json(), used)

    async def _stream(self, arguments: Json, used: Tokens) -> Reply:
        message, content = None, []
        try:
            async with self._client.messages.stream(**arguments) as stream:
                async for _ in stream:
                    message = stream.current_message_snapshot
        finally:
            if message:
                content = [block.to_dict(exclude_none=True) for block in message.content]
                _count_tokens(message, content, used)
        if message is None:
            return Reply([], None)
        content = [block for block in content if block["type"] != "text" or str(block.get("text", "")).strip()]
        if any(block["type"] == "web_search_tool_result" for block in content):
            return Reply(content, "end_turn")  # however it ended, another try would only pay for the search again
        details = message.stop_details
        return Reply(content, message.stop_reason, refusal=(details.category or "") if details else "")

    def _without_rejected(self, prompt: Prompt, reason: str) -> Prompt:
        """Drops the feature that a 400 rejects, where research can do without it."""
        if self._enforces_schemas and _ABOUT_SCHEMAS.search(reason):
            # Schemas are compiled, up to a size that is not published. Replies are validated here in any case.
            log.warning("the server does not enforce our schemas, so they are sent as advice", model=self.name)
            self._enforces_schemas = False
        elif "thinking" in reason:
            # Thinking is bound to the system prompt and tools that it was written under.
            return replace(prompt, messages=[_without_thinking(message) for message in prompt.messages])
        return prompt

    def _arguments(self, prompt: Prompt) -> Json:
        arguments: Json = {"model": self.name, "max_tokens": prompt.max_tokens, "messages": prompt.messages}
        if prompt.system:
            arguments["system"] = prompt.system
        if prompt.tools:
            arguments["tools"] = prompt.tools
        if not self._is_claude:
            return arguments | ({"tool_choice": {"type": "any"}} if prompt.tools and prompt.calls == "required" else {})
        if prompt.tools:
            # One breakpoint that all runs share, and a moving one at the end of this run's history.
            arguments["system"] = [{"type": "text", "text": prompt.system, "cache_control": _CACHED}]
            arguments |= _cached_by_block(prompt.messages) if is_cloud_id(self.name) else {"cache_control": _CACHED}
            if self._enforces_schemas:
                arguments["tools"] = [tool | {"strict": True} for tool in prompt.tools]
        if prompt.web_search is not None:
            version = "web_search_20250305" if is_cloud_id(self.name) else "web_search_20260318"
            tool = {"type": version, "name": "web_search", "max_uses": 1, "allowed_callers": ["direct"]}
            arguments["tools"] = [tool | prompt.web_search]
        output: Json = {}
        if thinks_adaptively(self.name):
            arguments["thinking"] = {"type": "adaptive", "display": "summarized"}
            output["effort"] = self._effort_for(prompt.deep) if prompt.web_search is None else "low"
        if prompt.output_schema and self._enforces_schemas:
            output["format"] = {"type": "json_schema", "schema": prompt.output_schema}
        return arguments | ({"output_config": output} if output else {})


def _cached_by_block(messages: list[Json]) -> Json:
    """Bedrock and Vertex take a breakpoint on a block, but not on the request."""
    *blocks, last = messages[-1]["content"]
    return {"messages": [*messages[:-1], messages[-1] | {"content": [*blocks, last | {"cache_control": _CACHED}]}]}


def _without_thinking(message: Json) -> Json:
    kept = [block for block in message["content"] if block["type"] not in _THINKING]
    return message | {"content": kept or [text_block("(no reply)")]}


def _count_tokens(message: anthropic.types.Message, content: list[Json], used: Tokens) -> None:
    if usage := message.usage:
        used.input, used.output = usage.input_tokens or 0, usage.output_tokens or 0
        used.cache_read, used.cache_write = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
        used.searches = (usage.server_tool_use and usage.server_tool_use.web_search_requests) or 0
    # The output's count comes with the stop reason, in the closing event.
    used.exact = bool(message.stop_reason and used.all_input)
    if not used.exact:
        written = [block.get("text") or block.get("thinking") or block.get("input") for block in content]
        used.output = max(used.output, int(estimate_tokens(written)))
