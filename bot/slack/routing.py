"""Sends each recorded event to its handler, once the person is known to be allowed."""

from bot.service import Service
from bot.slack import answer_actions, asking, commands, fact_check, limits, permission
from bot.slack.blocks.actions import STOP
from bot.slack.events import ClaimsSaved, Clicked, Deleted, Edited, Event, HomeOpened, Picked, Said, SettingsSaved
from bot.slack.grammar import Command, parse_command
from bot.slack.home import publish_home
from bot.slack.replying import reply
from bot.team.access import refusal
from bot.watches import clicks as watch_clicks
from storage.threads import ThreadStore

FACT_CHECK_ACTIONS = (fact_check.CONFIRM, fact_check.EDIT, fact_check.CANCEL)
SETTINGS_ACTIONS = (limits.OPEN_HERE, limits.OPEN_CHOSEN)
ACTIONS = (*answer_actions.ACTIONS, *FACT_CHECK_ACTIONS, *SETTINGS_ACTIONS, *permission.ACTIONS, *watch_clicks.ACTIONS)


async def route(service: Service, event: Event) -> None:
    if _needs_leave(event) and (reason := await refusal(service, event.user, event.channel, event.team)):
        if isinstance(event, Said) and event.ts and not event.in_thread:
            await ThreadStore(service.database).forget(event.channel, event.ts)
        await reply(service, event, reason)
        return
    match event:
        case Said():
            await commands.on_said(service, event)
        case Edited():
            await asking.take_edit(service, event)
        case Deleted():
            await asking.take_deletion(service, event)
        case Picked():
            await fact_check.check_picked(service, event)
        case HomeOpened():
            await publish_home(service, event.user)
        case SettingsSaved():
            await limits.on_saved(service, event)
        case ClaimsSaved():
            await fact_check.on_saved(service, event)
        case Clicked() if event.action in FACT_CHECK_ACTIONS:
            await fact_check.on_click(service, event)
        case Clicked() if event.action in SETTINGS_ACTIONS:
            await limits.open_dialog(service, event)
        case Clicked() if event.action in permission.ACTIONS:
            await permission.on_click(service, event)
        case Clicked() if event.action in watch_clicks.ACTIONS:
            await watch_clicks.on_click(service, event)
        case Clicked():
            await answer_actions.on_click(service, event)


def _needs_leave(event: Event) -> bool:
    """Stopping, editing and deleting touch only work that was allowed, and must not wait for a look-up."""
    match event:
        case Said():
            return parse_command(event.text) != Command("stop")
        case Clicked(action=action) if action == STOP:
            return False
    return bool(event.channel) and not isinstance(event, Edited | Deleted)
