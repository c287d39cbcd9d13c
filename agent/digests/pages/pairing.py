"""Finds which of an old page's parts are which of the new one's, in about linear time."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Part = TypeVar("Part", bound=Hashable)
_COMMONEST = 20
"""A feature that more parts have than this tells none of them apart."""
_CANDIDATES = 5


class Pairing(Generic[Part]):
    """Each step pairs some of what the earlier ones left, so the surest comes first."""

    def __init__(self, old: Iterable[Part], new: Iterable[Part]) -> None:
        self._old, self._new = list(old), list(new)
        self.gone, self.came = self._old, self._new
        self.pairs: list[tuple[Part, Part]] = []

    def by_key(self, key: Callable[[Part], Hashable], fits: Callable[[Part, Part], bool] | None = None) -> None:
        """Parts with the same key, in their order. None is no key."""
        waiting: defaultdict[Hashable, deque[Part]] = defaultdict(deque)
        for part in self.gone if self.came else ():
            if (value := key(part)) is not None:
                waiting[value].append(part)
        found = []
        for part in self.came if waiting else ():
            if (queue := waiting.get(key(part))) and (not fits or fits(queue[0], part)):
                found.append((queue.popleft(), part))
        self._take(found)

    def by_likeness(
        self,
        features: Callable[[Part], Iterable[Hashable]],
        least: float,
        fits: Callable[[Part, Part], bool] | None = None,
    ) -> None:
        """Parts that have at least this share of their features in common, the most alike first."""
        if not self.gone or not self.came:
            return
        held = [set(features(part)) for part in self.gone]
        holders = defaultdict(list)
        for number, own in enumerate(held):
            for feature in own:
                holders[feature].append(number)
        scored = []
        for place, part in enumerate(self.came):
            own = set(features(part))
            votes = Counter(n for one in own if len(found := holders.get(one, ())) <= _COMMONEST for n in found)
            for number in sorted(votes, key=lambda n: (-votes[n], n))[:_CANDIDATES]:
                share = 2 * len(own & held[number]) / (len(own) + len(held[number]))
                if share >= least and (not fits or fits(self.gone[number], part)):
                    scored.append((-share, abs(number - place), number, place))
        found_pairs, old_taken, new_taken = [], set(), set()
        for *_, number, place in sorted(scored):
            if number not in old_taken and place not in new_taken:
                old_taken.add(number)
                new_taken.add(place)
                found_pairs.append((self.gone[number], self.came[place]))
        self._take(found_pairs)

    def by_place(self, fits: Callable[[Part, Part], bool]) -> None:
        """Parts that follow the same pair, where as many came as went."""
        if not self.gone or not self.came:
            return
        numbers = {part: number for number, pair in enumerate(self.pairs) for part in pair}
        old_runs, new_runs = (_runs(parts, numbers) for parts in (self._old, self._new))
        runs = ((run, new_runs.get(after, [])) for after, run in old_runs.items())
        self._take(
            [two for old, new in runs if len(old) == len(new) for two in zip(old, new, strict=True) if fits(*two)]
        )

    def _take(self, pairs: list[tuple[Part, Part]]) -> None:
        self.pairs += pairs
        taken = {part for pair in pairs for part in pair}
        self.gone, self.came = ([part for part in parts if part not in taken] for parts in (self.gone, self.came))


def _runs(parts: list[Part], numbers: dict[Part, int]) -> dict[int, list[Part]]:
    runs, after = defaultdict(list), -1
    for part in parts:
        if part in numbers:
            after = numbers[part]
        else:
            runs[after].append(part)
    return runs
