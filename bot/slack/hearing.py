"""Picks out the messages that are meant for the bot. All others are dropped here, before anything is stored."""

from agent.request import MAX_QUESTION
from bot.service import Service
from bot.slack.addressing import ThreadState, is_for_the_bot, is_only_thanks, is_plain_forget, is_steering
from bot.slack.attachments import files_of, is_readable
from bot.slack.events import Deleted, Details, Edited, Said
from bot.slack.grammar import Command, parse_command
from bot.slack.inbox import Inbox
from bot.slack.text import mentions, mentions_others, plain_text, shared_text
from bot.team.access import is_direct, note_kind
from bot.team.lookup import Json
from storage import Run
from storage.runs import run_id_for
from storage.threads import Followed, ThreadStore

_WRITTEN_BY_A_PERSON = (None, "thread_broadcast", "file_share")


class Hearing:
    def __init__(self, service: Service, inbox: Inbox) -> None:
        self._service = service
        self._inbox = inbox
        self._threads = ThreadStore(service.database)

    async def hear(self, event: Json) -> None:
        channel, subtype = event["channel"], event.get("subtype")
        if kind := event.get("channel_type"):
            note_kind(self._service, channel, kind)
        changed, previous = event.get("message") or {}, event.get("previous_message") or {}
        if subtype == "message_deleted":
            await self._deleted(channel, event["deleted_ts"], previous)
        elif subtype == "message_changed" and changed.get("subtype") == "tombstone":
            await self._deleted(channel, changed["ts"], previous)
        elif subtype == "message_changed":
            # Link previews and reply counts also arrive as changes.
            if self._is_human(changed) and changed.get("text") != previous.get("text"):
                await self._edited(channel, changed, event.get("event_ts") or event["ts"])
        elif self._is_human(event):
            await self._said(channel, event)

    def _is_human(self, message: Json) -> bool:
        return (
            message.get("subtype") in _WRITTEN_BY_A_PERSON
            and not message.get("bot_id")
            and message.get("user") not in (None, "USLACKBOT", self._service.identity.user_id)
        )

    def _is_addressed(self, channel: str, message: Json) -> bool:
        return (
            is_direct(channel)
            or message.get("type") == "app_mention"
            or mentions(message.get("text") or "", self._service.identity.user_id)
        )

    async def _said(self, channel: str, message: Json) -> None:
        service, addressed = self._service, self._is_addressed(channel, message)
        thread_ts = message.get("thread_ts") or message["ts"]
        if not addressed and thread_ts == message["ts"]:
            return
        said = Said(
            key=_key(channel, message["ts"]),
            user=message["user"],
            team=message.get("user_team") or message.get("team"),
            channel=channel,
            thread_ts=thread_ts,
            ts=message["ts"],
            text=plain_text(message.get("text") or "", service.identity.user_id),
            mentioned=mentions(message.get("text") or "", service.identity.user_id),
            shared=shared_text(message)[:MAX_QUESTION],
            details=Details(files=files_of(message)),
        )
        followed = await self._threads.followed(channel, thread_ts) if said.in_thread else None
        if addressed:
            if said.in_thread and not (parse_command(said.text) or said.details.files) and is_only_thanks(said.text):
                return
            said.details.read_thread = said.in_thread and (followed is None or followed.others_spoke)
        else:
            to_others = mentions_others(message.get("text") or "", service.identity.user_id)
            if to_others or not await self._is_follow_up(said, followed):
                if followed and not followed.others_spoke and (to_others or said.user != followed.asker):
                    await self._threads.mark(channel, thread_ts, service.clock(), others_spoke=True)
                return
        async with service.database.write(urgent=True):
            if not await self._inbox.record(said):
                return
            if not said.in_thread:
                await self._threads.follow(channel, thread_ts, said.user, service.clock())
            elif followed:
                await self._threads.mark(channel, thread_ts, service.clock(), others_spoke=False)

    async def _is_follow_up(self, said: Said, followed: Followed | None) -> bool:
        latest = await self._service.runs.thread(said.channel, said.thread_ts or "", limit=3)
        state = _state_for(said.user, latest)
        if parse_command(said.text) == Command("stop") and any(run.status == "deferred" for run in latest):
            state = "working" if any(run.question.user == said.user for run in latest) else state
        if followed and said.user == followed.asker:
            if not latest and await self._inbox.store.holds(_key(said.channel, said.thread_ts or "")):
                state = "working"
            hands_over_a_file = any(map(is_readable, said.details.files)) and not followed.others_spoke
            return hands_over_a_file or is_for_the_bot(said.text, state, followed.others_spoke)
        # Anybody else is heard without a mention only about a question of their own that is still open.
        if state == "working":
            return parse_command(said.text) == Command("stop") or is_steering(said.text)
        if state == "awaiting_reply":
            return is_for_the_bot(said.text, state, others_spoke=True)
        return is_plain_forget(said.text) and any(run.question.user == said.user for run in latest)

    async def _edited(self, channel: str, message: Json, edited_at: str) -> None:
        if not await self._is_known(channel, message["ts"]):
            # Adding a forgotten mention makes it a question.
            if mentions(message.get("text") or "", self._service.identity.user_id):
                await self._said(channel, message)
            return
        await self._inbox.record(
            Edited(
                key=f"edit:{channel}:{message['ts']}:{edited_at}",
                user=message["user"],
                channel=channel,
                thread_ts=message.get("thread_ts") or message["ts"],
                ts=message["ts"],
                text=plain_text(message.get("text") or "", self._service.identity.user_id),
            )
        )

    async def _deleted(self, channel: str, ts: str, previous: Json) -> None:
        service = self._service
        if await self._is_known(channel, ts) or await self._threads.proposal(run_id_for(channel, ts)):
            thread_ts = previous.get("thread_ts") or ts
            await self._inbox.record(Deleted(key=f"delete:{channel}:{ts}", channel=channel, thread_ts=thread_ts, ts=ts))
        elif self._is_human(previous) and self._is_addressed(channel, previous):
            # Slack may deliver the question after its deletion; this makes it a repeat.
            await service.receipts.first_time(_key(channel, ts), service.clock())

    async def _is_known(self, channel: str, ts: str) -> bool:
        # In this order, since a question leaves the inbox only after it has become a run.
        return await self._inbox.store.holds(_key(channel, ts)) or bool(
            await self._service.runs.get(run_id_for(channel, ts))
        )


def _key(channel: str, ts: str) -> str:
    return f"message:{channel}:{ts}"


def _state_for(user: str, latest: list[Run]) -> ThreadState:
    if any(run.status in ("queued", "running") and run.question.user == user for run in latest):
        return "working"
    last = latest[-1] if latest else None
    if last and last.question.user == user and last.report and last.report.stop_reason == "needs_clarification":
        return "awaiting_reply"
    return "idle"
