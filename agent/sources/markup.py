"""Turns the markup and dates in services' replies into plain values."""

import re
from datetime import date
from email.utils import parsedate_to_datetime
from html import unescape

BLOCK_END = re.compile(r"<(?:br|/?p|/div|/?li|/h\d|/tr|/?pre|/?blockquote)\b[^<>]*>", re.IGNORECASE)
TAG = re.compile(r"<(script|style)\b[^<>]*>[^<]*|</?[a-z!][^<>]*>", re.IGNORECASE)


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def plain_lines(markup: str | None) -> list[str]:
    """The text of an HTML fragment, one block to a line."""
    blocks = (one_line(unescape(TAG.sub("", block))) for block in BLOCK_END.split(markup or ""))
    return [block for block in blocks if block]


def plain(markup: str | None) -> str:
    return " ".join(plain_lines(markup))


def day_of(stamp: object) -> date | None:
    """The day of an ISO or RFC 822 time. Anything else gives none, since no date is better than a wrong one."""
    if not isinstance(stamp, str):
        return None
    try:
        return date.fromisoformat(stamp[:10]) if stamp[:4].isdigit() else parsedate_to_datetime(stamp).date()
    except ValueError:
        return None


def spoken(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
