"""Reads the words and tables of incoming Block Kit blocks. A kind of block that Slack adds later is read too."""

from dataclasses import dataclass, field
from html import escape

from agent.reading.builder import struck_out
from agent.reading.numbering import numeral
from bot.slack.events import Json
from bot.slack.parsing.markup import plain_text

_TEXT_FIELDS = {"text", "title", "subtitle", "body", "description", "caption", "value"}
_CONTROL_FIELDS = {"accessory", "actions", "confirm", "options", "placeholder"}
_CONTROLS = {"actions", "context_actions", "input", "button", "workflow_button"}
_LINES = {"rich_text_section", "rich_text_quote", "rich_text_preformatted"}
_NUMBER_FORMS = ("decimal", "lower-alpha", "lower-roman")
_TOKENS = {
    "user": ("<@{}>", "user_id"),
    "channel": ("<#{}>", "channel_id"),
    "usergroup": ("<!subteam^{}>", "usergroup_id"),
    "broadcast": ("<!{}>", "range"),
    "emoji": (":{}:", "name"),
}


@dataclass
class BlockText:
    lines: list[str] = field(default_factory=list)
    """In Slack's markup, as a message's `text` is."""
    tables: list[str] = field(default_factory=list)
    """Plain text: a row to a line, with tabs between cells."""


def read_blocks(blocks: object) -> BlockText:
    lines, tables = _walk(blocks)
    return BlockText(lines, [text for table in tables if (text := _table_text(table))])


def string(node: Json, name: str) -> str:
    """Apps write much of a message's JSON, so no field is sure to have its documented type."""
    value = node.get(name)
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _walk(root: object) -> tuple[list[str], list[Json]]:
    """In reading order, and without recursion, whatever the depth."""
    lines: list[str] = []
    tables: list[Json] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            lines.append(node)
        elif isinstance(node, list):
            waiting += [item for item in reversed(node) if isinstance(item, dict | list)]
        elif not isinstance(node, dict) or (kind := string(node, "type")) in _CONTROLS:
            continue
        elif isinstance(node.get("rows"), list):
            tables.append(node)
        elif kind in _LINES:
            lines.append(_line(node))
        elif kind == "rich_text_list" and node.get("style") == "ordered":
            lines += _numbered(node)
        elif kind in ("raw_text", "raw_number"):
            lines.append(_inline(node))
        else:
            waiting += reversed(_children(node, is_markup=kind == "mrkdwn"))
    return [line for line in lines if line.strip()], tables


def _children(node: Json, is_markup: bool) -> list[object]:
    children: list[object] = []
    for name, value in node.items():
        if isinstance(value, str) and name in _TEXT_FIELDS:
            children.append(value if is_markup else value.replace("<", "&lt;").replace(">", "&gt;"))
        elif isinstance(value, dict | list) and name not in _CONTROL_FIELDS:
            children.append(value)
    return children


def _line(section: Json) -> str:
    return "".join(map(_inline, objects(section.get("elements"))))


def _numbered(listed: Json) -> list[str]:
    """A list that was interrupted, or is indented, goes on in a block of its own."""
    indent, offset = (int(value) if (value := string(listed, name)).isdecimal() else 0 for name in ("indent", "offset"))
    form = _NUMBER_FORMS[indent % len(_NUMBER_FORMS)]
    items = enumerate(objects(listed.get("elements")), offset + 1)
    return [f"{numeral(number, form)}. {text}" for number, item in items if (text := _line(item))]


def _inline(element: Json) -> str:
    kind = string(element, "type")
    if kind in _TOKENS:
        return _TOKENS[kind][0].format(string(element, _TOKENS[kind][1]))
    text = escape(string(element, "text") or string(element, "value") or string(element, "fallback"), quote=False)
    if isinstance(style := element.get("style"), dict) and style.get("strike"):
        text = text.replace(text.strip(), struck_out(text), 1)
    url = escape(string(element, "url"), quote=False).replace("|", "%7C")
    return f"<{url}|{text}>" if url else text


def _table_text(table: Json) -> str:
    rows = ([_cell_text(cell) for cell in row] for row in table["rows"] if isinstance(row, list))
    return "\n".join("\t".join(row) for row in rows if any(row))


def _cell_text(cell: object) -> str:
    return " ".join(plain_text(" ".join(_walk(cell)[0])).split())
