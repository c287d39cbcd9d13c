"""What one check is asked to do."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from agent.digests.digest import WatchMemory
from agent.digests.novelty import SentStories
from agent.digests.subject import Subject

FIRST_LOOK_BACK = timedelta(days=7)
OVERLAP = timedelta(days=2)
"""Pages are dated coarsely and indexed late."""
MAX_LOOK_BACK = timedelta(days=365)


def look_back(covered_until: date | None, today: date) -> date:
    if covered_until is None:
        return today - FIRST_LOOK_BACK
    return max(min(covered_until, today) - OVERLAP, today - MAX_LOOK_BACK)


@dataclass
class CheckRequest:
    subject: Subject
    covered_until: date | None
    past: SentStories
    memory: WatchMemory

    @cached_property
    def seen(self) -> set[str]:
        return {address for told in self.past.stories for address in told.addresses} | set(self.memory.passed_over)
