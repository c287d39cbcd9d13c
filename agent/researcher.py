"""The way in: one Researcher serves any number of concurrent runs."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Self

import structlog

from agent.evidence.finder import EvidenceFinder
from agent.host import Budget, Host, utc_now
from agent.inference.downloads import ModelUnavailable
from agent.intent.deciding import decide
from agent.intent.situation import Situation
from agent.llm.connect import connect_models
from agent.llm.metering import Meter
from agent.reading import Reader
from agent.reasoners.local.reasoner import LocalReasoner
from agent.reasoners.model.reasoner import ModelReasoner
from agent.report import Report, Unread
from agent.request import MAX_QUESTION, Intent, Request
from agent.research.active_run import ActiveRun
from agent.research.compose.report import compose
from agent.research.loop import run_loop
from agent.research.options import ResearchOptions
from agent.research.privacy.gate import Gate
from agent.research.privacy.reports import quotes_internal, quotes_library, with_private_marks
from agent.research.start import audit_taken_up, initial_state, prepare_for_model, with_intent
from agent.research.tools import Tools
from agent.sources import Sources
from agent.sources.library import Library
from agent.text.asker_language import asker_language
from agent.text.messages import in_language, translatable, translate

_IN_MEMORY = Host()
_LIBRARY_CLOSED = translatable(
    "I left out the earlier answers that quote the team's library, as it is not open to you here."
)


class Researcher:
    """Use as an async context manager. `docs` is a folder to research in place of the web, and `library` one beside it.

    It is `shared` if it answers people on other machines, who get neither the library's paths nor a wait for its index.
    """

    def __init__(
        self,
        options: ResearchOptions,
        cache_dir: Path | None = None,
        docs: Path | None = None,
        library: Path | None = None,
        shared: bool = False,
    ) -> None:
        if docs and library:
            raise ValueError("Give `docs` for a folder alone or `library` for one beside the web, not both.")
        if not structlog.is_configured():
            # Left alone, structlog prints every debug line to the calling program's standard output.
            structlog.configure([structlog.processors.JSONRenderer()], logger_factory=structlog.stdlib.LoggerFactory())
        self.reader = Reader(options, cache_dir)
        self.sources = Sources(options, self.reader, docs)
        self.library = Library(Path(library), self.reader, shared) if library else None
        self.finder = EvidenceFinder(options, shared=shared)
        self.models = connect_models(options)
        self._in_folder = docs is not None
        self._public_tools: Tools | None = None
        if options.internal_hosts:
            reader = Reader(options, cache_dir, internal=False)
            self._public_tools = Tools(Sources(options, reader, docs), reader, self.finder)
        self._exits = AsyncExitStack()

    @property
    def has_model(self) -> bool:
        return self.models is not None

    async def __aenter__(self) -> Self:
        await self._exits.enter_async_context(self.reader)
        self._exits.callback(self.sources.close)
        if self.library:
            self._exits.callback(self.library.close)
        if self._public_tools:
            await self._exits.enter_async_context(self._public_tools.reader)
            self._exits.callback(self._public_tools.sources.close)
        self._exits.push_async_callback(self.finder.close)
        if self.models:
            self._exits.push_async_callback(self.models.close)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()

    async def understand(self, text: str, situation: Situation, budget: Budget, allowance: float) -> Intent:
        """What a message asks for. With a model that costs a call, of at most `allowance` dollars."""
        # A weak model misreads more messages than the classifier does.
        chat = self.models.judge if self.models and self.models.judge_is_trusted else None
        return await decide(text, situation, chat, Meter(budget, "intent", allowance))

    async def research(self, request: Request, host: Host = _IN_MEMORY) -> Report:
        usual = request.history[-1].language if request.history else "en"
        words = "" if request.task == "continue" else request.question
        with in_language(language := request.language or await asyncio.to_thread(asker_language, words, usual)):
            report = await self._research(self._with_private_marks(request), host)
            if not request.reads_library and any(map(quotes_library, request.history)):
                report.notes.append(translate(_LIBRARY_CLOSED))
        return report.model_copy(update={"language": language})

    async def _research(self, request: Request, host: Host) -> Report:
        if problem := _problem_with(request):
            return _failed(request, problem)
        self.reader.prepare()
        request = with_intent(request, self.has_model and not request.local_only)
        if audit_taken_up(request):
            return _failed(request, translate("That answer is an audit. To check it again, audit the document anew."))
        run = await self.start_run(request, host)
        if self.library and request.reads_library:
            # It fills only the index, so a replay cannot differ for it.
            await self.library.prepare()
            run.tools, run.state.has_library = replace(run.tools, library=self.library), True
        local = LocalReasoner(self.sources, self.finder)
        try:
            if run.models and not local.answers_by_rule(run.state):
                await prepare_for_model(run, run.models.main)
                for_part = partial(ModelReasoner, run.models.main, self.sources)
                draft = await run_loop(run, for_part(""), local, for_part)
            else:
                draft = await run_loop(run, local)
        except ModelUnavailable as error:
            return _failed(request, str(error)).model_copy(update={"usage": run.state.usage})
        report = compose(run.state, draft)
        report.unread += [Unread(url=url, reason=str(why)) for url, why in self.sources.unread_files().items()]
        return report

    async def start_run(self, request: Request, host: Host) -> ActiveRun:
        """A run that has done nothing yet, for `run_loop`."""

        async def read_clock() -> str:
            return f'"{host.clock().isoformat()}"'

        (now,) = await host.steps.run("begin", [read_clock])
        state = initial_state(request, datetime.fromisoformat(now.strip('"')), self._in_folder)
        restricted = None if request.reads_internal_hosts else self._public_tools
        return ActiveRun(state, host, restricted or Tools(self.sources, self.reader, self.finder), self.models)

    def withheld_from(self, text: str, request: Request) -> list[str]:
        """The details that would keep `text` from being searched for in that request's thread. It blocks."""
        state = initial_state(self._with_private_marks(request), utc_now(), in_folder=False)
        return Gate(state, self.reader.is_internal).withheld_from(text)

    def _with_private_marks(self, request: Request) -> Request:
        is_internal = self.reader.is_internal
        shown = [r for r in request.history if request.reads_internal_hosts or not quotes_internal(r, is_internal)]
        shown = [report for report in shown if request.reads_library or not quotes_library(report)]
        history = [with_private_marks(report, is_internal) for report in shown]
        documents = [page.model_copy(update={"private": True}) for page in request.documents]
        return request.model_copy(update={"history": history, "documents": documents})


def _failed(request: Request, why: str) -> Report:
    return Report(id=request.id, question=request.question, status="failed", answer=why, stop_reason="error")


def _problem_with(request: Request) -> str | None:
    if request.task == "audit":
        raise ValueError("An audit is made by `audit_document`.")
    if request.task == "continue":
        return None if request.history else translate("There is no earlier research to continue.")
    if not request.question.strip() and not request.documents and not request.pictures:
        return translate("The question is empty.")
    if len(request.question) > MAX_QUESTION:
        return translate(
            "The question has {count:,} characters, and the limit is {most:,}.",
            count=len(request.question),
            most=MAX_QUESTION,
        )
    return None
