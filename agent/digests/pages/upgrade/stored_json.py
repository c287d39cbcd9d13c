"""The data of a JSON file, from its stored lines. They hold its text, but with quotation marks no longer escaped."""

import json
import re

from agent.document import Page
from agent.reading.formats.json_data import read_json

_TOKEN = re.compile(
    r'"(.*?)(?:"(?=: |,(?: ["\[{\dtfn-]|\n|\Z)|[\]}]++(?:[,\n]|\Z)|\n|\Z)|\Z)|[{}\[\],:]|[^\s"{}\[\],:]+', re.DOTALL
)
_QUOTE, _MOST_NESTED = "\ufdd0", 500
_CLOSERS = {"{": "}", "[": "]"}


def stored_json(lines: list[str], passing: list[str], page: Page) -> Page:
    """Lines that rotated were set apart, and those with no words were dropped, though they may open or close lists."""
    last_read = passing[len(passing) // 2 :][-2:]
    opening, closing = ([line for line in last_read if _depth(line) * sign > 0][:1] for sign in (1, -1))
    parts, unclosed = list[str](), list[str]()
    text = "\n".join([*opening, *lines, *closing])
    # Where a value holds JSON of its own, only the page shows where it ends.
    for value in [cell for cell in dict.fromkeys(re.split("[\t\n]", page.text)) if '":' in cell][:_MOST_NESTED]:
        text = text.replace(f'"{value}"', '"' + value.replace('"', _QUOTE) + '"')
    for token in _TOKEN.finditer(text):
        if token[0] in _CLOSERS:
            unclosed.append(_CLOSERS[token[0]])
        elif token[0] in _CLOSERS.values():
            if not unclosed:
                continue
            unclosed.pop()
        parts.append(token[0] if token[1] is None else json.dumps(token[1].replace(_QUOTE, '"')))
    return read_json("".join(parts + unclosed[::-1]), page.url)


def _depth(line: str) -> int:
    return sum((token[0] in _CLOSERS) - (token[0] in _CLOSERS.values()) for token in _TOKEN.finditer(line))
