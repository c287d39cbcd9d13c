"""A watch, and how it reads to people."""

from datetime import datetime
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from agent.digests.digest import Digest
from agent.digests.subject import Subject
from bot.presentation.text import counted, one_line
from bot.watches.schedule import Schedule
from storage import WatchRow

COULD_NOT_CHECK = "Could not check"
"""How the result of a check begins when it failed, wholly or in part."""

Health = Literal["failing", "incomplete", "recovered"]


class WatchSpec(BaseModel):
    subject: Subject
    schedule: Schedule
    thread_ts: str | None = None
    """Set for a watched answer, whose question is the subject's topic."""
    answered_at: datetime | None = None
    allowed: list[str] = []
    """For an answer that was made with private text: the words that passed the privacy gate, or its asker allowed."""


class Watch(WatchRow):
    @classmethod
    def of(cls, row: WatchRow) -> "Watch":
        return cls(**row.model_dump())

    @cached_property
    def spec(self) -> WatchSpec:
        return WatchSpec.model_validate_json(self.plan)

    @property
    def schedule(self) -> Schedule:
        return self.spec.schedule

    @property
    def title(self) -> str:
        title = one_line(self.spec.subject.title, 120)
        return f"the answer to “{title}”" if self.run_id else title

    @property
    def next_run(self) -> str:
        if self.state == "paused" or self.next_due is None:
            return f"Paused: {self.pause_reason}." if self.pause_reason else "Paused."
        return f"Next run: {self.schedule.local(self.next_due)}."

    @property
    def last_check(self) -> str:
        return (
            f"Last check {self.schedule.local(self.checked_at)}: {self.result}"
            if self.checked_at
            else "Not checked yet."
        )


def sources_of(subject: Subject) -> list[str]:
    lines = []
    if subject.followed and subject.topic:
        names = ", ".join(source.name for source in subject.followed)
        lines.append(f"{'Only' if subject.only_followed else 'Besides the web,'} following: {names}.")
    if unwanted := [*(source.name for source in subject.left_out), *subject.left_out_words]:
        lines.append(f"Leaving out: {', '.join(unwanted)}.")
    return lines


def result_of(digest: Digest, is_answer: bool) -> str:
    """One line on how a check went."""
    if digest.failure:
        named = digest.failure.startswith(COULD_NOT_CHECK)
        return one_line(digest.failure if named else f"{COULD_NOT_CHECK}: {digest.failure}", 400)
    if is_answer:
        return "The answer changed." if digest.stories else "No change."
    count = len(digest.stories)
    found = f"{counted(count, 'new item')}." if count else "The rest had no news." if digest.gaps else "Nothing new."
    return one_line(" ".join([*digest.gaps, found]), 400)
