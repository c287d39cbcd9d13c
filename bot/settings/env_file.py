"""Reads a .env file as people save it. Values stay as typed: a `$` in a secret is no variable."""

import io
import json
import re
from pathlib import Path

from dotenv.parser import parse_stream

LARGEST_FILE = 2**20
# The last four are curly quotes in a file that was saved in a Windows code page.
_QUOTES = "\"'“”‘’\udc91\udc92\udc93\udc94"
_LISTS_OF_IDS = ("FOOTNOTE_CHANNELS", "FOOTNOTE_ADMINS")


class EnvFileError(Exception):
    """Its message names the line, and never shows it: it may hold a secret."""


def unquoted(value: str) -> str:
    """Docker's --env-file and word processors leave quotes around a value."""
    return value.strip().strip(_QUOTES).strip()


def read_env_file(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise EnvFileError(f"The settings file {path} cannot be read: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise EnvFileError(f"The settings file {path} is larger than 1 MB. Is it the right file?")
    return parse_env(data, str(path))


def parse_env(data: bytes, source: str) -> dict[str, str]:
    """Values by name, in capitals. A name that was left empty is kept."""
    try:
        # Bytes of another encoding do no harm in a comment, so they are refused only in a value.
        text = data.decode(json.detect_encoding(data), errors="surrogateescape")
    except UnicodeDecodeError:
        raise EnvFileError(f"{source} is not text. Save it as UTF-8.") from None
    # dotenv takes quadratic time over a run of spaces.
    text = re.sub(r"[^\S\r\n]{16,}", " ", text.replace("\xa0", " ").replace("\ufeff", "").rstrip("\x1a"))
    values: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(text, newline=None)):
        typed = binding.original.string.lstrip()
        line = binding.original.line + binding.original.string.removesuffix(typed).count("\n")
        where = f"Line {line} of {source}"
        if binding.error or (binding.key and binding.value is None):
            raise EnvFileError(f"{where} is not of the form NAME=value. Mend it, or begin it with #.")
        if not binding.key:
            continue
        name, value = binding.key.upper(), unquoted(binding.value or "")
        comment = typed.partition("=")[2].partition("#")[2].strip()
        if name in _LISTS_OF_IDS and comment and (not value or value.endswith((",", ";"))):
            value += f" #{comment}"  # more likely a channel's name than a comment, and an empty list allows all
        if re.search("[\udc80-\udcff]", name + value):
            raise EnvFileError(f"{where} is not in a Unicode encoding. Save the file as UTF-8.")
        if other := re.search(r"(?:FOOTNOTE|SLACK|ANTHROPIC|OPENAI)_[A-Z_]{3,40}(?= ?=)", value):
            raise EnvFileError(f"{where} runs on into {other[0]}. Give each setting a line, and close every quote.")
        values[name] = value or values.get(name, "")
    return values
