"""What changed among the lines of sections that are the same on both pages."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent.digests.pages.change import Change
from agent.digests.pages.outline import SHORT, Line, Section
from agent.digests.pages.pairing import Pairing
from agent.digests.pages.wording import Setting, gist, says_something, says_the_same
from agent.document import DISABLED, STRUCK_OUT
from agent.table import NO, YES
from agent.text import STOP_WORDS, ends_sentence, sentence_spans
from agent.text.money import find_amounts

_LONGEST_VALUE = 40
STATE = re.compile(
    r"(?:in|out of) stock|sold out|(?:un|not )?available|operational|(?:\w{1,9} )?outage|open|closed|online|offline",
    re.IGNORECASE,
)
"""Other states are known by standing more than once."""
_FIGURES = re.compile(r"\d+(?:[.,:]\d+)*")


@dataclass(eq=False, slots=True)
class Entry:
    """A line, or a sentence of one, with what stands around it."""

    line: Line
    section: Section
    label: str = ""
    """The name above it, if it may be a value."""
    slot: tuple[str, int, str] | None = None
    """That name, how far below it it is, and the next line."""
    is_value: bool = False


class SectionLines:
    """Pairs a section's lines in two rounds. Between them, `Pairing`s across the page take those that only moved."""

    def __init__(self, old: Section | None, new: Section | None, setting: Setting) -> None:
        self._setting = replace(setting, among_prices=bool(new and new.has_prices))
        lines = Pairing(_entries(old), _entries(new))
        lines.by_key(lambda entry: (entry.slot, entry.line.text))
        # Two values may have changed places, which would pass for a new order.
        lines.by_key(lambda entry: entry.slot, lambda one, other: one.is_value or other.is_value)
        lines.by_key(lambda entry: (entry.label, entry.line.text))
        lines.by_key(lambda entry: entry.line.text)
        lines.by_key(lambda entry: gist(entry.line.text) or None)
        lines.by_place(
            lambda *two: all(_is_short(one.line) and (one.is_value or one.line.kind != "item") for one in two)
        )
        self.lines = lines

    def changes(self, moved: set[Entry]) -> Iterator[Change]:
        gone, came = ([one for one in side if one not in moved] for side in (self.lines.gone, self.lines.came))
        kept = {old.line.text for old, _ in self.lines.pairs}
        # Pages repeat a paragraph for each size of screen.
        gone, came = (
            [one for one in side if _is_short(one.line) or one.line.text not in kept] for side in (gone, came)
        )
        parts = Pairing(*([part for entry in side for part in _sentences(entry)] for side in (gone, came)))
        parts.by_key(lambda entry: entry.line.text)
        parts.by_key(lambda entry: gist(entry.line.text) or None)
        if "".join(_words(parts.gone)) == "".join(_words(parts.came)):  # only broken into other lines
            parts.gone, parts.came = (
                [one for one in side if not gist(one.line.text)] for side in (parts.gone, parts.came)
            )
        openings = Counter(map(_opening, parts.gone + parts.came))
        parts.by_key(lambda entry: word if openings[word := _opening(entry)] == 2 else None, _are_named_alike)
        parts.by_likeness(_features, 0.75)
        parts.by_key(lambda entry: _FIGURES.sub("0", entry.line.text))
        parts.by_likeness(_features, 0.45)
        parts.by_key(lambda entry: entry.slot)
        parts.by_place(lambda old, new: bool(_features(old) & _features(new)) or not gist(old.line.text))
        for old, new in self.lines.pairs + parts.pairs:
            yield from self._edit(old, new)
        for entry in _runs(parts.gone):
            yield Change("text", _where(entry), entry.line.text, "")
        for entry in _runs(parts.came):
            yield Change("text", _where(entry), "", entry.line.text, entry.line.span)

    def _edit(self, old: Entry, new: Entry) -> Iterator[Change]:
        was, now = old.line.text, new.line.text
        if was == now:
            return
        section = new.section
        is_titled = section.is_card or len(section.path) > 1 or bool(section.parent and section.parent.children[1:])
        label = new.label or (section.title if is_titled else "")
        is_code = new.line.kind == "code" and gist(was) == gist(now) and _FIGURES.findall(was) == _FIGURES.findall(now)
        if was.split() != now.split() if is_code else not says_the_same(was, now, replace(self._setting, label=label)):
            where = _where(new, old.is_value)
            if (DISABLED in was) != (DISABLED in now) and not section.is_card and (above := _above(new)):
                where = (*section.path, above)  # a button does not say what it is for
            yield Change("text", where, was, now, new.line.span)


