"""JSON as models write it when nothing enforces a schema: inside prose, encoded twice, or a little off in type."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agent.text import letters_and_digits

_STRING_OR_BRACE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[{}]')


def decoded(value: object) -> object:
    """What a text stands for as JSON or as a Python literal, however often it was encoded; else the text."""
    while isinstance(value, str):
        text = value.strip().removeprefix("```json").strip("`").strip()
        try:
            value = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                return json.loads(json.dumps(ast.literal_eval(text))) if text.startswith(("{", "[")) else value
            break
    return value


def objects_in(text: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """The outermost objects in a text, each after its start and end."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    at = 0
    # Outside an object a quotation mark is only prose.
    while (at := at if opened else text.find("{", at)) >= 0 and (token := _STRING_OR_BRACE.search(text, at)):
        at = token.end()
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}":
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, at))
    for start, end in spans:
        if isinstance(found := decoded(text[start:end]), dict):
            yield start, end, found


def coerced(value: Any, schema: dict[str, Any]) -> Any:
    """The value in the schema's types, where it can mean nothing else. What does not fit is left for validation."""
    kind = schema.get("type")
    if kind == "object":
        return _coerced_object(decoded(value), schema)
    if kind == "array":
        return _coerced_array(value, schema["items"])
    if kind == "string" and isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if "enum" in schema and isinstance(value, str):
        # Signs such as >= have no letters to go by.
        alike = (choice for choice in schema["enum"] if _plain(value) and _plain(choice) == _plain(value))
        return next(alike, value.strip())
    if kind == "integer" and isinstance(value, str):
        return value.strip("[] ")
    return value


def _coerced_object(value: Any, schema: dict[str, Any]) -> Any:
    properties, required = schema["properties"], schema.get("required", [])
    if isinstance(value, list) and len(properties) == 1:
        value = dict.fromkeys(properties, value)
    if not isinstance(value, dict):
        return value
    names = {_plain(name): name for name in properties}
    given = {names[_plain(key)]: item for key, item in value.items() if _plain(key) in names}
    if not given and len(value) == 1 and isinstance(inner := decoded(*value.values()), dict):
        return _coerced_object(inner, schema)  # wrapped once more, as in {"arguments": {...}}
    kept = (name for name, item in given.items() if item is not None and (name in required or not _is_blank(item)))
    return {name: coerced(given[name], properties[name]) for name in kept}


def _coerced_array(value: Any, items: dict[str, Any]) -> list[Any]:
    if not isinstance(value, list):
        if isinstance(inner := decoded(value), list):
            value = inner
        elif isinstance(value, str) and items.get("type") == "integer":
            value = re.findall(r"[^\s,\[\]]+", value)
        else:
            value = [value]
    return [coerced(item, items) for item in value if item is not None]


def _is_blank(value: object) -> bool:
    return value in ("", "null")


def _plain(name: object) -> str:
    return letters_and_digits(str(name))
