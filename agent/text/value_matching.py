"""Which numbers and dates of one text another holds, compared by value."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from typing import Any

from agent.text.addresses import replace_addresses
from agent.text.citations import MARKER
from agent.text.dates import DateMention
from agent.text.numbers import Number, find_values


def unmatched_values(claim: str, quotes: list[str]) -> list[str]:
    """The numbers and dates of the claim, as it writes them, that no quote holds."""
    days, numbers = find_values(MARKER.sub(" ", replace_addresses(claim, " ")))
    numbers = [number for number in numbers if not number.incidental]
    if not days and not numbers:
        return []
    quoted = _QuoteValues(quotes)
    missing = [
        day.text for day in days if not any(day.is_matched_by(other, quoted.years) for other in quoted.days_near(day))
    ]
    missing += [n.text for n in numbers if not any(map(n.is_matched_by, quoted.numbers.near(n)))]
    return list(dict.fromkeys(missing))


class _QuoteValues:
    """The values of some quotes, arranged so that each of a claim's is compared with a few and not with all."""

    def __init__(self, quotes: list[str]) -> None:
        found = [_values_of_quote(quote) if len(quote) < 1000 else find_values(quote) for quote in quotes]
        days = [day for days, _ in found for day in days]
        numbers = [number for _, numbers in found for number in numbers]
        numbers += [Number(str(day.year), (Decimal(day.year),)) for day in days if day.year]
        self.years = {int(number.meanings[0]) for number in numbers if number.meanings}
        self._days = {
            (month, number, year): day
            for day in days
            for month, own_number in day.meanings
            for number in (own_number, None)
            for year in (day.year, 0)  # 0 stands for any
        }
        self.numbers = NumberIndex(numbers)

    def days_near(self, day: DateMention) -> Iterator[DateMention]:
        keys = ((*meaning, year) for meaning in day.meanings for year in (day.year or 0, None))
        return (self._days[key] for key in keys if key in self._days)


class NumberIndex:
    """Gives the few numbers that could hold a number, or be held by it."""

    def __init__(self, numbers: Iterable[Number]) -> None:
        kinds: dict[tuple[bool, bool, Decimal], list[Number]] = {}
        for number in numbers:
            kinds.setdefault((number.percent, bool(number.meanings), number.step), []).append(number)
        self._by_text = [_ordered((f"{n.text}.", n) for n in kind) for kind in kinds.values()]
        self._by_value = [
            _ordered((value, n) for n in kind for value in n.meanings[meanings])
            for kind in kinds.values()
            for meanings in (slice(1), slice(1, None))
        ]

    def near(self, number: Number) -> Iterator[Number]:
        sought: list[tuple[list[tuple[Any, Number]], Any]] = [(index, f"{number.text}.") for index in self._by_text]
        sought += [(index, value) for value in number.meanings[:1] for index in self._by_value]
        for index, key in sought:
            place = bisect_left(index, key, key=itemgetter(0))
            yield from (other for _, other in index[max(0, place - 1) : place + 1])


def _ordered(entries: Iterable[tuple[Any, Number]]) -> list[tuple[Any, Number]]:
    return sorted(dict(entries).items(), key=itemgetter(0))


@lru_cache(maxsize=512)
def _values_of_quote(quote: str) -> tuple[list[DateMention], list[Number]]:
    return find_values(quote)
