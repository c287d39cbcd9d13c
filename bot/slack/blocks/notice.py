"""A plain reply: help, a refusal, a confirmation."""

from collections.abc import Sequence

from bot.slack.blocks.bricks import controls, paragraph
from bot.slack.blocks.fitting import Message, message
from bot.slack.blocks.inline import Element, Inline, markup


def render_notice(text: str | Sequence[Inline], buttons: Sequence[Element] = ()) -> Message:
    """In a string, `code` and *bold* are read and all else is literal. Pass pieces for links and mentions."""
    parts = markup(text) if isinstance(text, str) else text
    return message([paragraph(*parts)], footer=[controls(*buttons)] if buttons else [])
