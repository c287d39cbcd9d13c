"""What changed in substance on a followed page."""

import re
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import DamerauLevenshtein

from agent.digests.digest import Snapshot
from agent.evidence.words import fold
from agent.page import Page

MOST_LINES = 3000
MOST_CHANGES = 40

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_MOMENT = re.compile(
    rf"\d{{4}}[-/年]\d\d?[-/月]\d\d?[日t]?|\d\d?[./]\d\d?[./]\d{{2,4}}|\d\d?(?:st|nd|rd|th)? {_MONTH}(?:,? \d{{4}})?"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?:,? \d{{4}})?"
    r"|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z|[+-]\d\d:?\d\d| (?:utc|gmt|[a-z]{1,2}[sd]?t)\b)?"
)
_CLOCK = re.compile(
    r"\b(?:updated|modified|generated|rendered|refreshed|retrieved|reviewed|last (?:update|checked|edited)|as of"
    r"|(?:current|local|server) (?:time|date)|today|time (?:is|now)|it is now)\b|更新(?:时间|于)|当前时间"
)
_TICKING = re.compile(
    r"\b(?:\d+|an?) ?(?:sec|min|h|hr|hour|day|week|month|year)\w* ago\b|\bjust now\b|\d+ ?(?:分钟|小时|天)前"
    r"|\d[\d.]*k? (?:page ?)?(?:views?|visitors?|visits|likes?|shares?|comments?|(?:people|users) (?:are )?"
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


def essence(line: str) -> str:
    """What a line says once its clock and counters are taken out; empty for an advert."""
    text = fold(line)
    if _ADVERT.search(text):
        return ""
    text = _TICKING.sub(" ", text)
    timeless = _MOMENT.sub(" ", text)
    if _CLOCK.search(text) or not re.search(r"\w{3}", timeless):
        text = timeless
    return " ".join(re.findall(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[$€£¥%✓✔✗✘]", text))


def snapshot_of(first: Page, second: Page) -> Snapshot:
    """From two reads a moment apart: what differs between them is rotating, whatever it looks like."""
    one, other = _lines(first), _lines(second)
    steady = {essence(line) for line in one} & {essence(line) for line in other}
    return Snapshot(
        lines=[line for line in other if essence(line) in steady],
        passing=[line for line in (*one, *other) if essence(line) not in steady],
    )


def _lines(page: Page) -> list[str]:
    lines = [line.strip() for line in page.text.split("\n")[:MOST_LINES] if line.strip()]
    # A label on a line of its own marks the next line as the advert.
    labels = {n for n, line in enumerate(lines) if _ADVERT.fullmatch(fold(line))}
    return [line for n, line in enumerate(lines) if n - 1 not in labels and essence(line)]


def changes_between(old: Snapshot, new: Snapshot) -> list[Change]:
    """Those that alter a figure come first. Moved lines and mended spelling are no change."""
    was, now = ({essence(line) for line in (*shot.lines, *shot.passing)} for shot in (old, new))
    gone = list(dict.fromkeys(line for line in old.lines if essence(line) not in now))
    came = list(dict.fromkeys(line for line in new.lines if essence(line) not in was))
    changes = []
    for line in came[: 5 * MOST_CHANGES]:
        match = process.extractOne(line, gone, scorer=fuzz.ratio, score_cutoff=55)
        before = gone.pop(match[2]) if match else ""
        if not _is_spelling(essence(before), essence(line)):
            changes.append(Change(before, line))
    changes += [Change(line, "") for line in gone]
    return sorted(changes, key=_rank)[:MOST_CHANGES]


def _is_spelling(old: str, new: str) -> bool:
    before, after = old.split(), new.split()
    return len(before) == len(after) and all(
        a == b
        or (min(len(a), len(b)) > 4 and (a + b).isalpha() and a.isascii() and DamerauLevenshtein.distance(a, b) == 1)
        for a, b in zip(before, after, strict=True)
    )


def _rank(change: Change) -> tuple[bool, bool]:
    figures = re.findall(r"\d+", change.old) != re.findall(r"\d+", change.new)
    return not (change.old and change.new and figures), not change.new


def differing_part(change: Change, most: int) -> Change:
    """Both lines cut to `most` characters around where they first differ."""
    same = next((n for n, (a, b) in enumerate(zip(change.old, change.new, strict=False)) if a != b), None)
    same = min(len(change.old), len(change.new)) if same is None else same
    start = 0 if max(len(change.old), len(change.new)) <= most else max(0, same - most // 3)
    start = change.new.rfind(" ", max(0, start - 20), start) + 1 or start
    return Change(change.old[start : start + most].strip(), change.new[start : start + most].strip())
