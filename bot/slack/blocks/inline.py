"""Pieces of a line. A plain string is always literal: links and mentions exist only where code asks for them."""

import re
from collections.abc import Iterable, Sequence
from html import unescape
from itertools import groupby, pairwise
from typing import Any

from bot.presentation.links import source_name, web_address
from bot.presentation.text import clean, clip, one_line

Element = dict[str, Any]
"""A Block Kit element or block, as JSON."""
Inline = str | Element
MENTION = "\ue000"
"""Holds the place of a person or a channel while a sentence is translated."""

_JOINER = "\u2060"
_TOKEN_START = re.compile(r"<(?=[!@#]|[a-z][a-z0-9+.-]*:\S)|@(?=here|channel|everyone)", re.IGNORECASE)
_ADDRESS_LIKE = re.compile(r"://|www\.|^\W*+[\w.-]+\.[^\W\d]{2,}(?:[/:?#]\S*)?\W*$", re.IGNORECASE)
_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# An address in angle brackets, as Markdown has them, shows what it is. Only with a label could it deceive.
_TOKEN_IN_CODE = re.compile(r"<(?=[!@#]|[a-z][a-z0-9+.-]*:[^<>|\s]*\|)|@(?=here|channel|everyone)", re.IGNORECASE)
_MARKUP = re.compile(r"`([^`\n]+)`|(?<![\w*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w*])")


def literal(value: str) -> str:
    """Slack does not promise that rich text is never parsed, so an invisible joiner breaks what looks like a token."""
    return _TOKEN_START.sub(lambda match: match[0] + _JOINER, clean(value))


def verbatim(value: str) -> list[Element]:
    """Text that people will copy. It gets no joiners: what looks like a token is spread over two elements."""
    value = clean(value)
    cuts = [0, *(match.end() for match in _TOKEN_IN_CODE.finditer(value)), len(value)]
    return [{"type": "text", "text": value[start:end]} for start, end in pairwise(cuts) if start < end]


def escape(value: str) -> str:
    """For mrkdwn. Slack links bare addresses in a message's top-level text, so those are broken too."""
    escaped = literal(value).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace("://", f":{_JOINER}//")


def text(value: str, *, bold: bool = False, italic: bool = False, code: bool = False) -> Element:
    element: Element = {"type": "text", "text": literal(value)}
    if style := {name: True for name, wanted in (("bold", bold), ("italic", italic), ("code", code)) if wanted}:
        element["style"] = style
    return element


def bold(value: str) -> Element:
    return text(value, bold=True)


def italic(value: str) -> Element:
    return text(value, italic=True)


def code(value: str) -> Element:
    return text(value, code=True)


def link(url: str, label: str = "") -> Element:
    """Labelled with its host, unless given a label that cannot pass for another address. Text if it is no web link."""
    name, label, address = source_name(url), one_line(label, 200), web_address(url)
    if address is None:
        return text(label or name)
    if not label or (_ADDRESS_LIKE.search(label) and not label.startswith(name + "/")):
        label = name
    return {"type": "link", "url": address, "text": literal(label)}


def user(user_id: str) -> Element:
    """A deliberate mention, which notifies that person."""
    return {"type": "user", "user_id": user_id} if re.fullmatch("[UW][A-Z0-9]{1,30}", user_id) else text(user_id)


def channel(channel_id: str) -> Element:
    known = re.fullmatch("[CG][A-Z0-9]{1,30}", channel_id)
    return {"type": "channel", "channel_id": channel_id} if known else text(channel_id)


def with_mention(sentence: str, mention: Inline) -> list[Inline]:
    """In the place of the sentence's MENTION."""
    before, _, after = sentence.partition(MENTION)
    return [before, mention, after]


def with_bold(sentence: str, words: str) -> list[Inline]:
    """Wherever the language puts them."""
    found = re.search(rf"(?<![A-Za-z]){re.escape(words)}(?![A-Za-z])", sentence)
    return [sentence[: found.start()], bold(words), sentence[found.end() :]] if found else [sentence]


def stacked(*lines: list[Inline]) -> list[Inline]:
    """One under another, without the empty ones."""
    return [part for line in lines if any(line) for part in ("\n", *line)][1:]


def markup(value: str) -> list[Element]:
    """Read `code` and *bold*, and nothing else."""
    parts, position = [], 0
    for match in _MARKUP.finditer(value):
        parts += [text(value[position : match.start()]), code(match[1]) if match[1] else bold(match[2])]
        position = match.end()
    return elements([*parts, value[position:]])


def elements(parts: Iterable[Inline]) -> list[Element]:
    """Rich text elements, with neighbours of one style joined and none empty, since Slack rejects those."""
    given = (text(part) if isinstance(part, str) else dict(part) for part in parts)
    filled = (element for element in given if element["type"] != "text" or element["text"])
    joined: list[Element] = []
    for (kind, _), group in groupby(filled, lambda element: (element["type"], element.get("style"))):
        neighbours = list(group)
        if kind == "text" and len(neighbours) > 1:
            neighbours = [{**neighbours[0], "text": literal("".join(element["text"] for element in neighbours))}]
        joined += neighbours
    return joined


def plain(value: str, limit: int) -> Element:
    """A plain_text object, for labels and titles."""
    return {"type": "plain_text", "text": clip(literal(value).strip(), limit) or "–", "emoji": False}


def to_mrkdwn(parts: Sequence[Element], limit: int) -> str:
    """At most `limit` bytes, never cut inside a link or an entity."""
    written, room = "", limit - len("…".encode())
    for element in parts:
        piece = mrkdwn_of(element)
        if len(piece.encode()) > room:
            if element["type"] == "text":
                start = escape(element["text"]).encode()[:room].decode(errors="ignore")
                written += re.sub("&[a-z]*$", "", start)
            written += "…"
            break
        written += piece
        room -= len(piece.encode())
    return written


def from_mrkdwn(value: str) -> list[Element]:
    """Reads what `to_mrkdwn` wrote."""
    parts, position = [], 0
    for match in _TOKEN.finditer(value):
        target, label = unescape(match[1]), unescape(match[2] or "")
        mention = {"@": user, "#": channel}.get(target[:1])
        parts += markup(unescape(value[position : match.start()]))
        parts.append(mention(target[1:]) if mention else link(target, label))
        position = match.end()
    return [*parts, *markup(unescape(value[position:]))]


def mrkdwn_of(element: Element) -> str:
    match element["type"]:
        case "link":
            return f"<{element['url'].replace('&', '&amp;')}|{escape(element['text'])}>"
        case "user":
            return f"<@{element['user_id']}>"
        case "channel":
            return f"<#{element['channel_id']}>"
    value, style = escape(element["text"]), element.get("style", {})
    mark = "`" if "code" in style else "*" if "bold" in style else "_" if "italic" in style else ""
    core = value.strip()
    return value.replace(core, mark + core + mark, 1) if core and "\n" not in core else value
