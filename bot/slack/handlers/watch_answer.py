"""The button that watches an answer."""

import asyncio
from dataclasses import dataclass

from agent import Researcher
from agent.digests.subject import Subject
from agent.request import Request
from agent.research.privacy.gate import with_private_marks
from bot.slack.blocks import actions
from bot.slack.blocks.watches import ALLOW, render_permission
from bot.slack.context.prepare import recall_thread
from bot.slack.events import Clicked
from bot.slack.handlers.answer_actions import GONE, refuse_internal
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply_privately
from bot.slack.workspace.workspace import Workspace
from bot.watches.answers import asked_again, is_attached, watched_part
from bot.watches.errors import WatchError
from bot.watches.schedule import PartialSchedule, Schedule
from bot.watches.watch import WatchSpec
from storage import Database, Run, RunStore


@dataclass(frozen=True)
class WatchAnswer:
    ACTIONS = (actions.WATCH_ANSWER, ALLOW)

    database: Database
    commands: WatchCommands
    researcher: Researcher
    workspace: Workspace
    outbox: Outbox

    async def on_click(self, click: Clicked) -> None:
        run = await RunStore(self.database).get(click.value)
        if run is None or run.report is None or run.question.channel != click.channel:
            raise WatchError(GONE)
        if run.report.status == "unresearched":
            raise WatchError("That answer did not come from research, so new evidence cannot change it.")
        click.thread_ts = run.question.thread_ts
        if await refuse_internal(self.outbox, self.workspace, click, run):
            return
        is_internal = self.workspace.is_internal
        report = with_private_marks(run.report, is_internal).model_copy(update={"id": run.id})
        if report.evidence and all(is_attached(row, is_internal) for row in report.evidence):
            raise WatchError("That answer comes only from what was attached or forwarded, which I cannot check again.")
        if report.private and not await self._may_search(click, run):
            return
        spec = WatchSpec(
            subject=Subject(topic=report.standalone_question or report.question),
            schedule=Schedule(zone=(await self.workspace.person(click.user)).timezone),
            thread_ts=run.question.thread_ts,
            answered_at=run.finished_at,
            allowed=asked_again(report) if report.private else [],
        )
        confirmation = await self.commands.create(click, spec, PartialSchedule(), watched_part(report, is_internal))
        await self.outbox.post(f"reply:{click.key}", click.channel, confirmation, spec.thread_ts)

    async def _may_search(self, click: Clicked, run: Run) -> bool:
        """Whether the question passes the privacy gate, or its asker has now allowed it. If not, they are asked."""
        assert run.report
        queries, request = asked_again(run.report), Request(question="")
        await recall_thread(self.database, run, request)
        request.history.append(run.report)  # It may be older than the reports that a thread recalls.
        details = await asyncio.to_thread(self.researcher.withheld_from, "\n".join(queries), request)
        if details and click.user != run.question.user:
            raise WatchError("That watch would search for private details, which only the person who asked can allow.")
        if details and click.action != ALLOW:
            await reply_privately(self.outbox, click, render_permission(queries, details, run.id))
            return False
        return True
