"""Which waiting runs start next. Pure."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence

from storage import QueueEntry


def next_runs(entries: Sequence[QueueEntry], room: int, last_served: Mapping[str, float]) -> list[QueueEntry]:
    """Up to `room` of the queued entries, which are given oldest first.

    A thread runs one question at a time, in order. Among channels, the one with the fewest runs under way goes
    first, then the one that was served longest ago, so a flood delays others by one free place at most.
    """
    running = [entry for entry in entries if entry.status == "running"]
    taken = {(entry.channel, entry.thread_ts) for entry in running}
    lines: dict[str, deque[QueueEntry]] = {}
    for entry in entries:
        if entry.status == "queued" and (entry.channel, entry.thread_ts) not in taken:
            taken.add((entry.channel, entry.thread_ts))
            lines.setdefault(entry.channel, deque()).append(entry)
    load = Counter(entry.channel for entry in running)
    chosen: list[QueueEntry] = []
    while lines and len(chosen) < room:
        channel = min(lines, key=lambda name: (load[name], last_served.get(name, 0.0)))
        chosen.append(lines[channel].popleft())
        load[channel] += 1
        if not lines[channel]:
            del lines[channel]
    return chosen
