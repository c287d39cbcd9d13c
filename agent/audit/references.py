"""A document's footnotes and lists of references, and the entry that a citation in its text stands for."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from agent.audit.facts import fact_likeness
from agent.audit.links import Link
from agent.document import Page
from agent.sections import Placed
from agent.text import STOP_WORDS, ends_sentence, fold, host_of, normalized, one_line

RAISED = "⁰¹²³⁴-⁹"
NOTE = r"\[(?:\^[\w-]{1,40}|(?:foot|end)note \w{1,8}|[A-Za-z]{1,6} ?\d{1,3}|[a-z])\]"
"""A mark with a name of its own."""
SOURCES = (
    r"(?:sources?|src|refs?|references?|citations?|cited|bibliography|(?:foot|end)notes?|links?|further reading"
    r"|quellen?|literatur|belege?|références?|bibliographie|fuentes?|referencias?|bibliografía"
    r"|(?:资料|数据)?来源|参考(?:文献|资料|資料)?|出典|引用(?:文献)?)"
)
"""How documents head their references, and announce a single one."""
YEAR = r"(?:1[89]|20)\d\d[a-z]?"
MOST_ADDRESSES = 3

_HEADING = re.compile(
    r"[\d\W]*+(?:(?:key|main|primary|selected|additional|other|useful|external|works|list of|notes (?:and|&)) )?"
    rf"{SOURCES}(?: (?:and|&) (?:notes|{SOURCES})| (?:used|cited|consulted|list)|verzeichnis)?\W*+",
    re.IGNORECASE,
)
_LABEL = re.compile(
    rf"(?:([\[【［]\d{{1,3}}[\]】］]|[※注]\d{{1,3}}|{NOTE}):?|(\(?\d{{1,3}}[.)](?=\s))|([{RAISED}]{{1,3}}))\s*+"
)
_BARE_LABEL = re.compile(r"(\d{1,3})(?:\t| (?=[A-Z]|http))")
_CITES = re.compile(rf"\S ?(?:\[[1-9][\d,–\- ]{{0,30}}\]|\[\^|[.,][{RAISED}])")
_AUTHORS_AND_YEAR = re.compile(
    rf"[^\W\d_][\w'’-]++, (?:[A-Z][\w'’-]*+|and\b|et al\b|v[ao]n\b|de\b|[ ,.&-]){{1,80}}+\(?{YEAR}[).,]"
)
_IBID = re.compile(r"(?:ibid|id\.|ebd|同上)", re.IGNORECASE)
_AUTHORS = 150
"""Characters at the start of an entry."""
_SHORT = 40


@dataclass(eq=False)
class Entry:
    label: str
    start: int
    end: int
    words: str
    urls: list[str]


def label_of(mark: str) -> str:
    """The same for "[1]", "[^1]", "1.", "¹" and "[Source 1]"."""
    return re.sub(r"^(?:source|ref|cite):? ?(?=\d)", "", fold(normalized("NFKC", mark)).strip("[]【】()^.: ※注"))


class References:
    def __init__(self, page: Page, blocks: list[Placed], links: list[Link]) -> None:
        self._text, self._links, self._host = page.text, links, host_of(page.url)
        self.entries: list[Entry] = []
        self.blocks: set[int] = set()
        """Where each block begins that holds entries, and no claims."""
        self._notes = Counter(re.findall(NOTE, page.text))
        headed = {one.block.start for one in self._under_headings(blocks)}
        has_marks = any(_CITES.search(self._words(one)) for one in blocks if one.block.start not in headed)
        numbered: list[list[Placed]] = []
        for kind, run in groupby(self._kinds(blocks, headed), lambda pair: pair[1]):
            if kind == "numbered":
                numbered.append([placed for placed, _ in run])
            elif kind:
                self._add([placed for placed, _ in run])
        # A numbered list of the text may have links too. That of the references comes last, and cites nothing.
        is_needed = has_marks and not any(entry.label.isdecimal() for entry in self.entries)
        lists = [run for run in numbered if is_needed and self._could_be_references(run)]
        for listed in lists if page.page_starts else lists[-1:]:  # Each page of a PDF may have its footnotes.
            self._add(listed)
        self.entries.sort(key=lambda entry: entry.start)
        for before, entry in pairwise(self.entries):
            entry.urls = entry.urls or before.urls * bool(_IBID.match(entry.words))
        self._by_label: dict[str, list[Entry]] = {}
        self._by_name: dict[tuple[str, str], list[tuple[int, list[str], Entry]]] = {}
        for entry in self.entries:
            self._by_label.setdefault(entry.label, []).append(entry)
            words = re.findall(r"[^\W\d_]+", fold(entry.words[:_AUTHORS]))
            for year in set(re.findall(rf"(?<!\d){YEAR}(?!\d)", entry.words[: 3 * _AUTHORS])):
                for place, word in enumerate(words):
                    self._by_name.setdefault((word, year), []).append((place, words, entry))

    def labelled(self, label: str, at: int) -> Entry | None:
        """The next with that label, since each section may count from 1."""
        entries = self._by_label.get(label, [])
        after = bisect_right(entries, at, key=lambda entry: entry.start)
        return entries[min(after, len(entries) - 1)] if entries else None

    def by_author(self, names: list[str], year: str) -> Entry | None:
        """`year` may have a letter, as in 2020b."""
        wanted = re.findall(r"[^\W\d_]{2,}", fold(" ".join(names)))
        listed = self._by_name.get((wanted[0], year), [])[:100] if wanted else []
        named = [(place, entry) for place, words, entry in listed if set(wanted) <= set(words)]
        return min(named, key=lambda pair: pair[0])[1] if named else None

    def _words(self, placed: Placed) -> str:
        return self._text[placed.block.start : placed.block.end]

    def _links_in(self, start: int, end: int) -> list[Link]:
        first, last = (bisect_left(self._links, at, key=lambda link: link.start) for at in (start, end))
        return self._links[first:last]

    def _urls(self, start: int, end: int) -> list[str]:
        """All that are written out, or else its title's link, which comes before those to archives and catalogues."""
        links = self._links_in(start, end)
        written = [link.url for link in links if link.is_written_out]
        # On a wiki, an author's name leads to the wiki's own page.
        linked = sorted((link.url for link in links), key=lambda url: host_of(url) == self._host)
        return list(dict.fromkeys(written))[:MOST_ADDRESSES] or linked[:1]

    def _under_headings(self, blocks: list[Placed]) -> Iterator[Placed]:
        """A line such as "Sources:" heads only the entries right after it."""
        after_line = False
        for one in blocks:
            words, is_heading = self._words(one), one.block.kind == "heading"
            in_section = any(len(title) < _SHORT and _HEADING.fullmatch(title) for title in one.path)
            if len(words) < _SHORT and _HEADING.fullmatch(words):
                after_line = True
            elif is_heading or not self._is_entry(one):
                after_line = False
                if not (in_section and (is_heading or len(words) < _SHORT)):
                    continue
            if after_line or in_section:
                yield one

    def _is_entry(self, placed: Placed) -> bool:
        """By its form: it names a work, and is no sentence with a citation."""
        words, (kind, start, end, *_) = self._words(placed), placed.block
        if _LABEL.match(words) or _AUTHORS_AND_YEAR.match(words):
            return True
        if _CITES.search(words) or (kind == "paragraph" and self._states_something(start, end)):
            return False
        return kind in ("item", "table") or bool(self._links_in(start, end) or re.search(YEAR, words))

    def _states_something(self, start: int, end: int) -> bool:
        """A reference sets its address apart by a stop or a dash. A sentence runs into it, or brackets it."""
        first = next(iter(self._links_in(start, end)), None)
        if first is None:
            return False
        before, words = self._text[start : first.start].rstrip(), self._text[start:end]
        if before.rpartition(" ")[2].lower() in STOP_WORDS and not re.search(
            r"(?i)(?:available|retrieved) \w+$", before
        ):
            return True
        is_bracketed = before.endswith("(") or not first.is_written_out
        return is_bracketed and ends_sentence(words) and fact_likeness(before) > 0 and len(before.split()) > 3

    def _kinds(self, blocks: list[Placed], headed: set[int]) -> Iterator[tuple[Placed, str]]:
        kind = ""
        for placed in blocks:
            links = self._links_in(placed.block.start, placed.block.end)
            is_address = len(links) == 1 and links[0].is_written_out and links[0].start == placed.block.start
            if placed.block.start in headed:
                kind = "headed"
            elif not (is_address and kind == "marked"):  # A footnote may go on in a paragraph of its own.
                kind = self._kind(placed)
            yield placed, kind

    def _kind(self, placed: Placed) -> str:
        words = self._words(placed)
        label = _LABEL.match(words) if placed.block.kind in ("paragraph", "item") else None
        if label and not label[2]:
            # "[Q1] Revenue rose" is a tag, unless the text refers to it.
            is_tag = label[1] and self._notes[label[1]] == 1 and not re.match(r"\[(?:\^|(?:foot|end)note )", words)
            return "" if is_tag else "marked"
        if label or (placed.block.kind in ("paragraph", "item") and _BARE_LABEL.match(words)):
            return "numbered"
        return "scholarly" if _AUTHORS_AND_YEAR.match(words) else ""

    def _could_be_references(self, run: list[Placed]) -> bool:
        spans = [(one.block.start + len(one.block.marker), one.block.end) for one in run]
        linked = sum(bool(self._links_in(*span)) and not self._states_something(*span) for span in spans)
        return 2 * linked >= len(run) and not any(_CITES.search(self._words(one)) for one in run)

    def _add(self, run: list[Placed]) -> None:
        for placed in run:
            self.blocks.add(placed.block.start)
            if placed.block.kind == "heading" or _HEADING.fullmatch(self._words(placed)[: 2 * _SHORT]):
                continue
            for label, start, end in self._entries_in(placed):
                last = self.entries[-1] if self.entries else None
                urls = self._urls(start, end)
                if last and last.label and not label and not last.urls and last.end + 1 >= start:
                    last.end, last.urls = end, urls  # Its address is on the next line.
                else:
                    words = one_line(self._text[start : min(end, start + 3 * _AUTHORS)])
                    self.entries.append(Entry(label, start, end, words, urls))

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
