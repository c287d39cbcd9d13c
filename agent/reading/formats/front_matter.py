"""The YAML or TOML at the top of a Markdown file."""

import re
import tomllib
from contextlib import suppress
from typing import Any

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*+(?:[\w\"'][^\n:=]{0,60}[:=]|\[\w))")
_END = re.compile(r"^(?:---|\+\+\+|\.\.\.)[ \t]*$", re.MULTILINE)
_ALIAS = re.compile(r"[\s\[{,]&[\w-]+\s")
_LONGEST_PARSED = 10_000


def has_front_matter(text: str) -> bool:
    return bool(_FRONT_MATTER.match(text) and _END.search(text, 4))


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Its values, as they are written, and the rest of the file."""
    if not (start := _FRONT_MATTER.match(text)) or not (end := _END.search(text, start.end())):
        return {}, text
    source = text[start.end() : end.start()]
    values = _parsed(source, is_toml=start[1] == "+++") if len(source) <= _LONGEST_PARSED else None
    return values if isinstance(values, dict) else _by_line(source), text[end.end() :]


def _parsed(source: str, is_toml: bool) -> Any:
    """None if it is not valid. Aliases are not followed, since a few lines of them can stand for any amount."""
    import yaml

    with suppress(tomllib.TOMLDecodeError, yaml.YAMLError, RecursionError):
        if is_toml:
            return tomllib.loads(source, parse_float=str)
        if not _ALIAS.search(source) and source.count("[") + source.count("{") + source.count("- ") < 300:
            return yaml.load(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # Every value stays a string.
    return None


def _by_line(source: str) -> dict[str, str]:
    """People write `title: Piers: a history`, which is not YAML."""
    lines: dict[str, list[str]] = {}
    name = ""
    for line in source.split("\n"):
        if named := re.match(r"(\w[^:=]{0,60})[:=](.*)", line):
            name, line = named[1].strip(), named[2]
        lines.setdefault(name, []).append(line.strip().strip("\"'"))
    return {name: " ".join(parts).strip() for name, parts in lines.items()}
