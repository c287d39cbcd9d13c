"""Reads what people said in a thread before they turned to the bot."""

import asyncio
from dataclasses import dataclass, field
from itertools import takewhile

from agent.request import MAX_QUESTION
from agent.text.messages import LANGUAGES, in_language, translatable, translate, translate_count
from bot.slack.events import File, Json, QuotedText
from bot.slack.parsing.commands import Command, parse_command
from bot.slack.parsing.markup import mentions, plain_text
from bot.slack.parsing.message_content import app_of, content_of
from bot.slack.workspace.api import read_pages
from bot.slack.workspace.identity import Identity
from bot.slack.workspace.workspace import Workspace

MAX_MESSAGES = 30
MAX_CONTEXT = 30_000
"""Characters, over all messages."""
WAIT_SECONDS = 65
"""Enough for one more call where Slack allows one a minute."""
_LONGEST_FORGET = 60
# After one of these replies, what was said before a `forget` still counts.
FORGET_NOT_YOURS = translatable("Only somebody who asked in this thread, or an admin, can make me forget it.")
FORGET_ONLY_YOURS = translatable("I have forgotten your own questions here. A guest cannot delete other people's.")
_REFUSALS = (FORGET_NOT_YOURS, FORGET_ONLY_YOURS)


@dataclass(frozen=True)
class ThreadMessage:
    words: str
    files: list[File]
    ours: bool
    to_us: bool
    shared: list[QuotedText] = field(default_factory=list)
    by_other_app: bool = False
    """A reply by another app, which is left out of the context. An app's message that opens the thread is kept."""
    link: str = ""

    @property
    def text(self) -> str:
        return "\n".join([self.words, *(part.text for part in self.shared)]).strip()


@dataclass(frozen=True)
class Thread:
    messages: list[ThreadMessage]
    """Oldest first, and nothing from before a `forget`."""
    gap: str | None = None
    """For the asker, when Slack did not give all of the thread: how much it gave, and why."""


async def read_thread(workspace: Workspace, channel: str, thread_ts: str, before: str) -> Thread:
    listing = await read_pages(
        workspace.client.conversations_replies, "messages", WAIT_SECONDS, _length, channel=channel, ts=thread_ts
    )
    # Slack may repeat the opening message on every page.
    given = list({message["ts"]: message for message in listing.items}.values())
    messages = list(takewhile(lambda message: message["ts"] != before, given))
    through_apps = {message.get("user") for message in messages if app_of(message)} - {workspace.identity.user_id}
    people = {user for user in through_apps if user and await workspace.is_human(user)}
    parsed = await asyncio.to_thread(_parsed, messages, workspace.identity, channel, people)
    if listing.stopped is None or len(messages) < len(given):
        return Thread(parsed)
    read, total = len(given), _length(given) if given else 0
    if total > read:
        gap = translate(
            "Of this thread I could read only the first {read:,} of its {total:,} messages.", read=read, total=total
        )
    elif read:
        gap = translate("Of this thread I could read only the first {read:,} messages.", read=read)
    else:
        gap = translate("Of this thread I could read none of its messages.")
    return Thread(parsed, f"{gap} {listing.stopped}")


def as_context(messages: list[ThreadMessage]) -> tuple[list[str], list[str]]:
    """The opening message and the latest ones, and a note on what that leaves out.

    Questions to the bot and its answers come from the run's history.
    """
    said = [text for each in messages if not (each.ours or each.to_us or each.by_other_app) and (text := each.text)]
    kept, notes = said[:1] + said[1:][1 - MAX_MESSAGES :], []
    if len(kept) < len(said):
        notes.append(
            translate(
                "Of {count:,} messages in this thread, I go by the first and the last {most}.",
                count=len(said),
                most=MAX_MESSAGES - 1,
            )
        )
    fits = sum(min(len(text), MAX_QUESTION) for text in kept) <= MAX_CONTEXT
    longest = MAX_QUESTION if fits else MAX_CONTEXT // MAX_MESSAGES
    if cut := sum(len(text) > longest for text in kept):
        notes.append(
            translate_count(
                cut,
                "Of {count:,} long message in this thread I go by the first {longest:,} characters.",
                "Of {count:,} long messages in this thread I go by the first {longest:,} characters.",
                longest=longest,
            )
            + " "
            + translate("Forward a message to me to have all of it read.")
        )
    return [text[:longest] for text in kept], notes


def _refusals() -> tuple[str, ...]:
    """In every language, since each was in that of whoever said `forget`."""
    said: list[str] = []
    for language in LANGUAGES:
        with in_language(language):
            said += map(translate, _REFUSALS)
    return tuple(said)


def _length(messages: list[Json]) -> int:
    return 1 + int(messages[0].get("reply_count") or 0)


def _parsed(given: list[Json], me: Identity, channel: str, people: set[str]) -> list[ThreadMessage]:
    messages: list[ThreadMessage] = []
    forgotten: list[ThreadMessage] = []
    for message in given:
        if message.get("subtype") == "tombstone":
            continue
        ours = me.wrote(message)
        by_app = bool(app_of(message)) and message.get("user") not in people
        content = content_of(message, link := me.link(channel, message["ts"], message.get("thread_ts")))
        words = plain_text(content.markup, me.user_id)
        if not (ours or by_app) and len(words) <= _LONGEST_FORGET and parse_command(words) == Command("forget"):
            messages, forgotten = [], messages
        elif ours and forgotten and words.startswith(_refusals()):
            messages, forgotten = forgotten + messages, []
        else:
            by_other_app = by_app and not ours and message is not given[0]
            to_us = mentions(content.markup, me.user_id) and not by_app
            messages.append(ThreadMessage(words, content.files, ours, to_us, content.shared, by_other_app, link))
    return messages
