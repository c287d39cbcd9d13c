"""What a watch's check needs of the place where it reports. bot/slack provides both protocols."""

from dataclasses import dataclass
from typing import Protocol

from agent.digests.digest import Digest
from agent.request import Request
from bot.watches.watch import Health, Watch


@dataclass(frozen=True)
class Posted:
    ts: str
    link: str
    author: str


@dataclass(frozen=True)
class NotPosted:
    reason: str
    channel_closed: str | None
    """Why nothing more can be posted in the channel, if that is so."""
    thread_gone: bool


class Channels(Protocol):
    async def why_closed(self, channel: str) -> str | None: ...

    async def restrict_request(self, request: Request, user: str, channel: str) -> None: ...


class DigestReplies(Protocol):
    """Each `post` only stores a message, in the caller's transaction and once for a key."""

    async def post_digest(self, key: str, watch: Watch, digest: Digest) -> None: ...

    async def wait_for_digest(self, key: str, watch: Watch) -> Posted | NotPosted: ...

    async def post_thread(self, key: str, watch: Watch, digest: Digest, thread_ts: str) -> list[str]:
        """The rest of a digest. Returns the keys of its messages."""

    async def wait_for_thread(self, keys: list[str], digest: Digest) -> int:
        """How many of the stories have reached people."""

    async def post_notice(self, key: str, watch: Watch, text: str, link: str, thread_ts: str | None) -> None: ...

    async def post_health(self, key: str, audience: str, watch: Watch, health: Health) -> None: ...

    async def post_closed(self, key: str, user: str, channel: str, reason: str) -> None: ...
