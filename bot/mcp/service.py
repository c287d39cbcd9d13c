"""What stands behind the tools: the terminal's researcher, store and ledger, and the jobs that use them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from uuid import uuid4

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from agent.inference.downloads import ModelUnavailable
from agent.inference.setup import SetupStep
from agent.llm.connect import MissingExtra
from agent.report import LIMIT_ENDINGS, Report
from agent.sources.library import LibraryStatus
from agent.text.messages import translate
from bot.local.runs import Documents, LocalRuns, open_runs
from bot.mcp.jobs import Job, Jobs, Lane
from bot.mcp.options import ServerOptions
from bot.mcp.pages import Pages
from bot.mcp.privacy import Disclosed
from bot.mcp.reports import Reports, thread_of
from bot.policy.channels import policy_from
from bot.settings import Settings
from storage import TERMINAL, DatabaseError, Run, run_id_for

CLOSING_SECONDS = 3.0
"""For stopped runs to settle their cost. Clients kill a server about four seconds after closing its input."""


class Service:
    def __init__(self, runs: LocalRuns, options: ServerOptions) -> None:
        policy = policy_from(runs.settings, options.limits)
        disclosed = Disclosed(runs.researcher)
        disclosed.allow(*options.allowed, policy.context)
        self.jobs = Jobs()
        self.pages = Pages(runs, policy.request(""), disclosed)
        self.reports = Reports(runs, policy, disclosed, options.audit_folders)
        self._store = runs.store
        runs.researcher.finder.models.setup.show = self._show_set_up
        if runs.researcher.library:
            runs.researcher.library.show = self._show_indexing

    def start(
        self, asked: Hashable, lane: Lane, work: Callable[[Job], Awaitable[CallToolResult]], thread: str = ""
    ) -> Job:
        """A run with no thread begins one, under its ticket."""

        async def explained(job: Job) -> CallToolResult:
            try:
                return await work(job)
            except (ModelUnavailable, DatabaseError) as error:
                raise ToolError(str(error)) from None

        ticket = run_id_for(TERMINAL, key := uuid4().hex)
        return self.jobs.start(Job(key, ticket, asked, lane, thread or ticket), explained)

    async def finished(self, ticket: str, part: int = 1) -> CallToolResult:
        """A report of this server's or of an earlier one's."""
        run, report = await self.stored(ticket)
        return self.reports.show(run, report, part)

    async def stored(self, ticket: str) -> tuple[Run, Report]:
        if (run := await self.reports.stored(ticket)) and run.report:
            return run, run.report
        if job := self.jobs.get(ticket):
            raise ToolError("That ticket has no report." if job.task.done() else "That is still running: collect it.")
        running = ", ".join(job.ticket for job in self.jobs.unfinished()) or "nothing"
        raise ToolError(
            "No result has that ticket. It may be mistyped or expired, or the server was ended during the work; "
            f"if so, ask again. Running now: {running}."
        )

    async def resume(self, ticket: str) -> Job:
        run, report = await self.stored(ticket)
        if report.stop_reason not in LIMIT_ENDINGS:
            raise ToolError("No limit ended that work, so there is nothing to resume. Follow up with `research`.")
        return self.start(("resume", ticket), "run", lambda job: self.reports.resume(job, run), thread_of(run))

    async def decide_held(self, ticket: str, allowed: bool) -> Job | None:
        """The run that sends them, if they were allowed."""
        run, _ = await self.stored(ticket)
        if not await self._store.decide_held(ticket, "allowed" if allowed else "declined"):
            raise ToolError("The user has already decided on those searches.")
        if not allowed:
            return None
        return self.start(
            ("held", ticket), "run", lambda job: self.reports.with_held_searches(job, run), thread_of(run)
        )

    def _show_set_up(self, step: SetupStep | None) -> None:
        self.jobs.set_up = f"{step.text} ({step.share:.0%})" if step else ""

    def _show_indexing(self, status: LibraryStatus) -> None:
        done = f"{translate('Indexing the library')}: {status.files - status.waiting}/{status.files}"
        self.jobs.set_up = done if status.waiting else ""


@asynccontextmanager
async def open_service(settings: Settings, options: ServerOptions) -> AsyncIterator[Service]:
    documents = Documents(options.docs, options.send_to_model, options.library)
    async with AsyncExitStack() as stack:
        try:
            runs = await stack.enter_async_context(open_runs(settings, documents))
        except (DatabaseError, MissingExtra) as error:
            raise ToolError(str(error)) from None
        service = Service(runs, options)
        stack.push_async_callback(service.jobs.stop_all, CLOSING_SECONDS)
        yield service
