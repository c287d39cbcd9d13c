"""Reads what people said in a thread before they turned to the bot."""

from dataclasses import dataclass

from bot.service import Service
from bot.slack.attachments import files_of
from bot.slack.events import File
from bot.slack.grammar import Command, parse_command
from bot.slack.text import mentions, plain_text, shared_text
from bot.team.lookup import every_page

MAX_REMARKS = 30
MAX_REMARK = 1000


@dataclass(frozen=True)
class Remark:
    text: str
    files: list[File]
    ours: bool
    to_us: bool


async def read_thread(service: Service, channel: str, thread_ts: str, before: str) -> list[Remark] | None:
    """Oldest first, and nothing from before a `forget`. None when Slack does not give the thread."""
    messages = await every_page(service.slack.conversations_replies, "messages", channel=channel, ts=thread_ts)
    if messages is None:
        return None
    me = service.identity
    remarks: list[Remark] = []
    seen = set()
    for message in messages:
        if message["ts"] == before:
            break
        ours = message.get("user") == me.user_id or (bool(me.bot_id) and message.get("bot_id") == me.bot_id)
        # Another app's post counts only where it is what the thread is about.
        other_bot = bool(message.get("bot_id")) and not ours and message["ts"] != thread_ts
        if other_bot or message["ts"] in seen or message.get("subtype") == "tombstone":
            continue
        seen.add(message["ts"])
        written = message.get("text") or ""
        text = f"{plain_text(written, me.user_id)}\n{shared_text(message)}".strip()
        if not ours and parse_command(text) == Command("forget"):
            remarks.clear()
        else:
            remarks.append(Remark(text, files_of(message), ours, mentions(written, me.user_id)))
    return remarks


def as_context(remarks: list[Remark]) -> list[str]:
    """The opening message and the latest ones. Questions to the bot and its answers come from the run's history."""
    said = [remark.text[:MAX_REMARK] for remark in remarks if remark.text and not (remark.ours or remark.to_us)]
    return said[:1] + said[1:][1 - MAX_REMARKS :]
