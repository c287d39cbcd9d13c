"""Under a digest, a question may be about anything that its watch has told lately."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from agent.report import Report
from bot.watches.watch import Watch
from storage import Database, Run, RunStore, WatchStore

DAYS_RECALLED = 31
MAX_DIGESTS = 31


async def with_digests(database: Database, channel: str, thread_ts: str, history: list[Report]) -> list[Report]:
    """A thread's history. If it is a digest's, the watch's other digests come first, and each digest has its day."""
    runs = RunStore(database)
    if not (own := await runs.watch_run_in(channel, thread_ts)) or not (watch_id := own.question.watch_id):
        return history
    watch = Watch.of(row) if (row := await WatchStore(database).get(watch_id)) else None
    if watch and watch.run_id:  # its corrections are answers, and all in this thread
        return history
    zone = ZoneInfo(watch.schedule.zone if watch else "UTC")

    def dated(run: Run) -> Report:
        assert run.report
        return run.report.model_copy(update={"posted_on": run.created_at.astimezone(zone).date()})

    since = database.clock() - timedelta(days=DAYS_RECALLED)
    lately = await runs.of_watch(channel, watch_id, since, MAX_DIGESTS + 1)
    others = [run for run in lately if run.id != own.id][-MAX_DIGESTS:]
    # The thread's own digest opens it, and stays however many answers have followed.
    return [*map(dated, others), dated(own), *(report for report in history if report.id != own.id)]
