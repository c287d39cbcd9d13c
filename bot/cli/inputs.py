"""Reads files and dates as people save and type them."""

import json
import os
import re
import sys
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches

from agent.text import parse_typed_date

LARGEST_FILE = 50 * 2**20
# Numbers stay as typed, so that the id 1.10 is not 1.1. NaN is how pandas writes an empty cell.
_JSON = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)


class InputError(Exception):
    """Its message names the cause, for the person who gave the input."""


@dataclass(frozen=True)
class Row:
    line: int
    values: dict[str, object] = field(default_factory=dict)
    problem: str = ""

    @property
    def id(self) -> str:
        given = self.values.get("id")
        return given.strip() if isinstance(given, str) and given.strip() else str(self.line)

    def has(self, name: str) -> bool:
        return self.values.get(name) is not None and bool(str(self.values[name]).strip())

    def optional_text(self, name: str) -> str | None:
        """Other fields are ignored, but not one that is this name misspelt."""
        if name not in self.values and (typed := get_close_matches(name, self.values, 1, 0.8)):
            raise InputError(f'"{typed[0]}" is not a field. Did you mean "{name}"?')
        return self.text(name) if self.has(name) else None

    def text(self, name: str) -> str:
        if self.problem:
            raise InputError(self.problem)
        if not self.has(name):
            raise InputError(f'"{name}" is missing or empty.')
        value = self.values[name]
        if not isinstance(value, str):
            raise InputError(f'"{name}" must be text.')
        return value.strip()


def read_rows(path: str) -> list[Row]:
    """The objects of a JSON Lines file, or of one JSON array. A line that is no object becomes a row with a problem."""
    try:
        with sys.stdin.buffer if path == "-" else open(os.path.expanduser(path), "rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE // 2**20} MB. Split it.")
    return parse_rows(data, "Standard input" if path == "-" else path)


def parse_rows(data: bytes, source: str) -> list[Row]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise _not_unicode(source, data.count(b"\n", 0, error.start) + 1) from None
    if "\x1b$" in text:  # ISO 2022, whose bytes are all valid UTF-8
        raise _not_unicode(source, text.count("\n", 0, text.index("\x1b$")) + 1)
    try:
        whole = _JSON.decode(text)
    except (ValueError, RecursionError):
        lines = enumerate((line.strip("\ufeff\x1a\xa0 \t") for line in re.split(r"\r\n|\r|\n", text)), 1)
        rows = [_parse_line(number, line) for number, line in lines if line and not line.startswith(("#", "//", "```"))]
    else:
        rows = [_row(number, item) for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1)]
    if not rows:
        raise InputError(f"{source} is empty.")
    return rows


def parse_date(text: str) -> date:
    try:
        return parse_typed_date(text)
    except ValueError as error:
        raise InputError(str(error)) from None


def _not_unicode(source: str, line: int) -> InputError:
    return InputError(
        f'{source} is not in a Unicode encoding (line {line}). Save it as UTF-8: in Notepad, "Save as", then '
        '"Encoding"; or convert it with `iconv -f ITS-ENCODING -t UTF-8`.'
    )


def _parse_line(number: int, line: str) -> Row:
    problem = ""
    without_commas = line.removesuffix(",").removesuffix("}").rstrip().removesuffix(",") + "}"
    for attempt in (line, without_commas if line.endswith(("}", "},")) else line, re.sub("[“”]", '"', line)):
        try:
            return _row(number, _JSON.decode(attempt))
        except json.JSONDecodeError as error:
            problem = problem or f"it is not JSON ({error.msg.lower()} at column {error.colno})."
        except RecursionError:
            return Row(number, problem="its brackets are nested too deeply.")
    return Row(number, problem=problem)


def _row(number: int, item: object) -> Row:
    if not isinstance(item, dict):
        return Row(number, problem='it must be an object, such as {"id": "1", ...}.')
    names = (re.sub(r"[\s-]+", "_", name.strip().lower()).replace("asof", "as_of") for name in item)
    return Row(number, dict(zip(names, map(_flat, item.values()), strict=True)))


def _flat(value: object) -> object:
    """No field takes anything nested, so what is nested is not kept: it may be too deep even to print."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # half a surrogate pair cannot be stored
    return type(value)() if isinstance(value, dict | list) else value
