"""A reasoner that lets a language model decide."""

import asyncio
import math
from contextlib import suppress
from dataclasses import replace

from agent.failure import GaveUp
from agent.llm.chat import Chat, Json, ModelError, Prompt, Reply, TooLong, text_block
from agent.llm.metering import MIN_OUTPUT_TOKENS, Meter, estimate_tokens, max_cost
from agent.llm.prices import CACHE_WRITE_FACTOR, Tokens
from agent.llm.prompts import render
from agent.reasoners.model import small, toolset
from agent.reasoners.model.conversation import Conversation
from agent.reasoners.model.replies import decision_from, may_plan
from agent.research.actions import LIBRARY_SOURCE, Action, Decision, Read, Search
from agent.research.opening import reading_room
from agent.research.state import State
from agent.sources import Sources

MAX_MALFORMED, MAX_MALFORMED_AT_THE_END = 3, 2
SHORT_PAGE = 1500
CALLS_PER_ROUND = 3
"""A round is allowed while the money left covers this many of the smallest call: its results lengthen the next."""
SHARES_OF_ROOM = (1, 0.5, 0.15)
"""Tried in turn while the server says that the prompt is too long."""
SHORT_REPLY, LONG_REPLY, DEEP_REPLY = 4096, 12_288, 32_768
TWO_ROUNDS, LEAST_PROMPT = 20_000, 16_000
"""Tokens."""


class ModelReasoner:
    """With a `part`, it researches that part of a deep plan."""

    def __init__(self, chat: Chat, sources: Sources, part: str = "") -> None:
        self.name = chat.name
        self._chat = chat
        self._sources = sources
        self._part = part

    async def decide(self, state: State, meter: Meter) -> Decision:
        conversation = Conversation(state, self._part)
        earlier = [round_.decision for round_ in conversation.rounds]
        unusable = sum(bool(d.reply_errors) and not (d.actions or d.draft or d.parts) for d in earlier)
        if unusable >= (MAX_MALFORMED_AT_THE_END if conversation.must_answer else MAX_MALFORMED):
            return Decision(gave_up=GaveUp(cause="malformed", detail="its replies could not be used"))
        try:
            for share in SHARES_OF_ROOM[:-1]:
                with suppress(TooLong):
                    return await self._decide(state, meter, conversation, share)
            return await self._decide(state, meter, conversation, SHARES_OF_ROOM[-1])
        except ModelError as error:
            return Decision(gave_up=error.gave_up)

    async def _decide(self, state: State, meter: Meter, conversation: Conversation, share: float) -> Decision:
        # Some servers tell their context only once they have loaded the model, or refused a prompt.
        window = min(state.window, await self._chat.window() or state.window)
        is_small = small.suits(window)
        kept = next((r.decision.preamble for r in reversed(conversation.rounds) if r.decision.preamble), None)
        preamble = small.preamble() if is_small else kept or self._preamble(state)
        max_tokens = min(self._longest_reply(state), max(MIN_OUTPUT_TOKENS // 2, window // 8))
        fixed = estimate_tokens([preamble, small.reminder(state, conversation)] if is_small else preamble)
        room = (self._room(window, meter, max_tokens) - fixed) * share
        messages, shown = await asyncio.to_thread(conversation.next_messages, room)
        is_deep = state.request.depth == "deep" and not self._part
        prompt = Prompt(messages, **preamble, max_tokens=max_tokens, deep=is_deep)
        if is_small:
            prompt = small.guided(prompt, state, conversation)
        elif conversation.must_answer:
            prompt = replace(prompt, allowed=[tool for tool in prompt.tools if tool["name"] == "answer"])
        prompt, reply = await self._ask(prompt, meter)
        decision = decision_from(reply, state, conversation)
        if is_small and decision.draft:
            small.drop_forced_statements(decision.draft)
        _share_room(decision.actions, window, self._chat, meter)
        said = reply.content or [text_block("(no reply)")]
        decision.transcript, decision.shown = [messages[-1], {"role": "assistant", "content": said}], shown
        decision.begins_anew = len(messages) == 1
        if decision.begins_anew or prompt.system != preamble["system"]:
            decision.preamble = preamble | {"system": prompt.system}
        decision.last_affordable = meter.dollars_left < self._cost_of_another_round(prompt)
        return decision

    def _preamble(self, state: State) -> Json:
        sources = self._sources.describe(state.request.only_domains)
        sources |= {LIBRARY_SOURCE: toolset.LIBRARY_USAGE} if state.has_library else {}
        tools = toolset.tool_definitions(sources, self._chat.sees_images, may_plan(state), bool(state.challenged))
        return {"system": render(__package__, "system", with_updates=True), "tools": tools}

    def _longest_reply(self, state: State) -> int:
        """The most is set aside from the budget, so it is asked for only when there is something to write from."""
        if not state.passages:
            return SHORT_REPLY * (2 if state.request.depth == "deep" else 1)
        return DEEP_REPLY if state.request.depth == "deep" and not self._part else LONG_REPLY

    def _room(self, window: int, meter: Meter, max_tokens: int) -> float:
        """The tokens that the context and the money leave for a prompt."""
        prices = self._chat.prices
        dollars = meter.dollars_left - prices.cost(Tokens(output=min(max_tokens, SHORT_REPLY)))
        affordable = dollars * 1e6 / (prices.input * CACHE_WRITE_FACTOR) if prices.input else math.inf
        return min(window - max_tokens, max(affordable, LEAST_PROMPT))

    def _cost_of_another_round(self, prompt: Prompt) -> float:
        """Most of a long prompt comes from the cache, but the last call must be affordable without it."""
        smallest = max_cost(self._chat, replace(prompt, max_tokens=MIN_OUTPUT_TOKENS))
        cached = Tokens(cache_read=int(estimate_tokens(prompt.messages)), cache_write=TWO_ROUNDS, output=SHORT_REPLY)
        return min(smallest * CALLS_PER_ROUND, smallest + self._chat.prices.cost(cached))

    async def _ask(self, prompt: Prompt, meter: Meter) -> tuple[Prompt, Reply]:
        try:
            return prompt, await meter.call(self._chat, prompt)
        except ModelError as error:
            # Claude may take a request for progress updates as an attempt to draw out its reasoning.
            plainer = replace(prompt, system=render(__package__, "system", with_updates=False))
            if error.gave_up != GaveUp(cause="refused", detail="reasoning_extraction") or plainer == prompt:
                raise
        return plainer, await meter.call(self._chat, plainer)


def _share_room(actions: list[Action], window: int, chat: Chat, meter: Meter) -> None:
    for search in (action for action in actions if isinstance(action, Search)):
        search.whole_below = 0 if small.suits(window) else SHORT_PAGE
    opened = [action for action in actions if isinstance(action, Read) and action.room]
    for read in opened:
        read.room = reading_room(len(opened), window, chat.prices, meter.dollars_left)
