"""Makes a `limits` command of a request in plain words, once it is known which setting that is about."""

import re
from typing import get_args

from agent.request import Depth, Intent
from agent.text import mentions, quantities_in

_SITE = re.compile(r"(?:[^\W_][\w-]{0,62}+\.){1,8}[a-z]{2,24}", re.IGNORECASE | re.ASCII)
_EDITS = {"block": "block=+", "unblock": "block=-", "prefer": "prefer=+", "only": "only="}


def assignment_for(intent: Intent, text: str) -> str | None:
    """Such as "block=+example.com". None if the words give no value for the setting."""
    action, words = intent.action, intent.terms or text
    if action in _EDITS:
        sites = _SITE.findall(intent.about) or _SITE.findall(text)
        return _EDITS[action] + ", ".join(dict.fromkeys(sites)) if sites else None
    if action == "context":
        return f"context=“{intent.about.replace('”', '')}”" if intent.about else None
    if action == "depth":
        named = [depth for depth in get_args(Depth) if mentions(words, depth)]
        return f"depth={named[0]}" if len(named) == 1 else None
    values = [one for one in quantities_in(words) if one.kind != "year"]
    return f"{action}={values[-1].value if action == 'searches' else values[-1].text}" if values else None
