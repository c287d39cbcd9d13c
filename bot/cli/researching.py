"""Asks questions for the terminal, one or a file of them, and prints the reports."""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from shlex import quote

import structlog
import typer
from rich.console import Console

from agent import Report, Request
from agent.failure import Failure
from agent.intent.situation import last_answer
from agent.intent.syntax import split_depth
from agent.request import MAX_QUESTION, Intent
from agent.research.start import OF_RESEARCH
from agent.text import addresses_in, is_web_address
from agent.text.asker_language import asker_language
from agent.text.messages import LANGUAGES, in_language, translatable, translate
from bot.cli.inputs import InputError, Row, parse_date
from bot.cli.library import open_library
from bot.cli.output import print_report
from bot.cli.progress import TerminalProgress
from bot.cli.requests import reply_without_research
from bot.cli.setup_bar import SetupBar
from bot.cli.steering import TypedSteering
from bot.local.files import read_file
from bot.local.runs import Documents, LocalRuns, local_zone, open_runs
from bot.presentation.describe import is_empty_recall
from bot.presentation.text import one_line
from bot.settings import Settings
from storage import TERMINAL, Run, RunStore

OFFLINE_HINT = translatable("Without a network, `footnote ask --docs DIR` researches a folder of your own documents.")

_ADDRESS = re.compile(r"www\.|(?:[\w-]+\.)+[a-z]{2,}/")

log = structlog.get_logger()


async def ask_one(
    settings: Settings, request: Request, thread: str | None, documents: Documents, as_json: bool
) -> bool:
    errors = Console(stderr=True, markup=False, highlight=False)
    async with open_in_terminal(settings, documents, errors) as runs:
        history = await runs.store.history(TERMINAL, thread) if thread else []
        # Tools that ask for JSON must get the same report on every machine.
        usual = history[-1].language if history else "en" if as_json else _system_language()
        language = asker_language("" if request.task == "continue" else split_depth(request.question)[1], usual)
        with in_language(language):
            return await _ask(runs, request.model_copy(update={"language": language}), thread, history, errors, as_json)


async def audit_one(settings: Settings, request: Request, thread: str | None, as_json: bool) -> bool:
    """The request's question is a file's name, an address, or "-". Raises InputError."""
    errors, named = Console(stderr=True, markup=False, highlight=False), request.question
    is_address = is_web_address(named) or (not os.path.exists(named) and _ADDRESS.match(named))
    async with open_in_terminal(settings, Documents(), errors) as runs:
        if is_address:
            request.question = named if "://" in named else f"https://{named}"
        else:
            reader = runs.researcher.reader
            page = await (
                reader.parse(sys.stdin.buffer.read(), "file:standard-input", "text/markdown", whole=True)
                if named == "-"
                else read_file(Path(named).expanduser(), reader)
            )
            if isinstance(page, Failure):
                raise InputError(f"Could not read {named}: {page.detail}.")
            request.question, request.documents = page.title, [page]
        with in_language(language := "en" if as_json else _system_language()):
            return await _ask(runs, request.model_copy(update={"language": language}), thread, [], errors, as_json)


def _system_language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return locale[:2] if locale[:2] in LANGUAGES else "en"


async def _ask(
    runs: LocalRuns, request: Request, thread: str | None, history: list[Report], errors: Console, as_json: bool
) -> bool:
    if request.task == "question" and len(request.question) <= MAX_QUESTION:
        intent = await runs.understand(request, history)
        told = reply_without_research(request.question, intent, history, local_zone())
        if told:
            _print(told.model_copy(update={"language": request.language}), as_json)
            return told.status != "failed"
        # With a folder, "what did we find?" asks what its documents say.
        is_recall = intent.kind == "recall" and runs.documents.folder is None
        request = request.model_copy(update={"intent": intent if is_recall else _for_research(intent, history)})
        if intent.kind == "audit" and (urls := addresses_in(request.question)):
            request = request.model_copy(update={"task": "audit", "question": urls[0]})
    repeats = None
    while True:
        with TypedSteering(errors) as typed, TerminalProgress(errors, typed) as progress:
            if request.task == "audit":
                typed.stop_on_interrupt()
            run_id, report = await runs.research(request, thread, progress.show, repeats, typed, with_memory=True)
        if not report.held or (allowed := await _ask_permission(runs.store, run_id, report)) is None:
            break
        repeats = repeats or allowed.number
        request.allowed_queries += [held.query for held in report.held]
    if report.stop_reason == "search_failed" and not (runs.documents.folder or runs.documents.library):
        report.notes.append(translate(OFFLINE_HINT))
    if is_empty_recall(report) and (question := report.standalone_question):
        report.notes.append(translate("To research it: {command}", command=f"footnote ask {quote(question)}"))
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

    async def answer(runs: LocalRuns, row: Row) -> tuple[str, Report]:
        try:
            as_of = parse_date(day) if (day := row.optional_text("as_of")) else template.as_of
            request = template.model_copy(update={"id": row.id, "question": row.text("question"), "as_of": as_of})
            async with turns:
                run_id, report = await runs.research(request)
            return f"run {run_id}", report
        except InputError as error:
            problem = f"Line {row.line}: {error}"
        except Exception as error:
            log.exception("research failed", id=row.id)
            problem = f"Research failed with {type(error).__name__}; the log has the details."
        asked = str(row.values.get("question") or "")
        return problem, Report(id=row.id, question=asked, status="failed", answer=problem, stop_reason="error")

    all_well = True
    async with open_in_terminal(settings, documents, Console(stderr=True)) as runs:
        tasks = [asyncio.create_task(answer(runs, row)) for row in rows]
        for number, task in enumerate(tasks, 1):
            detail, report = await task
            print(report.model_dump_json(), flush=True)
            print(f"{number}/{len(rows)} {report.status}: {detail}", file=sys.stderr)
            all_well &= report.status != "failed"
    return all_well


async def _ask_permission(runs: RunStore, run_id: str, report: Report) -> Run | None:
    """The run whose held searches the person at the terminal has just allowed."""
    listed = "".join(f"\n  {one_line(held.query)}" for held in report.held)
    typer.echo(translate("These searches hold private details:") + listed, err=True)
    if not sys.stdin.isatty():
        typer.echo(translate("To send one, ask again with --allow 'THE SEARCH'."), err=True)
        return None
    allowed = typer.confirm(translate("Send them to the search engine?"), err=True)
    await runs.decide_held(run_id, "allowed" if allowed else "declined")
    return await runs.get(run_id) if allowed else None


@asynccontextmanager
async def open_in_terminal(settings: Settings, documents: Documents, errors: Console) -> AsyncIterator[LocalRuns]:
    async with open_runs(settings, documents) as runs:
        runs.researcher.finder.models.setup.show = SetupBar(errors).show
        if runs.researcher.library:
            await open_library(runs.researcher.library, errors)
        yield runs
