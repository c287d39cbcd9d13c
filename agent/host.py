"""What research needs from the program around it. The defaults suit a single run in memory.

Everything but `Steps.run` is called only from inside a step, so a durable engine can replay a run. A step that was
interrupted runs again, so the other methods must be safe to call twice with the same arguments.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, Protocol

from pydantic import BaseModel

from agent.failure import Failure

Branch = Callable[[], Awaitable[str]]
Clock = Callable[[], datetime]
Phase = Literal["planning", "searching", "reading", "thinking", "checking", "auditing"]


class Steps(Protocol):
    async def run(self, name: str, branches: Sequence[Branch]) -> list[str]:
        """Run each branch as exactly one step, in parallel, started in list order. Branches return JSON text."""


class Steering(Protocol):
    async def stop_requested(self) -> bool:
        """Polled a few times a second while a step runs."""

    async def messages(self) -> list[str]:
        """All that the asker has added since the run began, oldest first."""


class Budget(Protocol):
    async def reserve(self, key: str, usd: float) -> bool:
        """Set aside the most that a model call can cost; False when the money is spent. Keys are unique in a run."""

    async def settle(self, key: str, usd: float) -> None:
        """Replace a reservation by the true cost."""


class Files(Protocol):
    async def content(self, url: str) -> bytes | Failure:
        """The bytes of one of the request's documents or pictures, for a model to look at."""


class Progress(BaseModel):
    """The whole of what to show now; each one replaces the last."""

    phase: Phase
    plan: list[str] = []
    parts_done: list[str] | None = None
    """In deep research, whose plan the asker may change, the items of the plan that are finished."""
    searches: list[str] = []
    """Every query so far."""
    reading: list[str] = []
    """Addresses being read now."""
    pages_read: int = 0
    claims: tuple[int, int] | None = None
    """In an audit, how many are checked, and of how many."""


class StepRecord(BaseModel):
    number: int
    thought: str = ""
    actions: list[str] = []
    observations: list[str] = []
    reflection: str = ""
    started_at: datetime
    seconds: float = 0.0
    cost_usd: float = 0.0


class Observer(Protocol):
    async def show(self, progress: Progress) -> None: ...

    async def record(self, step: StepRecord) -> None:
        """A later record with the same number replaces the earlier one."""


class InMemorySteps:
    async def run(self, name: str, branches: Sequence[Branch]) -> list[str]:
        return list(await asyncio.gather(*(branch() for branch in branches)))


class NoSteering:
    async def stop_requested(self) -> bool:
        return False

    async def messages(self) -> list[str]:
        return []


class NoSharedBudget:
    """Leaves only the run's own cost limit."""

    async def reserve(self, key: str, usd: float) -> bool:
        return True

    async def settle(self, key: str, usd: float) -> None:
        pass


class NoFiles:
    async def content(self, url: str) -> bytes | Failure:
        return Failure(kind="unsupported", detail="only the text of this attachment is at hand")


class NoObserver:
    async def show(self, progress: Progress) -> None:
        pass

    async def record(self, step: StepRecord) -> None:
        pass


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Host:
    steps: Steps = field(default_factory=InMemorySteps)
    steering: Steering = field(default_factory=NoSteering)
    budget: Budget = field(default_factory=NoSharedBudget)
    observer: Observer = field(default_factory=NoObserver)
    clock: Clock = utc_now
    files: Files = field(default_factory=NoFiles)
