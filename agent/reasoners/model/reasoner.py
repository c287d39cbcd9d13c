"""A reasoner that lets a language model decide, over a conversation that is only ever appended to."""

import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import zip_longest

from pydantic import BaseModel, ValidationError

from agent.failure import GaveUp
from agent.intent.triage import small_talk
from agent.llm.chat import Chat, Json, ModelError, Prompt, Reply, text_block
from agent.llm.metering import MIN_OUTPUT_TOKENS, Meter, max_cost
from agent.llm.prompts import render
from agent.reasoners.model import toolset
from agent.reasoners.model.conversation import next_message
from agent.research.actions import Action, Decision, Look, Read, Search
from agent.research.cells import cell_goal, cells_named_in, extend_comparison, subject_searches
from agent.research.checks.claims import unquoted
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.sources import Sources
from agent.text import without_addresses, without_markers

MAX_MALFORMED, MAX_MALFORMED_AT_THE_END = 3, 2
MAX_THOUGHT_LENGTH = 600
PAGES_PER_SEARCH = {"quick": 5, "standard": 8, "deep": 10}
PASSAGES_PER_GOAL, MIN_PASSAGES = 16, 4
CALLS_PER_ROUND = 3
"""A round is allowed while the money left covers this many of the smallest call: its results lengthen the next."""

_CITATION = re.compile(r"(\[\d{1,6}(?:, ?\d{1,6})*\])([.。!?]?)")


class ModelReasoner:
    def __init__(self, chat: Chat, sources: Sources) -> None:
        self.name = chat.name
        self._chat = chat
        self._sources = sources

    async def decide(self, state: State, meter: Meter) -> Decision:
        earlier = [round_.decision for round_ in state.rounds]
        unusable = sum(bool(d.reply_errors) and not d.actions and not d.draft for d in earlier)
        if unusable >= (MAX_MALFORMED_AT_THE_END if state.ending else MAX_MALFORMED):
            return Decision(gave_up=GaveUp(cause="malformed", detail="its replies could not be used"))
        history = [message for decision in earlier for message in decision.transcript]
        preamble = next((d.preamble for d in reversed(earlier) if d.preamble), None) or {
            "system": render(__package__, "system", with_updates=True),
            "tools": toolset.tool_definitions(self._sources.describe(), self._chat.sees_images),
        }
        message = next_message(state, history)
        is_long = state.request.depth == "deep" or bool(state.comparison)
        prompt = Prompt([*history, message], **preamble, max_tokens=8192 if is_long else 4096)
        try:
            prompt, reply = await self._ask(prompt, meter)
        except ModelError as error:
            return Decision(gave_up=error.gave_up)
        decision = _decision_from(reply, state)
        said = reply.content or [text_block("(no reply)")]
        decision.transcript = [message, {"role": "assistant", "content": said}]
        if not history or prompt.system != preamble["system"]:
            decision.preamble = preamble | {"system": prompt.system}
        smallest_call = max_cost(self._chat, replace(prompt, max_tokens=MIN_OUTPUT_TOKENS))
        decision.last_affordable = meter.dollars_left < smallest_call * CALLS_PER_ROUND
        return decision

    async def _ask(self, prompt: Prompt, meter: Meter) -> tuple[Prompt, Reply]:
        try:
            return prompt, await meter.call(self._chat, prompt)
        except ModelError as error:
            # Claude may take a request for progress updates as an attempt to draw out its reasoning.
            plainer = replace(prompt, system=render(__package__, "system", with_updates=False))
            if error.gave_up != GaveUp(cause="refused", detail="reasoning_extraction") or plainer == prompt:
                raise
        return plainer, await meter.call(self._chat, plainer)


def _thought_and_note(reply: Reply) -> tuple[str, str]:
    """Newer models write their note on a round as a thinking block of its own, just before a tool call."""
    thoughts, notes = [reply.thought], [reply.text]
    for block, following in zip_longest(reply.content, reply.content[1:]):
        if block["type"] == "thinking":
            is_note = not reply.text and following and following["type"] == "tool_use"
            (notes if is_note else thoughts).append(block["thinking"])
    return " ".join(thoughts).strip(), " ".join(notes).strip()


