"""Work that may outlast the call that asked for it: its queue, its progress, and stopping it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal

import structlog
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from agent.text.messages import translate
from bot.mcp.results import Running, Stopped, tool_result

Lane = Literal["run", "quick"]
"""A page or a single check does not wait behind research."""
AT_ONCE: dict[Lane, int] = {"run": 3, "quick": 6}
MOST_UNFINISHED = 24
FINISHED_KEPT = 100
POLL_SECONDS, HEARTBEAT_SECONDS = 0.2, 5.0
STOP_SECONDS = 10.0
"""A run that has not ended this long after a stop is cut off."""

Tell = Callable[[float, None, str], Awaitable[None]]

log = structlog.get_logger()


@dataclass(eq=False)
class Job:
    """It is also the `Steering` of its run."""

    key: str
    """Of its run, whose id is then the ticket."""
    ticket: str
    asked: Hashable
    """The tool and its arguments. A call that repeats them joins this job, and is not paid for twice."""
    lane: Lane
    thread: str
    progress: str = field(default_factory=lambda: translate("Starting…"))
    ends_itself: bool = False
    """Research is under way, which on a stop still settles its cost and stores its trace."""
    started: float = field(default_factory=time.monotonic)
    is_stopped: bool = False
    waiters: int = 0
    task: "asyncio.Task[CallToolResult | ToolError]" = field(init=False)

    async def stop_requested(self) -> bool:
        return self.is_stopped

    async def messages(self) -> list[str]:
        return []

    def stop(self) -> None:
        if not self.is_stopped:
            self.is_stopped = True
            asyncio.get_running_loop().call_later(STOP_SECONDS * self.ends_itself, self.task.cancel)

    def result(self, set_up: str = "") -> CallToolResult:
        if not self.task.done():
            how = f'Call collect(ticket="{self.ticket}") to wait for the result; do not ask again. `stop` ends it.'
            seconds, doing = round(time.monotonic() - self.started), set_up or self.progress
            running = Running(ticket=self.ticket, progress=doing, seconds=seconds, next=how)
            return tool_result(f"Still running after {seconds} s: {doing}\n{how}", running)
        if self.task.cancelled():
            return tool_result("It was stopped before it had a result.", Stopped(ticket=self.ticket))
        if isinstance(outcome := self.task.result(), ToolError):
            raise ToolError(str(outcome))
        return outcome


Work = Callable[[Job], Awaitable[CallToolResult]]


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._turns = {lane: asyncio.Semaphore(most) for lane, most in AT_ONCE.items()}
        self.set_up = ""
        """How far the local models' set-up or the library's index has come, which every job may be waiting for."""

    def get(self, ticket: str) -> Job | None:
        return self._jobs.get(ticket)

    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs.values() if not job.task.done()]

    def start(self, job: Job, work: Work) -> Job:
        others = self.unfinished()
        if same := next((other for other in others if other.asked == job.asked and not other.is_stopped), None):
            return same
        if len(others) >= MOST_UNFINISHED:
            tickets = ", ".join(other.ticket for other in others)
            raise ToolError(f"{len(others)} jobs are unfinished, which is the most. Collect or stop some: {tickets}.")
        for old in [other for other in self._jobs.values() if other.task.done()][:-FINISHED_KEPT]:
            del self._jobs[old.ticket]
        earlier = [other.task for other in others if other.thread == job.thread]
        job.task = asyncio.create_task(self._run(job, work, earlier))
        self._jobs[job.ticket] = job
        return job

    async def wait(self, job: Job, seconds: float, tell: Tell) -> CallToolResult:
        """Its result, or after `seconds` its ticket. If the last call that waits for it is cancelled, it is stopped."""
        job.waiters += 1
        try:
            await self._follow(job, time.monotonic() + seconds, tell)
        except asyncio.CancelledError:
            if job.waiters == 1:
                job.stop()
            raise
        finally:
            job.waiters -= 1
        return job.result(self.set_up)

    async def stop_all(self, seconds: float) -> None:
        if jobs := self.unfinished():
            for job in jobs:
                job.stop()
            await asyncio.wait([job.task for job in jobs], timeout=seconds)

    async def _follow(self, job: Job, deadline: float, tell: Tell) -> None:
        told, told_at, count = "", 0.0, 0
        while not job.task.done() and (now := time.monotonic()) < deadline:
            # Some clients begin their time limit anew with each notification.
            if (doing := self.set_up or job.progress) != told or now - told_at >= HEARTBEAT_SECONDS:
                told, told_at, count = doing, now, count + 1
                await tell(count, None, told)
            await asyncio.wait([job.task], timeout=min(POLL_SECONDS, deadline - now))

    async def _run(
        self, job: Job, work: Work, earlier: "list[asyncio.Task[CallToolResult | ToolError]]"
    ) -> CallToolResult | ToolError:
        """An error is returned, as it waits to be collected like any result."""
        starting, turn = job.progress, self._turns[job.lane]
        if earlier or turn.locked():
            job.progress = translate("Waiting for my turn: other questions came first.")
        if earlier:  # a follow-up needs the answer before it
            await asyncio.wait(earlier)
        async with turn:
            job.progress = starting
            try:
                return await work(job)
            except ToolError as error:
                return error
            except Exception as error:
                log.exception("tool failed", ticket=job.ticket)
                return ToolError(f"Footnote failed with {type(error).__name__}. The server's log has the details.")