def _above(entry: Entry) -> str:
    lines = entry.section.lines
    number = bisect_left(lines, entry.line.span, key=lambda line: line.span)
    return lines[number - 1].text if number and len(lines[number - 1].text) <= SHORT else ""


def _is_short(line: Line) -> bool:
    return len(line.text) <= _LONGEST_VALUE or (len(line.text) <= SHORT and not ends_sentence(line.text))


def _is_value(line: Line) -> bool:
    """In a list, "5 seats" is one more item, and not the value of the item above."""
    text = STRUCK_OUT.sub("", line.text).strip()
    if text in (YES, NO) or STATE.fullmatch(text):
        return True
    if line.kind == "item":
        return any(amount.end - amount.start == len(text) for amount in find_amounts(text))
    return len(text) <= _LONGEST_VALUE and bool(re.match(r"(?:[^\W\d]{1,4} )?\W{0,3}\d", text))


def _entries(section: Section | None) -> list[Entry]:
    if not section:
        return []
    counts = Counter(line.text for line in section.lines)
    entries, label, distance = [], "", 0
    for line, following in zip(section.lines, [*section.lines[1:], None], strict=False):
        entries.append(entry := Entry(line, section))
        distance += 1
        if line.kind == "code" or not _is_short(line):
            label, distance = "", 0
            continue
        entry.is_value = counts[line.text] > 1 or _is_value(line)
        entry.label = label
        entry.slot = (label, distance, following.text if following else "") if label else None
        if not entry.is_value and not ends_sentence(line.text.rstrip(":：")):
            label, distance = line.text, 0
    return entries


def _where(entry: Entry, was_value: bool = False) -> tuple[str, ...]:
    """In a card, the title says more than the line above."""
    is_named = entry.label and (
        (entry.label.endswith(":") and entry.line.kind != "item")
        or ((entry.is_value or was_value) and not entry.section.is_card)
    )
    return (*entry.section.path, entry.label.rstrip(": ")) if is_named else entry.section.path


def _sentences(entry: Entry) -> list[Entry]:
    line = entry.line
    if _is_short(line) or line.kind == "code" or STRUCK_OUT.search(line.text):
        return [entry]
    start = line.span[0]
    parts = (Line(line.text[a:b], (start + a, start + b), line.kind, line.block) for a, b in sentence_spans(line.text))
    return [Entry(part, entry.section) for part in parts]


def _opening(entry: Entry) -> str:
    return entry.line.text.partition(" ")[0]


def _are_named_alike(old: Entry, new: Entry) -> bool:
    """In "Saw: in stock" the name counts for more than the words after it."""
    name = _opening(new).lower()
    return _is_short(old.line) and _is_short(new.line) and name[0].isalpha() and name not in STOP_WORDS


def _words(entries: list[Entry]) -> Iterator[str]:
    return (gist(entry.line.text) + " " for entry in entries if gist(entry.line.text))


def _features(entry: Entry) -> set[str]:
    return set(gist(STRUCK_OUT.sub(lambda struck: struck[0].partition(":")[2], entry.line.text)).split())


def _runs(entries: list[Entry]) -> Iterator[Entry]:
    """Sentences that follow each other are one change, and so are lines of code."""
    runs: list[list[Entry]] = []
    for entry in entries:
        last = runs[-1][-1].line if runs else None
        gap = entry.line.span[0] - last.span[1] if last and last.block == entry.line.block else None
        if gap is not None and gap <= (SHORT // 4 if entry.line.kind == "code" else 1):
            runs[-1].append(entry)
        elif says_something(entry.line.text):
            runs.append([entry])
    for run in runs:
        span = run[0].line.span[0], run[-1].line.span[1]
        yield replace(run[0], line=replace(run[0].line, text=" ".join(one.line.text for one in run), span=span))
