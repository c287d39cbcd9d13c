"""Runs research on this machine, and stores it so that `trace`, `export` and follow-ups can find it."""

import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tzlocal import get_localzone_name

from agent import Host, Report, Request, Researcher
from agent.audit.auditing import audit_document, is_audit
from agent.host import NoSteering, Progress, Steering, utc_now
from agent.intent.local import marked_intent, read_locally
from agent.intent.situation import Situation
from agent.intent.syntax import split_depth
from agent.memory.answering import answer_with_memory
from agent.request import Intent
from agent.research.privacy.reports import is_kept_from_model
from agent.text.messages import in_language, translatable, translate
from bot.engine.host import StepRecorder, with_late_steering
from bot.engine.memory import ChannelMemory, without_forgotten
from bot.local.store import open_and_expire, terminal_budget
from bot.settings import Settings
from storage import TERMINAL, Database, Ledger, Question, RunStore

KEPT_HERE = translatable(
    "Your documents were kept from my language model, so it was not used. --send-to-model lets it read them."
)

Show = Callable[[Progress], Awaitable[None]]


@dataclass(frozen=True)
class Documents:
    folder: Path | None = None
    send_to_model: bool = False
    library: Path | None = None

    def must_stay_here(self, history: list[Report]) -> bool:
        """A follow-up shows the model the thread's earlier quotes, so it counts as the folder does."""
        return bool(self.folder or self.library or any(map(is_kept_from_model, history))) and not self.send_to_model


@dataclass
class LocalRuns:
    """The researcher and the store, for as long as the command runs."""

    researcher: Researcher
    settings: Settings
    database: Database
    documents: Documents

    @property
    def store(self) -> RunStore:
        return RunStore(self.database)

    async def understand(self, request: Request, history: list[Report]) -> Intent:
        """A first question is read on this machine, as a terminal's are nearly all just that."""
        situation = Situation(history=history)
        if not history or self.documents.must_stay_here(history):
            return read_locally(request.question, situation)
        budget = terminal_budget(self.settings, self.database)
        return await self.researcher.understand(request.question, situation, budget, request.limits.cost_usd)

    async def research(
        self,
        request: Request,
        thread: str | None = None,
        show: Show | None = None,
        repeats: int | None = None,
        steering: Steering | None = None,
        key: str = "",
        with_memory: bool = False,
    ) -> tuple[str, Report]:
        """A caller that needs the run's id beforehand gives the `key` from which it is made.

        Only `with_memory` are earlier runs recalled or pointed to, and never when a folder stands in for the web.
        """
        key, asked = key or uuid.uuid4().hex, request
        question = Question(channel=TERMINAL, thread_ts=thread or key, ts=key, user=TERMINAL, text=request.question)
        question.task, question.depth, question.claims = request.task, request.depth, request.claims
        question.as_of = request.as_of
        intent = request.intent or marked_intent(request.question)
        if request.task == "question" and intent and intent.kind == "fact_check" and (material := intent.about):
            request = request.model_copy(update={"task": "fact_check", "question": material})
        depth, text = split_depth(request.question) if request.task == "question" else (None, request.question)
        history = await self.store.history(TERMINAL, thread, before=repeats) if thread else []
        allowed = await self.store.held_queries(TERMINAL, thread, "allowed") if thread else []
        stays_here = self.researcher.has_model and self.documents.must_stay_here(history)
        request = request.model_copy(
            update={
                "id": request.id or question.run_id,
                "question": text,
                "depth": depth or request.depth,
                "timezone": local_zone(),
                "history": history,
                "allowed_queries": [*allowed, *request.allowed_queries],
                "declined_queries": await self.store.held_queries(TERMINAL, thread, "declined") if thread else [],
                "local_only": stays_here or request.local_only,
            }
        )
        observer, started = _Observer(show), time.monotonic()
        budget = terminal_budget(self.settings, self.database)
        host = Host(observer=observer, budget=budget, steering=steering or NoSteering())
        if is_audit(request):
            report = await audit_document(self.researcher, request, host)
        elif with_memory and self.documents.folder is None:
            memory, may_send = ChannelMemory(self.database, question), self.documents.send_to_model
            report = await answer_with_memory(self.researcher, request, memory, host, may_send)
        else:
            report = await self.researcher.research(request, host)
        report.kept_from_model |= asked.local_only or any(map(is_kept_from_model, history))
        if report.purpose == "recall":
            stays_here = self.researcher.has_model and self.documents.must_stay_here([*history, report])
        report = with_late_steering(report, await host.steering.messages())
        report.usage.seconds = round(time.monotonic() - started, 2)
        with in_language(report.language):
            report.notes += [translate(KEPT_HERE)] if stays_here else []
        async with self.database.write():
            await Ledger(self.database).count_run(TERMINAL, report.usage.searches, utc_now())
            if sound := await without_forgotten(self.database, report):
                return await self.store.record(question, sound, utc_now(), list(observer.steps.values())), sound
        return await self.research(asked, thread, show, repeats, steering, key, with_memory)


class _Observer(StepRecorder):
    def __init__(self, on_progress: Show | None) -> None:
        super().__init__()
        self.on_progress = on_progress

    async def show(self, progress: Progress) -> None:
        if self.on_progress:
            await self.on_progress(progress)


@asynccontextmanager
async def open_runs(settings: Settings, documents: Documents) -> AsyncIterator[LocalRuns]:
    async with (
        open_and_expire(settings) as database,
        Researcher(settings, settings.cache_dir, documents.folder, documents.library) as researcher,
    ):
        yield LocalRuns(researcher, settings, database, documents)


def local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):  # TZ holds a rule, not a zone's name
        return "UTC"
