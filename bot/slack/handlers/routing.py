"""Sends each recorded event to its handler, once the person is known to be allowed."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from agent.text.messages import in_language
from bot.slack.blocks import render_notice
from bot.slack.blocks.actions import STOP
from bot.slack.events import ClaimsSaved, Clicked, Deleted, Edited, Event, HomeOpened, Said, SettingsSaved, ShortcutUsed
from bot.slack.handlers.app_messages import AppMessages
from bot.slack.handlers.asking import Asking
from bot.slack.handlers.channel_settings import ChannelSettings
from bot.slack.handlers.fact_check import FactChecks
from bot.slack.handlers.forget import Forgetting
from bot.slack.handlers.home import Home
from bot.slack.handlers.language import language_for
from bot.slack.handlers.messages import Messages
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply
from bot.slack.parsing.commands import Command, parse_command
from bot.slack.workspace.workspace import Workspace
from bot.watches.errors import WatchError
from storage import ThreadStore, run_id_for


@dataclass(frozen=True)
class Router:
    workspace: Workspace
    outbox: Outbox
    apps: AppMessages
    asking: Asking
    messages: Messages
    fact_checks: FactChecks
    forgetting: Forgetting
    home: Home
    settings: ChannelSettings
    clicks: Mapping[str, Callable[[Clicked], Awaitable[None]]]
    """The handler of each button and menu, by its action id."""

    async def route(self, event: Event) -> None:
        may_look_up = _needs_access_check(event) or not event.channel
        event.language = await language_for(event, self.outbox.database, self.workspace, may_look_up=may_look_up)
        with in_language(event.language):
            await self._admit(event)

    async def _admit(self, event: Event) -> None:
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
                await self.messages.on_said(event)
            case Clicked():
                await self.clicks[event.action](event)
            case Edited():
                await self.forgetting.erasure.change_remark(event.channel, event.ts, event.text)
                await self.asking.on_edit(event)
                await self.forgetting.erasure.reword_question(run_id_for(event.channel, event.ts), event.text)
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


def _needs_access_check(event: Event) -> bool:
    """Stopping, editing and deleting touch only work that was allowed, and must not wait for a look-up."""
    match event:
        case Said():
            return event.confirmed or parse_command(event.text) != Command("stop")
        case Clicked(action=action) if action == STOP:
            return False
    return bool(event.channel) and not isinstance(event, Edited | Deleted)
