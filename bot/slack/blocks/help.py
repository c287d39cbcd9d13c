"""The reply to `help`."""

from agent.text.messages import translatable, translate
from bot.slack.blocks.builders import bullets, paragraph
from bot.slack.blocks.fitting import Message, message
from bot.slack.blocks.inline import bold, markup

_EXAMPLES = [
    "`@Footnote when does the EU AI Act apply?`",
    "`compare Linear, Jira and Asana on price and SSO`",
    translatable("`deep: state of solid-state batteries` for a report, `quick:` for speed"),
    translatable("`is this true?` in a message's thread"),
    translatable("`audit this` with a file or a link checks its claims against the sources that it cites"),
    translatable("“What did we already find out about Linear?” for this channel's earlier answers"),
    translatable("`watch EU payroll law every day at 9:00` for a digest of what is new"),
]
_IN_THE_THREAD = [
    translatable("Ask a follow-up. If you started the thread, you need not mention me"),
    translatable("Say “are you sure?”, “shorter”, “export as CSV” or “tell me if this changes”, in your own words"),
    translatable("While I work, steer me (“only EU vendors”) or say `stop`"),
    translatable("`forget` deletes what I have stored about the thread"),
]
_COMMANDS = [
    translatable("`limits` shows this channel's settings; `limits searches=3 steps=6` changes them"),
    translatable("`usage` shows runs, searches and cost; `admin` shows the whole workspace"),
    translatable("`watch list`, then `watch run`, `pause`, `resume` or `delete` with its number"),
]


def render_help() -> Message:
    parts = {
        translate("Mention me or send me a DM"): _EXAMPLES,
        translate("In the thread"): _IN_THE_THREAD,
        translate("After @Footnote or /footnote"): _COMMANDS,
    }
    opening = translate(
        "I search the web, and your links and attached files, and answer with quotes that you can check."
    )
    lists = [bullets([markup(translate(line)) for line in lines], title=bold(title)) for title, lines in parts.items()]
    return message([paragraph(opening), *lists])
