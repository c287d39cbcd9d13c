"""Text and links in Markdown, written so that no text from outside is read as markup."""

import re

from bot.presentation.links import web_address
from bot.presentation.text import one_line

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;)|!$")
_BLOCK_START = re.compile(r"^(\d+(?=[.)])|(?=[-+=:]))")


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def no_block(line: str) -> str:
    return _BLOCK_START.sub(r"\1\\", line, count=1)


def literal_line(text: str) -> str:
    return no_block(escape(one_line(text)))


def destination(address: str) -> str:
    return "<" + re.sub(r"&(?=#?\w+;)", r"\\&", address) + ">"


def link(label: str, url: str) -> str:
    address = web_address(url)
    return f"[{escape(label)}]({destination(address)})" if address else literal_line(label)
