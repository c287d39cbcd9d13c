"""One run in progress. All that touches the outside goes through `step`, so that a durable engine can replay it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel

from agent.failure import GaveUp
from agent.host import Host
from agent.llm.chat import Chat, Json, ModelError, Models
from agent.llm.metering import Meter, Spend
from agent.llm.structured import ask_for
from agent.research.state import State
from agent.research.tools import Tools
from agent.research.trace import Tracer
from agent.text.messages import translatable

STOP_POLL_SECONDS = 0.2

T = TypeVar("T", bound=BaseModel)
Interruption = Literal["stopped", "time_limit"]
Work = Callable[[Meter], Awaitable[T]]


class Checkpoint(BaseModel, Generic[T]):
    """What a step returns. Stored checkpoints must stay readable: add fields with defaults, or raise the version."""

    version: Literal[1] = 1
    value: T | None = None
    cut_short: Interruption | None = None
    spend: Spend = Spend()
    seconds: float = 0.0
    now: datetime
    steering: list[str] = []


class _NoValue(BaseModel):
    pass


class _Window(BaseModel):
    tokens: int | None


class _ModelReply(BaseModel, Generic[T]):
    value: T | None = None
    gave_up: GaveUp | None = None


class ActiveRun:
    def __init__(self, state: State, host: Host, tools: Tools, models: Models | None) -> None:
        self.state = state
        self.host = host
        self.tools = tools
        self.models = None if state.request.local_only else models
        self.tracer = Tracer(state, host.observer)
        self._steps_taken = 0
        self._clock = tools.finder.models.setup.clock

    @property
    def seconds_left(self) -> float:
        return self.state.limits.seconds - self.state.usage.seconds

    @property
    def trusts_judge(self) -> bool:
        return not self.models or self.models.judge_is_trusted

    async def step(self, name: str, kind: type[T], work: Work[T], seconds: float | None = None) -> T | None:
        return (await self.parallel(name, kind, [work], seconds))[0]

    async def notify(self, name: str, send: Callable[[], Awaitable[None]]) -> bool:
        """A step that only tells the host something. False if a stop cut it short."""

        async def work(_: Meter) -> _NoValue:
            await send()
            return _NoValue()

        return await self.step(name, _NoValue, work) is not None

    async def parallel(
        self, name: str, kind: type[T], works: Sequence[Work[T]], seconds: float | None = None, kept_usd: float = 0
    ) -> list[T | None]:
        """Run each work as one step. None stands for one that a stop, or the lapse of `seconds`, cut short.

        They share the money that is left, less `kept_usd`.
        """
        state = self.state
        self._steps_taken += 1
        allowance = (state.limits.cost_usd - state.usage.cost_usd - kept_usd) / len(works)
        checkpoint = Checkpoint[kind]  # type: ignore[valid-type]
        meters = [Meter(self.host.budget, f"{self._steps_taken}.{n}", allowance) for n in range(len(works))]
        branches = [partial(self._branch, checkpoint, *pair, seconds) for pair in zip(works, meters, strict=True)]
        results = [checkpoint.model_validate_json(text) for text in await self.host.steps.run(name, branches)]
        state.advance(
            seconds=max(result.seconds for result in results),
            now=max(result.now for result in results),
            steering=max((result.steering for result in results), key=len),
            spends=[result.spend for result in results],
        )
        for result in results:
            if result.cut_short:
                state.end(result.cut_short)
        return [result.value for result in results]

    async def window_of(self, chat: Chat) -> int | None:
        """The tokens of its context, if its server tells."""

        async def ask(_: Meter) -> _Window:
            return _Window(tokens=await chat.window())

        told = await self.step("window", _Window, ask, self.seconds_left)
        return told.tokens if told else None

    async def ask_model(self, name: str, kind: type[T], prompt: str, chat: Chat | None = None) -> T | GaveUp:
        """One metered call in a fresh context, as one step. The small model answers unless `chat` is given."""
        return (await self.ask_models(name, kind, [prompt], chat))[0]

    async def ask_models(
        self, name: str, kind: type[T], prompts: Sequence[str], chat: Chat | None = None, pictures: Sequence[Json] = ()
    ) -> list[T | GaveUp]:
        """As `ask_model`, side by side."""
        if self.models is None:
            return [GaveUp(cause="unavailable", detail="no model is configured")] * len(prompts)
        model, reply_type = chat or self.models.judge, _ModelReply[kind]  # type: ignore[valid-type]

        async def ask(prompt: str, meter: Meter) -> _ModelReply[T]:
            try:
                return reply_type(value=await ask_for(kind, prompt, model, meter, pictures))
            except ModelError as error:
                return reply_type(gave_up=error.gave_up)

        replies = await self.parallel(name, reply_type, [partial(ask, one) for one in prompts], self.seconds_left)
        late = GaveUp(cause="unavailable", detail=translatable("it did not answer in time"))
        return [(reply and (reply.value or reply.gave_up)) or late for reply in replies]

    async def _branch(self, checkpoint: type[Checkpoint[T]], work: Work[T], meter: Meter, seconds: float | None) -> str:
        started = self._clock()
        value, cut_short = await self._supervise(work, meter, seconds)
        return checkpoint(
            value=value,
            cut_short=cut_short,
            spend=meter.spend,
            seconds=self._clock() - started,
            now=self.host.clock(),
            steering=await self.host.steering.messages(),
        ).model_dump_json(by_alias=True)

    async def _supervise(
        self, work: Work[T], meter: Meter, seconds: float | None
    ) -> tuple[T | None, Interruption | None]:
        if self.state.ending == "stopped":
            return await work(meter), None  # after a stop, the only steps left write the trace
        deadline = self._clock() + (float("inf") if seconds is None else seconds)
        task: asyncio.Future[T] | None = None
        try:
            while not await self.host.steering.stop_requested():
                left = deadline - self._clock()
                if left <= 0:
                    return None, "time_limit"
                task = task or asyncio.ensure_future(work(meter))
                await asyncio.wait([task], timeout=min(STOP_POLL_SECONDS, left))
                if task.done():
                    return task.result(), None
            return None, "stopped"
        finally:
            if task and not task.done():
                task.cancel()
                await asyncio.wait([task], timeout=1)  # lets a model call settle its cost
