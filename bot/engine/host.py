"""What research needs from its host, backed by the database and the outbox."""

import asyncio
import secrets
from dataclasses import dataclass, field

from agent.host import Clock, Progress, StepRecord
from agent.report import Report
from agent.text.messages import in_language, translate
from bot.engine.replies import Replies
from bot.engine.retry import retry_database
from bot.presentation.text import one_line
from storage import Caps, Ledger, Run, RunStore


@dataclass
class LedgerBudget:
    ledger: Ledger
    scope: str
    channel: str
    caps: Caps
    clock: Clock
    # A call that a crash interrupted may have been billed, so its repeat sets money aside anew.
    _execution: str = field(default_factory=lambda: secrets.token_hex(4), init=False)

    async def reserve(self, key: str, usd: float) -> bool:
        name = f"{self.scope}:{self._execution}:{key}"
        return await retry_database(lambda: self.ledger.reserve(name, self.channel, usd, self.caps, self.clock()))

    async def settle(self, key: str, usd: float) -> None:
        await retry_database(lambda: self.ledger.settle(f"{self.scope}:{self._execution}:{key}", usd))


@dataclass
class StoredSteering:
    runs: RunStore
    run_id: str
    stop: asyncio.Event
    """Set by the dispatcher, which watches the rows of all this worker's runs with one query."""

    async def stop_requested(self) -> bool:
        return self.stop.is_set()

    async def messages(self) -> list[str]:
        return await retry_database(lambda: self.runs.steering(self.run_id))


def with_late_steering(report: Report, steering: list[str]) -> Report:
    """The asker was told that each steering message would be applied, so those that came too late are named."""
    late = [message for message in steering if message not in report.steered_by]
    if not late or report.status == "failed" or report.stop_reason == "stopped":
        return report
    quoted = ", ".join(f"“{one_line(message, 80)}”" for message in late[:3])
    with in_language(report.language):
        note = translate("{quoted} came too late for this answer. Say it again and I'll follow up.", quoted=quoted)
    return report.model_copy(update={"notes": [*report.notes, note]})


@dataclass
class ThreadObserver:
    runs: RunStore
    replies: Replies
    run: Run
    stop: asyncio.Event
    _shown: Progress | None = field(default=None, init=False)

    async def show(self, progress: Progress) -> None:
        if progress != self._shown and not self.stop.is_set():
            self._shown = progress.model_copy(deep=True)
            await retry_database(lambda: self.replies.progress(self.run, progress))

    async def record(self, step: StepRecord) -> None:
        await retry_database(lambda: self.runs.save_step(self.run.id, step, self.run.attempt))


class StepRecorder:
    """For research outside the queue, whose trace is stored together with its report."""

    def __init__(self) -> None:
        self.steps: dict[int, StepRecord] = {}

    async def show(self, progress: Progress) -> None:
        """There is no progress reply."""

    async def record(self, step: StepRecord) -> None:
        self.steps[step.number] = step
