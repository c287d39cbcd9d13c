"""The reply to `help`."""

from bot.slack.blocks.builders import bullets, paragraph
from bot.slack.blocks.fitting import Message, message
from bot.slack.blocks.inline import bold, markup

_EXAMPLES = [
    "`@Footnote when does the EU AI Act apply?`",
    "`compare Linear, Jira and Asana on price and SSO`",
    "`deep: state of solid-state batteries` for a report, `quick:` for speed",
    "`is this true?` in a message's thread",
    "`watch EU payroll law every day at 9:00` for a digest of what is new",
]
_IN_THE_THREAD = [
    "Ask a follow-up. If you started the thread, you need not mention me",
    "While I work, steer me (“only EU vendors”) or say `stop`",
    "`forget` deletes what I have stored about the thread",
]
_COMMANDS = [
    "`limits` shows this channel's settings; `limits searches=3 steps=6` changes them",
    "`usage` shows runs, searches and cost; `admin` shows the whole workspace",
    "`watch list`, then `watch run`, `pause`, `resume` or `delete` with its number",
]


def render_help() -> Message:
    parts = {
        "Mention me or send me a DM": _EXAMPLES,
        "In the thread": _IN_THE_THREAD,
        "After @Footnote or /footnote": _COMMANDS,
    }
    opening = "I search the web, and your links and attached files, and answer with quotes that you can check."
    lists = [bullets(map(markup, lines), title=bold(title)) for title, lines in parts.items()]
    return message([paragraph(opening), *lists])
