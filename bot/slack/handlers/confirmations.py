"""Asks before acting on a reading that is in doubt. The button carries the message, so nothing waits in the store."""

from pydantic import BaseModel

from agent.intent.local import RESEARCHED
from agent.request import Intent
from agent.text.messages import translate
from bot.slack import blocks
from bot.slack.blocks import Message
from bot.slack.events import Details, Interaction, Said

YES, RESEARCH = "confirm_reading", "confirm_research"
LONGEST_VALUE = 2000
"""Slack's limit for a button."""


class _Carried(BaseModel):
    author: str
    text: str
    ts: str | None
    thread_ts: str | None
    intent: Intent
    language: str = ""
    channels: list[str] = []
    details: Details = Details()


def can_confirm(said: Said, intent: Intent) -> bool:
    return len(_value(said, intent)) <= LONGEST_VALUE


def render_confirmation(question: str, said: Said, intent: Intent | None) -> Message:
    """Without an intent, the only choice is to have the message researched."""
    choices = [(translate("Yes"), YES, intent)] if intent else []
    if not intent or intent.kind not in (*RESEARCHED, "challenge", "rewrite", "recap", "table_change"):
        choices.append((translate("Research it"), RESEARCH, Intent(kind="follow_up" if said.in_thread else "question")))
    buttons = [
        blocks.button(label, action, _value(said, meant))
        for label, action, meant in choices
        if can_confirm(said, meant)
    ]
    if not buttons:
        question += " " + translate(
            "If so, say it again in fewer words. To have it researched, begin with `standard:`."
        )
    return blocks.message(
        [blocks.paragraph(*blocks.markup(question))], footer=[blocks.controls(*buttons)] if buttons else []
    )


def confirmed(click: Interaction, action: str, value: str) -> Said:
    """The message again, with its reading. A second press is a repeat."""
    carried = _Carried.model_validate_json(value)
    key = f"{action}:{click.channel}:{carried.ts}:{click.user}" if carried.ts else click.key
    return Said(key=key, user=click.user, team=click.team, channel=click.channel, **dict(carried))


def _value(said: Said, intent: Intent) -> str:
    fields = {name: getattr(said, name) for name in _Carried.model_fields} | {"intent": intent, "author": said.user}
    return _Carried(**fields).model_dump_json(exclude_defaults=True)
