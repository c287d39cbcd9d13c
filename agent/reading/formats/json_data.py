"""JSON and JSON Lines. Numbers stay as they are written: 1.10 is not 1.1."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.reading.errors import ReadError
from agent.reading.formats.file_details import file_name
from agent.reading.formats.plain import read_text
from agent.reading.formats.records import add_data
from agent.reading.formats.sniff import unfenced

_STRING = r'("(?:[^"\\\n]++|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")
_SPACE = re.compile(r"[\s,\x1e]*")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that stands twice keeps both of its values."""
    if len(found := dict(pairs)) == len(pairs):
        return found
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    return {key: each if len(each) > 1 else each[0] for key, each in values.items()}


_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object, strict=False)


def read_json(text: str, url: str) -> Page:
    builder = PageBuilder()
    try:
        values, broken = _values(unfenced(text))
        if not values:
            page = read_text(text, url)
            page.labels = ["not valid JSON, so read as plain text"]
            return page
        add_data(builder, values if len(values) > 1 else values[0])
    except RecursionError as error:
        raise ReadError("unsupported", "the JSON is nested too deeply to be read") from error
    for line in broken:
        builder.paragraph(line)
    labels = ["lines that are not valid JSON stand at the end, as plain text"] if broken else []
    return builder.page(url, title=file_name(url), kind="json", labels=labels)


def _values(text: str) -> tuple[list[Any], list[str]]:
    """Also the lines of JSON Lines that are damaged. There are no values if the whole is."""
    with suppress(ValueError):
        return _series(text), []
    with suppress(ValueError):  # Files that people edit have comments, and commas after the last item.
        return _series(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))), []
    values, broken = [], []
    for line in filter(str.strip, text.split("\n")):
        try:
            value = _DECODER.decode(line) if line.startswith(("{", "[")) else None
        except ValueError:
            value = None
        if value is None:
            broken.append(line)
        else:
            values.append(value)
    return (values, broken) if len(values) >= len(broken) else ([], [])


def _series(text: str) -> list[Any]:
    values, end = [], 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        value, end = _DECODER.raw_decode(text, start)
        values.append(value)
    return values
