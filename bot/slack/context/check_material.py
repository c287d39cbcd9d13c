"""Gathers what a fact check is to check, and says what of it had to be left out."""

import asyncio
from dataclasses import dataclass, field, replace

from agent.intent.claims import split_claims
from agent.report import Report
from agent.request import MAX_QUESTION
from agent.research.privacy.reports import with_private_marks
from agent.text import addresses_in, pieces_of, without_markers
from agent.text.messages import translatable, translate
from bot.presentation.text import one_line
from bot.slack.context.attachments import Attachment, Attachments, is_media, listed
from bot.slack.context.discussion import ThreadMessage, read_thread
from bot.slack.context.file_links import linked_files, without_file_links
from bot.slack.events import Interaction, QuotedText, Said, ShortcutUsed
from bot.slack.outbox.outbox import Outbox
from bot.slack.workspace.workspace import Workspace
from storage import Database, RunStore

# Shorter replies are mostly reactions ("no way!") to the message that is really meant.
SHORTEST_MATERIAL = 30
USE_THE_SHORTCUT = translatable("So I can't tell which message you mean. Pick “Fact-check this” from its ⋮ menu.")


@dataclass(frozen=True)
class Material:
    text: str
    notes: list[str] = field(default_factory=list)
    is_typed: bool = False
    """The asker wrote it to Footnote."""
    is_colleagues: bool = False
    """It is somebody else's message in the thread."""
    is_private: bool = False
    """Wherever it was said: it holds a file, a forwarded message, or an answer that was made from private text."""


def is_checkable(text: str) -> bool:
    opening = text[:MAX_QUESTION]
    return bool(split_claims(opening) or addresses_in(opening))


@dataclass(frozen=True)
class Materials:
    database: Database
    workspace: Workspace
    attachments: Attachments
    outbox: Outbox

    async def for_message(self, said: Said, typed: str) -> Material:
        """What the person typed, else what they attached, else the message above."""
        linked, refused = await linked_files(self.workspace, typed, said.user, said.channel, said.details.attachments)
        typed, attached = without_file_links(typed), [*said.details.attachments, *linked]
        if not attached and (typed or refused):
            return Material(typed, refused, is_typed=True)
        if is_checkable(typed):
            note = translate(
                "I am checking what you typed, not {attached}. For that, send it with only “is this true?”.",
                attached=listed(attached),
            )
            return Material(typed, [note, *refused], is_typed=True)
        if attached or not said.in_thread:
            material = await self._gather("", attached, said)
            return replace(material, notes=[*refused, *material.notes])
        assert said.ts and said.thread_ts
        thread = await read_thread(self.workspace, said.channel, said.thread_ts, before=said.ts)
        if thread.gap:
            return Material("", [thread.gap, translate(USE_THE_SHORTCUT)])
        history = await RunStore(self.database).history(said.channel, said.thread_ts, limit=1)
        has_answer = history and history[0].evidence and not history[0].claims
        our_answer = _sentences_of(history[0]) if has_answer else ""
        words, attached = await asyncio.to_thread(_meant, thread.messages, our_answer)
        material = await self._gather(words, attached, said)
        if our_answer and words == our_answer and with_private_marks(history[0], self.workspace.is_internal).private:
            return replace(material, is_private=True)
        return replace(material, is_colleagues=bool(words) and words != our_answer)

    async def for_shortcut(self, shortcut: ShortcutUsed) -> Material:
        """Of Footnote's own answer, only the answer's sentences."""
        thread_ts = shortcut.thread_ts or ""
        runs = await RunStore(self.database).thread(shortcut.channel, thread_ts) if shortcut.our_ts else []
        text, is_private = shortcut.text, False
        for run in runs:
            if run.report:
                is_private |= with_private_marks(run.report, self.workspace.is_internal).private
                posted = await self.outbox.delivery_of(f"answer:{run.id}:0")
                text = _sentences_of(run.report) if posted and posted.ts == shortcut.our_ts else text
        material = await self._gather(text, shortcut.details.attachments if text == shortcut.text else [], shortcut)
        return replace(material, is_private=material.is_private or is_private)

    async def _gather(self, words: str, attached: list[Attachment], asker: Interaction) -> Material:
        linked, refused = await linked_files(self.workspace, words, asker.user, asker.channel, attached)
        words, attached = without_file_links(words), [*attached, *linked]
        pages, notes = await self.attachments.read(attached)
        kept: list[str] = []
        room = MAX_QUESTION
        for name, text in [
            (translate("the message"), words),
            *((one_line(page.title, 60), page.text) for page in pages),
        ]:
            opening = _opening(text, room)
            if len(opening) < len(text):
                notes.append(_cut_note(name, len(opening), len(text)))
                room = 0
            if opening:
                kept.append(opening)
                room = max(0, room - len(opening) - 1)
        is_apps_own = all(isinstance(part, QuotedText) and part.kind == "card" for part in attached)
        return Material("\n".join(kept), refused + notes, is_private=bool(pages) and not is_apps_own)


def _cut_note(name: str, kept: int, length: int) -> str:
    if not kept:
        return translate(
            "A fact check takes {most:,} characters, so I am checking none of {name}.", most=MAX_QUESTION, name=name
        )
    return translate(
        "A fact check takes {most:,} characters, so I am checking the first {count:,} of the {other:,} characters of"
        " {name}.",
        most=MAX_QUESTION,
        count=kept,
        other=length,
        name=name,
    )


def _opening(text: str, most: int) -> str:
    """Up to the end of a sentence or a line, since half a claim may say something else."""
    if len(text) <= most:
        return text
    end = max(text.rfind(mark, 0, most) for mark in ("\n", ". ", "。"))
    return text[: end + 1 if end > 0 else most].rstrip()


def _sentences_of(report: Report) -> str:
    """Code and the model's own judgement are no claims to check."""
    labels = tuple(assessment.label for assessment in report.assessments)
    pieces = (piece for piece in pieces_of(report.answer) if piece.kind != "code")
    return "\n".join(without_markers(piece.text) for piece in pieces if not piece.text.startswith(labels))


def _meant(messages: list[ThreadMessage], our_answer: str) -> tuple[str, list[Attachment]]:
    """The nearest earlier message that states something. Then an app's reply will do, and last the thread's first."""
    for by_other_app in (False, True):
        for message in reversed(messages):
            if message.ours and our_answer:
                return our_answer, []
            if not message.ours and message.by_other_app == by_other_app and _states_something(message):
                return "" if message.to_us else message.words, [*message.shared, *message.files]
    first = next((message for message in messages if not (message.ours or message.to_us)), None)
    return (first.words, [*first.shared, *first.files]) if first else ("", [])


def _states_something(message: ThreadMessage) -> bool:
    if message.shared or not all(map(is_media, message.files)):
        return True
    return not message.to_us and len(message.words) >= SHORTEST_MATERIAL and is_checkable(message.words)
