"""Starts the audit of a file, a link, a canvas or a message. Nothing is searched for, so nothing needs confirming."""

from dataclasses import dataclass

from agent.text.messages import current_language, translatable, translate
from bot.engine.questions import Questions
from bot.presentation.text import one_line
from bot.slack import blocks
from bot.slack.context.audit_material import documents_meant
from bot.slack.events import Details, File, QuotedText, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply
from bot.slack.workspace.workspace import Workspace
from storage import Question

WHICH_DOCUMENT = translatable(
    "Which document shall I audit? Write `audit this` with a file, a link or a canvas, or in the thread of a message."
)


@dataclass(frozen=True)
class Audits:
    questions: Questions
    workspace: Workspace
    outbox: Outbox

    async def on_said(self, said: Said, typed: str) -> None:
        assert said.ts and said.thread_ts
        meant = await documents_meant(self.workspace, said, typed)
        if not meant.found:
            await reply(self.outbox, said, "\n".join(meant.notes) or translate(WHICH_DOCUMENT))
            return
        document, notes = meant.found[0], list(meant.notes)
        name, *others = (one if isinstance(one, str) else one.name for one in meant.found)
        if others:
            left_out = one_line(", ".join(others), 300)
            notes.append(translate("I audit one document at a time, so I left out {left_out}.", left_out=left_out))
        if notes:
            await self.outbox.post(
                f"unread:{said.key}", said.channel, blocks.render_notice(["\n".join(notes)]), said.thread_ts
            )
        details = Details(
            files=[document] if isinstance(document, File) else [],
            shared=[document] if isinstance(document, QuotedText) else [],
        )
        question = Question(
            channel=said.channel,
            thread_ts=said.thread_ts,
            ts=said.ts,
            user=said.user,
            text=name,
            is_private=not isinstance(document, str) or document not in said.text,
            task="audit",
            depth="deep",
            language=current_language(),
            details=details.model_dump(),
        )
        await self.questions.submit(question)
