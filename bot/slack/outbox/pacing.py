"""Whose turn it is: Slack's rate limits, answers before progress, and order within a thread. Pure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storage import ItemSummary, OutboxItem, Priority, RateState


class Rate(NamedTuple):
    per_second: float
    burst: int


# Slack allows only a short burst, and sees calls closer together than they left: so two of its three are used.
CHANNEL_POSTS = Rate(1, 2)
METHODS = {
    "post": Rate(5, 120),
    "update": Rate(50 / 60, 30),
    "ephemeral": Rate(100 / 60, 20),
    "upload": Rate(100 / 60, 10),
}


@dataclass
class Turn:
    keys: list[str] = field(default_factory=list)
    rate_states: dict[str, RateState] = field(default_factory=dict)
    """Those that sending `keys` changes."""
    next_at: float = math.inf
    """When an item that has to wait can go."""


def method_of(item: ItemSummary | OutboxItem) -> str:
    return "update" if item.ts else item.kind


def plan_turn(
    unsent: Sequence[ItemSummary], rate_states: Mapping[str, RateState], now: float, room: int, pace: float = 1.0
) -> Turn:
    """Choose at most `room` of the unsent items, which are given oldest first."""
    turn = Turn()
    busy = {_thread(item) for item in unsent if item.status == "sending" and not item.ts}
    for item in sorted(_in_order(unsent), key=lambda item: (item.priority, _is_interim(item))):
        if len(turn.keys) >= room:
            break
        if not item.ts and _thread(item) in busy:
            continue
        ready_at, spent = item.not_before, {}
        for name, rate in _rates(item).items():
            rate_state = turn.rate_states.get(name) or rate_states.get(name, RateState())
            interval = 1 / (rate.per_second * pace)
            usable = rate.burst - _kept_free(item, rate)
            ready_at = max(ready_at, rate_state.paused_until, rate_state.rested_at - (usable - 1) * interval)
            spent[name] = rate_state._replace(rested_at=max(rate_state.rested_at, now) + interval)
        if ready_at > now:
            turn.next_at = min(turn.next_at, ready_at)
            continue
        turn.keys.append(item.key)
        turn.rate_states |= spent
        if not item.ts:
            busy.add(_thread(item))
    return turn


def after_refusal(
    item: OutboxItem, rate_states: Mapping[str, RateState], until: float, pace: float = 1.0
) -> dict[str, RateState]:
    """Pause the method, and resume the item's channel without a burst, so that it does not pause all again."""
    method = method_of(item)
    before = rate_states.get(method, RateState())
    changed = {method: before._replace(paused_until=max(before.paused_until, until))}
    if method == "post":
        burst_seconds = (CHANNEL_POSTS.burst - 1) / (CHANNEL_POSTS.per_second * pace)
        changed[f"post:{item.channel}"] = RateState(rested_at=until + burst_seconds)
    return changed


def _in_order(unsent: Sequence[ItemSummary]) -> list[ItemSummary]:
    """The pending items that no other item of their thread has to precede."""
    answering = {_thread(item) for item in unsent if item.priority == Priority.ANSWER}
    led: set[tuple[str, str | None, str]] = set()
    free = []
    for item in unsent:
        if item.priority == Priority.PROGRESS:
            held = _thread(item) in answering
        else:
            # Updates of one message keep their order, as do the posts of one thread.
            line = (item.channel, item.ts or item.thread_ts, method_of(item))
            held = line in led
            led.add(line)
        if item.status == "pending" and not held:
            free.append(item)
    return free


def _thread(item: ItemSummary) -> tuple[str, str | None]:
    return item.channel, item.thread_ts


def _rates(item: ItemSummary) -> dict[str, Rate]:
    method = method_of(item)
    return {method: METHODS[method]} | ({f"post:{item.channel}": CHANNEL_POSTS} if method == "post" else {})


def _is_interim(item: ItemSummary) -> bool:
    """An update that a later one will replace anyway."""
    return bool(item.ts) and not item.final


def _kept_free(item: ItemSummary, rate: Rate) -> int:
    """Progress leaves part of each burst to answers and to the updates that end a spinner."""
    if _is_interim(item):
        return rate.burst // 2
    return rate.burst // 4 if item.priority == Priority.PROGRESS and not item.ts else 0
