"""The people, channels, messages, files and views of the stand-in's one workspace."""

import itertools
import time
from dataclasses import dataclass, field

from standins import slack_text
from standins.slack_limits import walk

TEAM, OTHER_TEAM, APP = "T0HOME", "T0OTHER", "A0FOOTNOTE"
BOT, BOT_ID = "U0FOOTNOTE", "B0FOOTNOTE"
ASKER, COLLEAGUE, ADMIN, OUTSIDER = "U0ASKER", "U0COLLEAGUE", "U0ADMIN", "U0OUTSIDER"
GENERAL = "C0GENERAL"


def present(fields):
    return {name: value for name, value in fields.items() if value is not None}


@dataclass
class User:
    id: str
    admin: bool = False
    tz: str = "UTC"
    outsider: bool = False
    bot_id: str | None = None
    guest: bool = False
    locale: str = "en-US"

    @property
    def team(self):
        return OTHER_TEAM if self.outsider else TEAM

    @property
    def name(self):
        return self.id.removeprefix("U0").lower()


@dataclass
class Channel:
    id: str
    name: str
    kind: str = "channel"
    """channel, group (private), im or mpim (a group DM)."""
    members: set[str] = field(default_factory=set)
    archived: bool = False
    shared: bool = False


@dataclass
class File:
    id: str
    name: str
    data: bytes | None
    mimetype: str
    size: int
    url: str
    title: str = ""
    extra: dict = field(default_factory=dict)
    """Fields that replace the usual ones, as a canvas or an email has."""

    def as_json(self):
        described = {"id": self.id, "name": self.name, "title": self.title or self.name, "size": self.size}
        kinds = {"mimetype": self.mimetype, "filetype": self.name.rpartition(".")[2], "mode": "hosted"}
        addresses = {"url_private": self.url, "url_private_download": f"{self.url}/download"}
        addresses["permalink"] = f"https://home.slack.com/files/{self.id}/{self.name}"
        return present(described | kinds | addresses | self.extra)

    def as_stub(self):
        """All that a message in a Slack Connect channel says of it."""
        return {"id": self.id, "mode": "file_access", "file_access": "check_file_info", "created": 0, "user": ""}


class Surface:
    """What messages and views have in common."""

    text = ""

    @property
    def readable(self):
        """What a person sees."""
        shown = slack_text.read(self.blocks) if self.blocks else slack_text.read_mrkdwn(self.text)
        return "\n".join(filter(None, [shown, *(f"(file {file.name})" for file in getattr(self, "files", []))]))

    @property
    def table(self):
        """The text of each cell, header row first; empty without a table."""
        return next((slack_text.read_table(block) for block in self.blocks if block["type"] == "table"), [])

    @property
    def links(self):
        return slack_text.links(self.text, self.blocks)

    @property
    def pings(self):
        return slack_text.pings(self.text, self.blocks)

    @property
    def action_ids(self):
        return [node["action_id"] for node in walk(self.blocks) if "action_id" in node]


@dataclass(eq=False)
class Message(Surface):
    channel: str
    ts: str
    user: str
    text: str = ""
    blocks: list = field(default_factory=list, repr=False)
    thread_ts: str | None = None
    bot_id: str | None = None
    subtype: str | None = None
    metadata: dict | None = None
    files: list[File] = field(default_factory=list, repr=False)
    only_for: str | None = None
    """The one person who sees an ephemeral message."""
    unfurls: bool = False
    deleted: bool = False
    edited: str | None = None
    reactions: set[str] = field(default_factory=set)
    earlier: list[str] = field(default_factory=list, repr=False)
    """What it read before each update."""
    posted_at: float = field(default_factory=time.monotonic)
    envelopes: list = field(default_factory=list, repr=False)
    """The events that told the app of it."""
    extra: dict = field(default_factory=dict, repr=False)
    """Fields that replace the usual ones in its JSON, such as `attachments`. None takes one away."""

    @property
    def root(self):
        return self.thread_ts or self.ts


@dataclass(eq=False)
class View(Surface):
    id: str
    user: str
    body: dict
    open: bool = True
    errors: dict = field(default_factory=dict)
    """What the app said against the last submission, by block id."""

    @property
    def blocks(self):
        return self.body["blocks"]

    def as_json(self):
        return {**self.body, "id": self.id, "team_id": TEAM, "app_id": APP, "bot_id": BOT_ID, "state": {"values": {}}}


class Workspace:
    def __init__(self):
        people = [User(ASKER), User(COLLEAGUE), User(ADMIN, admin=True), User(OUTSIDER, outsider=True)]
        self.users = {user.id: user for user in [*people, User(BOT, bot_id=BOT_ID)]}
        self.channels = {GENERAL: Channel(GENERAL, "general", members={ASKER, COLLEAGUE, ADMIN, BOT})}
        self.messages = {}
        self.files = {}
        self.views = {}
        self.homes = {}
        self._numbers = itertools.count(1)
        self._last_ts = 0

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):08d}"

    def new_ts(self):
        self._last_ts = max(self._last_ts + 1, time.time_ns() // 1000)
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06d}"

    def dm_with(self, user):
        channel = Channel("D" + user[1:], self.users[user].name, "im", {user, BOT})
        return self.channels.setdefault(channel.id, channel)

    def post(self, channel, user, **fields):
        message = Message(channel, self.new_ts(), user, bot_id=self.users[user].bot_id, **fields)
        self.messages[channel, message.ts] = message
        return message

    def find(self, channel, ts):
        message = self.messages.get((channel, ts))
        return message if message and not message.deleted and not message.only_for else None

    def in_channel(self, channel):
        return [message for message in self.messages.values() if message.channel == channel and not message.deleted]

    def replies_to(self, parent):
        return [message for message in self.in_channel(parent.channel) if message.thread_ts == parent.ts]

    def as_json(self, message, with_metadata=True):
        team, is_shared = self.users[message.user].team, self.channels[message.channel].shared
        body = {"type": "message", "ts": message.ts, "user": message.user, "text": message.text, "team": team}
        optional = {
            "thread_ts": message.thread_ts,
            "subtype": message.subtype,
            "blocks": message.blocks,
            "bot_id": message.bot_id,
            "app_id": APP if message.user == BOT else None,
            "files": [file.as_stub() if is_shared else file.as_json() for file in message.files],
            "edited": message.edited and {"user": message.user, "ts": message.edited},
            "user_team": team if is_shared else None,
            "metadata": message.metadata and {"event_type": message.metadata["event_type"]},
        }
        if with_metadata:
            optional["metadata"] = message.metadata
        if parent := self.messages.get((message.channel, message.thread_ts)):
            optional["parent_user_id"] = parent.user
        elif replies := [reply for reply in self.replies_to(message) if not reply.only_for]:
            optional |= {"thread_ts": message.ts, "reply_count": len(replies)}
        return present(body | {key: value for key, value in optional.items() if value} | message.extra)
