"""The buttons and the menu on progress and answers, and the commands that do the same."""

import asyncio
from dataclasses import dataclass
from typing import cast

from agent.reading.guard import INTERNAL_RULE
from agent.report import LIMIT_ENDINGS
from agent.request import Intent
from agent.research.privacy.reports import quotes_internal, quotes_library
from agent.text.messages import translatable, translate
from bot.engine.questions import Questions
from bot.export import BINARY, Format, export_report
from bot.export.plain_text import text_to_copy
from bot.slack import blocks
from bot.slack.blocks import Message, actions
from bot.slack.context.situation import Conversation, thread_meant
from bot.slack.events import Clicked, Interaction, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply, reply_privately
from bot.slack.parsing.commands import Command
from bot.slack.workspace.workspace import Workspace
from storage import QUEUE, Database, Question, Run, VoteStore

VOTES = (actions.THUMBS_UP, actions.THUMBS_DOWN)
MENUS = (actions.MENU, actions.EXPORT)
GONE = translatable("I no longer have that research: it was forgotten or has expired. Ask again and I'll redo it.")
NOT_YOURS = translatable("Only the person who asked, or an admin, can stop this.")
ALREADY_HERE = translatable("That is already in this thread.")


@dataclass(frozen=True)
class AnswerActions:
    ACTIONS = (actions.STOP, actions.ALL_EVIDENCE, actions.CONTINUE, actions.RESEARCH, actions.WAIT, *MENUS, *VOTES)

    database: Database
    questions: Questions
    workspace: Workspace
    outbox: Outbox

    async def on_click(self, click: Clicked) -> None:
        is_menu = click.action in MENUS
        choice, run_id = actions.parse_menu(click.value) if is_menu else (click.action, click.value)
        run = await self.questions.runs.get(run_id)
        if run is None or run.question.channel != click.channel:
            await reply_privately(self.outbox, click, translate(GONE))
            return
        click.thread_ts = run.question.thread_ts
        if choice == actions.STOP:
            if not await self._may_stop(click.user, run):
                await reply_privately(self.outbox, click, translate(NOT_YOURS))
            elif not await self.questions.stop(run.id):
                await reply_privately(self.outbox, click, translate("That research has already finished."))
        elif run.report is None:
            await reply_privately(self.outbox, click, translate("That research is still under way."))
        elif choice in VOTES:
            await self._vote(click, run, up=choice == actions.THUMBS_UP)
        elif choice == actions.CONTINUE:
            await self._continue_run(click, run)
        elif choice == actions.RESEARCH:
            await self._ask_once(click, "research", run, _standalone(run))
        elif choice == actions.WAIT:
            await self._ask_once(click, "wait", run, run.question, deferred=True)
        elif choice == "dig_deeper":
            await self._dig_deeper(click, run)
        elif await refuse_internal(self.outbox, self.workspace, click, run):
            return
        elif choice == actions.ALL_EVIDENCE:
            await self._show(click, f"evidence:{run.id}", blocks.render_evidence(run.report))
        elif choice == "trace":
            await self._show(click, f"trace:{run.id}", blocks.render_trace(await self.questions.runs.trace(run.id)))
        elif choice == "copy":
            await self._show(click, f"copy:{run.id}", blocks.render_text_to_copy(text_to_copy(run.report)))
        else:
            await self._export(click, run, cast(Format, choice.removeprefix("export_")))

    async def on_stop(self, said: Said) -> None:
        """In a thread, its work; elsewhere, this person's work in the channel. Each stopped run reports by itself."""
        if said.in_thread:
            runs = await self.questions.runs.unfinished(said.channel, said.thread_ts or "")
        else:
            mine = await self.questions.runs.recent(said.user, limit=50)
            runs = [run for run in mine if run.status != "done" and run.question.channel == said.channel]
        allowed = [run for run in runs if await self._may_stop(said.user, run)]
        # Together, so that a queued follow-up cannot start in the gap.
        async with self.database.write(QUEUE, urgent=True):
            stopped = [await self.questions.stop(run.id) for run in allowed]
        if not any(stopped):
            await reply(
                self.outbox,
                said,
                translate(NOT_YOURS) if runs and not allowed else translate("There is nothing to stop."),
            )
        elif not said.in_thread:
            await reply(self.outbox, said, translate("Stopped. What I had found is in the question's thread."))

    async def on_export(self, said: Said, format: Format, talk: Conversation) -> None:
        run = talk.source_of(talk.answer) if talk.answer and format in ("csv", "xlsx") else talk.answer
        if not run:
            waits = translate("I'm still on it. Say that again once the answer is here.")
            await reply(
                self.outbox, said, waits if talk.working else translate("There is no answer here to export yet.")
            )
        elif not await refuse_internal(self.outbox, self.workspace, said, run):
            await self._export(said, run, format)

    async def on_further(self, said: Said, command: Command) -> None:
        thread_ts = await thread_meant(self.database, said)
        latest = await self.questions.runs.thread(said.channel, thread_ts, limit=1) if thread_ts else []
        if not latest:
            await reply(
                self.outbox, said, translate("Say that in the thread of the answer that I should take further.")
            )
        elif latest[0].report is None:
            await reply(self.outbox, said, translate("I'm still on it. Say that again once the answer is here."))
        elif command.name == "continue":
            await self._continue_run(said, latest[0])
        else:
            await self._dig_deeper(said, latest[0])

    async def _may_stop(self, user: str, run: Run) -> bool:
        asker = run.question.user
        return user == asker or (await self.workspace.rights(user, run.question.channel)).may_end(asker)

    async def _continue_run(self, event: Interaction, run: Run) -> None:
        if run.report is None or run.report.stop_reason not in LIMIT_ENDINGS:
            await reply(
                self.outbox, event, translate("No limit cut that answer short. Say `dig deeper` for a fuller report.")
            )
            return
        # Research continues from the thread's last report, so an older question is asked afresh.
        (last,) = await self.questions.runs.thread(run.question.channel, run.question.thread_ts, limit=1)
        is_last = last.id == run.id
        question = run.question.model_copy(update={"task": "continue"}) if is_last else _standalone(run)
        await self._ask_once(event, "continue", run, question)

    async def _dig_deeper(self, event: Interaction, run: Run) -> None:
        if run.report and run.report.purpose == "recall" and not run.report.standalone_question:
            await reply(
                self.outbox,
                event,
                translate("What shall I research? Put the question after the depth: `deep: your question`."),
            )
            return
        await self._ask_once(event, "deeper", run, _standalone(run).model_copy(update={"depth": "deep"}))

    async def _ask_once(
        self, event: Interaction, purpose: str, run: Run, question: Question, *, deferred: bool = False
    ) -> None:
        """A double click, or two people's clicks, start one run. One that was refused can be tried again."""
        if await refuse_internal(self.outbox, self.workspace, event, run):
            return
        anew = {"user": event.user, "ts": f"{purpose}:{run.id}", "repeats": None, "held_decision": None}
        question = question.model_copy(update=anew)
        if await self.questions.submit(question, deferred=deferred, click=event.key) == "duplicate":
            await reply(self.outbox, event, translate("I have already taken that up, further down in this thread."))

    async def _vote(self, click: Clicked, run: Run, up: bool) -> None:
        await VoteStore(self.database).cast(run.id, click.user, up)
        down = translate(
            "Thanks, your 👎 is noted for the admins. Tell me what was wrong in this thread: I'll keep that with your "
            "vote, and look again."
        )
        await reply_privately(self.outbox, click, translate("Thanks, your 👍 is noted for the admins.") if up else down)

    async def _unused_key(self, click: Interaction, key: str) -> str | None:
        """None, with a reply, when the thread already has it. A failed delivery is tried anew."""
        earlier = await self.outbox.delivery_of(key)
        if earlier and earlier.delivered:
            await reply_privately(self.outbox, click, translate(ALREADY_HERE))
            return None
        return f"{key}:{click.key}" if earlier else key

    async def _show(self, click: Clicked, key: str, messages: list[Message]) -> None:
        if unused := await self._unused_key(click, key):
            async with self.database.write():
                for number, message in enumerate(messages):
                    part = f"{unused}:{number}" if number else unused
                    await self.outbox.post(part, click.channel, message, click.thread_ts)

    async def _export(self, click: Interaction, run: Run, format: Format) -> None:
        assert run.report
        if key := await self._unused_key(click, f"export:{run.id}:{format}"):
            filename, data = await asyncio.to_thread(export_report, run.report, format)
            # If Slack refuses the file, its text is posted, but only once. A web page's source would help nobody.
            text, posted = "", await self.outbox.delivery_of(f"export:{run.id}:{format}:instead")
            if not (posted and posted.delivered):
                is_readable = format not in ("html", *BINARY)
                readable = data if is_readable else (await asyncio.to_thread(export_report, run.report, "md"))[1]
                text = readable.decode("utf-8-sig")
            await self.outbox.upload(key, click.channel, click.thread_ts, filename, data, text)


