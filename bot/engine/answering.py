"""The workflow that takes one attempt at a question from the queue to its outcome."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Self

import sqlalchemy as sa
import structlog
from pydantic import BaseModel, JsonValue, model_validator

from agent import Researcher
from agent.audit.auditing import audit_document, is_audit
from agent.host import Files, Host
from agent.memory.answering import answer_with_memory
from agent.report import Report
from agent.request import Request
from agent.text.messages import in_language, translate
from bot.engine.durable import DurableSteps, Workflows
from bot.engine.host import LedgerBudget, StoredSteering, ThreadObserver
from bot.engine.memory import ChannelMemory, Link
from bot.engine.questions import Questions, failure_report, stopped_report
from bot.engine.retry import retry_database
from bot.presentation.text import one_line
from storage import DatabaseUnavailable, Ledger, QueueEntry, Run

log = structlog.get_logger()

WORKFLOW = "answer"
MAX_ATTEMPTS = 6
PREPARE_SECONDS = 120
OVERTIME_SECONDS = 180
"""Research keeps its own time limit. This far past it, it is taken to hang."""


def workflow_id(run: QueueEntry | Run) -> str:
    return f"answer:{run.id}:{run.attempt}"


class Prepared(BaseModel):
    """A stored question made ready for research, by bot/slack/context/prepare.py."""

    request: Request
    daily_usd: float | None = None
    """The channel's daily cap."""
    files: dict[str, JsonValue] = {}
    """By address, what it takes to fetch each attachment that a model may look at. No checkpoint holds their bytes."""
    problem: str = ""
    """Why there is nothing to work on."""

    @model_validator(mode="after")
    def _library_only_if_opened(self) -> Self:
        """An earlier release's checkpoint does not say, and a request's own default is to read it."""
        self.request.reads_library &= "reads_library" in self.request.model_fields_set
        return self


class Answering:
    def __init__(
        self,
        questions: Questions,
        workflows: Workflows,
        researcher: Researcher,
        prepare: Callable[[Run], Awaitable[Prepared]],
        files: Callable[[dict[str, JsonValue]], Files],
        link: Link,
    ) -> None:
        self._questions, self._researcher, self._prepare_run = questions, researcher, prepare
        self._files, self._link = files, link
        self.workflows = workflows
        self.stops: dict[tuple[str, int], asyncio.Event] = {}
        """For each attempt under way in this process, by run id and attempt, the event that stops it."""
        workflows.register(WORKFLOW, self._answer)

    async def start(self, entry: QueueEntry) -> None:
        await self.workflows.start(WORKFLOW, workflow_id(entry), f"{entry.id}:{entry.attempt}")

    async def give_up_attempt(self, run: Run, *, retry: bool) -> None:
        questions = self._questions
        if run.stop_requested:
            await questions.finish(run, stopped_report(run))
        elif retry and run.attempt < MAX_ATTEMPTS:
            log.warning("run_starts_over", run=run.id, attempt=run.attempt + 1)
            await questions.queue.start_over(run.id, run.attempt)
            questions.changed.set()
        else:
            await questions.finish(run, failure_report(run))

    async def _answer(self, argument: str, steps: DurableSteps) -> None:
        """What happens here outside steps is safe to repeat, and never changes which steps follow."""
        questions = self._questions
        run_id, attempt = argument.split(":")
        run = await retry_database(lambda: questions.runs.get(run_id))
        if run is None or run.status != "running" or run.attempt != int(attempt):
            return
        if run.worker != self.workflows.worker:
            await retry_database(lambda: questions.queue.adopt(run_id, self.workflows.worker))
        stop = self.stops[run.id, run.attempt] = asyncio.Event()
        if run.stop_requested:
            stop.set()
        try:
            with structlog.contextvars.bound_contextvars(run=run.id), in_language(run.question.language):
                report = await self._research(run, steps, stop)
            await retry_database(lambda: questions.finish(run, report))
        except Exception as error:
            log.exception("run_failed", run=run.id)
            # Checkpoints of an older version may not fit this one's steps; a fresh start needs none.
            retry = steps.replayed or isinstance(error, sa.exc.SQLAlchemyError | DatabaseUnavailable)
            await retry_database(lambda: self.give_up_attempt(run, retry=retry))
        finally:
            self.stops.pop((run.id, run.attempt), None)

    async def _research(self, run: Run, steps: DurableSteps, stop: asyncio.Event) -> Report:
        questions = self._questions
        saved = await steps.one("prepare", lambda: self._prepare_unless(run, stop))
        if not saved:
            return stopped_report(run)
        prepared = Prepared.model_validate_json(saved)
        if prepared.problem:
            return failure_report(run).model_copy(update={"answer": prepared.problem})
        database, caps = questions.database, questions.policies.caps(prepared.daily_usd)
        host = Host(
            steps=steps,
            steering=StoredSteering(questions.runs, run.id, stop),
            budget=LedgerBudget(Ledger(database), workflow_id(run), run.question.channel, caps, database.clock),
            observer=ThreadObserver(questions.runs, questions.replies, run, stop),
            clock=database.clock,
            files=self._files(prepared.files),
        )
        async with asyncio.timeout(prepared.request.limits.seconds + OVERTIME_SECONDS):
            if is_audit(prepared.request):
                return await audit_document(self._researcher, prepared.request, host)
            memory = ChannelMemory(database, run.question, self._link)
            report = await answer_with_memory(self._researcher, prepared.request, memory, host)
        if prepared.request.pictures and report.reasoner == "local" and report.status != "unresearched":
            names = ", ".join(one_line(picture.title, 60) for picture in prepared.request.pictures)
            report.notes.append(
                translate(
                    "I could not read {names}: that takes the model, which did not write this answer.", names=names
                )
            )
        return report

    async def _prepare_unless(self, run: Run, stop: asyncio.Event) -> str:
        """Empty when the run was stopped first: downloading attachments can take a while."""
        preparing = asyncio.create_task(retry_database(lambda: self._prepare(run)))
        stopping = asyncio.create_task(stop.wait())
        try:
            await asyncio.wait([preparing, stopping], return_when=asyncio.FIRST_COMPLETED)
            return preparing.result() if preparing.done() else ""
        finally:
            preparing.cancel()
            stopping.cancel()

    async def _prepare(self, run: Run) -> str:
        async with asyncio.timeout(PREPARE_SECONDS):
            prepared = await self._prepare_run(run)
        prepared.request.id = run.id
        return prepared.model_dump_json()
