"""What changed in substance on a followed page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import DamerauLevenshtein, Postfix, Prefix

from agent.digests.digest import Snapshot
from agent.document import Page
from agent.text import TIME_OF_DAY, WEEKDAY, find_dates, fold, pieces

PIECE = 2000
PAIRINGS_PER_LINE = 50
"""Changed lines are paired within this many comparisons for each of them, however many there are."""
COMPARED_ENDS = 200
LINES_OF_A_PARTIAL_SNAPSHOT = 3000

_SHORT_DATE = re.compile(r"\d\d?[./]\d\d?[./]\d{2,4}")
_CLOCK = re.compile(
    r"\b(?:updated|modified|generated|rendered|refreshed|retrieved|reviewed|last (?:update|checked|edited)|as of"
    r"|(?:current|local|server) (?:time|date)|today|time (?:is|now)|it is now)\b|更新(?:时间|于)|当前时间"
)
_COUNTERS = re.compile(
    r"\b(?:\d+|an?) ?(?:sec|min|h|hr|hour|day|week|month|year)\w* ago\b|\bjust now\b|\d{1,9} ?(?:分钟|小时|天)前"
    r"|\d[\d.]{0,15}+k? (?:page ?)?(?:views?|visitors?|visits|likes?|shares?|comments?|(?:people|users) (?:are )?"
    r"(?:online|viewing|reading|looking))\b|\b(?:views|visitors?|visits)(?: today| number)?:? #?\d+"
    r"|(?:©|copyright) ?[\d –-]+"
    r"|\b(?:request|session|build|trace) id:? \S+|\bin [\d.]+ ?ms\b"
)
_ADVERT = re.compile(
    r"^\W*(?:advert(?:isement)?|ads?|sponsored(?: content| link)?|promoted|promo|anzeige|广告)\s*(?:[:：|\])–—-]|$)"
    r"|^\W*(?:sponsored|brought to you) by\b|^(?:trending|most read|related|you may also like)(?: now)?:"
)


@dataclass(frozen=True)
class Change:
    old: str
    new: str
    """Either is empty when a line only came or went."""


def comparable_text(line: str) -> str:
    """What a line says once its clock and counters are taken out; empty for an advert."""
    folded = [fold(piece) for piece in pieces(line, PIECE)]
    return "" if not folded or _ADVERT.match(folded[0]) else " ".join(filter(None, map(_stable_words, folded)))


def _stable_words(text: str) -> str:
    text = _COUNTERS.sub(" ", text)
    undated = _without_dates_and_times(text)
    if _CLOCK.search(text) or not re.search(r"\w{3}", undated):
        text = undated
    return " ".join(re.findall(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[$€£¥%✓✔✗✘]", text))


def _without_dates_and_times(text: str) -> str:
    """A month without a day stays: it is more likely a deadline than a clock."""
    text = WEEKDAY.sub(" ", TIME_OF_DAY.sub(" ", re.sub(r"(?<=\d)t(?=\d\d:)", " ", text))).title()  # for "May"
    for found in find_dates(text)[0]:
        if any(day for _, day in found.meanings):
            text = text[: found.start] + " " * len(found.text) + text[found.start + len(found.text) :]
    return _SHORT_DATE.sub(" ", text).lower()


def snapshot_of(first: Page, second: Page) -> Snapshot:
    """From two reads a moment apart: lines that differ between them rotate, and are no change."""
    one = _lines(first)
    other = one if second.text == first.text else _lines(second)
    stable = {comparable for _, comparable in one} & {comparable for _, comparable in other}
    return Snapshot(
        lines=[line for line, comparable in other if comparable in stable],
        passing=[line for line, comparable in (*one, *other) if comparable not in stable],
        whole=True,
    )


def _lines(page: Page) -> list[tuple[str, str]]:
    """Each with its comparable text."""
    lines = [line.strip() for line in page.text.split("\n") if line.strip()]
    # A label on a line of its own marks the next line as the advert.
    labels = {n for n, line in enumerate(lines) if len(line) < PIECE and _ADVERT.fullmatch(fold(line))}
    return [
        (line, comparable)
        for n, line in enumerate(lines)
        if n - 1 not in labels and (comparable := comparable_text(line))
    ]


def extend_partial_snapshot(old: Snapshot, page: Page) -> Snapshot:
    """If `old` stops short of its page's end, the rest of the page as it is now counts as known."""
    if old.whole:
        return old
    lines = _lines(page)
    first_places = {comparable: n for n, (_, comparable) in reversed(list(enumerate(lines)))}
    known = [comparable_text(line) for line in old.lines]
    counts = Counter(known)
    # The last line that can be found again shows how far the snapshot reaches, even if lines came or went above it.
    anchor = next((n for n in reversed(range(len(known))) if counts[known[n]] == 1 and known[n] in first_places), None)
    reach = len(known) if anchor is None else first_places[known[anchor]] + len(known) - anchor
    # Blank lines and adverts counted towards the limit, but were not kept.
    start = page.text.split("\n", LINES_OF_A_PARTIAL_SNAPSHOT)[:LINES_OF_A_PARTIAL_SNAPSHOT]
    share_kept = len(_lines(page.model_copy(update={"text": "\n".join(start)}))) / len(start)
    was_cut = len(known) + len(old.passing) >= 0.95 * share_kept * LINES_OF_A_PARTIAL_SNAPSHOT
    rest = [line for line, _ in lines[reach:]] if was_cut else []
    return old.model_copy(update={"lines": old.lines + rest, "whole": True})


