"""The `forget` command. It deletes no more than the person who says it may delete."""

from bot.engine.questions import FORGOTTEN
from bot.service import Service
from bot.slack.events import Said
from bot.slack.replying import reply
from bot.team.rights import rights_of
from bot.watches.commands import keeper_of
from storage.queue import QUEUE

_DONE = "Forgotten. I have deleted what I stored about this thread: questions, answers, evidence and votes."
_NOT_YOURS = "Only somebody who asked in this thread, or an admin, can make me forget it."
_ONLY_YOURS = "I have forgotten your own questions here. A guest cannot delete other people's."
REFUSALS = (_NOT_YOURS, _ONLY_YOURS)
_STAYS_IN_SLACK = "The messages stay in Slack until someone deletes them."


async def forget(service: Service, said: Said) -> None:
    if not said.in_thread or said.thread_ts is None:
        await reply(service, said, "Say `@Footnote forget` inside the thread that I should forget.")
        return
    rights = await rights_of(service, said.user, said.channel)
    runs = await service.runs.thread(said.channel, said.thread_ts, limit=None)
    mine = {run.id: run.question.ts for run in runs if run.question.user == said.user}
    in_channel = await keeper_of(service).in_channel(said.channel)
    watches = [watch for watch in in_channel if watch.what.thread_ts == said.thread_ts]
    # Whoever asked a question could also end its watch by deleting the message.
    ending = [watch for watch in watches if rights.ends(watch.owner) or watch.run_id in mine]
    if (runs or watches) and not (mine or ending or rights.is_admin):
        await reply(service, said, _NOT_YOURS)
        return
    is_whole = all(rights.changes(run.question.user) for run in runs)
    async with service.database.write(QUEUE, urgent=True):
        for watch in ending:
            await service.erasure.delete_watch(watch)
        if is_whole:
            await service.questions.forget(said.channel, said.thread_ts)
            told = [_DONE]
        else:
            for ts in mine.values():
                await service.questions.withdraw(said.channel, ts, FORGOTTEN)
            told = [_ONLY_YOURS]
        if ending:
            told.append(
                "I have also stopped watching its answers." if ending == watches else "Your watch has ended too."
            )
        told += [
            f"Watch {watch.number} is somebody else's, so it stays with its question, until they or an admin delete it."
            for watch in watches
            if watch not in ending
        ]
        if any(watch.owner == said.user and not watch.run_id for watch in in_channel):
            told.append("Your watches of topics belong to the channel and go on: `watch list` shows them.")
        await reply(service, said, " ".join([*told, _STAYS_IN_SLACK]))
