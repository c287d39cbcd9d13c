"""Runs research for the terminal, and stores it so that `trace`, `export` and follow-ups can find it."""

import asyncio
import os
import sys
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import structlog
import typer
from rich.console import Console
from tzlocal import get_localzone_name

from agent import Host, Report, Request, Researcher
from agent.host import NoSteering, Progress, Steering, utc_now
from agent.intent.local import marked_intent, read_locally
from agent.intent.situation import Situation, last_answer
from agent.intent.syntax import split_depth
from agent.request import MAX_QUESTION, Intent
from agent.research.start import OF_RESEARCH
from agent.text.asker_language import asker_language
from agent.text.messages import LANGUAGES, in_language, translatable, translate
from bot.cli.inputs import InputError, Row, parse_date
from bot.cli.output import print_report
from bot.cli.progress import TerminalProgress
from bot.cli.requests import reply_without_research
from bot.cli.setup_bar import SetupBar
from bot.cli.steering import TypedSteering
from bot.cli.store import open_and_expire, terminal_budget
from bot.engine.host import StepRecorder, with_late_steering
from bot.presentation.text import one_line
from bot.settings import Settings
from storage import TERMINAL, Database, Ledger, Question, Run, RunStore

OFFLINE_HINT = translatable("Without a network, `footnote ask --docs DIR` researches a folder of your own documents.")
KEPT_HERE = translatable(
    "Your documents stayed on this machine, so the model was not used. --send-to-model lets it read them."
)

log = structlog.get_logger()

Show = Callable[[Progress], Awaitable[None]]


@dataclass(frozen=True)
class Documents:
    folder: Path | None = None
    send_to_model: bool = False

    def must_stay_here(self, history: list[Report]) -> bool:
        """A follow-up shows the model the thread's earlier quotes, so it counts as the folder does."""
        quoted = any(row.url.startswith("file:") for report in history for row in report.evidence)
        return bool(self.folder or quoted) and not self.send_to_model


@dataclass
class _Session:
    """The researcher and the store, for as long as the command runs."""

    researcher: Researcher
    settings: Settings
    database: Database
    documents: Documents

    @property
    def runs(self) -> RunStore:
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
    ) -> tuple[str, Report]:
        key = uuid.uuid4().hex
        question = Question(channel=TERMINAL, thread_ts=thread or key, ts=key, user=TERMINAL, text=request.question)
        intent = request.intent or marked_intent(request.question)
        if request.task == "question" and intent and intent.kind == "fact_check" and (material := intent.about):
            request = request.model_copy(update={"task": "fact_check", "question": material})
        depth, text = split_depth(request.question) if request.task == "question" else (None, request.question)
        history = await self.runs.history(TERMINAL, thread, before=repeats) if thread else []
        allowed = await self.runs.held_queries(TERMINAL, thread, "allowed") if thread else []
        stays_here = self.researcher.has_model and self.documents.must_stay_here(history)
        request = request.model_copy(
            update={
                "id": request.id or question.run_id,
                "question": text,
                "depth": depth or request.depth,
                "timezone": local_zone(),
                "history": history,
                "allowed_queries": [*allowed, *request.allowed_queries],
                "declined_queries": await self.runs.held_queries(TERMINAL, thread, "declined") if thread else [],
                "local_only": stays_here,
            }
        )
        observer, started = _Observer(show), time.monotonic()
        budget = terminal_budget(self.settings, self.database)
        host = Host(observer=observer, budget=budget, steering=steering or NoSteering())
        report = with_late_steering(await self.researcher.research(request, host), await host.steering.messages())
        report.usage.seconds = round(time.monotonic() - started, 2)
        with in_language(report.language):
            report.notes += [translate(KEPT_HERE)] if stays_here else []
        async with self.database.write():
            await Ledger(self.database).count_run(TERMINAL, report.usage.searches, utc_now())
            return await self.runs.record(question, report, utc_now(), list(observer.steps.values())), report

    async def ask_permission(self, run_id: str, report: Report) -> Run | None:
        """The run whose held searches the person at the terminal has just allowed."""
        listed = "".join(f"\n  {one_line(held.query)}" for held in report.held)
        typer.echo(translate("These searches hold private details:") + listed, err=True)
        if not sys.stdin.isatty():
            typer.echo(translate("To send one, ask again with --allow 'THE SEARCH'."), err=True)
            return None
        allowed = typer.confirm(translate("Send them to the search engine?"), err=True)
        await self.runs.decide_held(run_id, "allowed" if allowed else "declined")
        return await self.runs.get(run_id) if allowed else None


