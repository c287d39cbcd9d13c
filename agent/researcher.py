"""The way in: one Researcher serves any number of concurrent runs."""

from contextlib import AsyncExitStack
from datetime import datetime
from pathlib import Path
from typing import Self

import structlog

from agent.answering.compose import compose
from agent.evidence import Analyst, ModelUnavailable
from agent.host import Host
from agent.loop import explore
from agent.opening import begin_state
from agent.reading import Reader
from agent.reasoners.connect import connect_models
from agent.reasoners.local.reasoner import LocalReasoner
from agent.reasoners.model import ModelReasoner
from agent.report import Report, Unread
from agent.request import MAX_QUESTION, Request
from agent.research_options import ResearchOptions
from agent.run import Run
from agent.sources import Sources
from agent.tools import Tools

_IN_MEMORY = Host()


class Researcher:
    """Use as an async context manager. `docs` is a folder of documents to research in place of the web."""

    def __init__(self, options: ResearchOptions, cache_dir: Path | None = None, docs: Path | None = None) -> None:
        if not structlog.is_configured():
            # Left alone, structlog prints every debug line to the calling program's standard output.
            structlog.configure([structlog.processors.JSONRenderer()], logger_factory=structlog.stdlib.LoggerFactory())
        self.reader = Reader(options, cache_dir)
        self.sources = Sources(options, self.reader, docs)
        self.analyst = Analyst(options)
        self.models = connect_models(options)
        self._in_folder = docs is not None
        self._exits = AsyncExitStack()

    @property
    def has_model(self) -> bool:
        return self.models is not None

    async def __aenter__(self) -> Self:
        await self._exits.enter_async_context(self.reader)
        self._exits.push_async_callback(self.analyst.close)
        if self.models:
            self._exits.push_async_callback(self.models.close)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()

    async def research(self, request: Request, host: Host = _IN_MEMORY) -> Report:
        if problem := _problem_with(request):
            return _failed(request, problem)
        run = await self.begin(request, host)
        local = LocalReasoner(self.sources, self.analyst)
        try:
            if run.models and not local.answers_by_rule(run.state):
                await explore(run, ModelReasoner(run.models.main, self.sources), fallback=local)
            else:
                await explore(run, local)
        except ModelUnavailable as error:
            return _failed(request, str(error)).model_copy(update={"usage": run.state.usage})
        report = compose(run.state, run.draft)
        report.unread += [Unread(url=url, reason=str(why)) for url, why in self.sources.unread_documents().items()]
        return report

    async def begin(self, request: Request, host: Host) -> Run:
        """A run that has done nothing yet, for `agent.loop.explore`."""

        async def read_clock() -> str:
            return f'"{host.clock().isoformat()}"'

        (now,) = await host.steps.run("begin", [read_clock])
        state = begin_state(request, datetime.fromisoformat(now.strip('"')), self._in_folder)
        return Run(state, host, Tools(self.sources, self.reader, self.analyst), self.models)


def _failed(request: Request, why: str) -> Report:
    return Report(id=request.id, question=request.question, status="failed", answer=why, stop_reason="error")


def _problem_with(request: Request) -> str | None:
    if request.task == "continue":
        return None if request.history else "There is no earlier research to continue."
    if not request.question.strip() and not request.documents:
        return "The question is empty."
    if len(request.question) > MAX_QUESTION:
        return f"The question has {len(request.question):,} characters, and the limit is {MAX_QUESTION:,}."
    return None
