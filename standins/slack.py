"""A strict local Slack: the Web API, Socket Mode and signed HTTP delivery, for one workspace.

    with StandinSlack() as slack:            # start the bot with slack.env()
        question = slack.mention("How tall is the Eiffel Tower?")
        answer = slack.wait_for_reply(question, "330")
        slack.click(answer, "All evidence")
        print(slack.dump(question))

It grants the scopes and sends the events of the project's manifest.yml. It has no streaming or agent methods.
"""

import asyncio
import math
import socket
import threading
import time
from pathlib import Path

import yaml
from aiohttp import web

from standins.slack_delivery import SIGNING_SECRET, Delivery, ItemSummary, signed
from standins.slack_faults import Fault, Faults
from standins.slack_files import Downloads
from standins.slack_people import People, locked
from standins.slack_server import APP_TOKEN, BOT_TOKEN, Server
from standins.slack_workspace import ADMIN, ASKER, BOT, COLLEAGUE, GENERAL, OUTSIDER, TEAM, Channel, User, Workspace

__all__ = [
    "ADMIN", "APP_TOKEN", "ASKER", "BOT", "BOT_TOKEN", "COLLEAGUE", "GENERAL", "OUTSIDER", "SIGNING_SECRET", "TEAM",
    "StandinSlack", "signed",
]  # fmt: skip

MANIFEST = Path(__file__).parents[1] / "manifest.yml"
ALL_SCOPES = [
    *("app_mentions:read", "chat:write", "commands", "users:read", "files:read", "files:write", "reactions:write"),
    *("mpim:history", "mpim:read"),
    *("channels:history", "groups:history", "im:history", "channels:read", "groups:read", "im:read", "im:write"),
]
PATIENCE = 90


