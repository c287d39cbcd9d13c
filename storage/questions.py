"""A question as it is stored: who asked what and where, and the id of its run."""

import hashlib
from datetime import date
from typing import Literal

from pydantic import BaseModel, JsonValue, field_validator

from agent.memory.index_terms import is_remembered
from agent.report import Report
from agent.request import Depth, Intent, Task
from storage.database import storable

HeldDecision = Literal["allowed", "declined"]
TERMINAL = "terminal"
"""The channel of the questions and watches of the command line."""
OPERATOR = "operator"
"""Stands for whoever uses the command line."""


def run_id_for(channel: str, ts: str) -> str:
    return hashlib.sha256(f"{channel}:{ts}".encode()).hexdigest()[:16]


class Question(BaseModel):
    channel: str
    thread_ts: str
    ts: str
    """With the channel, the question's key: its message's ts, or for a click "purpose:id of the clicked run"."""
    user: str
    text: str
    is_private: bool = False
    """The asker did not type `text`: it was taken or made from private text."""
    task: Task = "question"
    depth: Depth | None = None
    """None leaves it to the channel's default."""
    intent: Intent | None = None
    language: str = ""
    """Of Footnote's own words to the asker. Empty for that of `text`."""
    claims: list[str] = []
    as_of: date | None = None
    """It was answered as if this were today, so the answer is not remembered as a finding."""
    details: dict[str, JsonValue] = {}
    """The dump of whatever model the listener wants back when the run starts, such as attached files."""
    repeats: int | None = None
    """The number of the run whose held searches were allowed. This one sees the thread as that one did."""
    held_decision: HeldDecision | None = None
    """What the asker said, once this run was over, to the searches that it held."""

    _storable = field_validator("text", mode="before")(storable)

    @property
    def run_id(self) -> str:
        return run_id_for(self.channel, self.ts)

    @property
    def watch_id(self) -> str | None:
        """Of the watch that posted it. Its key is then the check's id, which begins with the watch's."""
        check = self.ts.removeprefix("watch:").split(":")
        return ":".join(check[:2]) if check[0] == self.channel and check[2:] else None


def is_finding(question: Question, report: Report) -> bool:
    """Whether the channel remembers it. A follow-up that read nothing would give old quotes a new date."""
    is_follow_up = question.ts != question.thread_ts and not question.watch_id
    has_read = report.usage.searches or report.usage.pages
    return is_remembered(report) and not question.as_of and bool(has_read or not is_follow_up)
