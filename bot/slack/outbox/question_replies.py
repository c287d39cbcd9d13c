"""The two replies that every question gets: one for progress, changed in place, and one for the outcome."""

import structlog

from agent.host import Progress
from agent.report import Report
from agent.text.messages import translate
from bot.slack import blocks
from bot.slack.outbox.outbox import Outbox
from storage import Priority, Question, QueueEntry, Run

log = structlog.get_logger()


class SlackReplies:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    async def announce(self, entry: QueueEntry, waiting: str | None) -> None:
        message = blocks.render_progress(None, entry.id, waiting)
        await self._outbox.show(f"progress:{entry.id}", entry.channel, entry.thread_ts, message)

    async def progress(self, run: Run, progress: Progress) -> None:
        message = blocks.render_progress(progress, run.id)
        await self._outbox.show(f"progress:{run.id}", run.question.channel, run.question.thread_ts, message)

    async def post_outcome(self, run: Run, report: Report) -> None:
        try:
            parts, done = blocks.render_outcome(report, run.id), blocks.render_progress_done(report)
        except Exception:
            log.exception("answer_not_rendered", run=run.id)
            parts = [
                blocks.render_notice(
                    [report.answer + "\n\n" + translate("I could not lay out the evidence for this answer.")]
                )
            ]
            done = blocks.render_notice(translate("Finished."))
        await self._outbox.close(f"progress:{run.id}", done)
        channel, thread_ts = run.question.channel, run.question.thread_ts
        only_asks = report.held and report.stop_reason == "needs_permission"
        for number, part in enumerate([] if only_asks else parts):
            await self._outbox.post(f"answer:{run.id}:{number}", channel, part, thread_ts, Priority.ANSWER)
        if report.held:
            held = blocks.render_held(report, run.id)
            await self._outbox.post(f"answer:{run.id}:held", channel, held, thread_ts, Priority.ANSWER)

    async def refuse(self, key: str, question: Question, text: str) -> None:
        await self._outbox.post(f"refusal:{key}", question.channel, blocks.render_notice(text), question.thread_ts)

    async def withdraw(self, run_id: str, text: str) -> None:
        await self._outbox.close(f"progress:{run_id}", blocks.render_notice(text))
        await self._outbox.store.cancel(f"answer:{run_id}:")
