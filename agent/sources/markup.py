"""Turns the HTML fragments in services' replies into plain text."""

import re
from html import unescape

from agent.text import one_line

BLOCK_END = re.compile(r"<(?:br|/?p|/div|/?li|/h\d|/tr|/?pre|/?blockquote)\b[^<>]*>", re.IGNORECASE)
TAG = re.compile(r"<(script|style)\b[^<>]*>[^<]*|</?[a-z!][^<>]*>", re.IGNORECASE)


def plain_lines(markup: str | None) -> list[str]:
    """The text of an HTML fragment, one block to a line."""
    blocks = (one_line(unescape(TAG.sub("", block))) for block in BLOCK_END.split(markup or ""))
    return [block for block in blocks if block]


def plain_text(markup: str | None) -> str:
    return " ".join(plain_lines(markup))
