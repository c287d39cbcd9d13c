"""The buttons under the offer of a watch: create it, or answer once."""

from dataclasses import dataclass

from agent.text.messages import in_language, translate
from bot.slack.blocks.watches import ANSWER_ONCE, CREATE
from bot.slack.events import Clicked
from bot.slack.handlers.asking import Asking
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import INVITE_ME, reply_privately
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import Create, parse


@dataclass(frozen=True)
class WatchOffers:
    ACTIONS = (CREATE, ANSWER_ONCE)

    commands: WatchCommands
    asking: Asking
    outbox: Outbox

    async def on_click(self, click: Clicked) -> None:
        """The request may have been put into English, so the button names the person's language too."""
        origin, _, request = click.value.partition(" ")
        zone, _, language = origin.partition("@")
        with in_language(language or "en"):
            await self._carry_out(click, request, zone)

    async def _carry_out(self, click: Clicked, request: str, zone: str) -> None:
        command = parse(request, zone)
        if not isinstance(command, Create):
            raise WatchError(translate("I can no longer read that request. Please send it again."))
        # Keyed by the offer, so that a double click acts once.
        key = f"{click.action}:{click.channel}:{click.message_ts}"
        if click.action == CREATE:
            confirmation = await self.commands.create(click, command.spec(zone), command.requested)
            # The offer's buttons outlive the watch, and making it anew needs a confirmation of its own.
            made = await self.commands.watches.same_as(click.channel, command.spec(zone))
            key += f":{made.number}" if made else ""
            if not (await self.outbox.post_and_wait(key, click.channel, confirmation, click.thread_ts)).delivered:
                await reply_privately(self.outbox, click, translate(INVITE_ME))
            return
        subject = command.subject
        addresses = " ".join(source.name for source in subject.followed if subject.topic)
        question = translate("What is the latest on {title}?", title=subject.title)
        if subject.condition and (figure := f"{subject.topic} {subject.condition.figure}".strip()):
            question, addresses = (
                translate("What is {figure}?", figure=figure),
                " ".join(source.name for source in subject.followed),
            )
        text = f"{'deep: ' * subject.deep}{question} {addresses}".strip()
        await self.asking.ask_for(click, key, text)
