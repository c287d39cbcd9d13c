"""Requests about watches in plain words."""

from dataclasses import dataclass, replace

from agent.request import Intent
from agent.text.messages import translate
from bot.presentation.text import one_line
from bot.slack.context.situation import Conversation
from bot.slack.events import Said
from bot.slack.handlers.confirmations import render_confirmation
from bot.slack.handlers.watch_answer import AnswerWatch, WatchAnswer
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply
from bot.slack.workspace.workspace import Workspace
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import Create, ListWatches, parse
from bot.watches.parsing.plain_words import change_meant, condition_in, new_watch, schedule_in, watch_meant


@dataclass(frozen=True)
class WatchRequests:
    commands: WatchCommands
    answers: WatchAnswer
    workspace: Workspace
    outbox: Outbox

    async def on_request(self, said: Said, intent: Intent, talk: Conversation) -> None:
        zone = (await self.workspace.person(said.user)).timezone
        if intent.action == "list":
            await self.commands.carry_out(said, ListWatches())
        elif intent.kind != "watch":
            await self._on_existing(said, intent, talk, zone)
        elif run := talk.answer_to_watch(intent):
            wanted = AnswerWatch(
                run_id=run.id,
                requested=schedule_in(intent, said.text, zone),
                condition=condition_in(intent, said.text),
                cells=intent.about,
            )
            await self.answers.on_request(said.model_copy(), wanted, offer=True)
        else:
            words = new_watch(intent, said.text, zone)
            if not isinstance(command := parse(words, zone), Create):
                raise WatchError(translate("What should I watch? For example: watch EU AI Act every weekday at 8:00"))
            await self.commands.carry_out(said.model_copy(update={"text": words}), replace(command, sure=False))

    async def _on_existing(self, said: Said, intent: Intent, talk: Conversation, zone: str) -> None:
        watch, is_plain = watch_meant(intent, said.text, talk.watches, talk.watch_number, said.user)
        digest = talk.digest.report if talk.digest and watch.number == talk.watch_number else None
        meant = change_meant(intent, said.text, watch.number, zone, digest)
        is_sure = intent.sure and is_plain and intent.action != "delete"
        if is_sure or said.confirmed or intent.action == "show":
            await self.commands.carry_out(said, meant.command)
            return
        question = translate(
            "Did you mean `{command}`, for “{title}”?",
            command=one_line(meant.words.replace("`", ""), 300),
            title=watch.title.replace("`", ""),
        )
        await reply(
            self.outbox, said, render_confirmation(question, said, intent.model_copy(update={"watch": watch.number}))
        )
