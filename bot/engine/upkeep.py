"""Periodic work that takes over from dead workers, and keeps the database small."""

import time
from datetime import timedelta

import structlog

from bot.engine import metrics
from bot.engine.answering import WORKFLOW, Answering, workflow_id
from bot.engine.checkpoints import checkpoint_file
from bot.engine.questions import Questions
from bot.engine.scrubbing import FileScrubber, note_erasure
from storage import Ledger, OutboxStore, Receipts, WorkerStore, day_of

log = structlog.get_logger()

KEYS_KEPT = timedelta(days=40)
"""Longer than Slack redelivers and than a month, so that a monthly notice is sent once."""


class Upkeep:
    def __init__(self, questions: Questions, answering: Answering) -> None:
        self._questions, self._answering = questions, answering
        self._database, self._workflows = questions.database, answering.workflows
        self._worker, self._takeover_seconds = answering.workflows.worker, questions.options.takeover_seconds
        self._workers, self._outbox = WorkerStore(self._database), OutboxStore(self._database)
        self._last_heartbeat: float | None = None
        self._no_takeover_before = 0.0
        self._checkpoints = FileScrubber(checkpoint_file(path)) if (path := self._database.path) else None
        self._checkpoints_deleted = True

    async def heartbeat(self) -> None:
        seconds = self._takeover_seconds
        await self._workers.heartbeat(self._worker, seconds)
        now = time.monotonic()
        if self._last_heartbeat and now - self._last_heartbeat > seconds / 2:
            # If the database was away, the others could not beat either: give them time to.
            self._no_takeover_before = now + seconds / 2
        self._last_heartbeat = now

    async def sign_off(self) -> None:
        """Let the others take over at once."""
        await self._workers.heartbeat(self._worker, -1)

    async def take_over(self) -> None:
        """Resume what dead workers left, and start any run that was claimed but never became a workflow."""
        now = time.monotonic()
        if now < self._no_takeover_before or now - (self._last_heartbeat or now) > self._takeover_seconds / 2:
            return
        # Owners first: a worker beats before it takes work, so none can be missing from `alive` by being new.
        owners = await self._workflows.owners()
        running = [entry for entry in await self._questions.queue.entries() if entry.status == "running"]
        sending = {item.worker for item in await self._outbox.unsent() if item.status == "sending"}
        alive = await self._workers.alive() | {self._worker}
        metrics.WORKERS.set(len(alive))
        if dead := owners - alive:
            count = await self._workflows.take_over(dead)
            metrics.TAKEOVERS.inc(count)
            log.warning("took_over", workers=sorted(dead), workflows=count)
        if dead_senders := {worker for worker in sending if worker and worker not in alive}:
            await self._outbox.reclaim(dead_senders)
        unattended = [
            entry
            for entry in running
            if entry.worker not in alive - {self._worker} and (entry.id, entry.attempt) not in self._answering.stops
        ]
        started = await self._workflows.known([workflow_id(entry) for entry in unattended])
        for entry in unattended:
            if workflow_id(entry) not in started:
                await self._answering.start(entry)

    async def clear_workflows(self) -> None:
        """Delete ended workflows with their checkpoints, and retry or fail any run left without an outcome."""
        if ended := await self._workflows.ended():
            for run in await self._questions.runs.with_status("running"):
                if workflow_id(run) in ended:
                    await self._answering.give_up_attempt(run, retry=not ended[workflow_id(run)])
            await self._workflows.delete(list(ended))
            self._checkpoints_deleted = True
            # A run that was deleted while it worked may have cached pages since.
            runs = [name.split(":")[1] for name in ended if name.startswith(f"{WORKFLOW}:")]
            if not all([await self._questions.runs.get(run_id) for run_id in runs]):
                await note_erasure(self._database)
        if self._checkpoints and self._checkpoints_deleted:
            self._checkpoints_deleted = not await self._checkpoints.scrub()

    async def purge(self) -> None:
        """Delete the bookkeeping that nothing looks at any more."""
        before = self._database.clock() - KEYS_KEPT
        await Receipts(self._database).purge(before)
        await Ledger(self._database).purge(day_of(before))
        await self._outbox.purge(time.time() - KEYS_KEPT.total_seconds())
        await self._workers.purge()
