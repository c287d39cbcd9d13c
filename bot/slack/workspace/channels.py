"""What can be told of a conversation from its id."""

from agent.text.messages import translatable
from bot.policy.options import PolicyOptions

ARCHIVED, REMOVED = translatable("the channel was archived"), translatable("I can no longer post in the channel")


def is_direct(channel: str) -> bool:
    return channel.startswith("D")


def is_open(options: PolicyOptions, channel: str) -> bool:
    allowed = {name.upper() for name in options.channels}
    return not allowed or channel in allowed or (is_direct(channel) and "DM" in allowed)