def changes_between(old: Snapshot, new: Snapshot) -> list[Change]:
    """Those that alter a figure come first. Moved lines and mended spelling are no change."""
    if old.lines == new.lines:
        return []
    comparable = {line: comparable_text(line) for line in {*old.lines, *old.passing, *new.lines, *new.passing}}
    was, now = ({comparable[line] for line in (*shot.lines, *shot.passing)} for shot in (old, new))
    gone = list(dict.fromkeys(line for line in old.lines if comparable[line] not in now))
    came = list(dict.fromkeys(line for line in new.lines if comparable[line] not in was))
    changes = [
        one for one in _paired(gone, came) if not _is_spelling(comparable.get(one.old, ""), comparable.get(one.new, ""))
    ]
    return sorted(changes, key=_rank)


def _paired(gone: list[str], came: list[str]) -> Iterator[Change]:
    """Each new line with the old one most like it: among all while few changed, else among those near its place."""
    unpaired: list[str | None] = [_ends(line) for line in gone]
    width = PAIRINGS_PER_LINE * (len(gone) + len(came)) // max(len(came), 1)
    for number, line in enumerate(came):
        start = max(0, min(number * len(gone) // len(came) - width // 2, len(gone) - width))
        match = process.extractOne(_ends(line), unpaired[start : start + width], scorer=fuzz.ratio, score_cutoff=55)
        if match:
            unpaired[start + match[2]] = None
        yield Change(gone[start + match[2]] if match else "", line)
    yield from (Change(line, "") for line, left in zip(gone, unpaired, strict=True) if left is not None)


def _ends(line: str) -> str:
    """Comparing two lines takes time by the product of their lengths."""
    return line if len(line) <= 2 * COMPARED_ENDS else line[:COMPARED_ENDS] + line[-COMPARED_ENDS:]


def _is_spelling(old: str, new: str) -> bool:
    before, after = old.split(), new.split()
    return len(before) == len(after) and all(
        a == b or (4 < len(a) < 40 and 4 < len(b) < 40 and (a + b).isalpha() and a.isascii() and _is_typo(a, b))
        for a, b in zip(before, after, strict=True)
    )


def _is_typo(one: str, other: str) -> bool:
    return DamerauLevenshtein.distance(one, other) == 1


def _rank(change: Change) -> tuple[bool, bool]:
    figures = re.findall(r"\d+", change.old) != re.findall(r"\d+", change.new)
    return not (change.old and change.new and figures), not change.new


def differing_part(change: Change, most: int) -> Change:
    """Both lines cut to `most` characters around where they first differ."""
    same = Prefix.similarity(change.old, change.new)
    start = 0 if max(len(change.old), len(change.new)) <= most else max(0, same - most // 3)
    start = change.new.rfind(" ", max(0, start - 20), start) + 1 or start
    return Change(change.old[start : start + most].strip(), change.new[start : start + most].strip())


def differs_beyond(change: Change, part: Change) -> bool:
    """Whether the lines also differ after their `part`."""
    shared_end = Postfix.similarity(change.old, change.new)
    shared_start = Prefix.similarity(change.old, change.new)
    return any(
        len(whole) - shared_end > whole.find(shown, max(0, shared_start - len(shown))) + len(shown)
        for whole, shown in ((change.old, part.old), (change.new, part.new))
    )
