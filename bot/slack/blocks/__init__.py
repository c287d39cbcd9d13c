"""Pure rendering of Slack messages. Each fits Slack's limits, and no text in it can ping or forge a link."""

from bot.slack.blocks import actions
from bot.slack.blocks.answer import render_outcome
from bot.slack.blocks.builders import (
    Block,
    bullets,
    button,
    context,
    controls,
    divider,
    header,
    menu,
    paragraph,
    quotation,
    section,
    table,
)
from bot.slack.blocks.evidence import cited, evidence_table, render_evidence
from bot.slack.blocks.fitting import Message, message, paginate
from bot.slack.blocks.held import render_held
from bot.slack.blocks.inline import Element, Inline, bold, channel, code, escape, italic, link, markup, plain, user
from bot.slack.blocks.notice import render_notice, render_refused_file
from bot.slack.blocks.progress import render_progress, render_progress_done
from bot.slack.blocks.trace import render_trace

__all__ = [
    "Block", "Element", "Inline", "Message", "actions", "bold", "bullets", "button", "channel", "cited", "code",
    "context", "controls", "divider", "escape", "evidence_table", "header", "italic", "link", "markup", "menu",
    "message", "paginate", "paragraph", "plain", "quotation", "render_evidence", "render_held",
    "render_notice", "render_outcome", "render_progress", "render_progress_done", "render_refused_file", "render_trace",
    "section", "table", "user",
]  # fmt: skip
