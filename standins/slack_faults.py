"""Faults to inject into the Web API, and Slack's rate limits."""

import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

PER_MINUTE = {
    **dict.fromkeys(["chat.update", "chat.delete", "reactions.add", "users.conversations"], 50),
    **dict.fromkeys(["conversations.replies", "conversations.history", "conversations.info", "conversations.open"], 50),
    **dict.fromkeys(["chat.postEphemeral", "users.info", "views.open", "views.update", "views.publish"], 100),
    **dict.fromkeys(["files.getUploadURLExternal", "files.completeUploadExternal", "conversations.members"], 100),
    "chat.postMessage": 300,
    "users.list": 20,
}
CHANNEL_BURST = 3
HISTORY_METHODS = ("conversations.replies", "conversations.history")
SMALL_PAGE = 15
PASSING_FAULTS = ("ratelimited", 500, 503, "lost_reply", "lost_request", "error_after_success")


@dataclass
class Fault:
    method: str
    how: str | int
    times: float = 1
    when: Callable[[dict], object] | None = None
    seconds: float = 1
    hits: int = 0


class Faults:
    def __init__(self):
        self.queued = []
        self.chaos = None
        self.enforce_rate_limits = False
        self.history_minute = None
        self.keeps_rich_text = True
        """`chat.update` documents `block_mismatch`. Whether Slack enforces it is not known."""
        self.uploads_disabled = False
        self.refused_extensions = ()
        """A Slack Connect channel refuses them with `internal_error`, any other with `file_type_not_allowed`."""
        self._buckets = {}

    def limit_history(self, minute=60):
        """Treat the app as Slack treats those distributed outside its Marketplace: `conversations.replies` and
        `conversations.history` give 15 messages a page, and each allows one call in a `minute` of so many seconds.

        With 0 only the pages are small; None ends the mode. Retry-After is in whole seconds, so 1 at the least.
        """
        self.history_minute = minute

    @property
    def largest_page(self):
        return 1000 if self.history_minute is None else SMALL_PAGE

    def start_chaos(self, rate, seed, methods):
        self.chaos = (rate, random.Random(seed), methods) if rate else None

    def take(self, method, args):
        for fault in self.queued:
            if fault.method in (method, "*") and fault.hits < fault.times and (not fault.when or fault.when(args)):
                fault.hits += 1
                return fault
        if self.chaos:
            rate, dice, methods = self.chaos
            if method in methods and dice.random() < rate:
                return Fault(method, dice.choice(PASSING_FAULTS))
        return None

    def seconds_to_wait(self, method, args):
        """0 if the call is within the rate limits, and then it is counted."""
        if not (limits := self._limits(method, args)):
            return 0
        now, levels = time.monotonic(), {}
        for key, (per_second, burst) in limits.items():
            level, then = self._buckets.get(key, (burst, now))
            levels[key] = min(burst, level + (now - then) * per_second)
        if wait := max(math.ceil(max(1 - level, 0) / limits[key][0]) for key, level in levels.items()):
            return wait
        self._buckets.update({key: (level - 1, now) for key, level in levels.items()})
        return 0

    def _limits(self, method, args):
        """The calls a second and the burst of each allowance that the call draws on."""
        if self.history_minute and method in HISTORY_METHODS:
            return {(method, "unlisted app"): (1 / self.history_minute, 1)}
        if not self.enforce_rate_limits or method not in PER_MINUTE:
            return {}
        limits = {method: (PER_MINUTE[method] / 60, PER_MINUTE[method])}
        if method == "chat.postMessage":
            limits[method, args.get("channel")] = (1, CHANNEL_BURST)
        return limits
