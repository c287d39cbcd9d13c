"""The reason that a service gives in the body of an error reply."""

import json
import re
from collections.abc import Iterable

from agent.text import shortened

LONGEST_BODY = 10_000
LONGEST_REASON = 160
_FIELDS = ("message", "detail", "error", "description", "errors", "code")
_WORD = re.compile(r"\w{3,}")


def error_reason(body: bytes, sent: Iterable[object]) -> str:
    """Empty if it gave none. Whatever repeats our request is blanked, since that holds keys and people's words."""
    if len(body) > LONGEST_BODY:
        return ""
    text = body.decode(errors="replace")
    try:
        text = _message(json.loads(text))
    except (ValueError, RecursionError):
        text = "" if "<" in text else text
    ours = set(_WORD.findall(" ".join(map(str, sent)).casefold()))
    reason = " ".join(word if ours.isdisjoint(_WORD.findall(word.casefold())) else "…" for word in text.split())
    return shortened(reason, LONGEST_REASON)


def _message(value: object) -> str:
    if isinstance(value, dict):
        return next(filter(None, (_message(value.get(field)) for field in _FIELDS)), "")
    if isinstance(value, list):
        return _message(value[0]) if value else ""
    return value if isinstance(value, str) else ""
