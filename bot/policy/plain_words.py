"""Makes a `limits` command of a request in plain words, once it is known which setting that is about."""

import re
from typing import get_args

from agent.request import Depth, Intent
from agent.text import mentions, quantities_in

_SITE = re.compile(r"(?:[^\W_][\w-]{0,62}+\.){1,8}[a-z]{2,24}", re.IGNORECASE | re.ASCII)
_CONTRAST = r"(?<=\w),? (?:(?:and|but) not|not|except|instead of|over|rather than) "
_VALUE = re.compile(
    r"[$€£]? ?\d+(?:[.,]\d+)*+ ?(?:cents?\b|¢|c\b|[$€£]|euros?\b|s(?:ec\w*)?\b|m(?:in\w*)?\b|h(?:ours?)?\b)?", re.I
)
_EDITS = {"block": "block=+", "unblock": "block=-", "prefer": "prefer=+", "only": "only="}


def assignment_for(intent: Intent, text: str) -> str | None:
    """Such as "block=+example.com". None if the words give no value for the setting."""
    action, words = intent.action, intent.terms or text
    if action in _EDITS:
        # "Only a.com and not b.com"
        wanted = [re.split(_CONTRAST, one)[0] if action != "block" else one for one in (intent.about, text)]
        sites = _SITE.findall(wanted[0]) or _SITE.findall(wanted[1])
        return _EDITS[action] + ", ".join(dict.fromkeys(sites)) if sites else None
    if action.startswith("library_"):
        return action.replace("_", "=")
    if action == "context":
        return f"context=“{intent.about.replace('”', '')}”" if intent.about else None
    if action == "depth":
        named = [depth for depth in get_args(Depth) if mentions(words, depth)]
        return f"depth={named[0]}" if len(named) == 1 else None
    values = _VALUE.findall(words) or [str(one.value) for one in quantities_in(words)]
    return f"{action}={values[-1].strip()}" if values else None
