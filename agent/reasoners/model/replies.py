"""Makes a decision of a model's reply: each tool call becomes actions, a plan, a draft, or an error to send back."""

from collections import Counter
from datetime import timedelta
from itertools import zip_longest

from pydantic import BaseModel, ValidationError

from agent.evidence.computing.query import TableQuery
from agent.llm.chat import Json, Reply
from agent.reasoners.model import toolset
from agent.reasoners.model.conversation import Conversation
from agent.reasoners.model.drafting import answer_error, draft_from_prose, draft_of
from agent.research.actions import Action, Compute, Decision, Look, Read, Search
from agent.research.cells import cell_goal, cells_named_in, extend_comparison, subject_searches
from agent.research.checks.cleaning import QUOTATION, unquoted
from agent.research.opening import ROOM_FOR_A_PAGE
from agent.research.state import State
from agent.text import shortened, without_addresses

MAX_THOUGHT_LENGTH = 600
MAX_PHRASES = 6
PAGES_PER_SEARCH = {"quick": 5, "standard": 8, "deep": 10}
PASSAGES_PER_GOAL, MIN_PASSAGES = 16, 4


def may_plan(state: State) -> bool:
    return state.request.depth == "deep" and not state.claims


def _thought_and_note(reply: Reply) -> tuple[str, str]:
    """Newer models write their note on a round as a thinking block of its own, just before a tool call."""
    thoughts, notes = [reply.thought], [reply.text]
    for block, following in zip_longest(reply.content, reply.content[1:]):
        if block["type"] == "thinking":
            is_note = not reply.text and following and following["type"] == "tool_use"
            (notes if is_note else thoughts).append(block["thinking"])
    return " ".join(thoughts).strip(), " ".join(notes).strip()


def decision_from(reply: Reply, state: State, conversation: Conversation) -> Decision:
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


def _apply_call(call: Json, decision: Decision, state: State, conversation: Conversation) -> str | None:
    """Adds the call to the decision, or gives the error to send back for it."""
    is_offered = call["name"] != "plan" or may_plan(state)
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
