"""A channel's stored reports, as research's memory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from agent.memory.source import Remembered
from agent.report import Report
from storage import Database, FindingIndex, Question, RunStore

Link = Callable[[Question], str]


@dataclass(frozen=True)
class ChannelMemory:
    database: Database
    asked: Question
    """Only its channel is ever searched."""
    link: Link = lambda _: ""

    async def search(self, weights: Mapping[str, float], limit: int) -> list[Remembered]:
        found = await FindingIndex(self.database).search(self.asked.channel, weights, limit)
        return [
            Remembered(
                run_id=run.id,
                report=run.report,
                at=run.finished_at or run.created_at,
                thread=run.question.thread_ts,
                link=self.link(run.question),
                from_watch=run.question.watch_id is not None,
                in_this_thread=run.question.thread_ts == self.asked.thread_ts,
            )
            for run in await RunStore(self.database).get_each(found)
            if run.report
        ]


def without_earlier(report: Report) -> Report | None:
    """None if it is made of the earlier answers' words, and does not just point to one."""
    return report.model_copy(update={"earlier": []}) if report.purpose == "research" else None


async def without_forgotten(database: Database, report: Report) -> Report | None:
    """For the transaction that stores it: an earlier answer may have been deleted while it was being made."""
    is_sound = await FindingIndex(database).holds([earlier.run_id for earlier in report.earlier])
    return report if is_sound else without_earlier(report)
