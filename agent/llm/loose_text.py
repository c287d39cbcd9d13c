"""Thoughts and tool calls that a server left in a reply's text, because it does not know the model's template."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from agent.llm.chat import Json, tool_use
from agent.llm.loose_json import objects_in

_TAG = r"(?:\w{1,10}:)?(?:think|thinking|thought|thoughts|reasoning|reflection|analysis|scratchpad)"
_THOUGHT_MARK = re.compile(
    rf"(?P<begin>[<◁]{_TAG}[>▷]|\[THINK\]|<\|begin_of_thought\|>|<\|channel\|?>(?:analysis|thought)(?:<\|message\|>)?)"
    rf"|[<◁]/{_TAG}[>▷]|\[/THINK\]|<\|end(?:_of_thought)?\|>|<channel\|>",
    re.IGNORECASE,
)
_TEMPLATE_MARK = re.compile(
    r"(?:<\|start\|>assistant)?<\|channel\|>final|<\|\w{1,30}\|>|</?(?:answer|response|output)>", re.IGNORECASE
)
_CALL_TAG = re.compile(r"""<(?:function=|invoke name=|tool_call>\s{0,4})["']?(\w+)""")
_ARGUMENT_TAG = re.compile(
    r"""<(?:parameter[= ](?:name=)?["']?|arg_key>)(\w+)(?:["']?>|</arg_key>\s{0,4}<arg_value>)"""
)
_ARGUMENT_KEYS = ("arguments", "parameters", "input", "args", "action_input")
NAME_REACH = 80
"""How many characters of markup may part a tool's name from its arguments."""


def split_thoughts(text: str) -> tuple[str, str]:
    """What the model thought, and what it said. The opening tag is missing where the template wrote it."""
    thought: list[str] = []
    said: list[str] = []
    at, inside = 0, False
    for mark in _THOUGHT_MARK.finditer(text):
        if _is_mentioned(mark):
            continue
        # At the end of a text, <|end|> only ends the turn.
        closes = not mark["begin"] and (mark[0] != "<|end|>" or inside)
        (thought if inside or closes else said).append(text[at : mark.start()])
        at, inside = mark.end(), bool(mark["begin"])
    (thought if inside else said).append(text[at:])
    answer = _TEMPLATE_MARK.sub(lambda mark: mark[0] if _is_mentioned(mark) else "", "".join(said))
    return " ".join(filter(None, map(str.strip, thought))), answer.strip()


def _is_mentioned(tag: re.Match[str]) -> bool:
    """It stands as a word in a sentence, as in an answer about such tags."""
    before, after = tag.string[max(0, tag.start() - 2) : tag.start()], tag.string[tag.end() : tag.end() + 2]
    return bool(re.fullmatch(r"\w  [a-z]|.?``.?", before + after)) and before.endswith((" ", "`"))


def calls_in(text: str, tools: list[Json]) -> list[Json]:
    """Calls of the offered tools, written in tags, as JSON or as Python."""
    schemas = {tool["name"]: tool["input_schema"] for tool in tools}
    for notation in (_tagged_calls, _json_calls, _python_calls):
        found = [(tool_name(name), arguments) for name, arguments in notation(text, schemas)]
        if calls := [tool_use("", name, arguments) for name, arguments in found if name in schemas]:
            return calls
    return []


def tool_name(written: object) -> str:
    """Without a namespace, as in functions.search."""
    return str(written).rpartition(".")[2].strip().lower()


def _tagged_calls(text: str, _: dict[str, Json]) -> Iterator[tuple[object, object]]:
    parts = _CALL_TAG.split(text)
    for name, body in zip(parts[1::2], parts[2::2], strict=True):
        pieces = _ARGUMENT_TAG.split(body)
        if len(pieces) > 1:
            values = (piece.partition("</")[0].strip() for piece in pieces[2::2])
            yield name, dict(zip(pieces[1::2], values, strict=True))


def _json_calls(text: str, schemas: dict[str, Json]) -> Iterator[tuple[object, object]]:
    for (_, last_end, _), (start, _, found) in pairwise([(0, 0, {}), *objects_in(text)]):
        listed = found.get("tool_calls")
        for call in listed if isinstance(listed, list) else [found]:
            if isinstance(call, dict):
                yield _named(call, text[max(last_end, start - NAME_REACH) : start], schemas)


def _named(call: Json, before: str, schemas: dict[str, Json]) -> tuple[object, object]:
    """The tool that an object names, or else the one whose arguments it holds."""
    call = call["function"] if isinstance(call.get("function"), dict) else call
    if name := next((call[key] for key in ("name", "tool", "function", "action") if key in call), None):
        return name, next((call[key] for key in _ARGUMENT_KEYS if key in call), call)
    if len(call) == 1 and isinstance(inner := next(iter(call.values())), dict):
        return next(iter(call)), inner
    fits = [name for name, schema in schemas.items() if schema["required"][0] in call]
    # `read` and `look` take the same argument, so the name written last before it decides.
    return max(fits, key=before.rfind, default=""), call


def _python_calls(text: str, _: dict[str, Json]) -> Iterator[tuple[object, object]]:
    code = re.sub(r"```\w*|</?tool_(?:call|code)>", "", text).strip()
    if not re.match(r"\[?\s*\w+\(", code):
        return
    try:
        calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
        yield from [
            (node.func.id, repr({word.arg: ast.literal_eval(word.value) for word in node.keywords}))
            for node in calls
            if isinstance(node.func, ast.Name) and node.keywords
        ]
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return  # prose
