"""What a message's thread holds, as far as that bears on what the message can mean."""

from dataclasses import dataclass
from datetime import timedelta

from agent.intent.situation import Situation, is_answer, source_of
from agent.request import Intent, Kind
from agent.text import addresses_in, term_overlap
from bot.presentation.text import one_line
from bot.slack.events import Said
from bot.slack.workspace.channels import is_direct
from bot.watches.watch import Watch
from storage import HISTORY_LENGTH, Database, Run, RunStore, VoteStore, WatchStore

SAME_CONVERSATION = timedelta(hours=1)
REMARKS: tuple[Kind, ...] = ("follow_up", "direction", "challenge", "rewrite", "table_change")
"""The kinds of message that say what was wrong with an answer."""


@dataclass(frozen=True)
class Conversation:
    thread_ts: str | None
    """The message's own thread, or in a DM the one that it may carry on."""
    runs: list[Run]
    """Its latest, oldest first."""
    watches: list[Watch]
    """The channel's."""
    digest: Run | None
    voted_down: str | None
    """The run that the writer has just voted down."""
    is_waiting: bool = False
    """Its first message is still in the inbox."""

    @property
    def answer(self) -> Run | None:
        return next((run for run in reversed(self.runs) if run.report and is_answer(run.report)), None)

    @property
    def working(self) -> list[Run]:
        return [run for run in self.runs if run.status in ("queued", "running") and not run.stop_requested]

    @property
    def watch_number(self) -> int:
        """Of the watch that posted the thread's digest, watches its answer or was made in it; 0 for none."""
        posted_by = self.digest.question.watch_id if self.digest else None
        own = (
            w
            for w in self.watches
            if w.id == posted_by or (self.thread_ts or "") in (w.spec.thread_ts, w.spec.asked_in)
        )
        return max((watch.number for watch in own), default=0)

    def answer_to_watch(self, intent: Intent) -> Run | None:
        """The researched answer that "tell me if this changes" means. A table's own row or column means the table."""
        researched = [run for run in self.runs if run.report and is_answer(run.report, retold=False)]
        table = next((run for run in reversed(researched) if run.report and run.report.matrix), None)
        if table and table.report and table.report.matrix and not addresses_in(intent.about):
            headers = " ".join([*table.report.matrix.subjects, *table.report.matrix.aspects])
            if intent.about and term_overlap(intent.about, f"{headers} change") == 1:
                return table
        if intent.action == "audit" and not addresses_in(intent.about):
            return next((run for run in reversed(researched) if run.report and run.report.document), None)
        run = self.source_of(researched[-1]) if researched and intent.action == "this" else None
        return None if run and self.digest and run.id == self.digest.id else run

    def source_of(self, run: Run) -> Run:
        meant = run.report and source_of(run.report, [one.report for one in self.runs if one.report])
        return next(one for one in self.runs if one.report is meant)

    def has_asked(self, user: str) -> bool:
        """Whether Footnote's last word was to ask this person what they meant."""
        last = self.runs[-1] if self.runs else None
        return bool(
            last and last.question.user == user and last.report and last.report.stop_reason == "needs_clarification"
        )

    def situation(self, said: Said, *, addressed: bool, in_discussion: bool, has_open_plan: bool = False) -> Situation:
        return Situation(
            addressed=addressed,
            history=[run.report for run in self.runs if run.report],
            in_discussion=in_discussion,
            working_on=next((run.question.text for run in self.working), "…" if self.is_waiting else ""),
            awaits_reply=has_open_plan or self.has_asked(said.user) or bool(self.voted_down),
            under_digest=self.is_digest or bool(self.watch_number and not self.runs),
            watches=[
                (watch.number, f"{one_line(watch.title, 120)}, {watch.schedule}, {watch.state}")
                for watch in self.watches
            ],
            thread_watch=self.watch_number,
            attachments=[attached.name for attached in said.details.attachments],
        )

    @property
    def is_digest(self) -> bool:
        """A watched answer's corrections are posted by a watch too, but in the asker's thread."""
        return bool(self.digest) and not any(watch.spec.thread_ts == self.thread_ts for watch in self.watches)


async def conversation_of(database: Database, said: Said) -> Conversation:
    runs, channel, thread_ts = RunStore(database), said.channel, await thread_meant(database, said)
    watches = [Watch.of(row) for row in await WatchStore(database).in_channel(channel)]
    if not thread_ts or not (latest := await runs.thread(channel, thread_ts, limit=HISTORY_LENGTH)):
        return Conversation(thread_ts, [], watches, None, None)
    voted_down = await VoteStore(database).awaiting_remark(channel, thread_ts, said.user)
    return Conversation(thread_ts, latest, watches, await runs.watch_run_in(channel, thread_ts), voted_down)


async def thread_meant(database: Database, said: Said) -> str | None:
    """The message's own thread, or in a DM the conversation that it carries on."""
    if said.in_thread:
        return said.thread_ts
    for run in await RunStore(database).recent(said.user) if is_direct(said.channel) else []:
        if run.question.channel == said.channel and database.clock() - run.created_at < SAME_CONVERSATION:
            return run.question.thread_ts
    return None
