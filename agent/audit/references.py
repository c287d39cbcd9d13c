"""A document's footnotes and lists of references, and the entry that a citation in its text stands for."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from agent.audit.links import Link
from agent.document import Page
from agent.sections import Placed
from agent.text import fold, mentions, normalized, one_line, years_in

RAISED = "⁰¹²³⁴-⁹"
NOTE = r"\[(?:\^[\w-]{1,40}|(?:foot|end)note \w{1,8}|[A-Za-z]{1,6} ?\d{1,3}|[a-z])\]"
"""A mark with a name of its own."""
SOURCES = (
    r"(?:sources?|src|refs?|references?|citations?|cited|bibliography|(?:foot|end)notes?|links?|further reading"
    r"|quellen?|literatur|belege?|références?|bibliographie|fuentes?|referencias?|bibliografía"
    r"|(?:资料|数据)?来源|参考(?:文献|资料|資料)?|出典|引用(?:文献)?)"
)
"""How documents head their references, and announce a single one."""

_HEADING = re.compile(rf"[\d\W]*+(?:\w++ )?{SOURCES}(?: (?:and|&) \w++| \w++ed| list)?\W*+", re.IGNORECASE)
_LABEL = re.compile(rf"(?:(\[\d{{1,3}}\]|【\d{{1,3}}】|{NOTE}):?|(\(?\d{{1,3}}[.)](?=\s))|([{RAISED}]{{1,3}}))\s*+")
_BARE_LABEL = re.compile(r"(\d{1,3})(?:\t| (?=[A-Z]|http))")
_CITES = re.compile(rf"\S ?(?:\[\d[\d,–\- ]{{0,30}}\]|\[\^|[.,][{RAISED}])")
_IBID = re.compile(r"(?:ibid|id\.|ebd|同上)", re.IGNORECASE)
_AUTHORS = 150
"""Characters at the start of an entry."""


@dataclass
class Entry:
    label: str
    start: int
    end: int
    words: str
    urls: list[str]


def label_of(mark: str) -> str:
    """The same for "[1]", "[^1]", "1." and "¹"."""
    return fold(normalized("NFKC", mark)).strip("[]【】()^.: ")


class References:
    def __init__(self, page: Page, blocks: list[Placed], links: list[Link]) -> None:
        self._text, self._links = page.text, links
        self.entries: list[Entry] = []
        self.blocks: set[int] = set()
        """Where each block begins that holds entries, and no claims."""
        under_heading = {one.block.start for one in self._under_headings(blocks)}
        has_marks = any(_CITES.search(self._words(one)) for one in blocks if one.block.start not in under_heading)
        numbered: list[list[Placed]] = []
        for kind, run in groupby(blocks, lambda one: self._kind(one, one.block.start in under_heading)):
            if kind == "numbered":
                numbered.append(list(run))
            elif kind:
                self._add(list(run))
        # A numbered list of the text may have links too. That of the references comes last, and cites nothing.
        is_needed = has_marks and not any(entry.label.isdecimal() for entry in self.entries)
        lists = [run for run in numbered if is_needed and self._could_be_references(run)]
        for listed in lists if page.page_starts else lists[-1:]:  # Each page of a PDF may have its footnotes.
            self._add(listed)
        self.entries.sort(key=lambda entry: entry.start)
        for before, entry in pairwise(self.entries):
            entry.urls = entry.urls or before.urls * bool(_IBID.match(entry.words))
        self._by_label: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self._by_label.setdefault(entry.label, []).append(entry)

    def labelled(self, label: str, at: int) -> Entry | None:
        """The next with that label, since each section may count from 1."""
        entries = self._by_label.get(label, [])
        return next((entry for entry in entries if entry.start > at), entries[-1] if entries else None)

    def by_author(self, names: list[str], year: str) -> Entry | None:
        """`year` may have a letter, as in 2020b."""
        dated = [one for one in self.entries if re.search(rf"(?<!\d){year}(?!\d)", one.words[: 3 * _AUTHORS])]
        named = [one for one in dated if all(mentions(fold(one.words[:_AUTHORS]), fold(name)) for name in names)]
        return min(named, key=lambda one: fold(one.words).find(fold(names[0])), default=None)

    def _words(self, placed: Placed) -> str:
        return self._text[placed.block.start : placed.block.end]

    def _urls(self, start: int, end: int) -> list[str]:
        first, last = (bisect_left(self._links, at, key=lambda link: link.start) for at in (start, end))
        # Its title's link comes before those to archives and catalogues, but a written address is the one meant.
        return [link.url for link in sorted(self._links[first:last], key=lambda link: not link.is_written_out)][:1]

    def _under_headings(self, blocks: list[Placed]) -> Iterator[Placed]:
        is_under = False
        for one in blocks:
            words = self._words(one)
            if one.block.kind == "heading" or (len(words) < 40 and _HEADING.fullmatch(words)):
                is_under = any(map(_HEADING.fullmatch, (*one.path[1:], words)))
            elif is_under and one.block.kind == "paragraph" and not self._looks_like_entry(one):
                is_under = any(map(_HEADING.fullmatch, one.path[-1:]))
            if is_under and (one.block.kind == "heading" or self._looks_like_entry(one) or len(words) < 40):
                yield one

    def _looks_like_entry(self, placed: Placed) -> bool:
        words, (_, start, end, *_) = self._words(placed), placed.block
        return bool(_LABEL.match(words) or self._urls(start, end) or years_in(words))

    def _kind(self, placed: Placed, is_under_heading: bool) -> str:
        words = self._words(placed)
        if is_under_heading:
            return "headed"
        label = _LABEL.match(words) if placed.block.kind in ("paragraph", "item") else None
        if label and not label[2]:
            return "marked"
        if label or (placed.block.kind == "paragraph" and _BARE_LABEL.match(words)):
            return "numbered"
        is_scholarly = re.match(r"[^\W\d_][\w'’-]++, (?:[A-Z]\.|\w++,? [^.]{0,80}\(\d{4}\w?\)\.)", words)
        return "scholarly" if is_scholarly and years_in(words[: 2 * _AUTHORS]) else ""

    def _could_be_references(self, run: list[Placed]) -> bool:
        linked = sum(bool(self._urls(one.block.start, one.block.end)) for one in run)
        return 2 * linked >= len(run) and not any(_CITES.search(self._words(one)) for one in run)

    def _add(self, run: list[Placed]) -> None:
        for placed in run:
            self.blocks.add(placed.block.start)
            if placed.block.kind == "heading" or _HEADING.fullmatch(self._words(placed)[:80]):
                continue
            for label, start, end in self._entries_in(placed):
                last = self.entries[-1] if self.entries else None
                urls = self._urls(start, end)
                if last and last.label and not label and not last.urls and last.end + 1 >= start:
                    last.end, last.urls = end, urls  # Its address is on the next line.
                else:
                    self.entries.append(Entry(label, start, end, one_line(self._text[start:end]), urls))

    def _entries_in(self, placed: Placed) -> Iterator[tuple[str, int, int]]:
        """Lines that were typed one below the other may have become one paragraph."""
        for line in re.compile("[^\n]+").finditer(self._text, placed.block.start, placed.block.end):
            first = _LABEL.match(line[0]) or _BARE_LABEL.match(line[0])
            if not first:
                yield "", line.start(), line.end()
                continue
            labels = [first]
            for found in _LABEL.finditer(line[0], first.end()):
                last, own = label_of(labels[-1][0]), label_of(found[0])
                is_next = last.isdecimal() and own == str(int(last) + 1) and found.lastindex == first.lastindex
                if line[0][found.start() - 1] == " " and (is_next or found[0].rstrip().endswith("]:")):
                    labels.append(found)
            for label, end in zip(labels, [*(one.start() for one in labels[1:]), len(line[0])], strict=True):
                yield label_of(label[0].strip()), line.start() + label.end(), line.start() + end