class _Observer(StepRecorder):
    def __init__(self, on_progress: Show | None) -> None:
        super().__init__()
        self.on_progress = on_progress

    async def show(self, progress: Progress) -> None:
        if self.on_progress:
            await self.on_progress(progress)


async def ask_one(
    settings: Settings, request: Request, thread: str | None, documents: Documents, as_json: bool
) -> bool:
    errors = Console(stderr=True, markup=False, highlight=False)
    async with _open_session(settings, documents, errors) as session:
        history = await session.runs.history(TERMINAL, thread) if thread else []
        # Tools that ask for JSON must get the same report on every machine.
        usual = history[-1].language if history else "en" if as_json else _system_language()
        language = asker_language("" if request.task == "continue" else split_depth(request.question)[1], usual)
        with in_language(language):
            return await _ask(
                session, request.model_copy(update={"language": language}), thread, history, errors, as_json
            )


def _system_language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return locale[:2] if locale[:2] in LANGUAGES else "en"


async def _ask(
    session: _Session, request: Request, thread: str | None, history: list[Report], errors: Console, as_json: bool
) -> bool:
    if request.task == "question" and len(request.question) <= MAX_QUESTION:
        intent = await session.understand(request, history)
        told = reply_without_research(request.question, intent, history, local_zone())
        if told:
            _print(told.model_copy(update={"language": request.language}), as_json)
            return told.status != "failed"
        request = request.model_copy(update={"intent": _for_research(intent, history)})
    repeats = None
    while True:
        with TypedSteering(errors) as typed, TerminalProgress(errors, typed) as progress:
            run_id, report = await session.research(request, thread, progress.show, repeats, typed)
        if not report.held or (allowed := await session.ask_permission(run_id, report)) is None:
            break
        repeats = repeats or allowed.number
        request.allowed_queries += [held.query for held in report.held]
    if report.stop_reason == "search_failed" and session.documents.folder is None:
        report.notes.append(translate(OFFLINE_HINT))
    _print(report, as_json)
    errors.print(translate("How this was researched") + f": footnote trace {run_id}", style="dim")
    return report.status != "failed"


def _for_research(intent: Intent, history: list[Report]) -> Intent | None:
    """In a terminal, the only message that "is this true?" can point at is the last answer."""
    if intent.kind == "fact_check" and not intent.about:
        return Intent(kind="challenge") if last_answer(history) else None
    return intent if intent.kind in OF_RESEARCH or (intent.kind == "fact_check" and intent.sure) else None


def _print(report: Report, as_json: bool) -> None:
    if as_json:
        print(report.model_dump_json(), flush=True)
    else:
        print_report(report, Console())


async def ask_batch(settings: Settings, template: Request, rows: list[Row], documents: Documents, jobs: int) -> bool:
    """Reports come out in the file's order. A bad line gets a failed report, and the rest go on."""
    turns = asyncio.Semaphore(jobs)

    async def answer(session: _Session, row: Row) -> tuple[str, Report]:
        try:
            as_of = parse_date(day) if (day := row.optional_text("as_of")) else template.as_of
            request = template.model_copy(update={"id": row.id, "question": row.text("question"), "as_of": as_of})
            async with turns:
                run_id, report = await session.research(request)
            return f"run {run_id}", report
        except InputError as error:
            problem = f"Line {row.line}: {error}"
        except Exception as error:
            log.exception("research failed", id=row.id)
            problem = f"Research failed with {type(error).__name__}; the log has the details."
        asked = str(row.values.get("question") or "")
        return problem, Report(id=row.id, question=asked, status="failed", answer=problem, stop_reason="error")

    all_well = True
    async with _open_session(settings, documents, Console(stderr=True)) as session:
        tasks = [asyncio.create_task(answer(session, row)) for row in rows]
        for number, task in enumerate(tasks, 1):
            detail, report = await task
            print(report.model_dump_json(), flush=True)
            print(f"{number}/{len(rows)} {report.status}: {detail}", file=sys.stderr)
            all_well &= report.status != "failed"
    return all_well


@asynccontextmanager
async def _open_session(settings: Settings, documents: Documents, errors: Console) -> AsyncIterator[_Session]:
    async with (
        open_and_expire(settings) as database,
        Researcher(settings, settings.cache_dir, documents.folder) as researcher,
    ):
        researcher.finder.models.setup.show = SetupBar(errors).show
        yield _Session(researcher, settings, database, documents)


def local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):  # TZ holds a rule, not a zone's name
        return "UTC"
