"""Who may use the bot where, and who may see what was asked."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from bot.service import Service
from bot.team.lookup import Json, every_page, remembered
from bot.team.options import TeamOptions
from bot.team.people import person

_heard_public: WeakKeyDictionary[Service, set[str]] = WeakKeyDictionary()


def is_direct(channel: str) -> bool:
    return channel.startswith("D")


def is_open(options: TeamOptions, channel: str) -> bool:
    allowed = {name.upper() for name in options.channels}
    return not allowed or channel in allowed or (is_direct(channel) and "DM" in allowed)


async def refusal(service: Service, user: str, channel: str, team: str | None = None) -> str | None:
    """Why this person may not use the bot here, in words for them."""
    if not is_open(service.settings, channel):
        where = "direct messages" if is_direct(channel) else "this channel"
        return f"Sorry, I am not switched on for {where}. Whoever runs Footnote here can change that."
    if not service.settings.allow_outsiders and (await person(service, user, team)).is_outsider:
        return "Sorry, I only take requests from members of the organisation that runs me. One of them can ask for you."
    return None


def note_kind(service: Service, channel: str, channel_type: str) -> None:
    """Message events say whether a channel is public, which serves when Slack does not answer the question."""
    public = _heard_public.setdefault(service, set())
    if channel_type == "channel":
        public.add(channel)
    else:
        public.discard(channel)


async def is_private(service: Service, channel: str) -> bool:
    """A conversation counts as private unless Slack says that it is a public channel."""
    if is_direct(channel):
        return True
    info = await _about(service, channel)
    if not info:
        return channel not in _heard_public.get(service, ())
    return any(info.get(flag) for flag in ("is_private", "is_im", "is_mpim"))


async def is_shared(service: Service, channel: str) -> bool:
    """People of another organisation read along, or have been invited to. So it counts unless Slack says otherwise."""
    if is_direct(channel):
        return False
    info = await _about(service, channel)
    return not info or any(info.get(flag) for flag in ("is_ext_shared", "is_pending_ext_shared"))


async def _about(service: Service, channel: str) -> Json | None:
    reply = await remembered(service, f"channel:{channel}", lambda: service.slack.conversations_info(channel=channel))
    return (reply or {}).get("channel")


@dataclass(frozen=True)
class Sight:
    """The channels whose content one person may be shown. Direct messages are never among them."""

    service: Service
    member_of: frozenset[str]
    is_guest: bool

    async def sees(self, channel: str) -> bool:
        return channel in self.member_of or not (self.is_guest or await is_private(self.service, channel))


async def sight_of(service: Service, user: str) -> Sight:
    """Membership is read afresh each time: somebody who has left a private channel loses sight of it at once."""
    channels = await every_page(
        service.slack.users_conversations, "channels", user=user, types="public_channel,private_channel"
    )
    member_of = frozenset(channel["id"] for channel in channels or [])
    return Sight(service, member_of, (await person(service, user)).is_guest)
