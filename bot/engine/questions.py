"""What can happen to a question. Each change is one transaction together with the replies that it causes."""

import asyncio
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

import structlog

from agent.report import Report
from bot.engine import metrics
from bot.engine.replies import Replies
from bot.presentation.text import one_line
from storage import Question, Run
from storage.queue import QUEUE
from storage.runs import run_id_for, storable

if TYPE_CHECKING:
    from bot.service import Service

log = structlog.get_logger()

Admission = Literal["accepted", "duplicate", "queue_full", "too_many"]

FORGOTTEN = "Stopped, because I was asked to forget this thread."
QUEUE_FULL = "Sorry, I have more questions waiting than I can take right now. Please ask again in a few minutes."
TOO_MANY = "Sorry, you have reached this channel's limit of {limit} an hour for each person. Please ask again later."


def stopped_report(run: Run) -> Report:
    answer = "Stopped before I had found anything."
    return Report(id=run.id, question=run.question.text, status="not_found", answer=answer, stop_reason="stopped")


def unfunded_report(run: Run) -> Report:
    answer = "I waited a month for budget and none came, so I have given this up. An admin can raise the limits."
    return Report(id=run.id, question=run.question.text, status="failed", answer=answer, stop_reason="budget_spent")


def failure_report(run: Run) -> Report:
    answer = (
        "Sorry, something went wrong on my side and I could not finish. Please ask again. "
        f"If it keeps happening, whoever runs Footnote can find run {run.id} in the log."
    )
    return Report(id=run.id, question=run.question.text, status="failed", answer=answer, stop_reason="error")


def _noting_late(report: Report, remarks: list[str]) -> Report:
    """Each remark was promised a hearing, so the asker is told of those that the answer could not take in."""
    late = [remark for remark in remarks if remark not in report.steered_by]
    if not late or report.status == "failed" or report.stop_reason == "stopped":
        return report
    quoted = ", ".join(f"“{one_line(remark, 80)}”" for remark in late[:3])
    note = f"{quoted} came too late for this answer. Say it again and I'll follow up."
    return report.model_copy(update={"notes": [*report.notes, note]})


class Questions:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self.replies = Replies(service.outbox)
        self.changed = asyncio.Event()

    async def submit(self, question: Question, per_hour: int | None = None, *, deferred: bool = False) -> Admission:
        """Record a question once, however often it is delivered. Any reply, a refusal too, follows by itself.

        `per_hour` limits the asker in this channel. A deferred question waits until there is budget for it.
        """
        service, now = self._service, self._service.clock()
        receipt, asker = f"question:{question.run_id}", f"{question.channel}:{question.user}"
        async with service.database.write(QUEUE):
            if not await service.receipts.first_time(receipt, now, asker):
                return "duplicate"
            admission: Admission = "accepted"
            everywhere, here = await service.queue.waiting(question.channel)
            if everywhere >= service.settings.queue_size or here >= service.settings.channel_queue_size:
                admission = "queue_full"
                await self.replies.refuse(question, QUEUE_FULL)
            elif per_hour is not None and await service.receipts.count(asker, now - timedelta(hours=1)) > per_hour:
                admission = "too_many"
                limit = "1 question" if per_hour == 1 else f"{per_hour} questions"
                await self.replies.refuse(question, TOO_MANY.format(limit=limit))
            if admission == "accepted":
                await service.runs.add(question, now, "deferred" if deferred else "queued")
                service.database.after_commit(self.changed.set)
            else:
                await service.receipts.discount(receipt)
        metrics.QUESTIONS.labels(admission).inc()
        log.info("question", run=question.run_id, channel=question.channel, admission=admission)
        return admission

    async def finish(self, run: Run, report: Report) -> None:
        """Store the outcome and send it, unless the run already has one, started over or was forgotten."""
        service, now = self._service, self._service.clock()
        async with service.database.write(QUEUE):
            report = _noting_late(report, await service.runs.steering(run.id))
            if not await service.runs.finish(run, report, now):
                return
            await service.ledger.count_run(run.question.channel, report.usage.searches, now)
            await self.replies.outcome(run, report)
            service.database.after_commit(self.changed.set)
        metrics.RUNS.labels(report.status).inc()
        metrics.RUN_SECONDS.observe((now - run.created_at).total_seconds())
        log.info("run_finished", run=run.id, status=report.status, stop_reason=report.stop_reason)

    async def stop(self, run_id: str) -> bool:
        """A running run ends with what it has found, a waiting one at once. False when it is already over."""
        service = self._service
        async with service.database.write(QUEUE, urgent=True):
            run = await service.runs.get(run_id)
            if run is None or run.status == "done":
                return False
            if run.status == "running":
                await service.queue.request_stop(run_id)
                service.database.after_commit(self.changed.set)
            else:
                await self.finish(run, stopped_report(run))
        return True

    async def edit(self, channel: str, ts: str, text: str) -> bool:
        """Research the new wording instead. False when nothing changed or the question is already answered."""
        service = self._service
        async with service.database.write(QUEUE, urgent=True):
            run = await service.runs.get(run_id_for(channel, ts))
            if run is None or run.status == "done" or run.stop_requested or run.question.text == storable(text):
                return False
            await service.queue.reword(run.question.model_copy(update={"text": storable(text)}))
            if run.status == "running":
                await service.queue.start_over(run.id, run.attempt)
                service.database.after_commit(self.changed.set)
        return True

    async def withdraw(self, channel: str, ts: str, text: str = "The question was deleted, so I stopped.") -> None:
        """End a question's work unanswered, and keep nothing of it. `text` takes the place of its progress."""
        service, run_id = self._service, run_id_for(channel, ts)
        async with service.database.write(QUEUE, urgent=True):
            await service.erasure.delete_steering(channel, ts)
            for gone in await service.erasure.delete_question(run_id):
                await self.replies.withdraw(gone, text)
            service.database.after_commit(self.changed.set)

    async def forget(self, channel: str, thread_ts: str) -> None:
        """Delete all that is stored about a thread, and end its work."""
        service = self._service
        async with service.database.write(QUEUE, urgent=True):
            for run in await service.runs.unfinished(channel, thread_ts):
                await self.replies.withdraw(run.id, FORGOTTEN)
            await service.outbox.store.forget(channel, thread_ts)
            await service.erasure.forget_thread(channel, thread_ts)
            service.database.after_commit(self.changed.set)
