"""A reasoner that lets a language model decide."""

import asyncio
import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import zip_longest

from pydantic import BaseModel, ValidationError

from agent.evidence.computing.query import TableQuery
from agent.failure import GaveUp
from agent.llm.chat import Chat, Json, ModelError, Prompt, Reply, TooLong, text_block
from agent.llm.metering import MIN_OUTPUT_TOKENS, Meter, estimate_tokens, max_cost
from agent.llm.prices import CACHE_WRITE_FACTOR, Tokens
from agent.llm.prompts import render
from agent.reasoners.model import small, toolset
from agent.reasoners.model.conversation import Conversation
from agent.reasoners.model.drafting import answer_error, draft_from_prose, draft_of
from agent.research.actions import LIBRARY_SOURCE, Action, Compute, Decision, Look, Read, Search
from agent.research.cells import cell_goal, cells_named_in, extend_comparison, subject_searches
from agent.research.checks.cleaning import QUOTATION, unquoted
from agent.research.opening import ROOM_FOR_A_PAGE, reading_room
from agent.research.state import State
from agent.sources import Sources
from agent.text import shortened, without_addresses

MAX_MALFORMED, MAX_MALFORMED_AT_THE_END = 3, 2
MAX_THOUGHT_LENGTH = 600
MAX_PHRASES = 6
SHORT_PAGE = 1500
PAGES_PER_SEARCH = {"quick": 5, "standard": 8, "deep": 10}
PASSAGES_PER_GOAL, MIN_PASSAGES = 16, 4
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
        decision = _decision_from(reply, state, conversation)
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
        tools = toolset.tool_definitions(sources, self._chat.sees_images, _may_plan(state), bool(state.challenged))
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


def _may_plan(state: State) -> bool:
    return state.request.depth == "deep" and not state.claims


def _thought_and_note(reply: Reply) -> tuple[str, str]:
    """Newer models write their note on a round as a thinking block of its own, just before a tool call."""
    thoughts, notes = [reply.thought], [reply.text]
    for block, following in zip_longest(reply.content, reply.content[1:]):
        if block["type"] == "thinking":
            is_note = not reply.text and following and following["type"] == "tool_use"
            (notes if is_note else thoughts).append(block["thinking"])
    return " ".join(thoughts).strip(), " ".join(notes).strip()


def _decision_from(reply: Reply, state: State, conversation: Conversation) -> Decision:
    thought, note = _thought_and_note(reply)
    decision = Decision(thought=(thought or note)[:MAX_THOUGHT_LENGTH])
    if any(round_.results for round_ in conversation.rounds) and (thought or not reply.text):
        decision.reflection = note[:MAX_THOUGHT_LENGTH]
    calls = [block for block in reply.content if block["type"] == "tool_use"]
    if not calls:
        decision.draft = draft_from_prose(reply.text, state)
        if decision.draft is None:
            decision.reply_errors[""] = "Only tool calls reach the asker. Use the tools, and finish with `answer`."
        return decision
    # A plan comes first and answers last, so that what is sent beside them is known to be premature.
    for call in sorted(calls, key=lambda call: {"plan": -1, "answer": 1}.get(call["name"], 0)):
        if error := _apply_call(call, decision, state, conversation):
            decision.reply_errors[call["id"]] = error
    _share_passages(decision.actions)
    return decision


def _share_passages(actions: list[Action]) -> None:
    """Several wordings of one search find much the same pages, so each needs fewer passages ranked and shown."""
    searches = [action for action in actions if isinstance(action, Search) and action.source == "web"]
    wordings = Counter(tuple(search.goals) for search in searches)
    for search in searches:
        share = max(MIN_PASSAGES, PASSAGES_PER_GOAL // wordings[tuple(search.goals)])
        search.passages = min(search.passages, share)


def _share_room(actions: list[Action], window: int, chat: Chat, meter: Meter) -> None:
    for search in (action for action in actions if isinstance(action, Search)):
        search.whole_below = 0 if small.suits(window) else SHORT_PAGE
    opened = [action for action in actions if isinstance(action, Read) and action.room]
    for read in opened:
        read.room = reading_room(len(opened), window, chat.prices, meter.dollars_left)


def _apply_call(call: Json, decision: Decision, state: State, conversation: Conversation) -> str | None:
    """Adds the call to the decision, or gives the error to send back for it."""
    is_offered = call["name"] != "plan" or _may_plan(state)
    if call["name"] not in toolset.TOOLS or not is_offered:
        return "There is no such tool. Use one of those that you were offered."
    try:
        given = toolset.parse_input(call["name"], call.get("input"))
    except ValidationError as error:
        return "Invalid input. " + "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    if isinstance(given, toolset.AnswerTool):
        if decision.actions or decision.draft or decision.parts:
            return "Call `answer` once and alone, after you have seen the results."
        if not (problem := answer_error(given, state)):
            decision.draft = draft_of(given, state)
        return problem
    if conversation.must_answer:
        return "Research has ended. Call `answer`."
    if conversation.part and isinstance(given, toolset.PlanTool | toolset.CompareTool):
        return "That tool is the editor's. Use `search`."
    if decision.parts:
        return "Not done: `plan` is called alone."
    if isinstance(given, toolset.PlanTool):
        decision.parts = list(dict.fromkeys(shortened(unquoted(part), 300) for part in given.parts))
        return None
    taken = len(decision.actions)
    _add_actions(given, decision, state, conversation.part or state.question)
    for action in decision.actions[taken:]:
        action.call_id = call["id"]
    return None if decision.actions[taken:] else "Those cells are done. Search for gaps, or call `answer`."


def _add_actions(given: BaseModel, decision: Decision, state: State, question: str) -> None:
    match given:
        case toolset.SearchTool():
            goal = given.goal or given.query
            comparison = decision.comparison or state.comparison
            cells = cells_named_in(f"{given.query} {goal}", comparison) if comparison else []
            search = Search(
                query=given.query,
                goals=[cell_goal(*cell) for cell in cells] or [goal],
                passages=4 if cells else 8,
                source=given.source or "web",
                since=state.today - timedelta(given.days) if given.days else None,
                sites=[given.site] if given.site else [],
                pages=PAGES_PER_SEARCH[state.request.depth],
            )
            decision.actions.append(search)
            decision.plan.append(goal)
        case toolset.ReadTool(find=find) if find and not given.part:
            phrases = [found[1] or found[2] for found in QUOTATION.finditer(find)][:MAX_PHRASES]
            decision.actions.append(
                Read(url=given.url, goals=[] if phrases else [find], phrases=list(filter(str.strip, phrases)))
            )
        case toolset.ReadTool():
            # If the page proves too long to show, the passages nearest to the question come with its outline.
            goals = [] if given.part or not (goal := without_addresses(question).strip()) else [goal]
            decision.actions.append(Read(url=given.url, part=given.part, goals=goals, passages=6, room=ROOM_FOR_A_PAGE))
        case toolset.LookTool():
            decision.actions.append(Look(url=given.url, page=given.page))
        case toolset.ComputeTool():
            decision.actions.append(Compute(url=given.url, query=TableQuery.model_validate(given.model_dump())))
        case toolset.CompareTool():
            decision.comparison = extend_comparison(
                state, [*map(unquoted, given.subjects)], [*map(unquoted, given.aspects)]
            )
            searches = subject_searches(state, decision.comparison)
            decision.actions += searches
            decision.plan += [search.query for search in searches]