class StandinSlack(People):
    def __init__(self, *, manifest=MANIFEST, rate_limits=False):
        """With `manifest=None`, every scope is granted and every event sent."""
        self.lock = threading.RLock()
        self.workspace, self.faults, self.delivery = Workspace(), Faults(), Delivery(self.lock)
        self.faults.enforce_rate_limits = rate_limits
        self.scopes, self.events, self.shortcuts, self.escapes_commands = list(ALL_SCOPES), None, None, False
        if manifest and manifest.exists():
            self._install(yaml.safe_load(manifest.read_text(encoding="utf-8")))
        self.calls = []
        self.mistakes = []
        """Requests that Slack refused through the app's own fault: bad blocks, a missing scope. Should stay empty."""
        self.token_error = None
        self.triggers, self.response_urls = {}, {}
        # Slack allows 3 seconds, which a loaded test machine cannot promise.
        self.trigger_seconds = 60
        self.downloads = Downloads(self)
        self.server = Server(self)

    def _install(self, manifest):
        self.scopes = list(manifest["oauth_config"]["scopes"]["bot"])
        self.events = set(manifest["settings"]["event_subscriptions"]["bot_events"])
        self.shortcuts = {shortcut["callback_id"] for shortcut in manifest["features"].get("shortcuts", [])}
        self.escapes_commands = any(c.get("should_escape") for c in manifest["features"].get("slash_commands", []))

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.api_url = self.url + "/api/"
        started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(listener, started)), daemon=True)
        self._thread.start()
        assert started.wait(PATIENCE), "the Slack stand-in did not start"
        return self

    async def _serve(self, listener, started):
        self.delivery.loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        runner = web.AppRunner(self.server.app, access_log=None, shutdown_timeout=0.05)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=1024).start()
        started.set()
        await self._closing.wait()
        await self.delivery.drop_sockets()
        await runner.cleanup()

    def __exit__(self, *exception):
        self.delivery.loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(PATIENCE)

    def env(self, *, socket_mode=True):
        """Without Socket Mode, also call `deliver_to` with the bot's address."""
        mode = {"SLACK_APP_TOKEN": APP_TOKEN} if socket_mode else {"SLACK_SIGNING_SECRET": SIGNING_SECRET}
        return {"SLACK_API_URL": self.api_url, "SLACK_BOT_TOKEN": BOT_TOKEN, **mode}

    def deliver_to(self, request_url):
        assert request_url.startswith(("http://127.0.0.1:", "http://localhost:")), "loopback only"
        self.delivery.request_url = request_url

    # The workspace

    @locked
    def add_user(self, *, admin=False, tz="UTC", outsider=False, bot=False, guest=False, locale="en-US"):
        user = User(
            self.workspace.new_id("U"), admin, tz, outsider, self.workspace.new_id("B") if bot else None, guest, locale
        )
        self.workspace.users[user.id] = user
        return user.id

    @locked
    def add_channel(self, name="", *, private=False, members=(ASKER, COLLEAGUE, ADMIN), with_bot=True, shared=False):
        """Returns its id. Whoever speaks in a channel joins it."""
        new_id, kind = self.workspace.new_id("C"), "group" if private else "channel"
        inside = {*members, BOT} if with_bot else set(members)
        self.workspace.channels[new_id] = Channel(new_id, name or new_id.lower(), kind, inside, shared=shared)
        return new_id

    def add_group_dm(self, members=(ASKER, COLLEAGUE)):
        channel = self.add_channel("mpdm-asker--colleague--footnote-1", members=members)
        self.workspace.channels[channel].kind = "mpim"
        return channel

    @locked
    def dm_channel(self, user=ASKER):
        return self.workspace.dm_with(user).id

    @locked
    def archive(self, channel, archived=True):
        self.workspace.channels[channel].archived = archived
        self.emit(type=f"{self.workspace.channels[channel].kind}_{'' if archived else 'un'}archive", channel=channel)

    @locked
    def invite(self, channel, user=BOT):
        self.workspace.channels[channel].members.add(user)
        self.emit(type="member_joined_channel", channel=channel, user=user)

    @locked
    def kick(self, channel, user=BOT):
        self.workspace.channels[channel].members.discard(user)
        kind = f"{self.workspace.channels[channel].kind}_left" if user == BOT else "member_left_channel"
        self.emit(type=kind, channel=channel, user=user)

    # Looking

    @locked
    def messages(self, channel=GENERAL):
        """The bot's messages in a channel, oldest first, those in threads and ephemeral ones (`.only_for`) too."""
        return [message for message in self.workspace.in_channel(channel) if message.user == BOT]

    @locked
    def replies(self, to):
        """The bot's messages in that message's thread, after it."""
        return [m for m in self.messages(to.channel) if m.thread_ts == to.root and m.ts > to.ts]

    @locked
    def home(self, user=ASKER):
        return self.workspace.homes.get(user)

    @locked
    def modal(self, user=ASKER):
        return next((view for view in reversed(self.workspace.views.values()) if view.user == user and view.open), None)

    @locked
    def calls_to(self, method):
        return [call for call in self.calls if call.method == method]

    @property
    def envelopes(self):
        return list(self.delivery.envelopes)

    @property
    def connections(self):
        return len(self.delivery.sockets)

    @locked
    def dump(self, where=None):
        """A message's thread, a channel, or the whole workspace, as a person would read it."""
        if where is None:
            dumps = [(channel.name, self.dump(channel.id)) for channel in self.workspace.channels.values()]
            return "\n\n".join(f"=== #{name} ===\n{text}" for name, text in dumps if text)
        messages = self.workspace.in_channel(where if isinstance(where, str) else where.channel)
        lines = []
        for message in sorted(messages, key=lambda message: (message.root, message.ts)):
            if isinstance(where, str) or message.root == where.root:
                indent = "    " if message.thread_ts else ""
                seen_by = f" (only for {self.workspace.users[message.only_for].name})" if message.only_for else ""
                lines.append(f"{indent}{self.workspace.users[message.user].name}{seen_by}:")
                lines += [f"{indent}  {line}" for line in message.readable.replace(f"@{BOT}", "@Footnote").split("\n")]
        return "\n".join(lines)

    # Waiting. These block: when the bot shares the test's event loop, use `until`.

    def wait_for(self, condition, timeout=PATIENCE, what=""):
        """Returns the condition's first true value."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            if time.monotonic() > deadline:
                errors = [f"{call.method}: {call.error}" for call in self.calls if call.error][-10:]
                raise AssertionError(
                    f"waited {timeout} s for {what or 'a condition'}\nmistakes: {self.mistakes}\n"
                    f"last errors: {errors}\n{self.dump()[-6000:]}"
                )
            time.sleep(0.02)
        return value

    async def until(self, condition, timeout=PATIENCE, what=""):
        return await asyncio.to_thread(self.wait_for, condition, timeout, what)

    def find(self, where, containing=""):
        """The bot's first reply to a message, or first message in a channel, with this text or passing this test."""
        matches = containing if callable(containing) else lambda message: containing in message.readable
        return next(filter(matches, self.messages(where) if isinstance(where, str) else self.replies(where)), None)

    def wait_for_reply(self, where, containing="", timeout=PATIENCE):
        return self.wait_for(lambda: self.find(where, containing), timeout, f"a reply with {containing!r}")

    def wait_for_connection(self, count=1, timeout=PATIENCE):
        self.wait_for(lambda: self.connections >= count, timeout, f"{count} socket connection(s)")

    def wait_for_acks(self, *envelopes, timeout=PATIENCE):
        """Of these envelopes, or of all."""
        self.wait_for(lambda: all(one.acked for one in envelopes or self.envelopes), timeout, "acknowledgements")

    # Faults

    @locked
    def fail(self, method, how, *, times=1, when=None, seconds=1):
        """Make the next calls of a method ("*" for any) whose arguments pass `when` go wrong. `how` is one of:

        "ratelimited" (429, Retry-After `seconds`); an HTTP status such as 503; any Slack error such as "is_archived";
        "lost_request" or "lost_reply" (the line drops before or after the work is done); "error_after_success";
        "slow" or "slow_reply" (`seconds` pass before or after the work). The result counts its `.hits`.
        """
        self.faults.queued.append(fault := Fault(method, how, times, when, seconds))
        return fault

    def reject_blocks(self, times=math.inf, error="invalid_blocks", method="*"):
        return self.fail(method, error, times=times, when=lambda args: args.get("blocks"))

    @locked
    def chaos(self, rate, seed=0, methods=("chat.postMessage", "chat.update", "conversations.replies")):
        """Give this share of calls a passing fault, chosen at random."""
        self.faults.start_chaos(rate, seed, methods)

    @locked
    def revoke_token(self, error="token_revoked", announce=True):
        self.token_error = error
        if announce:
            self.emit(type="tokens_revoked", tokens={"bot": [BOT]})

    @locked
    def heal(self):
        """End all injected faults and restore the token."""
        self.faults.queued, self.faults.chaos, self.token_error, self.delivery.acks_to_lose = [], None, None, 0

    def drop_sockets(self, reason=None):
        """Abruptly, or with a `disconnect` frame: "warning", "refresh_requested" or "link_disabled"."""
        asyncio.run_coroutine_threadsafe(self.delivery.drop_sockets(reason), self.delivery.loop).result(PATIENCE)

    def lose_acks(self, count=1):
        self.delivery.acks_to_lose = count

    @locked
    def redeliver(self, message):
        """Send a message's events again, as retries."""
        return [self.delivery.send(ItemSummary(one.type, one.payload, attempts=1)) for one in message.envelopes]
