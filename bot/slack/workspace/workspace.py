"""Asks Slack about people and channels, and decides from that who may do and see what."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from agent.reading.guard import Guard
from agent.request import Request
from agent.text.messages import translatable, translate
from bot.policy.channels import Policies
from bot.policy.options import PolicyOptions
from bot.slack.events import Json
from bot.slack.workspace.api import CallFailure, every_page, reply_or_failure, reply_or_none
from bot.slack.workspace.channels import ARCHIVED, REMOVED, is_direct, is_open
from bot.slack.workspace.identity import Identity
from bot.slack.workspace.rights import Person, Rights, is_slack_admin, person_of
from storage import OPERATOR

CACHE_SECONDS = 120
MAX_CACHED = 5000

IsVisible = Callable[[str], Awaitable[bool]]
"""Whether one person may be shown a channel's content. That of a direct message never counts as visible."""


class Workspace:
    def __init__(
        self,
        client: AsyncWebClient,
        identity: Identity,
        options: PolicyOptions,
        internal_hosts: Sequence[str] = (),
        policies: Policies | None = None,
    ) -> None:
        self.client = client
        """For reading, and for views. Messages go through the outbox."""
        self.identity, self.options, self._has_internal_hosts = identity, options, bool(internal_hosts)
        self.is_internal = Guard(internal_hosts).is_internal
        self._cache: dict[str, tuple[float, asyncio.Task[Json | None]]] = {}
        self._policies = policies
        self._seen_public: set[str] = set()

    async def person(self, user: str, team: str | None = None) -> Person:
        return person_of(await self._user_info(user), team, self.identity, user in self.options.admins)

    async def is_human(self, user: str) -> bool:
        """Only if Slack says so."""
        return user not in ("", "USLACKBOT") and bool(info := await self._user_info(user)) and not info.get("is_bot")

    async def slack_admins(self) -> set[str] | None:
        """None when Slack does not list its members."""
        members = await every_page(self.client.users_list, "members", seconds=600)
        if members is None:
            return None
        return {m["id"] for m in members if is_slack_admin(m) and not m.get("deleted") and not m.get("is_bot")}

    async def is_open(self, channel: str) -> bool:
        """Where direct messages are switched on, so are group DMs, whose ids look like a channel's."""
        if is_open(self.options, channel):
            return True
        return is_open(self.options, "D") and bool((await self._channel_info(channel)).get("is_mpim"))

    async def why_not_allowed(self, user: str, channel: str, team: str | None = None) -> str | None:
        """Why this person may not use the bot here, in words for them."""
        if not await self.is_open(channel):
            if is_direct(channel):
                return translate(
                    "Sorry, I am not switched on for direct messages. Whoever runs Footnote here can change that."
                )
            return translate(
                "Sorry, I am not switched on for this channel. Whoever runs Footnote here can change that."
            )
        if not self.options.allow_outsiders and (await self.person(user, team)).is_outsider:
            return translate(
                "Sorry, I only take requests from members of the organisation that runs me. One of them can ask for "
                "you."
            )
        return None

    async def rights(self, user: str, channel: str) -> Rights:
        who = Person(is_admin=True) if user == OPERATOR else await self.person(user)
        return Rights(user, channel, who.is_admin, who.is_admin or not who.is_guest, await self.has_outsiders(channel))

    async def reads_internal_pages(self, user: str, channel: str) -> bool:
        return self._has_internal_hosts and (await self.rights(user, channel)).reads_internal_pages

    async def reads_library(self, user: str, channel: str) -> bool:
        """As for internal pages, but only where an admin has opened it."""
        is_opened = self._policies is not None and (await self._policies.of(channel)).library
        return is_opened and (await self.rights(user, channel)).reads_internal_pages

    async def restrict_request(self, request: Request, user: str, channel: str) -> None:
        """Leave a question or a watch's check only what this person may use here."""
        request.reads_internal_hosts = await self.reads_internal_pages(user, channel)
        if request.standing_context and not (await self.rights(user, channel)).uses_standing_context:
            request.standing_context = ""

    async def memberships(self, user: str) -> set[str]:
        """Never cached: somebody who has left a private channel must stop seeing it at once."""
        # Apart, since an app that was installed without the scope for group DMs would get neither.
        kinds = ("public_channel,private_channel", "mpim")
        lists = await asyncio.gather(
            *(every_page(self.client.users_conversations, "channels", user=user, types=types) for types in kinds)
        )
        return {channel["id"] for channels in lists for channel in channels or []}

    async def visibility(self, user: str) -> IsVisible:
        member_of, is_guest = await self.memberships(user), (await self.person(user)).is_guest

        async def is_visible(channel: str) -> bool:
            return channel in member_of or not (is_guest or await self.is_private(channel))

        return is_visible

    def note_channel_type(self, channel: str, channel_type: str) -> None:
        """Message events say whether a channel is public, which serves when Slack does not answer the question."""
        (self._seen_public.add if channel_type == "channel" else self._seen_public.discard)(channel)

    async def is_private(self, channel: str) -> bool:
        """A conversation counts as private unless Slack says that it is a public channel."""
        if is_direct(channel):
            return True
        if not (info := await self._channel_info(channel)):
            return channel not in self._seen_public
        return any(info.get(flag) for flag in ("is_private", "is_im", "is_mpim"))

    async def has_outsiders(self, channel: str) -> bool:
        """People of another organisation are in it, or have been invited. That is assumed if Slack does not answer."""
        if is_direct(channel):
            return False
        info = await self._channel_info(channel)
        return not info or any(info.get(flag) for flag in ("is_ext_shared", "is_pending_ext_shared"))

    async def why_closed(self, channel: str) -> str | None:
        """Why nothing can be posted in the channel, if that is known."""
        if not await self.is_open(channel):
            return translatable("I am not switched on for this channel")
        if is_direct(channel):
            return None
        reply = await reply_or_failure(self.client.conversations_info(channel=channel))
        if isinstance(reply, CallFailure):
            # To a bot that has left it, a private channel does not exist. After other failures, posting will tell.
            return REMOVED if reply.code == "channel_not_found" else None
        info = reply["channel"]
        return ARCHIVED if info.get("is_archived") else REMOVED if info.get("is_member") is False else None

    async def _user_info(self, user: str) -> Json:
        return await self._cached("user", user, lambda: self.client.users_info(user=user, include_locale=True))

    async def _channel_info(self, channel: str) -> Json:
        return await self._cached("channel", channel, lambda: self.client.conversations_info(channel=channel))

    async def _cached(self, field: str, name: str, call: Callable[[], Awaitable[AsyncSlackResponse]]) -> Json:
        """A burst of questions shares one call. A failure gives an empty object, and is not cached."""
        cache, key = self._cache, f"{field}:{name}"
        if key not in cache or cache[key][0] < time.monotonic():
            if len(cache) >= MAX_CACHED:
                cache.clear()
            cache[key] = (time.monotonic() + CACHE_SECONDS, asyncio.create_task(reply_or_none(call(), seconds=3)))
        reply = await asyncio.shield(cache[key][1])
        if reply is None:
            cache.pop(key, None)
        return (reply or {}).get(field) or {}