def _decision_from(reply: Reply, state: State) -> Decision:
    thought, note = _thought_and_note(reply)
    decision = Decision(thought=(thought or note)[:MAX_THOUGHT_LENGTH])
    if state.results and (thought or not reply.text):
        decision.reflection = note[:MAX_THOUGHT_LENGTH]
    calls = [block for block in reply.content if block["type"] == "tool_use"]
    if not calls:
        decision.draft = _draft_from_prose(reply.text, state)
        if decision.draft is None:
            decision.reply_errors[""] = "Only tool calls reach the asker. Use the tools, and finish with `answer`."
        return decision
    # Answers come last, so that one sent beside other calls is known to be premature.
    for call in sorted(calls, key=lambda call: call["name"] == "answer"):
        if error := _apply_call(call, decision, state):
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


def _apply_call(call: Json, decision: Decision, state: State) -> str | None:
    """Adds the call to the decision, or gives the error to send back for it."""
    if call["name"] not in toolset.TOOLS:
        return f"There is no such tool. Use one of: {', '.join(toolset.TOOLS)}."
    try:
        given = toolset.parse_input(call["name"], call.get("input"))
    except ValidationError as error:
        return "Invalid input. " + "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    if not isinstance(given, toolset.AnswerTool):
        if state.ending:
            return "Research has ended. Call `answer`."
        taken = len(decision.actions)
        _add_actions(given, decision, state)
        for action in decision.actions[taken:]:
            action.call_id = call["id"]
        return None if decision.actions[taken:] else "Those cells are done. Search for gaps, or call `answer`."
    if decision.actions or decision.draft:
        return "Call `answer` once and alone, after you have seen the results."
    if given.status in ("unresearched", "clarify") and (state.results or state.claims):
        return "This is research now, so the status is answered, disputed or not_found."
    asked_before = bool(state.request.history) and state.request.history[-1].stop_reason == "needs_clarification"
    if given.status == "clarify" and asked_before:
        return "You have had your one clarifying question. Take the likeliest reading and state it in `remark`."
    if table := state.begun_comparison:
        known = {cell_goal(subject, aspect).casefold() for subject in table.subjects for aspect in table.aspects}
        if any(cell_goal(cell.subject, cell.aspect).casefold() not in known for cell in given.cells):
            return f"Name each cell exactly as the table does. Subjects: {table.subjects}. Aspects: {table.aspects}."
    decision.draft = _draft(given, state)
    return None


def _add_actions(given: BaseModel, decision: Decision, state: State) -> None:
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
        case toolset.ReadTool():
            decision.actions.append(
                Read(url=given.url, goals=[given.goal or without_addresses(state.question)], passages=6)
            )
        case toolset.LookTool():
            decision.actions.append(Look(url=given.url))
        case toolset.CompareTool():
            decision.comparison = extend_comparison(
                state, [*map(unquoted, given.subjects)], [*map(unquoted, given.aspects)]
            )
            searches = subject_searches(state, decision.comparison)
            decision.actions += searches
            decision.plan += [search.query for search in searches]


def _draft(answer: toolset.AnswerTool, state: State) -> Draft:
    verdicts = [
        verdict.model_dump() | {"claim": state.claims[verdict.claim - 1]}
        for verdict in answer.verdicts
        if 1 <= verdict.claim <= len(state.claims)
    ]
    changes = {"verdicts": verdicts, "short_answer": answer.short_answer or None}
    return Draft.model_validate(answer.model_dump() | changes)


def _draft_from_prose(text: str, state: State) -> Draft | None:
    """Small models often answer in prose with [n] markers. Such sentences meet the same checks as any other."""
    if text and not state.results and small_talk(state.question):
        return Draft(status="unresearched", remark=text)
    statements = cited_statements(text)
    return Draft(status="answered", statements=statements) if statements and state.passages else None


def cited_statements(text: str) -> list[Statement]:
    parts = _CITATION.split(text)
    statements: list[Statement] = []
    for words, marker, stop in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        if words.strip(" ,"):
            statements.append(Statement(text=without_markers(" ".join(words.split()))))
        if statements:
            statements[-1].passages += map(int, re.findall(r"\d+", marker))
            statements[-1].text += "" if statements[-1].text.endswith(stop) else stop
    return statements
