"""What `ask` does with a message that asks for no research. Each import waits until a message needs it."""

from pathlib import Path
from shlex import quote
from typing import cast

from agent import Report
from agent.intent.situation import last_answer, source_of
from agent.request import Intent
from agent.text import addresses_in
from agent.text.messages import translate


def reply_without_research(text: str, intent: Intent, history: list[Report], zone: str) -> Report | None:
    """None if it is to be researched, which in a terminal any doubtful message is."""
    answer, status = last_answer(history), "unresearched"
    if intent.kind == "export" and answer:
        from bot.export import Format, export_report

        format = cast(Format, intent.action)
        name, content = export_report(source_of(answer, history) if format in ("csv", "xlsx") else answer, format)
        try:
            with Path(name).open("xb") as file:
                file.write(content)
            words = translate("Wrote {path}", path=name)
        except OSError as error:
            status, words = "failed", translate("Could not write {path}: {reason}.", path=name, reason=error.strerror)
    elif intent.sure and (command := _command_for(text, intent, zone)):
        words = translate(
            "That is a job for `{command}`. To have it researched instead, begin with `standard:`.", command=command
        )
    else:
        return None
    return Report.model_validate(
        {"question": text, "status": status, "answer": words, "stop_reason": "no_research_needed"}
    )


def _command_for(text: str, intent: Intent, zone: str) -> str:
    if intent.kind == "watch" and intent.action != "this":
        from bot.watches.errors import WatchError
        from bot.watches.parsing.plain_words import new_watch

        try:
            return f"footnote watch {quote(new_watch(intent, text, zone).removeprefix('watch '))}"
        except WatchError:
            return "footnote watch --help"
    if intent.kind == "audit" and not addresses_in(text):
        return "footnote audit FILE"
    return "footnote watch --help" if intent.kind.startswith("watch") else ""