async def refuse_internal(outbox: Outbox, workspace: Workspace, event: Interaction, run: Run) -> bool:
    """True, with a reply, if the run quotes internal pages or a library that is closed to this person here."""
    if (
        run.report
        and quotes_library(run.report)
        and not await workspace.reads_library(event.user, run.question.channel)
    ):
        await reply(outbox, event, translate("That answer quotes the team's library, which is not open to you here."))
        return True
    if run.report is None or not quotes_internal(run.report, workspace.is_internal):
        return False
    if await workspace.reads_internal_pages(event.user, run.question.channel):
        return False
    await reply(outbox, event, translate("I cannot take that answer further: {rule}.", rule=translate(INTERNAL_RULE)))
    return True


def _standalone(run: Run) -> Question:
    question, report = run.question.model_copy(update={"intent": Intent(kind="question")}), run.report
    if report and report.purpose == "audit":  # It is redone, since research would search for its words.
        return question.model_copy(
            update={"intent": Intent(kind="challenge")} if question.task == "question" else {"task": "audit"}
        )
    if report and report.claims:
        claims = [checked.claim for checked in report.claims]
        rechecked = {"text": "\n".join(claims), "claims": claims, "is_private": report.private}
        return question.model_copy(update={"task": "fact_check"} | (rechecked if report.purpose == "challenge" else {}))
    if not report or report.standalone_question in ("", question.text):
        return question.model_copy(update={"task": "question"})
    reworded = {"task": "question", "text": report.standalone_question, "is_private": report.private}
    return question.model_copy(update=reworded)
