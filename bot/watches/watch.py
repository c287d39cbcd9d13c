"""A watch, and how it reads to people."""

import re
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agent.digests.digest import Digest
from agent.digests.subject import Subject
from agent.request import Depth
from agent.text.messages import translate, translate_stored
from bot.presentation.text import one_line
from bot.watches.schedule import Schedule
from storage import WatchRow

Health = Literal["failing", "incomplete", "recovered"]


class WatchSpec(BaseModel):
    subject: Subject
    schedule: Schedule
    thread_ts: str | None = None
    """Set for a watched answer, whose question is the subject's topic."""
    asked_in: str | None = None
    """The thread in which it was made, where "pause it" means this watch."""
    answered_at: datetime | None = None
    allowed: list[str] = []
    """For an answer that was made with private text: the words that passed the privacy gate, or its asker allowed."""
    language: str = "en"
    """Of whoever made it, in which its checks speak."""
    is_comparison: bool = False

    @property
    def depth(self) -> Depth:
        """Whose limits its checks have. A quick channel's few steps would leave a digest short."""
        return "deep" if self.subject.deep or self.subject.audit else "standard"

    @property
    def title(self) -> str:
        title = one_line(self.subject.title, 120)
        if self.subject.audit:
            return translate("the claims of {document}", document=title)
        return translate("the answer to “{question}”", question=title) if self.thread_ts else title


def usual_schedule(subject: Subject, zone: str) -> Schedule:
    """An audit reads many pages, so unless people say otherwise it runs on Mondays only."""
    return Schedule(zone=zone, days=(0,)) if subject.audit else Schedule(zone=zone)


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
                translate("Paused: {reason}.", reason=translate_stored(self.pause_reason))
                if self.pause_reason
                else translate("Paused.")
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
        failure = translate("Could not check: {reason}", reason=digest.failure)
        # A source's gap says so itself.
        gap = re.escape(translate("Could not check {source}: {reason}.", source="_", reason="_")).replace("_", ".+")
        return one_line(digest.failure if re.match(gap, digest.failure) else failure, 400)
    if digest.summary is not None:
        found = digest.summary
    elif is_answer and digest.stories:
        found = translate("The answer changed.")
    elif is_answer:
        found = translate("The rest is unchanged.") if digest.gaps else translate("No change.")
    elif count := len(digest.stories):
        found = translate("1 new item.") if count == 1 else translate("{count} new items.", count=count)
    else:
        found = translate("The rest had no news.") if digest.gaps else translate("Nothing new.")
    return one_line(" ".join([*digest.gaps, found]), 400)
