"""Turns Slack's markup into the plain text that a person meant."""

import re
from typing import Any

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_PERSON = re.compile(r"<@([A-Z0-9_]+)(?:\|[^<>]*)?>")
_GROUP = re.compile(r"<!(?:here|channel|everyone|subteam\^)")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")


def mentions(text: str, user: str) -> bool:
    return user in _PERSON.findall(text)


def mentions_others(text: str, bot_user: str) -> bool:
    return any(user != bot_user for user in _PERSON.findall(text)) or bool(_GROUP.search(text))


def plain_text(text: str, bot_user: str = "") -> str:
    """Drop the mention of the bot and unwrap links. Tokens go first, so that a typed "&lt;" never opens one."""

    def unwrap(token: re.Match[str]) -> str:
        target, label = token[1], token[2] or ""
        if target == f"@{bot_user}":
            return ""
        if target.startswith(("@", "#")):
            return target[0] + (label or ("someone" if target[0] == "@" else "channel"))
        if target.startswith("!"):
            return label or "@" + target[1:].partition("^")[0]
        return _link_text(target, label)

    text = _TOKEN.sub(unwrap, _INVISIBLE.sub("", text))
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    lines = (re.sub(r"[^\S\n]+", " ", line).strip() for line in text.split("\n"))
    return "\n".join(line for line in lines if line).lstrip(",:，： \n")


def shared_text(message: dict[str, Any]) -> str:
    """The words of the messages forwarded in this one, or of an app's attachment. Link previews do not count."""
    own = [
        attachment.get("text") or attachment.get("fallback") or ""
        for attachment in message.get("attachments") or []
        if attachment.get("is_share") or attachment.get("is_msg_unfurl") or not attachment.get("from_url")
    ]
    return plain_text("\n".join(own))


def _link_text(url: str, label: str) -> str:
    if url.startswith(("mailto:", "tel:")):
        return label or url.partition(":")[2]
    if label == url.partition("://")[2]:
        # Slack links whatever looks like a host. "Monday.com" is a name; "monday.com/pricing" is a page to read.
        return url if "/" in label.rstrip("/") else label
    return url if not label or label == url else f"{label} {url} "
