"""Periodic work that keeps the promise of one outcome for each question, and keeps the database small."""

import time
from datetime import timedelta

import structlog

from bot.engine import metrics
from bot.engine.answering import WORKFLOW, Answering, workflow_id
from bot.engine.questions import unfunded_report
from bot.engine.workflows import checkpoint_file
from bot.scrubbing import FileScrubber, Scrubber, note_erasure
from bot.service import Service
from bot.slack.prepare import spend_limits
from storage.ledger import day_of, month_of
from storage.workers import WorkerStore

log = structlog.get_logger()

KEYS_KEPT = timedelta(days=40)
"""Longer than Slack redelivers and than a month, so that a monthly notice is sent once."""
LONGEST_WAIT = timedelta(days=32)


class Upkeep:
    def __init__(self, service: Service, answering: Answering, worker: str) -> None:
        self._service = service
        self._answering = answering
        self._worker = worker
        self._workers = WorkerStore(service.database)
        self._last_beat: float | None = None
        self._judge_from = 0.0
        self._scrubber = Scrubber(service.database, service.settings.cache_dir)
        self._checkpoints = FileScrubber(checkpoint_file(path)) if (path := service.database.path) else None
        self._checkpoints_deleted = True

    async def beat(self) -> None:
        seconds = self._service.settings.takeover_seconds
        await self._workers.beat(self._worker, seconds)
        now = time.monotonic()
        if self._last_beat and now - self._last_beat > seconds / 2:
            # If the database was away, the others could not beat either: give them time to.
            self._judge_from = now + seconds / 2
        self._last_beat = now

    async def sign_off(self) -> None:
        """Let the others take over at once."""
        await self._workers.beat(self._worker, -1)

    async def take_over(self) -> None:
        """Resume what dead workers left, and start any run that was claimed but never became a workflow."""
        service, now = self._service, time.monotonic()
        if now < self._judge_from or now - (self._last_beat or now) > service.settings.takeover_seconds / 2:
            return
        # Owners first: a worker beats before it takes work, so none can be missing from `alive` by being new.
        owners = await service.workflows.owners()
        running = [entry for entry in await service.queue.entries() if entry.status == "running"]
        sending = {letter.worker for letter in await service.outbox.store.unsent() if letter.status == "sending"}
        alive = await self._workers.alive() | {self._worker}
        metrics.WORKERS.set(len(alive))
        if dead := owners - alive:
            count = await service.workflows.take_over(dead)
            metrics.TAKEOVERS.inc(count)
            log.warning("took_over", workers=sorted(dead), workflows=count)
        if dead_senders := {worker for worker in sending if worker and worker not in alive}:
            await service.outbox.store.reclaim(dead_senders)
            service.outbox.changed.set()
        unattended = [
            entry
            for entry in running
            if entry.worker not in alive - {self._worker} and (entry.id, entry.attempt) not in self._answering.halts
        ]
        started = await service.workflows.known([workflow_id(entry) for entry in unattended])
        for entry in unattended:
            if workflow_id(entry) not in started:
                await self._answering.start(entry)

    async def clear_workflows(self) -> None:
        """Delete ended workflows with their checkpoints, first seeing to any run that one left without an outcome."""
        service = self._service
        if ended := await service.workflows.ended():
            for run in await service.runs.with_status("running"):
                if workflow_id(run) in ended:
                    await self._answering.give_up_attempt(run, retry=not ended[workflow_id(run)])
            await service.workflows.delete(list(ended))
            self._checkpoints_deleted = True
            # A run that was deleted while it worked may have cached pages since.
            runs = [name.split(":")[1] for name in ended if name.startswith(f"{WORKFLOW}:")]
            if not all([await service.runs.get(run_id) for run_id in runs]):
                await note_erasure(service.database, service.clock())
        if self._checkpoints and self._checkpoints_deleted:
            self._checkpoints_deleted = not await self._checkpoints.scrub()
        await self._scrubber.turn()

    async def release_deferred(self) -> None:
        """Queue the runs that waited for budget, as many as the money left could pay for in full."""
        service, now = self._service, self._service.clock()
        metrics.MONTH_SPEND.set((await service.ledger.spent(None, month_of(now))).cost_usd)
        busy = {entry.channel for entry in await service.queue.entries() if entry.status != "deferred"}
        promised = 0.0
        for run in await service.runs.with_status("deferred"):
            channel = run.question.channel
            daily_usd, run_usd = await spend_limits(service, channel)
            caps = service.caps(daily_usd)
            needed = min(usd for usd in (run_usd, caps.daily_usd, caps.monthly_usd) if usd is not None)
            # Runs under way in the channel have not reserved all that they will spend.
            margin = promised + (needed if channel in busy else 0)
            if needed > 0 and await service.ledger.remaining(channel, caps, now) >= needed + margin:
                await service.queue.release(run.id)
                service.questions.changed.set()
                promised += needed
            elif now - run.created_at > LONGEST_WAIT:
                await service.questions.finish(run, unfunded_report(run))

    async def expire(self) -> None:
        service, now = self._service, self._service.clock()
        await service.erasure.expire()
        await service.receipts.purge(now - KEYS_KEPT)
        await service.ledger.purge(day_of(now - KEYS_KEPT))
        await service.outbox.store.purge(time.time() - KEYS_KEPT.total_seconds())
        await self._workers.purge()
