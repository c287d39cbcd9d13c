"""A short prompt and few tools, for a model whose context has no room for the full ones.

The prompt has no example and no placeholder, since a very small model copies either into its answer.
"""

from dataclasses import replace

from agent.evidence.questions import analyse
from agent.llm.chat import Json, Prompt, text_block
from agent.llm.context_window import SMALL_WINDOW
from agent.llm.prompts import render
from agent.reasoners.model.conversation import Conversation
from agent.report import MAX_SHORT_ANSWER
from agent.research.draft import Draft
from agent.research.state import State

MAX_STATEMENTS, MAX_CITATIONS = 3, 3


def suits(window: int | None) -> bool:
    return window is not None and window < SMALL_WINDOW


def preamble() -> Json:
    tools = [_search(), _read(_text(500)), _answer({"type": "integer"})]
    return {"system": render(__package__, "small"), "tools": tools}


def reminder(state: State, conversation: Conversation) -> str:
    """Stands after the passages, by when such a model has forgotten the question."""
    return render(__package__, "small_reminder", state=state, question=conversation.part or state.question)


def guided(prompt: Prompt, state: State, conversation: Conversation) -> Prompt:
    *earlier, last = prompt.messages
    last = last | {"content": [*last["content"], text_block(reminder(state, conversation))]}
    return replace(prompt, messages=[*earlier, last], allowed=_sensible_calls(state, conversation))


def drop_forced_statements(draft: Draft) -> None:
    """The schema demands a statement even of a model that then says that it found nothing."""
    if draft.status == "not_found":
        draft.statements, draft.short_answer = [], None


def _sensible_calls(state: State, conversation: Conversation) -> list[Json]:
    """Left the choice, a weak model answers from memory, cites what is not there, or repeats one search for ever."""
    last = conversation.rounds[-1] if conversation.rounds else None
    if not state.results and not state.claims and state.intent.kind == "pleasantry":
        return [_tool("answer", "Reply.", status=_one_of("unresearched"), remark=_text(200))]
    is_stuck = bool(last and (last.feedback or any(not result.was_run for result in last.results)))
    searches = [] if conversation.must_answer or is_stuck else [_search()]
    if not state.passages:
        gives_up = [_tool("answer", "Finish.", status=_one_of("not_found"))]
        return searches + (gives_up if last or not searches else [])
    passage = {"type": "integer", "minimum": 1, "maximum": len(state.passages)}
    # It writes as many sentences as it may, and pads with whatever else it has read.
    sentences = MAX_STATEMENTS if state.comparison or analyse(state.question).form == "open" else 1
    answer = _verdicts(passage, len(state.claims)) if state.claims else _answer(passage, sentences)
    urls = dict.fromkeys(passage.url for passage in state.passages)
    return [*searches, _read(_one_of(*urls)), answer] if searches else [answer]


def _search() -> Json:
    return _tool("search", "Search the web, and get numbered passages.", query=_text(200) | {"minLength": 2})


def _read(url: Json) -> Json:
    return _tool("read", "Read more of a page.", url=url)


def _verdicts(passage: Json, claims: int) -> Json:
    cited = _list(passage, 0, MAX_CITATIONS)
    number = {"type": "integer", "minimum": 1, "maximum": claims}
    verdicts = _list(_object(claim=number, supporting=cited, contradicting=cited), claims, claims)
    return _tool("answer", "Finish.", verdicts=verdicts, status=_one_of("answered"))


def _answer(passage: Json, sentences: int = MAX_STATEMENTS) -> Json:
    """The sentence comes first, so that the short answer and the status can be drawn from it."""
    statement = _object(text=_text(300), passages=_list(passage, 1, MAX_CITATIONS))
    return _tool(
        "answer",
        "Finish.",
        statements=_list(statement, 1, sentences),
        short_answer=_text(MAX_SHORT_ANSWER),
        status=_one_of("answered", "not_found"),
    )


def _tool(name: str, description: str, **properties: Json) -> Json:
    return {"name": name, "description": description, "input_schema": _object(**properties)}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _list(items: Json, least: int, most: int) -> Json:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def _text(most: int) -> Json:
    return {"type": "string", "maxLength": most}


def _one_of(*choices: str) -> Json:
    return {"type": "string", "enum": list(choices)}
