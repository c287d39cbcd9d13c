"""Whose turn it is: Slack's rate limits, answers before progress, and order within a thread. Pure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storage.outbox import Allowance, Envelope, Letter, Priority


class Rate(NamedTuple):
    per_second: float
    burst: int


# Slack allows only a short burst, and sees calls closer together than they left: one of three is kept in hand.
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
    allowances: dict[str, Allowance] = field(default_factory=dict)
    """Those that sending `keys` changes."""
    next_at: float = math.inf
    """When a letter that has to wait can go."""


def method_of(letter: Envelope | Letter) -> str:
    return "update" if letter.ts else letter.kind


def plan_turn(
    unsent: Sequence[Envelope], allowances: Mapping[str, Allowance], now: float, room: int, pace: float = 1.0
) -> Turn:
    """Choose at most `room` of the unsent letters, which are given oldest first."""
    turn = Turn()
    busy = {_thread(letter) for letter in unsent if letter.status == "sending" and not letter.ts}
    for letter in sorted(_in_order(unsent), key=lambda letter: (letter.priority, _is_passing(letter))):
        if len(turn.keys) >= room:
            break
        if not letter.ts and _thread(letter) in busy:
            continue
        ready_at, spent = letter.not_before, {}
        for name, rate in _rates(letter).items():
            allowance = turn.allowances.get(name) or allowances.get(name, Allowance())
            interval = 1 / (rate.per_second * pace)
            usable = rate.burst - _kept_free(letter, rate)
            ready_at = max(ready_at, allowance.paused_until, allowance.rested_at - (usable - 1) * interval)
            spent[name] = allowance._replace(rested_at=max(allowance.rested_at, now) + interval)
        if ready_at > now:
            turn.next_at = min(turn.next_at, ready_at)
            continue
        turn.keys.append(letter.key)
        turn.allowances |= spent
        if not letter.ts:
            busy.add(_thread(letter))
    return turn


def after_refusal(
    letter: Letter, allowances: Mapping[str, Allowance], until: float, pace: float = 1.0
) -> dict[str, Allowance]:
    """Pause the method, and resume the letter's channel without a burst, so that it does not pause all again."""
    method = method_of(letter)
    before = allowances.get(method, Allowance())
    changed = {method: before._replace(paused_until=max(before.paused_until, until))}
    if method == "post":
        burst_seconds = (CHANNEL_POSTS.burst - 1) / (CHANNEL_POSTS.per_second * pace)
        changed[f"post:{letter.channel}"] = Allowance(rested_at=until + burst_seconds)
    return changed


def _in_order(unsent: Sequence[Envelope]) -> list[Envelope]:
    """The pending letters that no other letter of their thread has to precede."""
    answering = {_thread(letter) for letter in unsent if letter.priority == Priority.ANSWER}
    led: set[tuple[str, str | None, str]] = set()
    free = []
    for letter in unsent:
        if letter.priority == Priority.PROGRESS:
            held = _thread(letter) in answering
        else:
            # Updates of one message keep their order, as do the posts of one thread.
            line = (letter.channel, letter.ts or letter.thread_ts, method_of(letter))
            held = line in led
            led.add(line)
        if letter.status == "pending" and not held:
            free.append(letter)
    return free


def _thread(letter: Envelope) -> tuple[str, str | None]:
    return letter.channel, letter.thread_ts


def _rates(letter: Envelope) -> dict[str, Rate]:
    method = method_of(letter)
    return {method: METHODS[method]} | ({f"post:{letter.channel}": CHANNEL_POSTS} if method == "post" else {})


def _is_passing(letter: Envelope) -> bool:
    """An update that a later one will replace anyway."""
    return bool(letter.ts) and not letter.final


def _kept_free(letter: Envelope, rate: Rate) -> int:
    """Progress leaves part of each burst to answers and to the updates that end a spinner."""
    if _is_passing(letter):
        return rate.burst // 2
    return rate.burst // 4 if letter.priority == Priority.PROGRESS and not letter.ts else 0
