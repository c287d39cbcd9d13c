"""Finds a figure that a claim puts in another row or column than the one that it stands in.

A figure counts as put there only if the other's name is tied to it with next to no words between, as in "Team costs
$59" or "€187 million in 2023". Any looser wording is left to the judge.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from agent.research.checks.given import Given, Place, years_named
from agent.research.checks.signs import says_negative, stands_alone
from agent.text import STOP_WORDS, UNSPACED, Figure, fold, language_of, month_numbers, stem, unit_of

REACH = 14
"""How many words and marks may lie between a name and its figure."""

_TOKEN = re.compile(
    rf"(?P<ordinal>first|second|third|fourth)[ -](?P<part>quarter|half)|FY ?['’]?\d\d(?:\d\d)?\b|[QH][1-4]\b|\d+"
    rf"|[{UNSPACED}]|[^\W\d_{UNSPACED}]+(?:['’]s\b)?|[,;:(/–、，；-]|\.(?= )",
    re.I,
)
_HEADER_UNIT = re.compile(r"\([^()\d]{1,30}\)(?=: )")
_PERIOD = re.compile(r"(?:19|20)\d\d|[qh][1-4]")
_ORDINALS = ("first", "second", "third", "fourth")


def _words(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


_STOP = _words(" ".join(STOP_WORDS))
_FILLERS = _STOP | _words(
    "plan tier fiscal year end per only about roughly around nearly million billion 为 是 达 年 , : -"
)
_BREAKS = _words(
    "and or but while whereas against compared than from versus vs with as on despite to by if ; . ( 较 比"
)
_COMPARING = _words(
    "from than since on over versus vs against with to before after above below behind unlike like between until by of"
    " beyond besides excluding without including except through into plus less not 较 比"
)
_RELATIVE = _words(
    "earlier before previous previously prior later next following preceding last ago old former start began begin open"
    " enter respectively other rest remaining 上 前"
)
_LISTING = _words("and or to through versus vs , / – - 、 和 至")
_LEADING_TO_NAME = _words("in on for with at under during")
_DETERMINERS = _words("a an the your our their each every per")
_COPULAS = _words("is was are were of :")
_GENERIC = _words("total all other net average sum value amount note change")


class _Token(NamedTuple):
    word: str
    start: int
    is_lower: bool


class _Rival(NamedTuple):
    """Another cell of the same row or column, with the words that tell its name from that of the figure's own."""

    place: Place
    name: str
    own_name: str
    words: frozenset[str]
    own_words: frozenset[str]
    is_period: bool
    is_column: bool


def place_problem(text: str, matches: list[tuple[Figure, list[Given]]], cells: Sequence[Given], titles: str) -> str:
    """`matches` are the claim's figures, each with all the given ones that it could be."""
    in_cells = [(figure, givens) for figure, givens in matches if givens and all(given.places for given in givens)]
    if not in_cells:
        return ""
    places = list(dict.fromkeys(given.places[0] for given in cells))
    claim = _Claim(text, [figure for figure, _ in in_cells], places, titles)
    suspects = {}
    for figure, givens in in_cells:
        rivals = [claim.rival_named(figure, given) for given in givens]
        if all(rivals):
            suspects[figure] = next(filter(None, rivals))
    rightly_given = {g.places[0] for f, givens in in_cells if f not in suspects for g in givens if not g.is_result}
    for figure, rival in suspects.items():
        # The name may belong to the other cell's own figure, or be a word in passing beside the right name.
        if rival.place not in rightly_given and (len(suspects) > 1 or rival.own_words.isdisjoint(claim.words)):
            return (
                f"{figure.text} is from “{rival.own_name}” in the cited table, not from “{rival.name}”, "
                f"which has {rival.place.cell.value or 'nothing'}"
            )
    return ""


