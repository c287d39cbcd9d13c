"""Admits, stops and finishes questions. Each change is one transaction together with the replies that it causes."""

import asyncio
from datetime import timedelta
from typing import Literal

import structlog

from agent.report import Report, Status, StopReason
from agent.text.messages import current_language, in_language, translatable, translate, translate_count
from bot.engine import metrics
from bot.engine.host import with_late_steering
from bot.engine.memory import without_forgotten
from bot.engine.options import EngineOptions
from bot.engine.replies import Replies
from bot.policy.channels import Policies
from bot.policy.hourly import exceeded_limit, hourly_counter
from storage import QUEUE, Database, Ledger, Question, Receipts, Run, RunQueue, RunStore, month_of

log = structlog.get_logger()

Admission = Literal["accepted", "duplicate", "queue_full", "too_many"]

LONGEST_WAIT = timedelta(days=32)
QUEUE_FULL = translatable(
    "Sorry, I have more questions waiting than I can take right now. Please ask again in a few minutes."
)


def _too_many(limit: int) -> str:
    questions = translate_count(limit, "{count:,} question", "{count:,} questions")
    return translate(
        "Sorry, you have reached this channel's limit of {questions} an hour for each person. Please ask again later.",
        questions=questions,
    )


def _ended(run: Run, status: Status, answer: str, reason: StopReason) -> Report:
    return Report(
        id=run.id,
        question=run.question.text,
        status=status,
        answer=answer,
        stop_reason=reason,
        language=current_language(),
    )


def stopped_report(run: Run) -> Report:
    with in_language(run.question.language):
        answer = translate("Stopped before I had found anything.")
        return _ended(run, "not_found", answer, "stopped")


def _unfunded_report(run: Run) -> Report:
    with in_language(run.question.language):
        answer = translate(
            "I waited a month for budget and none came, so I have given this up. An admin can raise the limits."
        )
        return _ended(run, "failed", answer, "budget_spent")


def failure_report(run: Run) -> Report:
    with in_language(run.question.language):
        answer = translate(
            "Sorry, something went wrong on my side and I could not finish. Please ask again. If it keeps happening, "
            "whoever runs Footnote can find run {id} in the log.",
            id=run.id,
        )
        return _ended(run, "failed", answer, "error")


class Questions:
    def __init__(self, database: Database, policies: Policies, replies: Replies, options: EngineOptions) -> None:
        self.database, self.policies, self.replies, self.options = database, policies, replies, options
        self.runs, self.queue = RunStore(database), RunQueue(database)
        self.changed = asyncio.Event()

    async def submit(self, question: Question, *, deferred: bool = False, click: str = "") -> Admission:
        """Queue a question once, if the queue and the asker's hourly limit have room. The dispatcher then starts it.

        A refusal is sent to the asker. A deferred question waits until there is budget for it.
        `click` is the key of the event, for a question that another click may ask again after a refusal.
        """
        receipts, receipt = Receipts(self.database), f"question:{question.run_id}"
        async with self.database.write(QUEUE):
            if not await receipts.first_time(receipt, hourly_counter(question.channel, question.user)):
                return "duplicate"
            admission: Admission = "accepted"
            everywhere, here = await self.queue.waiting(question.channel)
            if everywhere >= self.options.queue_size or here >= self.options.channel_queue_size:
                admission, why = "queue_full", translate(QUEUE_FULL)
            elif limit := await exceeded_limit(self.policies, question.channel, question.user):
                admission, why = "too_many", _too_many(limit)
            if admission == "accepted":
                await self.runs.add(question, self.database.clock(), "deferred" if deferred else "queued")
                self.database.after_commit(self.changed.set)
            else:
                await self.replies.refuse(click or question.run_id, question, why)
                await (receipts.remove if click else receipts.uncount)(receipt)
        metrics.QUESTIONS.labels(admission).inc()
        log.info("question", run=question.run_id, channel=question.channel, admission=admission)
        return admission

    async def finish(self, run: Run, report: Report) -> None:
        """Store the outcome with its reply, unless the run already has one, started over or was forgotten."""
        now = self.database.clock()
        async with self.database.write(QUEUE):
            if not (sound := await without_forgotten(self.database, report)):
                await self.queue.start_over(run.id, run.attempt)
                self.database.after_commit(self.changed.set)
                return
            report = with_late_steering(sound, await self.runs.steering(run.id))
            if not await self.runs.finish(run, report, now):
                return
            await Ledger(self.database).count_run(run.question.channel, report.usage.searches, now)
            with in_language(report.language):
                await self.replies.post_outcome(run, report)
            self.database.after_commit(self.changed.set)
        metrics.RUNS.labels(report.status).inc()
        metrics.RUN_SECONDS.observe((now - run.created_at).total_seconds())
        log.info("run_finished", run=run.id, status=report.status, stop_reason=report.stop_reason)

    async def stop(self, run_id: str) -> bool:
        """A running run ends with what it has found, a waiting one at once. False when it is already over."""
        async with self.database.write(QUEUE, urgent=True):
            run = await self.runs.get(run_id)
            if run is None or run.status == "done":
                return False
            if run.status == "running":
                await self.queue.request_stop(run_id)
                self.database.after_commit(self.changed.set)
            else:
                await self.finish(run, stopped_report(run))
        return True

    async def edit(self, edited: Question) -> bool:
        """Research the new wording instead. False when the question is already answered or stopped."""
        async with self.database.write(QUEUE, urgent=True):
            run = await self.runs.get(edited.run_id)
            if run is None or run.status == "done" or run.stop_requested:
                return False
            await self.queue.reword(edited)
            if run.status == "running":
                await self.queue.start_over(run.id, run.attempt)
                self.database.after_commit(self.changed.set)
        return True

    async def release_deferred(self) -> None:
        """Queue the runs that waited for budget, as many as the money left could pay for in full."""
        ledger, now = Ledger(self.database), self.database.clock()
        metrics.MONTH_SPEND.set((await ledger.spent(None, month_of(now))).cost_usd)
        if not (deferred := await self.runs.with_status("deferred")):
            return
        busy = [run.question for status in ("queued", "running") for run in await self.runs.with_status(status)]
        promised, monthly = 0.0, self.policies.options.monthly_budget
        for run in deferred:
            channel = run.question.channel
            policy = await self.policies.of(channel)
            needed = min(policy.limits(run.question.depth).cost_usd, policy.daily_usd, monthly)
            # Runs under way in the channel have not reserved all that they will spend.
            under_way = [policy.limits(other.depth).cost_usd for other in busy if other.channel == channel]
            margin = promised + max(under_way, default=0)
            caps = self.policies.caps(policy.daily_usd)
            if needed > 0 and await ledger.remaining(channel, caps, now) >= needed + margin:
                await self.queue.release(run.id)
                self.changed.set()
                promised += needed
            elif now - run.created_at > LONGEST_WAIT:
                await self.finish(run, _unfunded_report(run))
