"""Reads files and dates as people save and type them."""

import codecs
import json
import re
import sys
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from dateutil import parser

LARGEST_FILE = 50 * 2**20


class InputError(Exception):
    """Its message names the cause, for the person who gave the input."""


@dataclass(frozen=True)
class Row:
    line: int
    values: dict[str, object] = field(default_factory=dict)
    problem: str = ""

    @property
    def id(self) -> str:
        return str(self.values["id"]).strip() if self.has("id") else str(self.line)

    def has(self, name: str) -> bool:
        return self.values.get(name) is not None and bool(str(self.values[name]).strip())

    def text(self, name: str) -> str:
        if self.problem:
            raise InputError(self.problem)
        if not self.has(name):
            raise InputError(f'"{name}" is missing or empty.')
        value = self.values[name]
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = "\n".join(value)
        if isinstance(value, dict | list | bool):
            raise InputError(f'"{name}" must be text.')
        return str(value).strip()


def decode_saved_text(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a mark, or the Windows code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read_rows(path: str) -> list[Row]:
    """The objects of a JSON Lines file, or of one JSON array. A line that is no object becomes a row with a problem."""
    try:
        with sys.stdin.buffer if path == "-" else Path(path).expanduser().open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE // 2**20} MB. Split it.")
    text = decode_saved_text(data)
    try:
        whole = json.loads(text)
    except ValueError:
        lines = enumerate((line.strip("\ufeff\x1a\xa0 \t") for line in re.split(r"\r\n|\r|\n", text)), 1)
        rows = [_parse_line(number, line) for number, line in lines if line and not line.startswith(("#", "//", "```"))]
    else:
        rows = [_row(number, item) for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1)]
    if not rows:
        raise InputError(f"{path} is empty.")
    return rows


def parse_date(text: str) -> date:
    """Any usual spelling of a day. One that can be read two ways, such as 03/04/2026, is refused."""
    spelled = re.sub(r"\s*[年月]\s*", "-", text.strip()).removesuffix("日")
    year_first = bool(re.match(r"\d{4}", spelled))
    try:
        # Two defaults show whether a part was left out, and two orders whether day and month can be swapped.
        readings = [
            parser.parse(spelled, default=default, dayfirst=day_first and not year_first, ignoretz=True).date()
            for day_first in (False, True)
            for default in (datetime(2001, 1, 1), datetime(2002, 3, 2))
        ]
    except (ValueError, OverflowError):
        raise InputError(f'"{text}" is not a date. Write it as 2026-03-31.') from None
    if readings[0] != readings[1]:
        raise InputError(f'"{text}" lacks a day, month or year. Write it as 2026-03-31.')
    if readings[0] != readings[2] and not re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", spelled):
        raise InputError(f'"{text}" could be {readings[0]} or {readings[2]}. Write it year first.')
    return readings[2]


def _parse_line(number: int, line: str) -> Row:
    problem = ""
    for attempt in (line, re.sub(r",?\s*},?$", "}", line), re.sub("[“”]", '"', line)):
        try:
            return _row(number, json.loads(attempt, strict=False))
        except json.JSONDecodeError as error:
            problem = problem or f"it is not JSON ({error.msg.lower()} at column {error.colno})."
    return Row(number, problem=problem)


def _row(number: int, item: object) -> Row:
    if not isinstance(item, dict):
        return Row(number, problem='it must be an object, such as {"id": "1", ...}.')
    storable = json.loads(json.dumps(item, ensure_ascii=False).encode(errors="replace"))  # no half surrogate pairs
    names = (re.sub(r"[\s-]+", "_", name.strip().lower()).replace("asof", "as_of") for name in storable)
    return Row(number, dict(zip(names, storable.values(), strict=True)))
