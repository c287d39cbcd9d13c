"""Makes paid calls within the run's cost limit and the shared budget, trying a model again where that can help."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

import structlog
from pydantic import BaseModel

from agent.host import Budget
from agent.llm.chat import AskAgain, Chat, Json, ModelError, Prompt, Reply, TransientError
from agent.llm.prices import Tokens
from agent.report import Usage
from agent.text.messages import translatable

TRIES = 3
FIRST_WAIT, MAX_WAIT = 0.5, 20.0
MIN_OUTPUT_TOKENS = 1024
BYTES_PER_TOKEN = 2.5
"""Fewer than in any common language, so that estimates of cost err on the high side."""
IMAGE_TOKENS = 3000
SEARCH_RESULT_TOKENS = 40_000
"""Claude is shown the text of what its web search finds, and that is billed as input."""
TOKENS_PER_SECOND = 100
"""Thinking is billed but not streamed whole, so a call that ends without a count is taken to have written this fast."""

log = structlog.get_logger()
_NO_ROOM = translatable("the cost limit leaves no room for another call")


class Spend(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0

    def add_to(self, usage: Usage) -> None:
        usage.model_calls += self.calls
        usage.input_tokens += self.input_tokens
        usage.output_tokens += self.output_tokens
        usage.cost_usd += self.cost_usd


@dataclass
class Fee:
    usd: float


class Meter:
    """Keeps the account of one step."""

    def __init__(self, budget: Budget, key: str, allowance: float) -> None:
        self.spend = Spend()
        self._budget = budget
        self._key = key
        self._allowance = allowance
        self._fees = 0

    @property
    def dollars_left(self) -> float:
        return self._allowance - self.spend.cost_usd

    async def call(self, chat: Chat, prompt: Prompt) -> Reply:
        """A complete reply, or ModelError. Replies that are cut short or break their schema are thrown away."""
        paused: list[Json] = []
        error = ModelError("malformed", "it kept pausing")
        for attempt in range(TRIES):
            resumed = [{"role": "assistant", "content": paused}] if paused else []
            try:
                reply = await self._send(chat, replace(prompt, messages=prompt.messages + resumed))
            except AskAgain as again:
                prompt, error = again.prompt, ModelError("malformed", str(again))
                continue
            except TransientError as transient:
                log.warning("model call failed", model=chat.name, cause=str(transient))
                error = ModelError("unavailable", str(transient))
                if transient.retry_after > MAX_WAIT or attempt == TRIES - 1:
                    break
                await asyncio.sleep(max(transient.retry_after, FIRST_WAIT * 2**attempt))
                continue
            except ModelError as permanent:
                log.warning("model call failed", model=chat.name, cause=str(permanent))
                raise
            match reply.stop_reason:
                case "end_turn" | "tool_use" | "stop_sequence":
                    return replace(reply, content=_well_formed(paused + reply.content))
                case "pause_turn":
                    paused = paused + reply.content
                case "refusal":
                    raise ModelError("refused", reply.refusal or "no reason given")
                case "model_context_window_exceeded":
                    raise ModelError("unavailable", "the research outgrew its context window")
                case "max_tokens":
                    error = ModelError("malformed", "its replies ran too long")
                    prompt = replace(prompt, max_tokens=prompt.max_tokens * 2)
                case None:
                    error = ModelError("unavailable", "its replies were cut short")
                case other:
                    error = ModelError("malformed", f"its replies ended with {other}")
        raise error

    @asynccontextmanager
    async def fixed_fee(self, usd: float) -> AsyncIterator[Fee]:
        """For a call with a fixed price. Lower the fee if the call turns out not to be billed."""
        self._fees += 1
        if usd > self.dollars_left:
            raise ModelError("cost_limit", _NO_ROOM)
        async with self._reserving(f"{self._key}.fee{self._fees}", usd) as fee:
            yield fee

    @asynccontextmanager
    async def _reserving(self, key: str, most: float) -> AsyncIterator[Fee]:
        """Reserves the highest possible cost in the budget, and afterwards books the fee that was really due."""
        if most and not await self._budget.reserve(key, most):
            raise ModelError("budget_spent", translatable("the budget is spent"))
        fee = Fee(most)
        try:
            yield fee
        finally:
            self.spend.cost_usd += fee.usd
            if most:
                await asyncio.shield(self._budget.settle(key, fee.usd))

    async def _send(self, chat: Chat, prompt: Prompt) -> Reply:
        prompt = self._within_allowance(chat, prompt)
        async with self._reserving(f"{self._key}.{self.spend.calls}", max_cost(chat, prompt)) as fee:
            used = Tokens()
            self.spend.calls += 1
            started = time.monotonic()
            try:
                return await chat.send(prompt, used)
            finally:
                if not used.exact:
                    used = _estimated(used, prompt, time.monotonic() - started)
                self.spend.input_tokens += used.all_input
                self.spend.output_tokens += used.output
                fee.usd = chat.prices.cost(used)

    def _within_allowance(self, chat: Chat, prompt: Prompt) -> Prompt:
        while max_cost(chat, prompt) > self.dollars_left:
            if prompt.max_tokens <= MIN_OUTPUT_TOKENS:
                raise ModelError("cost_limit", _NO_ROOM)
            prompt = replace(prompt, max_tokens=max(MIN_OUTPUT_TOKENS, prompt.max_tokens * 3 // 4))
        return prompt


def _well_formed(content: list[Json]) -> list[Json]:
    """Half a surrogate pair is valid in JSON, but cannot be stored."""
    return list(json.loads(json.dumps(content, ensure_ascii=False).encode(errors="replace")))


def max_cost(chat: Chat, prompt: Prompt) -> float:
    searches = int(prompt.web_search is not None)
    return chat.prices.cost(Tokens(cache_write=_max_input(prompt), output=prompt.max_tokens, searches=searches))


def _estimated(seen: Tokens, prompt: Prompt, seconds: float) -> Tokens:
    """A call that was cancelled or broke off is still billed, for what the server had done by then."""
    output = min(prompt.max_tokens, max(seen.output, int(seconds * TOKENS_PER_SECOND)))
    if prompt.web_search is not None:
        return Tokens(input=_max_input(prompt), output=output, searches=1)
    return replace(seen, output=output) if seen.all_input else Tokens(input=_max_input(prompt), output=output)


def _max_input(prompt: Prompt) -> int:
    results = 0 if prompt.web_search is None else SEARCH_RESULT_TOKENS
    return int(estimate_tokens([prompt.system, prompt.tools, prompt.messages, prompt.output_schema])) + results


def estimate_tokens(value: object) -> float:
    if isinstance(value, list):
        return sum(map(estimate_tokens, value))
    if isinstance(value, dict):
        return IMAGE_TOKENS if value.get("type") == "image" else estimate_tokens([*value, *value.values()])
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace")) / BYTES_PER_TOKEN
