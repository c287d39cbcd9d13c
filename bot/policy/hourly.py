"""The limit on one person's runs an hour in a channel, which questions and requested checks of watches share."""

from datetime import timedelta

from bot.policy.channels import Policies
from storage import Receipts


def hourly_counter(channel: str, user: str) -> str:
    """A receipt with this counter counts against the limit."""
    return f"{channel}:{user}"


async def exceeded_limit(policies: Policies, channel: str, user: str) -> int | None:
    limit = (await policies.of(channel)).hourly_runs
    used = await Receipts(policies.database).count(hourly_counter(channel, user), timedelta(hours=1))
    return limit if used > limit else None
