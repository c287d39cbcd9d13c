"""A watch, and how it reads to people."""

from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agent.digests.digest import Digest
from agent.digests.subject import Subject
from agent.text.messages import translate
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
    language: str = "en"
    """Of whoever made it, in which its checks speak."""
    is_comparison: bool = False

    @property
    def title(self) -> str:
        title = one_line(self.subject.title, 120)
        return translate("the answer to “{question}”", question=title) if self.thread_ts else title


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
        return self.spec.title

    @property
    def next_run(self) -> str:
        if self.state == "paused" or self.next_due is None:
            return (
                translate("Paused: {reason}.", reason=self.pause_reason) if self.pause_reason else translate("Paused.")
            )
        return translate("Next run: {moment}.", moment=self.schedule.local(self.next_due))

    @property
    def last_check(self) -> str:
        return (
            translate("Last check {moment}: {result}", moment=self.schedule.local(self.checked_at), result=self.result)
            if self.checked_at
            else translate("Not checked yet.")
        )


class Saved(NamedTuple):
    watch: Watch
    before: WatchSpec | None
    """None for a new watch."""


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
