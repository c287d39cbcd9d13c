"""Picks out the messages that are meant for the bot. All others are dropped here, before anything is stored."""

from dataclasses import replace

from agent.intent.local import read_locally
from agent.intent.situation import Situation
from agent.request import MAX_QUESTION
from bot.slack.context.situation import conversation_of
from bot.slack.events import Deleted, Details, Edited, Json, Said
from bot.slack.handlers.asking import Asking
from bot.slack.handlers.held_searches import awaiting, typed_decision
from bot.slack.intake.inbox import Inbox
from bot.slack.intake.overhearing import overheard
from bot.slack.parsing.commands import parse_command
from bot.slack.parsing.markup import channels_in, mentions, mentions_others, plain_text
from bot.slack.parsing.message_content import app_of, content_of
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.workspace import Workspace
from storage import Database, FollowedThread, Receipts, RunStore, ThreadStore, VoteStore, WatchStore, run_id_for

_WRITTEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")


class MessageFilter:
    def __init__(self, database: Database, workspace: Workspace, inbox: Inbox, asking: Asking) -> None:
        self._database, self._workspace, self._inbox, self._asking = database, workspace, inbox, asking
        self._me, self._runs, self._threads = workspace.identity, RunStore(database), ThreadStore(database)

    async def on_message(self, event: Json) -> None:
        channel, subtype = event["channel"], event.get("subtype")
        if kind := event.get("channel_type"):
            self._workspace.note_channel_type(channel, kind)
        changed, previous = event.get("message") or {}, event.get("previous_message") or {}
        if subtype == "message_deleted":
            await self._deleted(channel, event["deleted_ts"], previous)
        elif subtype == "message_changed" and changed.get("subtype") == "tombstone":
            await self._deleted(channel, changed["ts"], previous)
        elif subtype == "message_changed":
            # Link previews and reply counts also arrive as changes.
            if self._is_written(changed) and changed.get("text") != previous.get("text"):
                await self._edited(channel, changed, event.get("event_ts") or event["ts"])
        elif self._is_written(event):
            await self._said(channel, event)

    def _is_written(self, message: Json) -> bool:
        has_author = bool(message.get("user") or app_of(message))
        return message.get("subtype") in _WRITTEN and has_author and not self._me.wrote(message)

    def _mentions_us(self, message: Json) -> bool:
        written = f"{message.get('text') or ''} {content_of(message).markup}"
        return mentions(written, self._me.user_id)

    def _is_addressed(self, channel: str, message: Json) -> bool:
        in_our_dm = is_direct(channel) and message.get("user") not in (None, "USLACKBOT")
        return in_our_dm or message.get("type") == "app_mention" or self._mentions_us(message)

    async def _said(self, channel: str, message: Json) -> None:
        addressed = self._is_addressed(channel, message)
        thread_ts, me = message.get("thread_ts") or message["ts"], self._me
        if not addressed and thread_ts == message["ts"]:
            return
        content = content_of(message, me.link(channel, message["ts"], thread_ts))
        said = Said(
            key=_key(channel, message["ts"]),
            user=message.get("user") or "",
            team=message.get("user_team") or message.get("team"),
            channel=channel,
            thread_ts=thread_ts,
            ts=message["ts"],
            text=plain_text(content.markup, me.user_id),
            mentioned=self._mentions_us(message),
            channels=channels_in(content.markup),
            app=app_of(message),
            details=Details(files=content.files, shared=content.shared),
        )
        followed = await self._threads.followed(channel, thread_ts) if said.in_thread else None
        if addressed:
            may_be_thanks = said.in_thread and len(said.text) <= MAX_QUESTION and not said.details.attachments
            is_thanks = may_be_thanks and not parse_command(said.text) and _is_thanks(said.text)
            if is_thanks and not await self._answers_held_searches(said):
                return
            said.details.read_thread = said.in_thread and (followed is None or followed.others_spoke)
        elif said.app and not (followed and followed.asker == said.user):
            return
        else:
            to_others = mentions_others(content.markup, me.user_id)
            if to_others or not await self._is_for_us(said, followed):
                if followed and not followed.others_spoke and (to_others or said.user != followed.asker):
                    await self._threads.mark(channel, thread_ts, others_spoke=True)
                return
        async with self._database.write(urgent=True):
            if not await self._inbox.record(said) or said.app:
                return
            if not said.in_thread:
                await self._threads.follow(channel, thread_ts, said.user)
            elif followed:
                await self._threads.mark(channel, thread_ts, others_spoke=False)

    async def _answers_held_searches(self, said: Said) -> bool:
        """Whether this is a yes or no to searches that wait for one."""
        is_decision = typed_decision(said.text[:MAX_QUESTION])
        return bool(is_decision and await awaiting(self._runs, said, said.thread_ts or ""))

    async def _is_for_us(self, said: Said, followed: FollowedThread | None) -> bool:
        """Notes in `said` what it asks for."""
        # Most replies in a channel stand in threads that Footnote has no part in.
        if not (followed or await self._runs.thread(said.channel, said.thread_ts or "", limit=1)):
            return False
        # Asked first, since a question leaves the inbox only after it has become a run.
        is_waiting = bool(followed) and await self._inbox.store.holds(_key(said.channel, said.thread_ts or ""))
        talk = await conversation_of(self._database, said)
        if followed and said.user == followed.asker and await self._answers_held_searches(said):
            return not followed.others_spoke  # or the "yes" may be for a colleague
        said.intent = await overheard(said, replace(talk, is_waiting=is_waiting), followed, self._asking)
        return said.intent is not None

    async def _edited(self, channel: str, message: Json, edited_at: str) -> None:
        if not await self._is_known(channel, message["ts"]):
            # Adding a forgotten mention makes it a question.
            if self._mentions_us(message):
                await self._said(channel, message)
            return
        if app_of(message):
            return  # each edit would get a reply, and an app can edit without end
        markup = content_of(message).markup
        await self._inbox.record(
            Edited(
                key=f"edit:{channel}:{message['ts']}:{edited_at}",
                user=message["user"],
                channel=channel,
                thread_ts=message.get("thread_ts") or message["ts"],
                ts=message["ts"],
                text=plain_text(markup, self._me.user_id),
                channels=channels_in(markup),
            )
        )

    async def _deleted(self, channel: str, ts: str, previous: Json) -> None:
        run_id = run_id_for(channel, ts)
        if (
            await self._is_known(channel, ts)
            or await self._threads.proposal(run_id)
            or await self._runs.steered_by(channel, ts)
            or await WatchStore(self._database).of_runs([run_id])  # which outlives its question's retention
        ):
            thread_ts = previous.get("thread_ts") or ts
            await self._inbox.record(Deleted(key=f"delete:{channel}:{ts}", channel=channel, thread_ts=thread_ts, ts=ts))
        elif self._is_written(previous) and self._is_addressed(channel, previous):
            # Slack may deliver the question after its deletion; this makes it a repeat.
            await Receipts(self._database).first_time(_key(channel, ts))

    async def _is_known(self, channel: str, ts: str) -> bool:
        # In this order, since a question leaves the inbox only after it has become a run.
        is_question = await self._inbox.store.holds(_key(channel, ts)) or await self._runs.get(run_id_for(channel, ts))
        return bool(is_question) or await VoteStore(self._database).has_remark(channel, ts)


def _is_thanks(text: str) -> bool:
    intent = read_locally(text, Situation())
    return intent.action == "thanks" and intent.sure


def _key(channel: str, ts: str) -> str:
    return f"message:{channel}:{ts}"
