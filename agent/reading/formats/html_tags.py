"""Tells HTML from words in angle brackets, such as `Result<Config>` or `--dir <path>`."""

import re
from html import escape

from lxml.html.defs import tags

HTML_TAGS = tags | {"main", "picture", "template", "svg", "details", "summary", "mark", "wbr"}
_TAG = re.compile(r"<([A-Za-z][\w:.@-]*+)[^<>]*+>")
_CLOSING_TAG = re.compile(r"</([\w:.-]++)\s*>")
_SURELY_HTML = re.compile(r"</[\w:]++\s*>|<(?:br|hr|p|li)\s*+/?>|<\w++\s++[\w-]++=|<!--|&#?\w{1,30};", re.IGNORECASE)


def is_html(text: str) -> bool:
    return bool(_SURELY_HTML.search(text))


def with_words_escaped(markup: str) -> str:
    """A tag that HTML does not have, with no attributes and no end, is meant to be seen."""
    known = HTML_TAGS | {name.lower() for name in _CLOSING_TAG.findall(markup)}

    def shown(tag: re.Match[str]) -> str:
        return tag[0] if tag[1].lower() in known or "=" in tag[0] or tag[0].endswith("/>") else escape(tag[0])

    return _TAG.sub(shown, markup)
