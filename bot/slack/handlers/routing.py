"""Sends each recorded event to its handler, once the person is known to be allowed."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from agent.intent.triage import fact_check_material
from bot.slack.blocks import render_notice
from bot.slack.blocks.actions import STOP
from bot.slack.blocks.help import render_help
from bot.slack.events import ClaimsSaved, Clicked, Deleted, Edited, Event, HomeOpened, Said, SettingsSaved, ShortcutUsed
from bot.slack.handlers.answer_actions import AnswerActions
from bot.slack.handlers.app_messages import AppMessages
from bot.slack.handlers.asking import Asking, too_long
from bot.slack.handlers.channel_settings import ChannelSettings
from bot.slack.handlers.fact_check import WHICH_MESSAGE, FactChecks
from bot.slack.handlers.forget import Forgetting
from bot.slack.handlers.held_searches import HeldSearches
from bot.slack.handlers.home import Home
from bot.slack.handlers.usage import UsageReports
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply
from bot.slack.parsing.commands import Command, mistyped_command, parse_command
from bot.slack.workspace.workspace import Workspace
from bot.watches.errors import WatchError
from bot.watches.parsing.commands import is_about_watches
from storage import ThreadStore


@dataclass(frozen=True)
class Router:
    workspace: Workspace
    outbox: Outbox
    apps: AppMessages
    asking: Asking
    answers: AnswerActions
    fact_checks: FactChecks
    forgetting: Forgetting
    held: HeldSearches
    home: Home
    settings: ChannelSettings
    usage: UsageReports
    watches: WatchCommands
    clicks: Mapping[str, Callable[[Clicked], Awaitable[None]]]
    """The handler of each button and menu, by its action id."""

    async def route(self, event: Event) -> None:
        if isinstance(event, Said) and event.app and not await self.apps.admit(event):
            return
        if _needs_access_check(event) and (
            why := await self.workspace.why_not_allowed(event.user, event.channel, event.team)
        ):
            if isinstance(event, Said) and event.ts and not event.in_thread:
                await ThreadStore(self.outbox.database).forget(event.channel, event.ts)
            await reply(self.outbox, event, why)
            return
        try:
            await self._on_event(event)
        except WatchError as error:
            await reply(self.outbox, event, render_notice([str(error)]))

    async def _on_event(self, event: Event) -> None:
        match event:
            case Said():
                await self._on_said(event)
            case Clicked():
                await self.clicks[event.action](event)
            case Edited():
                await self.asking.on_edit(event)
            case Deleted():
                await self.forgetting.withdraw(event.channel, event.ts)
            case ShortcutUsed():
                await self.fact_checks.on_shortcut(event)
            case ClaimsSaved():
                await self.fact_checks.on_saved(event)
            case HomeOpened():
                await self.home.publish(event.user)
            case SettingsSaved():
                await self.settings.on_saved(event)

    async def _on_said(self, said: Said) -> None:
        """A command, a watch, a yes or no to held searches, a fact check, or else a question."""
        command = None if said.details.attachments and not said.text else parse_command(said.text)
        if problem := too_long(said.text):
            await reply(self.outbox, said, problem)
        elif command:
            await self._on_command(said, command)
        elif is_about_watches(said.text):
            await self.watches.on_said(said)
        elif said.ts is None and (meant := mistyped_command(said.text)):
            # As a question, the slip would be posted for the whole channel.
            hint = f"Did you mean `{meant}`? To have that researched instead, mention me with it."
            await reply(self.outbox, said, hint)
        elif not await self.held.on_reply(said):
            await self._on_research(said)

    async def _on_research(self, said: Said) -> None:
        material = fact_check_material(said.text)
        if said.ts is None and material == "":
            await reply(self.outbox, said, WHICH_MESSAGE)
        elif threaded := (said if said.ts else await self.asking.open_thread(said)):
            if material is None:
                await self.asking.on_question(threaded)
            else:
                await self.fact_checks.on_said(threaded, material)

    async def _on_command(self, said: Said, command: Command) -> None:
        match command.name:
            case "help":
                await reply(self.outbox, said, render_help())
            case "limits":
                await self.settings.on_limits(said, command.assignments)
            case "changes":
                await self.settings.on_changes(said)
            case "usage":
                await self.usage.on_usage(said)
            case "admin":
                await self.usage.on_admin(said)
            case "stop":
                await self.answers.on_stop(said)
            case "continue" | "deeper":
                await self.answers.on_further(said, command)
            case "forget":
                await self.forgetting.on_forget(said)


def _needs_access_check(event: Event) -> bool:
    """Stopping, editing and deleting touch only work that was allowed, and must not wait for a look-up."""
    match event:
        case Said():
            return parse_command(event.text) != Command("stop")
        case Clicked(action=action) if action == STOP:
            return False
    return bool(event.channel) and not isinstance(event, Edited | Deleted)
