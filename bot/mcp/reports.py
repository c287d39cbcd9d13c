"""The tools whose result is a report. Each is one of the terminal's runs, whose id is the ticket."""

import time
from collections.abc import Sequence
from pathlib import Path

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from agent import Report, Request
from agent.document import Page
from agent.failure import Failure
from agent.host import Progress
from agent.intent.syntax import split_depth
from agent.request import Depth
from agent.text import addresses_in, parse_address
from agent.text.messages import translate
from bot.local.files import read_file
from bot.local.runs import LocalRuns
from bot.local.store import apply_retention
from bot.mcp.files import allowed_file
from bot.mcp.jobs import Job
from bot.mcp.privacy import Disclosed
from bot.mcp.report_parts import report_result
from bot.policy.channels import ChannelPolicy
from bot.presentation import work
from bot.presentation.links import source_name
from bot.presentation.text import one_line
from storage import TERMINAL, Run

THREAD_PREFIX = "mcp:"
"""It keeps the calling model out of the threads and runs that the person made in the terminal."""
EXPIRE_EVERY = 3600
"""Seconds. A desktop app leaves its servers running for weeks."""


class Reports:
    def __init__(self, runs: LocalRuns, policy: ChannelPolicy, disclosed: Disclosed, folders: Sequence[Path]) -> None:
        self._runs, self._policy, self._disclosed, self._folders = runs, policy, disclosed, folders
        self._expired_at = time.time()
        self._own_texts: set[str] = set()

    async def research(self, job: Job, question: str, depth: Depth | None) -> CallToolResult:
        marked, question = split_depth(question)
        return await self._ask(job, self._policy.request(question, depth or marked))

    async def fact_check(self, job: Job, claim: str) -> CallToolResult:
        return await self._ask(job, self._policy.request(claim, task="fact_check", claims=[claim]))

    async def audit_address(self, job: Job, url: str) -> CallToolResult:
        try:
            address = str(parse_address(url))
        except ValueError as error:
            raise ToolError(f"That cannot be read: {error}.") from None
        await self._disclosed.refuse_leaks([address])
        # Private text may have given it, and then its words are not the caller's own.
        return await self._run(job, await self._disclosed.gated(self._audit_of(address)))

    async def audit_text(self, job: Job, text: str, title: str) -> CallToolResult:
        await self._disclosed.refuse_leaks(addresses_in(text))
        page = await self._runs.researcher.reader.parse(
            text.encode(errors="replace"), "document", "text/markdown", whole=True
        )
        if isinstance(page, Failure):
            raise ToolError(f"The document could not be read ({page}).")
        page.title = title or page.title or "document"
        self._own_texts.add(job.thread)
        return await self._run(job, self._audit_of(page.title, page))

    async def audit_file(self, job: Job, name: str) -> CallToolResult:
        if isinstance(
            page := await read_file(allowed_file(name, self._folders), self._runs.researcher.reader), Failure
        ):
            raise ToolError(f"The document could not be read ({page}).")
        return await self._run(job, self._audit_of(page.title, page))

    async def with_held_searches(self, job: Job, run: Run) -> CallToolResult:
        """Asks a run's question again. What the person has allowed is stored with its thread."""
        asked = run.question
        request = self._policy.request(asked.text, asked.depth, task=asked.task, claims=asked.claims)
        return await self._ask(job, request, repeats=run.number)

    async def resume(self, job: Job, run: Run) -> CallToolResult:
        (last,) = await self._runs.store.thread(TERMINAL, run.question.thread_ts, limit=1)
        if last.id != run.id:
            raise ToolError(f"Only a thread's last report can be resumed, and that is now {last.id}.")
        return await self._ask(job, self._policy.request("continue", run.question.depth, task="continue"))

    async def stored(self, ticket: str) -> Run | None:
        run = await self._runs.store.get(ticket)
        is_ours = run and run.question.channel == TERMINAL and run.question.thread_ts.startswith(THREAD_PREFIX)
        return run if is_ours else None

    def show(self, run: Run, report: Report, part: int) -> CallToolResult:
        self._remember(report, thread_of(run))
        return report_result(report, run.id, thread_of(run), part)

    def _audit_of(self, name: str, *documents: Page) -> Request:
        return self._policy.request(name, "deep", task="audit", documents=list(documents))

    async def _ask(self, job: Job, request: Request, repeats: int | None = None) -> CallToolResult:
        store, thread = self._runs.store, THREAD_PREFIX + job.thread
        # The thread may be from before a restart.
        self._disclosed.allow(*await store.held_queries(TERMINAL, thread, "allowed"))
        for report in await store.history(TERMINAL, thread):
            self._remember(report, job.thread)
        await self._disclosed.refuse_leaks(addresses_in(request.question))
        return await self._run(job, await self._disclosed.gated(request), repeats)

    def _remember(self, report: Report, thread: str) -> None:
        # An audit of the caller's own text tells it nothing private.
        if not (report.purpose == "audit" and thread in self._own_texts):
            self._disclosed.add_report(report)

    async def _run(self, job: Job, request: Request, repeats: int | None = None) -> CallToolResult:
        async def show(progress: Progress) -> None:
            job.progress = progress_line(progress)

        if time.time() - self._expired_at > EXPIRE_EVERY:
            self._expired_at = time.time()
            await apply_retention(self._runs.settings, self._runs.database)
        request.reads_library = True  # a server has one only if the person opened it
        job.ends_itself = True
        _, report = await self._runs.research(request, THREAD_PREFIX + job.thread, show, repeats, job, key=job.key)
        self._remember(report, job.thread)
        return report_result(report, job.ticket, job.thread)


def thread_of(run: Run) -> str:
    return run.question.thread_ts.removeprefix(THREAD_PREFIX)


def progress_line(progress: Progress) -> str:
    doing = translate(work.PHASES[progress.phase])
    if progress.phase == "searching" and progress.searches:
        doing = translate("Search: {query}", query=one_line(progress.searches[-1], 200))
    elif progress.phase == "reading" and progress.reading:
        doing = translate("Reading: {sites}", sites=", ".join(dict.fromkeys(map(source_name, progress.reading))))
    facts = [one_line(doing, 300)]
    if progress.claims:
        facts = [work.claims_checked(*progress.claims)]
    elif progress.parts_done is not None and progress.plan:
        facts.append(f"✓ {len(progress.parts_done)}/{len(progress.plan)}")
    return " · ".join(facts + [work.pages_read(progress.pages_read)] * bool(progress.pages_read))