class _Claim:
    def __init__(self, text: str, figures: list[Figure], places: list[Place], titles: str) -> None:
        self._text, self._places = text, places
        self._tokens = _tokens(_HEADER_UNIT.sub(lambda unit: " " * len(unit[0]), text))
        self._starts = [token.start for token in self._tokens]
        self._ends = sorted(figure.end for figure in figures)
        self.words = {token.word for token in self._tokens}
        labels = {label for p in places for label in (p.row.name, p.row.band, *p.table[2:])}
        self._known = _FILLERS.union(_label_words(titles), *map(_label_words, labels))
        names = [_names(place) for place in places]
        self._axes = {axis: {word for pair in names for word in _label_words(pair[not axis])} for axis in (True, False)}
        self._is_english = language_of(text) == "en"
        self._rivals: dict[tuple[Place, ...], list[_Rival]] = {}

    def rival_named(self, figure: Figure, given: Given) -> _Rival | None:
        if "respect" in self.words:
            return None
        first, end = bisect_left(self._starts, figure.start), bisect_left(self._starts, figure.end)
        near = [token.word for token in self._tokens[max(0, first - 2) : end + 5]]
        if not _RELATIVE.isdisjoint(near):
            return None
        if given.places not in self._rivals:
            self._rivals[given.places] = [r for r in _rivals(given.places, self._places) if r.words <= self.words]
        for rival in self._rivals[given.places]:
            is_tied = self._follows(rival, figure, end) or self._leads(rival, figure, first)
            if is_tied and not self._names_own(rival, first, end) and not self._is_baseline(rival, first):
                return rival
        return None

    def _word(self, at: int) -> str:
        return self._tokens[at].word if 0 <= at < len(self._tokens) else ""

    def _names_own(self, rival: _Rival, first: int, end: int) -> bool:
        """Whether the right name is in the figure's own clause too."""
        for steps in (range(first - 1, first - REACH, -1), range(end, end + REACH)):
            for word in map(self._word, steps):
                if word in rival.own_words:
                    return True
                if word in _BREAKS - _LEADING_TO_NAME - {"("} or (word == "," and steps.step > 0):
                    break
        return False

    def _is_baseline(self, rival: _Rival, first: int) -> bool:
        """In "rose 30% from €187m in 2025", the year may be that of the rise."""
        others = {word for word in self.words if _is_period(word)} - rival.words
        return rival.is_period and self._word(first - 1) in ("from", "than") and not others

    def _run(self, rival: _Rival, at: int, step: int) -> int | None:
        """Where the rival's name ends, if it begins here in this direction and is not one of a list."""
        found, last = set(), at
        own = _label_words(rival.name)
        for place in range(at, at + step * REACH, step):
            if (word := self._word(place)) in own:
                found.add(word)
                last = place
            elif not found or word not in _STOP - _BREAKS:
                break
        if not rival.words <= found:
            return None
        low, high = sorted((at, last))
        for link, beyond in ((low - 1, low - 2), (high + 1, high + 2)):
            word = self._word(beyond)
            is_short_year = rival.is_period and self._word(link) in ("/", "–", "-") and word.isdigit()
            is_name = _is_period(word) if rival.is_period else word in self._axes[rival.is_column]
            if self._word(link) in _LISTING and (is_name or is_short_year):
                return None
        # "your team" is not the plan Team.
        is_common = low == high and self._tokens[low].is_lower and self._word(low - 1) in _DETERMINERS
        return None if is_common and not rival.is_period else last

    def _follows(self, rival: _Rival, figure: Figure, end: int) -> bool:
        """As in "9.1 GWh in 2023", "960 employees" and "$29 a month on the Business plan"."""
        led, unknown = False, 0
        for at in range(end, min(end + REACH // 2, len(self._tokens))):
            word = self._word(at)
            if (led or (at == end and figure.is_count and not rival.is_period)) and self._run(rival, at, 1) is not None:
                return not rival.is_period or not self._led_by_comparison(at)
            if word in _LEADING_TO_NAME:
                led = True
            elif (
                word in _BREAKS | _RELATIVE
                or word in _COPULAS - {"of"} | {","}
                or (word.isdigit() and not _is_period(word))
            ) or (word not in self._known and ((unknown := unknown + 1) > 2 or led)):
                return False
        return False

    def _led_by_comparison(self, at: int) -> bool:
        before = next((w for w in map(self._word, range(at - 1, at - 4, -1)) if w not in ("the", "fiscal", "its")), "")
        return before in _RELATIVE or (before in _COMPARING and self._word(at - 2) != "end")

    def _leads(self, rival: _Rival, figure: Figure, first: int) -> bool:
        """As in "Team costs $59", "In 2023, revenue was €187m" and "Revenue, 2023: €187 million"."""
        # With an article it is a thing that is talked about: "2025 reversed a €97m loss".
        if self._word(first - 1) in ("the", "its", "their", *(("a", "an") if rival.is_period else ())):
            return False
        is_cell, unknown = stands_alone(figure, self._text), 0
        most_unknown = (2 if rival.is_period else 1) * self._is_english
        at = first - 1
        while at >= 0 and first - at <= REACH:
            word = self._word(at)
            if (start := self._run(rival, at, -1)) is not None:
                is_taken = not is_cell and self._has_figure(start - REACH // 2, first) and self._is_led(start)
                return not self._led_by_comparison(start) and not is_taken
            if is_cell and word == ";":
                return self._heads_row(rival)
            is_break = word in _BREAKS and not self._is_verb_part(at)
            if is_break or word in _RELATIVE or self._has_figure(at, first):
                return False
            if word not in self._known and not (rival.is_period and says_negative(word)) and not _is_period(word):
                # Before "was" or "of" it is a noun, which may change the name's sense: "revenue growth was".
                is_noun = self._word(at + 1) in _COPULAS and not rival.is_period
                unknown += 0 if is_cell and rival.is_period else 1 + is_noun
            if unknown > most_unknown:
                return False
            at -= 1
        return False

    def _is_verb_part(self, at: int) -> bool:
        return self._word(at) == "to" and self._word(at - 1) in _words("come comes came amounted rose fell grew")

    def _is_led(self, start: int) -> bool:
        return any(self._word(start - back) in _LEADING_TO_NAME for back in (1, 2))

    def _has_figure(self, at: int, first: int) -> bool:
        """Whether another figure ends between these two tokens."""
        low, high = self._starts[max(0, at)], self._starts[min(first, len(self._starts) - 1)]
        return bisect_left(self._ends, low + 1) < bisect_left(self._ends, high + 1)

    def _heads_row(self, rival: _Rival) -> bool:
        """A row of the model's own table names its subject in its first cell."""
        subject = {token.word for token in _tokens(self._text.partition("; ")[0].rpartition(": ")[2])}
        others = {word for word in self.words - subject if _is_period(word)} if rival.is_period else set()
        is_plain = not others and subject <= self._known and _RELATIVE.isdisjoint(self.words)
        return is_plain and rival.words <= subject and rival.own_words.isdisjoint(self.words)


def _rivals(own: tuple[Place, ...], places: list[Place]) -> Iterator[_Rival]:
    """A result's own names are those of all its inputs."""
    columns, rows = (list(dict.fromkeys(names)) for names in zip(*map(_names, own), strict=True))
    for place in places:
        column, row = _names(place)
        beside = [one for one in own if one.table == place.table]
        if column not in columns and (same := [one for one in beside if one.row == place.row]):
            yield from _rival(place, column, columns, same[0])
        if row not in rows and (same := [one for one in beside if one.cell.column == column]):
            yield from _rival(place, row, rows, same[0])


def _names(place: Place) -> tuple[str, str]:
    return place.cell.column, " ".join(filter(None, [place.row.band, place.row.name]))


def _rival(place: Place, name: str, own_names: list[str], own: Place) -> Iterator[_Rival]:
    theirs, ours = _label_words(name), frozenset().union(*map(_label_words, own_names))
    their_periods, our_periods = (frozenset(filter(_is_period, words)) for words in (theirs, ours))
    own_name, is_column = " and ".join(own_names), place.row == own.row
    if their_periods != our_periods:
        if our_periods and their_periods - our_periods:
            yield _Rival(
                place, name, own_name, their_periods - our_periods, our_periods - their_periods, True, is_column
            )
    elif (
        len(own_names) == 1
        and _is_name(theirs - ours)
        and _is_name(ours)
        and _kind(place, name) == _kind(own, own_name)
    ):
        yield _Rival(place, name, own_name, theirs - ours, ours - theirs, False, is_column)


def _is_name(words: frozenset[str]) -> bool:
    """A rank or a word such as "total" may stand in a claim for other reasons."""
    return any(not word.isdigit() for word in words - _GENERIC)


def _kind(place: Place, name: str) -> tuple[object, ...]:
    """A percentage is not mistaken for an amount, whatever name stands near it."""
    label, cell = unit_of(name), unit_of(re.sub(r"\d", "", place.cell.value))
    # Accounts write the currency only in some rows.
    return label.percent or cell.percent, bool(label.currency), bool(cell.currency and not place.row.unit)


def _is_period(word: str) -> bool:
    return bool(_PERIOD.fullmatch(word)) or word.startswith("month ")


@lru_cache(maxsize=1024)
def _label_words(label: str) -> frozenset[str]:
    """Without the unit in its brackets."""
    words = {token.word for token in _tokens(re.sub(r"\([^()]*\)", " ", label))}
    return frozenset(word for word in words - _STOP - {"per"} if word[0].isalnum()) | set(map(str, years_named(label)))


def _tokens(text: str) -> list[_Token]:
    return [_Token(_word_of(match), match.start(), match[0].islower()) for match in _TOKEN.finditer(text)]


def _word_of(match: re.Match[str]) -> str:
    """The same for "third quarter" and "Q3", "FY25" and "2025", "Sep" and "September"."""
    word = fold(match[0]) or match[0]
    if match["ordinal"]:
        return f"{match['part'][0].lower()}{_ORDINALS.index(match['ordinal'].lower()) + 1}"
    if word.startswith("fy") and word[-1].isdigit():
        return word[-4:] if word[-4:].isdigit() else f"20{word[-2:]}"
    if match[0].istitle() and word in month_numbers("en"):
        return f"month {month_numbers('en')[word]}"
    return stem(word)
