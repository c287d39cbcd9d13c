"""The workflow that takes one attempt at a question from the queue to its outcome."""

import asyncio

import sqlalchemy as sa
import structlog

from agent.host import Host
from agent.report import Report
from bot.engine.host import StoredSteering, ThreadObserver
from bot.engine.patience import patiently
from bot.engine.questions import failure_report, stopped_report
from bot.engine.workflows import DurableSteps
from bot.service import Prepared, Service
from bot.slack.prepare import prepare_run
from storage import DatabaseUnavailable, Run
from storage.queue import Entry

log = structlog.get_logger()

WORKFLOW = "answer"
MAX_ATTEMPTS = 6
PREPARE_SECONDS = 120
OVERTIME_SECONDS = 180
"""Research keeps its own time limit. This far past it, it is taken to hang."""


def workflow_id(run: Entry | Run) -> str:
    return f"answer:{run.id}:{run.attempt}"


class Answering:
    def __init__(self, service: Service, worker: str) -> None:
        self._service = service
        self._worker = worker
        self.halts: dict[tuple[str, int], asyncio.Event] = {}
        """For each attempt under way in this process, by run id and attempt, the event that stops it."""
        service.workflows.register(WORKFLOW, self._answer)

    async def start(self, entry: Entry) -> None:
        await self._service.workflows.start(WORKFLOW, workflow_id(entry), f"{entry.id}:{entry.attempt}")

    async def give_up_attempt(self, run: Run, *, retry: bool) -> None:
        service = self._service
        if run.stop_requested:
            await service.questions.finish(run, stopped_report(run))
        elif retry and run.attempt < MAX_ATTEMPTS:
            log.warning("run_starts_over", run=run.id, attempt=run.attempt + 1)
            await service.queue.start_over(run.id, run.attempt)
            service.questions.changed.set()
        else:
            await service.questions.finish(run, failure_report(run))

    async def _answer(self, argument: str, steps: DurableSteps) -> None:
        """What happens here outside steps is safe to repeat, and never changes which steps follow."""
        service = self._service
        run_id, attempt = argument.split(":")
        run = await patiently(lambda: service.runs.get(run_id))
        if run is None or run.status != "running" or run.attempt != int(attempt):
            return
        if run.worker != self._worker:
            await patiently(lambda: service.queue.adopt(run_id, self._worker))
        halted = self.halts[run.id, run.attempt] = asyncio.Event()
        if run.stop_requested:
            halted.set()
        try:
            with structlog.contextvars.bound_contextvars(run=run.id):
                report = await self._research(run, steps, halted)
            await patiently(lambda: service.questions.finish(run, report))
        except Exception as error:
            log.exception("run_failed", run=run.id)
            # Checkpoints of an older version may not fit this one's steps; a fresh start needs none.
            retry = steps.replayed or isinstance(error, sa.exc.SQLAlchemyError | DatabaseUnavailable)
            await patiently(lambda: self.give_up_attempt(run, retry=retry))
        finally:
            self.halts.pop((run.id, run.attempt), None)

    async def _research(self, run: Run, steps: DurableSteps, halted: asyncio.Event) -> Report:
        service = self._service
        saved = await steps.one("prepare", lambda: self._prepare_unless(run, halted))
        if not saved:
            return stopped_report(run)
        prepared = Prepared.model_validate_json(saved)
        host = Host(
            steps=steps,
            steering=StoredSteering(service.runs, run.id, halted),
            budget=service.budget(workflow_id(run), run.question.channel, prepared.daily_usd),
            observer=ThreadObserver(service.runs, service.questions.replies, run, halted),
            clock=service.clock,
        )
        async with asyncio.timeout(prepared.request.limits.seconds + OVERTIME_SECONDS):
            return await service.researcher.research(prepared.request, host)

    async def _prepare_unless(self, run: Run, halted: asyncio.Event) -> str:
        """Empty when the run was stopped first: downloading attachments can take a while."""
        preparing = asyncio.create_task(patiently(lambda: self._prepare(run)))
        stopping = asyncio.create_task(halted.wait())
        try:
            await asyncio.wait([preparing, stopping], return_when=asyncio.FIRST_COMPLETED)
            return preparing.result() if preparing.done() else ""
        finally:
            preparing.cancel()
            stopping.cancel()

    async def _prepare(self, run: Run) -> str:
        async with asyncio.timeout(PREPARE_SECONDS):
            prepared = await prepare_run(self._service, run)
        prepared.request.id = run.id
        return prepared.model_dump_json()
