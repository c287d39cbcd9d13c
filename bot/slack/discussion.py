"""Reads what people said in a thread before they turned to the bot."""

import asyncio
from dataclasses import dataclass, field
from itertools import takewhile

from agent.request import MAX_QUESTION
from bot.presentation.text import counted
from bot.service import Identity, Service
from bot.slack.apps import app_of, is_ours, is_person
from bot.slack.events import File, Shared
from bot.slack.forgetting import REFUSALS
from bot.slack.grammar import Command, parse_command
from bot.slack.message_content import content_of, message_link
from bot.slack.text import mentions, plain_text
from bot.team.lookup import Json, read_pages

MAX_REMARKS = 30
MAX_CONTEXT = 30_000
"""Characters, over all remarks."""
WAIT_SECONDS = 65
"""Enough for one more call where Slack allows one a minute."""
_LONGEST_FORGET = 60


@dataclass(frozen=True)
class Remark:
    words: str
    files: list[File]
    ours: bool
    to_us: bool
    shared: list[Shared] = field(default_factory=list)
    aside: bool = False
    """Another app's reply. Such a post is part of the talk only where it is what the thread is about."""

    @property
    def text(self) -> str:
        return "\n".join([self.words, *(part.text for part in self.shared)]).strip()


@dataclass(frozen=True)
class Thread:
    remarks: list[Remark]
    """Oldest first, and nothing from before a `forget`."""
    gap: str | None = None
    """For the asker, when Slack did not give all of the thread: how much it gave, and why."""


async def read_thread(service: Service, channel: str, thread_ts: str, before: str) -> Thread:
    listing = await read_pages(
        service.slack.conversations_replies, "messages", WAIT_SECONDS, _length, channel=channel, ts=thread_ts
    )
    # Slack may repeat the opening message on every page.
    given = list({message["ts"]: message for message in listing.items}.values())
    messages = list(takewhile(lambda message: message["ts"] != before, given))
    through_apps = {message.get("user") for message in messages if app_of(message)} - {service.identity.user_id}
    people = {user for user in through_apps if user and await is_person(service, user)}
    remarks = await asyncio.to_thread(_remarks, messages, service.identity, channel, people)
    if listing.stopped is None or len(messages) < len(given):
        return Thread(remarks)
    total = f" of its {_length(given):,}" if given and _length(given) > len(given) else ""
    part = f"only the first {len(given):,}{total} messages" if given else "none of its messages"
    return Thread(remarks, f"Of this thread I could read {part}. {listing.stopped}")


def as_context(remarks: list[Remark]) -> tuple[list[str], list[str]]:
    """The opening message and the latest ones, and a note on what that leaves out.

    Questions to the bot and its answers come from the run's history.
    """
    said = [text for remark in remarks if not (remark.ours or remark.to_us or remark.aside) and (text := remark.text)]
    kept, notes = said[:1] + said[1:][1 - MAX_REMARKS :], []
    if len(kept) < len(said):
        notes.append(f"Of {len(said):,} messages in this thread, I go by the first and the last {MAX_REMARKS - 1}.")
    fits = sum(min(len(text), MAX_QUESTION) for text in kept) <= MAX_CONTEXT
    longest = MAX_QUESTION if fits else MAX_CONTEXT // MAX_REMARKS
    if cut := sum(len(text) > longest for text in kept):
        notes.append(
            f"Of {counted(cut, 'long message')} in this thread I go by the first {longest:,} characters. "
            "Forward a message to me to have all of it read."
        )
    return [text[:longest] for text in kept], notes


def _length(messages: list[Json]) -> int:
    return 1 + int(messages[0].get("reply_count") or 0)


def _remarks(messages: list[Json], me: Identity, channel: str, people: set[str]) -> list[Remark]:
    remarks: list[Remark] = []
    forgotten: list[Remark] = []
    for message in messages:
        if message.get("subtype") == "tombstone":
            continue
        ours = is_ours(message, me)
        by_app = bool(app_of(message)) and message.get("user") not in people
        content = content_of(message, message_link(me.url, channel, message))
        words = plain_text(content.markup, me.user_id)
        if not (ours or by_app) and len(words) <= _LONGEST_FORGET and parse_command(words) == Command("forget"):
            remarks, forgotten = [], remarks
        elif ours and words.startswith(REFUSALS):
            remarks, forgotten = forgotten + remarks, []
        else:
            aside = by_app and not ours and message is not messages[0]
            to_us = mentions(content.markup, me.user_id) and not by_app
            remarks.append(Remark(words, content.files, ours, to_us, content.shared, aside))
    return remarks
