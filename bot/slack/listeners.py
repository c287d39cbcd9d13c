"""Bolt's listeners. Each records what happened and acknowledges; none calls Slack, so none is slow."""

import re
import uuid

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.service import Service
from bot.slack import apps, fact_check, limits, routing
from bot.slack.apps import is_ours
from bot.slack.events import Clicked, Details, Event, HomeOpened, Origin, Picked, Said
from bot.slack.hearing import Hearing
from bot.slack.inbox import Inbox
from bot.slack.message_content import content_of
from bot.slack.text import channels_in, plain_text
from bot.team.budget_warning import BudgetWarning
from bot.team.lookup import Json


def register(app: AsyncApp, service: Service) -> None:
    inbox = Inbox(service, _handle)
    hearing = Hearing(service, inbox)
    service.every(1, inbox.work)
    service.every(5, BudgetWarning(service).check)

    @app.event("app_mention")
    @app.event("message")
    async def on_message(event: Json) -> None:
        await hearing.hear(event)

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
            text=plain_text(body.get("text") or "", service.identity.user_id),
            channels=channels_in(body.get("text") or ""),
        )
        await inbox.record(said)
        await ack()

    @app.action(re.compile(f"^(?:{'|'.join(routing.ACTIONS)})$"))
    async def on_click(ack: AsyncAck, body: Json, action: Json) -> None:
        value = (action.get("selected_option") or action).get("value") or action.get("selected_conversation") or ""
        message_ts = (body.get("container") or {}).get("message_ts") or (body.get("message") or {}).get("ts") or ""
        origin = _origin(body).model_dump()
        trigger_id = body.get("trigger_id") or ""
        await inbox.record(
            Clicked(**origin, action=action["action_id"], value=value, trigger_id=trigger_id, message_ts=message_ts)
        )
        await ack()

    @app.message_shortcut(fact_check.SHORTCUT)
    async def on_shortcut(ack: AsyncAck, body: Json) -> None:
        content = content_of(body["message"])
        origin = _origin(body).model_dump() | {"response_url": body.get("response_url")}
        text, details = (
            plain_text(content.markup, service.identity.user_id),
            Details(files=content.files, shared=content.shared),
        )
        our_ts = body["message"]["ts"] if is_ours(body["message"], service.identity) else None
        await inbox.record(Picked(**origin, text=text, our_ts=our_ts, details=details))
        await ack()

    async def close_dialog(ack: AsyncAck, result: Event | dict[str, str]) -> None:
        if isinstance(result, dict):
            await ack(response_action="errors", errors=result)
        else:
            await inbox.record(result)
            await ack()

    @app.view(limits.DIALOG)
    async def on_settings(ack: AsyncAck, body: Json, view: Json) -> None:
        await close_dialog(ack, await limits.read_dialog(service, _origin(body), view))

    @app.view(fact_check.DIALOG)
    async def on_claims(ack: AsyncAck, body: Json, view: Json) -> None:
        await close_dialog(ack, fact_check.read_dialog(_origin(body), view))


async def _handle(service: Service, event: Event) -> None:
    if not (isinstance(event, Said) and event.app) or await apps.admit(service, event):
        await routing.route(service, event)


def _key(delivery_id: str | None) -> str:
    return f"interaction:{delivery_id or uuid.uuid4()}"


def _origin(body: Json) -> Origin:
    message = body.get("message") or {}
    return Origin(
        key=_key(body.get("trigger_id")),
        user=body["user"]["id"],
        team=body["user"].get("team_id"),
        channel=(body.get("channel") or {}).get("id") or "",
        thread_ts=message.get("thread_ts") or message.get("ts"),
    )
