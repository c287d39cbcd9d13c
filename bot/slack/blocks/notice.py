"""A plain reply: help, a refusal, a confirmation."""

from collections.abc import Sequence

from agent.text.messages import translate, translate_stored
from bot.slack.blocks.builders import code_block, paragraph
from bot.slack.blocks.fitting import Message, message, paginate
from bot.slack.blocks.inline import Inline, code, markup


def render_notice(text: str | Sequence[Inline]) -> Message:
    """In a string, `code` and *bold* are read and all else is literal. Pass pieces for links and mentions."""
    parts = markup(text) if isinstance(text, str) else text
    return message([paragraph(*parts)])


def render_refused_file(filename: str, reason: str, text: str) -> Message:
    """Says why a file could not be attached, and gives its text instead."""
    before, _, after = translate("I could not attach {name}: {reason}", name="`", reason=reason).partition("`")
    why: list[Inline] = [before, code(filename), after]
    if not text:
        return message([paragraph(*why)])
    is_markdown = filename.endswith((".html", ".docx", ".xlsx"))
    instead = (
        translate("Here it is as Markdown, to copy.") if is_markdown else translate("Here it is as text, to copy.")
    )
    first, *rest = paginate([paragraph(*why, f" {instead}"), code_block(text)])
    return Message(first.text, first.blocks, tuple(rest))


def render_refused_picture(title: str, reason: str) -> Message:
    return message(
        [
            paragraph(
                translate(
                    "I could not show “{title}” as a chart: {reason}. Its values are listed above.",
                    title=title,
                    reason=translate_stored(reason),
                )
            )
        ]
    )


def render_text_to_copy(text: str) -> list[Message]:
    return paginate([code_block(text)])
