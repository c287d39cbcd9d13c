"""A pasted table or a forwarded message as a page."""

import re

from agent.document import Page
from agent.reading.builder import PageBuilder
from agent.reading.grid import Grid
from agent.text import addresses_in
from bot.slack.events import QuotedText

_BULLETS = "•◦▪"
"""Slack's, from the outermost list in."""
_ITEM = re.compile(rf"(?:([{_BULLETS}])\ufe0e?|(\d{{1,3}}[.)]|[a-z]\.|[ivx]{{2,4}}\.)) (.+)")


def page_of(quoted: QuotedText) -> Page:
    builder, lines = PageBuilder(), quoted.text.split("\n")
    if quoted.kind == "table":
        builder.table(Grid([line.split("\t") for line in lines]))
    else:
        for line in lines:
            if not (item := _ITEM.fullmatch(line)):
                builder.paragraph(line)
            elif item[1]:
                builder.item(item[3], level=_BULLETS.index(item[1]) + 1)
            else:
                builder.item(item[3], item[2], level=1 if item[2][0].isdigit() else 2)
    url, kind = quoted.link or f"slack:{quoted.name}", "csv" if quoted.kind == "table" else "text"
    return builder.page(url, kind=kind, links=addresses_in(quoted.text))
