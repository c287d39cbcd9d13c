"""Gathers what a fact check is to check, and says what of it had to be left out."""

import asyncio
from dataclasses import dataclass, field, replace

from agent.intent.claims import split_claims
from agent.request import MAX_QUESTION
from agent.research.privacy.gate import with_marks
from agent.text.strings import addresses_in, without_markers
from bot.presentation.text import one_line
from bot.service import Service
from bot.slack.attachments import Attachment, is_media, listed, read_attachments
from bot.slack.discussion import Remark, read_thread
from bot.slack.events import Picked, Said, Shared

# Shorter replies are mostly reactions ("no way!") to the message that is really meant.
SHORTEST_MATERIAL = 30
USE_THE_SHORTCUT = "So I can't tell which message you mean. Pick “Fact-check this” from its ⋮ menu."


@dataclass(frozen=True)
class Material:
    text: str
    notes: list[str] = field(default_factory=list)
    is_typed: bool = False
    """The asker wrote it to Footnote."""
    is_private: bool = False
    """Wherever it was said: it holds a file, a forwarded message, or an answer that was made from private text."""


def is_checkable(text: str) -> bool:
    opening = text[:MAX_QUESTION]
    return bool(split_claims(opening) or addresses_in(opening))


async def material_for(service: Service, said: Said, typed: str) -> Material:
    """What the person typed, else what they attached, else the message above."""
    attached = said.details.attachments
    if typed and not attached:
        return Material(typed, is_typed=True)
    if is_checkable(typed):
        note = f"I am checking what you typed, not {listed(attached)}. For that, send it with only “is this true?”."
        return Material(typed, [note], is_typed=True)
    if attached or not said.in_thread:
        return await message_material(service, "", attached)
    assert said.ts and said.thread_ts
    thread = await read_thread(service, said.channel, said.thread_ts, before=said.ts)
    if thread.gap:
        return Material("", [thread.gap, USE_THE_SHORTCUT])
    history = await service.runs.history(said.channel, said.thread_ts, limit=1)
    has_answer = history and history[0].evidence and not history[0].claims
    our_answer = without_markers(history[0].answer) if has_answer else ""
    words, attached = await asyncio.to_thread(_meant, thread.remarks, our_answer)
    material = await message_material(service, words, attached)
    if our_answer and words == our_answer and with_marks(history[0], service.researcher.reader.is_internal).private:
        return replace(material, is_private=True)
    return material


async def picked_material(service: Service, picked: Picked) -> Material:
    """Of Footnote's own answer, only the answer's sentences."""
    runs = await service.runs.thread(picked.channel, picked.thread_ts or "") if picked.our_ts else []
    text, is_private = picked.text, False
    for run in runs:
        if run.report:
            is_private |= with_marks(run.report, service.researcher.reader.is_internal).private
            posted = await service.outbox.outcome(f"answer:{run.id}:0")
            text = without_markers(run.report.answer) if posted and posted.ts == picked.our_ts else text
    material = await message_material(service, text, picked.details.attachments if text == picked.text else [])
    return replace(material, is_private=material.is_private or is_private)


async def message_material(service: Service, words: str, attached: list[Attachment]) -> Material:
    pages, notes = await read_attachments(service, attached)
    kept: list[str] = []
    room = MAX_QUESTION
    for name, text in [("the message", words), *((one_line(page.title, 60), page.text) for page in pages)]:
        opening = _opening(text, room)
        if len(opening) < len(text):
            part = f"the first {len(opening):,} of the {len(text):,} characters" if opening else "none"
            notes.append(f"A fact check takes {MAX_QUESTION:,} characters, so I am checking {part} of {name}.")
            room = 0
        if opening:
            kept.append(opening)
            room = max(0, room - len(opening) - 1)
    is_apps_own = all(isinstance(part, Shared) and part.kind == "card" for part in attached)
    return Material("\n".join(kept), notes, is_private=bool(pages) and not is_apps_own)


def _opening(text: str, most: int) -> str:
    """Up to the end of a sentence or a line, since half a claim may say something else."""
    if len(text) <= most:
        return text
    end = max(text.rfind(mark, 0, most) for mark in ("\n", ". ", "。"))
    return text[: end + 1 if end > 0 else most].rstrip()


def _meant(remarks: list[Remark], our_answer: str) -> tuple[str, list[Attachment]]:
    """The nearest earlier message that states something. Then an app's reply will do, and last the thread's first."""
    for asides in (False, True):
        for remark in reversed(remarks):
            if remark.ours and our_answer:
                return our_answer, []
            if not remark.ours and remark.aside == asides and _states_something(remark):
                return "" if remark.to_us else remark.words, [*remark.shared, *remark.files]
    first = next((remark for remark in remarks if not (remark.ours or remark.to_us)), None)
    return (first.words, [*first.shared, *first.files]) if first else ("", [])


def _states_something(remark: Remark) -> bool:
    if remark.shared or not all(map(is_media, remark.files)):
        return True
    return not remark.to_us and len(remark.words) >= SHORTEST_MATERIAL and is_checkable(remark.words)
