"""Turns Slack's markup into the plain text that a person meant."""

import re

_TOKEN = re.compile(r"<([^<>|]*+)(?:\|([^<>]*+))?>")
_PERSON = re.compile(r"<@([A-Z0-9_]++)(?:\|[^<>]*+)?>")
_GROUP = re.compile(r"<!(?:here|channel|everyone|subteam\^)")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_FORMATTING = "*_~`"
_ENDS_AN_ADDRESS = re.compile(r"[.,;:!?)\]'’]*+(?:\s|$)")


def mentions(text: str, user: str) -> bool:
    return user in _PERSON.findall(text)


def mentions_others(text: str, bot_user: str) -> bool:
    return any(user != bot_user for user in _PERSON.findall(text)) or bool(_GROUP.search(text))


def channels_in(text: str) -> list[str]:
    """The channels that the markup refers to, as `plain_text` writes them."""
    tokens = _TOKEN.findall(visible(text))
    return list(dict.fromkeys(plain_text(f"<#|{label}>") for target, label in tokens if target.startswith("#")))


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def plain_text(text: str, bot_user: str = "") -> str:
    """Drop the mention of the bot and unwrap links. Tokens go first, so that a typed "&lt;" never opens one."""
    parts = _TOKEN.split(visible(text))
    pieces = [parts[0]]
    for number in range(1, len(parts), 3):
        shown = _shown(parts[number], parts[number + 1] or "", bot_user)
        pieces[-1], after = _without_formatting(pieces[-1], parts[number + 2])
        # The token said where the address ends. In plain text only a space can.
        touches_next = number + 3 < len(parts) and not re.search(r"\s", after)
        runs_on = "://" in shown and (touches_next or not _ENDS_AN_ADDRESS.match(after))
        pieces += [shown + " " * runs_on, after]
    text = "".join(pieces).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(line for line in lines if line).lstrip(",:，： \n")


def _without_formatting(before: str, after: str) -> tuple[str, str]:
    """The text on each side of a token, less the marks that open just before it and close just after it."""
    most = min(len(before), len(after))
    pairs = next((n for n in range(most) if after[n] not in _FORMATTING or after[n] != before[-1 - n]), most)
    return before[: len(before) - pairs], after[pairs:]


def _shown(target: str, label: str, bot_user: str) -> str:
    if target == f"@{bot_user}":
        return ""
    if target.startswith(("@", "#")):
        return target[0] + (label or ("someone" if target[0] == "@" else "channel"))
    if target.startswith("!"):
        return label or "@" + target[1:].partition("^")[0]
    return _link_text(target, label)


def _with_exact_end(url: str) -> str:
    """Plain text would take the dot of /wiki/Apple_Inc. for the sentence's."""
    is_page = "/" in url.partition("://")[2]
    return f"{url[:-1]}%{ord(url[-1]):X}" if is_page and url.endswith((".", "!", "'")) else url


def _link_text(url: str, label: str) -> str:
    if url.startswith(("mailto:", "tel:")):
        return label or url.partition(":")[2]
    if label == url.partition("://")[2]:
        # Slack links whatever looks like a host. "Monday.com" is a name; "monday.com/pricing" is a page to read.
        return _with_exact_end(url) if "/" in label.rstrip("/") else label
    return _with_exact_end(url) if not label or label == url else f"{label} {_with_exact_end(url)}"
