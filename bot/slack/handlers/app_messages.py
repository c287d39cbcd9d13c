"""Messages that an app posted: a person's are taken, a bot's get one reply, and no two bots talk for ever."""

from dataclasses import dataclass
from datetime import timedelta

from agent.text.messages import translatable, translate
from bot.slack.events import Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply
from bot.slack.workspace.workspace import Workspace
from storage import Database, Receipts, RunStore, ThreadStore

# An app can post as a person too, so those are also counted. Past the limit there is no reply, which ends a loop.
PERSON_PER_THREAD, PERSON_PER_CHANNEL = 5, 20
BOT_PER_THREAD, BOT_PER_CHANNEL = 1, 5
PERIOD = timedelta(days=1)

ONLY_PEOPLE = translatable(
    "I take questions only from people, since limits and rights go by who is asking, and this came from an app or a "
    "workflow. Mention me here with the question and I'll research it."
)
TOO_MANY = translatable(
    "I take {per_thread} messages a day in a thread, and {per_channel} in a channel, that are sent through an app, so"
    " that two bots cannot answer each other for ever. Write to me in Slack itself to go on."
)


@dataclass(frozen=True)
class AppMessages:
    database: Database
    workspace: Workspace
    outbox: Outbox

    async def admit(self, said: Said) -> bool:
        """Whether a message that came through an app is taken as a person's. If not, this sends any reply."""
        thread_ts = said.thread_ts or ""
        if not await self.workspace.is_human(said.user):
            is_reacting = said.in_thread and await RunStore(self.database).thread(said.channel, thread_ts, limit=1)
            if not is_reacting and await self._excess(said, BOT_PER_THREAD, BOT_PER_CHANNEL) <= 0:
                await reply(self.outbox, said, translate(ONLY_PEOPLE))
            return False
        excess = await self._excess(said, PERSON_PER_THREAD, PERSON_PER_CHANNEL)
        if excess == 1:
            await reply(
                self.outbox, said, translate(TOO_MANY, per_thread=PERSON_PER_THREAD, per_channel=PERSON_PER_CHANNEL)
            )
        elif excess <= 0 and not said.in_thread:
            await ThreadStore(self.database).follow(said.channel, thread_ts, said.user)
        return excess <= 0

    async def _excess(self, said: Said, per_thread: int, per_channel: int) -> int:
        """Counts the message, once however often it is handled. Positive when it is past a limit."""
        receipts, sender = Receipts(self.database), f"app:{said.app}:{said.user}:{said.channel}"
        excesses = []
        async with self.database.write():
            for counter, limit in ((f"{sender}:{said.thread_ts}", per_thread), (sender, per_channel)):
                await receipts.first_time(f"{counter}:{said.key}", counter)
                excesses.append(await receipts.count(counter, PERIOD) - limit)
        return max(excesses)
