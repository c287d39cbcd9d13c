"""The settings in force in a channel: the operator's defaults, the channel's changes, the operator's ceilings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, JsonValue

from agent.request import DEEP_LIMITS, Depth, Limits, Request
from bot.policy.options import PolicyOptions
from storage import Caps, ChannelStore, Database


class ChannelPolicy(BaseModel):
    searches: int
    steps: int
    seconds: int
    cost_usd: float
    deep: Limits
    """In place of those four, for deep research."""
    daily_usd: float
    hourly_runs: int
    depth: Depth = "standard"
    preferred_domains: list[str] = []
    blocked_domains: list[str] = []
    only_domains: list[str] = []
    context: str = ""
    library: bool = False
    """The team's library is open to the channel. `Workspace.reads_library` says whether to one person in it."""

    def limits(self, depth: Depth | None) -> Limits:
        if (depth or self.depth) == "deep":
            return self.deep
        return Limits(searches=self.searches, steps=self.steps, seconds=self.seconds, cost_usd=self.cost_usd)

    def request(self, question: str, depth: Depth | None = None, **fields: Any) -> Request:
        """A request that keeps to these settings. The library also depends on who asks, so it is left closed."""
        return Request(
            question=question,
            depth=depth or self.depth,
            limits=self.limits(depth),
            standing_context=self.context,
            preferred_domains=self.preferred_domains,
            blocked_domains=self.blocked_domains,
            only_domains=self.only_domains,
            reads_library=False,
            **fields,
        )


def ceilings(options: PolicyOptions) -> dict[str, float]:
    return {
        "searches": options.ceiling_searches,
        "steps": options.ceiling_steps,
        "seconds": options.ceiling_seconds,
        "cost_usd": options.ceiling_cost_usd,
        "daily_usd": options.ceiling_daily_usd,
        "hourly_runs": options.ceiling_hourly_runs,
    }


def policy_from(options: PolicyOptions, changed: Mapping[str, JsonValue]) -> ChannelPolicy:
    """A ceiling that the operator has since lowered also binds values that were stored before."""
    defaults = Limits().model_dump() | {
        "daily_usd": options.channel_daily_usd,
        "hourly_runs": options.channel_hourly_runs,
    }
    policy, most = ChannelPolicy.model_validate({**defaults, "deep": DEEP_LIMITS, **changed}), ceilings(options)
    capped = {name: min(getattr(policy, name), most[name]) for name in most}
    # A limit that the channel has set binds deep research too.
    deep = {name: capped[name] if name in changed else min(value, most[name]) for name, value in DEEP_LIMITS}
    library = policy.library and options.library_dir is not None
    return ChannelPolicy.model_validate(policy.model_dump() | capped | {"deep": deep, "library": library})


@dataclass(frozen=True)
class Policies:
    database: Database
    options: PolicyOptions

    async def of(self, channel: str) -> ChannelPolicy:
        return policy_from(self.options, await ChannelStore(self.database).settings(channel))

    def caps(self, daily_usd: float | None) -> Caps:
        return Caps(daily_usd=daily_usd, monthly_usd=self.options.monthly_budget)
