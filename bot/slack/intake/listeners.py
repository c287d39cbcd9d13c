"""Where a question enters. Each listener records its event in the inbox and acknowledges it, without calling Slack.

Messages first pass message_filter.py, which drops those that are not for the bot.
"""

import re
import uuid

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.slack.events import Clicked, Details, Event, HomeOpened, Interaction, Json, Said, ShortcutUsed
from bot.slack.handlers import confirmations, fact_check, settings_dialog
from bot.slack.handlers.routing import Router
from bot.slack.intake.inbox import Inbox
from bot.slack.intake.message_filter import MessageFilter
from bot.slack.parsing.markup import channels_in, plain_text
from bot.slack.parsing.message_content import content_of


def register(app: AsyncApp, inbox: Inbox, messages: MessageFilter, router: Router) -> None:
    me = router.workspace.identity

    @app.event("app_mention")
    @app.event("message")
    async def on_message(event: Json) -> None:
        await messages.on_message(event)

    @app.event("app_home_opened")
    async def on_home(event: Json, body: Json) -> None:
        if event.get("tab") == "home":
            await inbox.record(HomeOpened(key=_key(body.get("event_id")), user=event["user"]))

    # Any name, so that a workspace can rename the command in its manifest.
    @app.command(re.compile("/.+"))
    async def on_command(ack: AsyncAck, body: Json) -> None:
        said = Said(
            key=_key(body.get("trigger_id")),
            user=body["user_id"],
            team=body.get("team_id"),
            channel=body["channel_id"],
            response_url=body.get("response_url"),
            text=plain_text(body.get("text") or "", me.user_id),
            channels=channels_in(body.get("text") or ""),
        )
        await inbox.record(said)
        await ack()

    @app.action(re.compile(f"^(?:{'|'.join(router.clicks)})$"))
    async def on_click(ack: AsyncAck, body: Json, action: Json) -> None:
        value = (action.get("selected_option") or action).get("value") or action.get("selected_conversation") or ""
        message_ts = (body.get("container") or {}).get("message_ts") or (body.get("message") or {}).get("ts") or ""
        event = _interaction(body).model_dump()
        trigger_id = body.get("trigger_id") or ""
        await inbox.record(
            Clicked(**event, action=action["action_id"], value=value, trigger_id=trigger_id, message_ts=message_ts)
        )
        await ack()

    @app.action(confirmations.YES)
    @app.action(confirmations.RESEARCH)
    async def on_confirmation(ack: AsyncAck, body: Json, action: Json) -> None:
        await inbox.record(confirmations.confirmed(_interaction(body), action["action_id"], action["value"]))
        await ack()

    @app.message_shortcut(fact_check.SHORTCUT)
    async def on_shortcut(ack: AsyncAck, body: Json) -> None:
        content = content_of(body["message"])
        event = _interaction(body).model_dump() | {"response_url": body.get("response_url")}
        text = plain_text(content.markup, me.user_id)
        details = Details(files=content.files, shared=content.shared)
        our_ts = body["message"]["ts"] if me.wrote(body["message"]) else None
        await inbox.record(ShortcutUsed(**event, text=text, our_ts=our_ts, details=details))
        await ack()

    async def close_dialog(ack: AsyncAck, result: Event | dict[str, str]) -> None:
        if isinstance(result, dict):
            await ack(response_action="errors", errors=result)
        else:
            await inbox.record(result)
            await ack()

    @app.view(settings_dialog.DIALOG)
    async def on_settings(ack: AsyncAck, body: Json, view: Json) -> None:
        await close_dialog(ack, await router.settings.read_dialog(_interaction(body), view))

    @app.view(fact_check.DIALOG)
    async def on_claims(ack: AsyncAck, body: Json, view: Json) -> None:
        await close_dialog(ack, fact_check.read_dialog(_interaction(body), view))


def _key(delivery_id: str | None) -> str:
    return f"interaction:{delivery_id or uuid.uuid4()}"


def _interaction(body: Json) -> Interaction:
    message = body.get("message") or {}
    return Interaction(
        key=_key(body.get("trigger_id")),
        user=body["user"]["id"],
        team=body["user"].get("team_id"),
        channel=(body.get("channel") or {}).get("id") or "",
        thread_ts=message.get("thread_ts") or message.get("ts"),
    )
