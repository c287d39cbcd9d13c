"""Watches an answer or a comparison, on its button or on a request in its thread."""

import asyncio
from dataclasses import dataclass

from pydantic import BaseModel

from agent import Researcher
from agent.digests.figures.condition import Condition
from agent.digests.subject import MAX_TOPIC, Followed, Subject
from agent.evidence.reliability import in_library
from agent.report import ATTACHED, Report, question_of
from agent.request import Request
from agent.research.privacy.reports import with_private_marks
from agent.text import shortened
from agent.text.messages import current_language, translate
from bot.presentation.evidence_rows import BACKGROUND
from bot.slack.blocks import actions
from bot.slack.blocks.watches import ACCEPT, ALLOW, render_answer_offer, render_permission
from bot.slack.context.prepare import recall_thread
from bot.slack.events import Clicked, Interaction
from bot.slack.handlers.answer_actions import GONE, refuse_internal
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply, reply_privately
from bot.slack.workspace.workspace import Workspace
from bot.watches.answers import asked_again, is_attached, watched_part
from bot.watches.cells import cells_named
from bot.watches.errors import WatchError
from bot.watches.schedule import PartialSchedule
from bot.watches.watch import WatchSpec, usual_schedule
from storage import Database, Run, RunStore


class AnswerWatch(BaseModel):
    """What somebody wants watched of an answer. An offer's button carries it."""

    run_id: str
    requested: PartialSchedule = PartialSchedule()
    condition: Condition | None = None
    cells: str = ""
    """Words that name a comparison's rows or columns. The condition's own count too."""
    language: str = ""

    @property
    def button_value(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


@dataclass(frozen=True)
class WatchAnswer:
    ACTIONS = (actions.WATCH_ANSWER, ACCEPT, ALLOW)

    database: Database
    commands: WatchCommands
    researcher: Researcher
    workspace: Workspace
    outbox: Outbox

    async def on_click(self, click: Clicked) -> None:
        is_whole = not click.value.startswith("{")
        wanted = AnswerWatch(run_id=click.value) if is_whole else AnswerWatch.model_validate_json(click.value)
        await self.on_request(click, wanted, offer=False)

    async def on_request(self, event: Interaction, wanted: AnswerWatch, *, offer: bool) -> None:
        """With `offer` it only says what would be watched and when, over a button that creates it."""
        run = await self._run_meant(wanted.run_id)
        if run is None or run.report is None or run.question.channel != event.channel:
            raise WatchError(translate(GONE))
        if run.report.status == "unresearched":
            raise WatchError(translate("That answer did not come from research, so new evidence cannot change it."))
        if (run.report.earlier and run.report.purpose != "research") or run.report.purpose == "recall":
            raise WatchError(translate("That only recalls earlier answers. Watch one of them, in its own thread."))
        if len(wanted.cells) > MAX_TOPIC:
            raise WatchError(translate("Those are too many words. Keep them within {most} characters.", most=MAX_TOPIC))
        event.thread_ts = run.question.thread_ts
        if await refuse_internal(self.outbox, self.workspace, event, run):
            return
        is_internal = self.workspace.is_internal
        report = with_private_marks(run.report, is_internal).model_copy(update={"id": run.id})
        cited = [row for row in report.evidence if BACKGROUND not in row.labels]
        if cited and all(map(in_library, cited)):
            raise WatchError(translate("That answer comes only from the team's library, which watches do not search."))
        if report.document and not any(claim.cited for claim in report.claims):
            raise WatchError(translate("The document cites no source that I can open."))
        if report.evidence and not report.document and all(is_attached(row, is_internal) for row in report.evidence):
            raise WatchError(
                translate("That answer comes only from what was attached or forwarded, which I cannot check again.")
            )

        wanted = wanted.model_copy(update={"language": wanted.language or current_language()})
        subject, zone = _subject(report, wanted), (await self.workspace.person(event.user)).timezone
        spec = WatchSpec(
            subject=subject,
            schedule=wanted.requested.applied_to(usual_schedule(subject, zone)),
            thread_ts=run.question.thread_ts,
            answered_at=run.finished_at,
            allowed=asked_again(report) if report.private and not report.document else [],
            language=wanted.language,
            is_comparison=report.matrix is not None,
        )
        if offer:
            result = await self.commands.watches.outcome_of(event.channel, spec, wanted.requested)
            # Whoever presses the button may be in another time zone than the offer names.
            wanted.requested = wanted.requested.model_copy(update={"zone": result.schedule.zone})
            await reply(self.outbox, event, render_answer_offer(result, wanted.button_value))
        elif report.document or not report.private or await self._may_search(event, run, wanted):
            confirmation = await self.commands.create(
                event, spec, wanted.requested, report if report.document else watched_part(report, is_internal)
            )
            await self.outbox.post(f"reply:{event.key}", event.channel, confirmation, spec.thread_ts)

    async def _run_meant(self, run_id: str) -> Run | None:
        """For some of an audit's findings told again, the audit."""
        runs = RunStore(self.database)
        run = await runs.get(run_id)
        if not (run and run.report and run.report.from_audits == "all" and not run.report.earlier):
            return run
        thread = await runs.thread(run.question.channel, run.question.thread_ts, limit=None)
        audits = (one for one in reversed(thread) if one.number < run.number and one.report and one.report.document)
        return next(audits, None)

    async def _may_search(self, event: Interaction, run: Run, wanted: AnswerWatch) -> bool:
        """Whether the question passes the privacy gate, or its asker has now allowed it. If not, they are asked."""
        assert run.report
        queries, request = asked_again(run.report), Request(question="")
        await recall_thread(self.database, run, request)
        request.history.append(run.report)  # It may be older than the reports that a thread recalls.
        details = await asyncio.to_thread(self.researcher.withheld_from, "\n".join(queries), request)
        if details and event.user != run.question.user:
            raise WatchError(
                translate("That watch would search for private details, which only the person who asked can allow.")
            )
        if details and not (isinstance(event, Clicked) and event.action == ALLOW):
            await reply_privately(self.outbox, event, render_permission(queries, details, wanted.button_value))
            return False
        return True


def _subject(report: Report, wanted: AnswerWatch) -> Subject:
    if document := report.document:
        followed = [] if ATTACHED in document.labels else [Followed(kind="address", name=document.url)]
        return Subject(topic="" if followed else shortened(document.title, MAX_TOPIC), followed=followed, audit=True)
    subject, condition = Subject(topic=question_of(report)), wanted.condition
    if report.matrix:
        words = f"{wanted.cells} {condition.figure if condition else ''}".strip()
        subject.rows, subject.columns = cells_named(report.matrix, words)
        condition = condition and condition.model_copy(update={"figure": ""})
    subject.condition = condition if condition and not condition.is_any_change else None
    return subject
