"""What the engine says to an asker. bot/slack/outbox/question_replies.py says it in Slack."""

from typing import Protocol

from agent.host import Progress
from agent.report import Report
from storage import Question, QueueEntry, Run


class Replies(Protocol):
    """Each call only stores a message, in the caller's transaction, so that a change and its reply are never apart."""

    async def announce(self, entry: QueueEntry, waiting: str | None) -> None: ...

    async def progress(self, run: Run, progress: Progress) -> None: ...

    async def post_outcome(self, run: Run, report: Report) -> None: ...

    async def refuse(self, key: str, question: Question, text: str) -> None: ...
