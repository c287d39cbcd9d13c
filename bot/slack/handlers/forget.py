"""The `forget` command, which deletes no more than its sender may, and questions that were deleted in Slack."""

from dataclasses import dataclass

from agent.text.messages import translatable, translate
from bot.engine.questions import Questions
from bot.erasure import Erasure
from bot.slack.context.discussion import FORGET_NOT_YOURS, FORGET_ONLY_YOURS
from bot.slack.events import Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.question_replies import SlackReplies
from bot.slack.outbox.short_replies import reply
from bot.slack.workspace.workspace import Workspace
from bot.watches.watch import Watch
from storage import QUEUE, Database, WatchStore, run_id_for

_DELETED = translatable("The question was deleted, so I stopped.")
_FORGOTTEN = translatable("Stopped, because I was asked to forget this thread.")
_DONE = translatable(
    "Forgotten. I have deleted what I stored about this thread: questions, answers, evidence and votes."
)
_STAYS_IN_SLACK = translatable("The messages stay in Slack until someone deletes them.")


@dataclass(frozen=True)
class Forgetting:
    database: Database
    questions: Questions
    erasure: Erasure
    workspace: Workspace
    outbox: Outbox

    async def on_forget(self, said: Said) -> None:
        if not said.in_thread or said.thread_ts is None:
            await reply(self.outbox, said, translate("Say `@Footnote forget` inside the thread that I should forget."))
            return
        rights = await self.workspace.rights(said.user, said.channel)
        runs = await self.questions.runs.thread(said.channel, said.thread_ts, limit=None)
        mine = {run.id: run.question.ts for run in runs if run.question.user == said.user}
        in_channel = [Watch.of(row) for row in await WatchStore(self.database).in_channel(said.channel)]
        watches = [watch for watch in in_channel if watch.spec.thread_ts == said.thread_ts]
        # Whoever asked a question could also end its watch by deleting the message.
        ending = [watch for watch in watches if rights.may_end(watch.owner) or watch.run_id in mine]
        if (runs or watches) and not (mine or ending or rights.is_admin):
            await reply(self.outbox, said, translate(FORGET_NOT_YOURS))
            return
        is_whole = all(rights.may_change(run.question.user) for run in runs)
        async with self.database.write(QUEUE, urgent=True):
            for watch in ending:
                await self.erasure.delete_watch(watch)
            if is_whole:
                await self.forget_thread(said.channel, said.thread_ts)
                lines = [translate(_DONE)]
            else:
                for ts in mine.values():
                    await self.withdraw(said.channel, ts, _FORGOTTEN)
                lines = [translate(FORGET_ONLY_YOURS)]
            if ending:
                lines.append(
                    translate("I have also stopped watching its answers.")
                    if ending == watches
                    else translate("Your watch has ended too.")
                )
            lines += [
                translate(
                    "Watch {number} is somebody else's, so it stays with its question, until they or an admin delete "
                    "it.",
                    number=watch.number,
                )
                for watch in watches
                if watch not in ending
            ]
            if any(watch.owner == said.user and not watch.run_id for watch in in_channel):
                lines.append(
                    translate("Your watches of topics belong to the channel and go on: `watch list` shows them.")
                )
            await reply(self.outbox, said, " ".join([*lines, translate(_STAYS_IN_SLACK)]))

    async def withdraw(self, channel: str, ts: str, text: str = _DELETED) -> None:
        """End a question's work unanswered, and keep nothing of it. `text` takes the place of its progress."""
        async with self.database.write(QUEUE, urgent=True):
            await self.erasure.delete_steering(channel, ts)
            await self.erasure.change_remark(channel, ts, None)
            for gone in await self.erasure.delete_question(run_id_for(channel, ts)):
                await SlackReplies(self.outbox).withdraw(gone, translate(text))
            self.database.after_commit(self.questions.changed.set)

    async def forget_thread(self, channel: str, thread_ts: str) -> None:
        """Delete all that is stored about a thread, and end its work."""
        async with self.database.write(QUEUE, urgent=True):
            for run in await self.questions.runs.unfinished(channel, thread_ts):
                await SlackReplies(self.outbox).withdraw(run.id, translate(_FORGOTTEN))
            await self.outbox.store.forget(channel, thread_ts)
            for gone in await self.erasure.forget_thread(channel, thread_ts):
                await SlackReplies(self.outbox).withdraw(gone, translate(_FORGOTTEN))
            self.database.after_commit(self.questions.changed.set)
