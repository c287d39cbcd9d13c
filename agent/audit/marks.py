"""The citations in a document's text, and which of their characters are no part of what it says."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from agent.audit.links import Link
from agent.audit.references import NOTE, RAISED, SOURCES, YEAR, Entry, References, label_of
from agent.document import Page
from agent.evidence.wording import current
from agent.text import STOP_WORDS, host_of, is_month_or_day, is_web_address, one_line, quantities_in, terms

LONGEST_RANGE = 30
FEW_WORDS = 3

_LINKED = "\ufffc"
_NUMBERS = r"\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30}"
_WORDED = r"(?i:sources?|ref|cite|注):? ?"
_NUMBERED = re.compile(
    rf"\[(?P<from>\d{{1,3}}\][–-]\[\d{{1,3}})\]"
    rf"|[\[［【](?:{_WORDED})?(?P<plain>(?!0){_NUMBERS})(?:†[^】]{{0,60}}|, pp?\. ?[\d–-]{{1,12}})?[\]］】]"
    rf"|(?:\^\(|[(（]{_WORDED})(?P<worded>{_NUMBERS})[)）]|※(?P<starred>\d{{1,3}})|(?P<note>{NOTE})"
    rf"|(?<!\b10)(?!(?:(?<=\b[ck]m)|(?<=[\d ]m)|(?<=\bft))[²³])"
    rf"(?P<raised>[{RAISED}]{{1,3}}(?:[,⁻] ?[{RAISED}]{{1,3}}){{0,30}})"
    rf"|(?<=[a-z%)]\.)(?P<glued>\d{{1,2}})(?= [A-Z]|$)|(?<= )\((?P<round>{_NUMBERS})\)(?=[.,;]|$)",
    re.MULTILINE,
)
_NO_WORDS = re.compile(r"\[(?:cite_start|citation needed)\]")
_SITE = re.compile(r"(?:[\w-]++\.)++[a-z]{2,}+(?: ?\+\d++)?|[^\n]{1,60}\+\d{1,2}")
"""What assistants write on a link in place of a number."""
_NAME = r"[^\W\da-z_][\w'’-]*+"
_IN_BRACKETS = re.compile(rf"[(（\[]([^()（）\[\]\n]{{2,300}}?{YEAR}[^()（）\[\]\n]{{0,200}})[)）\]]")
_AFTER_AUTHORS = re.compile(
    rf"\b({_NAME})(?: et al\.?| and colleagues| (?:and|&) ({_NAME}))?(?:['’]s)? (\(({YEAR})(?:, pp?\. ?[\d–-]++)?\))"
)
_ASIDE = re.compile(rf"[(（\[][^()（）\[\]\n\t{_LINKED}]{{0,60}}+{_LINKED}[^()（）\[\]\n\t]*+[)）\]]")
_ONE = rf"{_LINKED}++(?:[ ,;/&·|]{{1,3}}+(?:and )?{_LINKED}++){{0,20}}+"
_AFTERWARDS = re.compile(
    rf"(?:(?<![^\n\t])|(?<=[.!?。！？])|(?<![^ \n])[—–|·-]++|(?<=\w)—"
    rf"|(?<![\w{_LINKED}])(?:{SOURCES} ?[:：]|see(?: also)?:?)) ?"
    rf"{_ONE}(?=\.?(?:[\t\n]|$)|\.? [A-Z])",
    re.IGNORECASE,
)
_LOOSE_MARK = re.compile(r" (?=[.,;:!?)。，；](?!\d))|\(\W{0,6}\)|(?<=[.,;]) ?[,;](?= |$)")
_ANNOUNCED = re.compile(
    rf"(?:^|(?<=[\n\t.。(])|(?<= [—–-])|(?<=—)) ?{SOURCES} ?[:：]"
    rf"(?:(?:(?!\. )[^\n\t{_LINKED}]){{0,120}}+{_LINKED}++){{1,20}}+(?:(?!\. )[^\n\t{_LINKED}]){{0,60}}+\.?",
    re.IGNORECASE,
)


class Mark(NamedTuple):
    start: int
    end: int
    url: str
    """Empty if the document gives none for it."""
    name: str = ""
    """The words of its reference, or if that is missing, of the mark."""
    is_listed: bool = True


class Citations(NamedTuple):
    marks: list[Mark]
    """In order."""
    said: str
    """The document's text, with spaces in place of all that only cites."""
    unused: list[Entry]

    def marks_in(self, start: int, end: int) -> list[Mark]:
        first, last = (bisect_left(self.marks, at, key=lambda mark: mark.start) for at in (start, end + 1))
        return self.marks[first:last]

    def words(self, start: int, end: int) -> str:
        return one_line(_LOOSE_MARK.sub("", one_line(current(self.said[start:end])))).strip(" —–|·,;").rstrip(" -")


def citations_in(page: Page, links: list[Link], references: References) -> Citations:
    text, host = page.text, host_of(page.url)
    blanks = list(_link_blanks(text, links))
    marks = [Mark(link.start, link.end, link.url) for link in links]
    linked = _replaced(text, [(link.start, link.end) for link in links], _LINKED)
    used: set[Entry | None] = set()
    for start, end, entries, name in [*_numbered(text, linked, references), *_by_authors(linked, references)]:
        blanks.append((start, end))
        used.update(entries)
        for entry in entries:
            urls = (entry.urls if entry else []) or [""]
            marks += [Mark(start, end, url, entry.words or name if entry else name, entry is not None) for url in urls]
    if any(used) and is_web_address(page.url):  # Beside footnotes, links within the site only explain words.
        marks = [mark for mark in marks if mark.name or host_of(mark.url) != host]
    unused = [entry for entry in references.entries if entry not in used]
    return Citations(sorted(marks, key=lambda mark: mark.start), _replaced(text, blanks, " "), unused)


def _replaced(text: str, spans: list[tuple[int, int]], sign: str) -> str:
    signs = list(text)
    for start, end in spans:
        signs[start:end] = [old if old in "\n\t" else sign for old in signs[start:end]]
    return "".join(signs)


def _link_blanks(text: str, links: list[Link]) -> Iterator[tuple[int, int]]:
    """A link on a claim's own words stays. One that is added to a claim goes, with the words that announce it."""
    numbers = {link: label_of(text[link.start : link.end]) for link in links if link.end - link.start <= 5}
    counted = {int(label) for label in numbers.values() if label.isdecimal()}
    for link in links:
        label, words = numbers.get(link, ""), text[link.start : link.end]
        # Citations count up from 1; in "up to 40 seats" the link is on a figure.
        is_mark = label.isdecimal() and (label != words or (1 in counted and int(label) <= 2 * len(counted)))
        before = text[link.start - 2 : link.start]
        # "Monday.com" at the start or in the middle of a sentence is a name.
        is_site = (
            _SITE.fullmatch(words) and (before[-1:].strip() or before[:1] in ".!?。" or words[-1].isdigit()) and before
        )
        if link.is_written_out or is_mark or (is_site and before[-1] not in "\n\t"):
            bracketed = text[link.start - 1 : link.start] + text[link.end : link.end + 1] in ("[]", "<>")
            yield link.start - bracketed, link.end + bracketed
    linked = _replaced(text, [(link.start, link.end) for link in links], _LINKED)
    written = _replaced(text, [(link.start, link.end) for link in links if link.is_written_out], " ")
    for found in _ASIDE.finditer(linked):
        if len(terms(found[0].replace(_LINKED, " "))) <= FEW_WORDS and not _gives_figure(written[slice(*found.span())]):
            yield found.span()
    for found in _AFTERWARDS.finditer(linked):
        words = written[slice(*found.span())].strip()
        is_alone = linked[found.start() - 1 : found.start()] in ("", "\n", "\t") and found[0][0] == _LINKED
        states = len(words.split()) > (FEW_WORDS if re.search(r"\d|[.。]$", words) else 2 * FEW_WORDS)
        is_sentence = states and found[0].lstrip()[0] == _LINKED
        # A cell or a name at the start of a sentence says something, though it is all link.
        goes_on = linked[found.end() : found.end() + 1] == " " and (is_alone or not text[found.end() + 1].isupper())
        is_cell = is_alone and "\t" in linked[max(0, found.start() - 1) : found.end() + 1]
        if not (is_sentence or goes_on or is_cell or _gives_figure(words)):
            yield found.span()
    yield from (found.span() for found in _ANNOUNCED.finditer(linked))
    yield from (found.span() for found in _NO_WORDS.finditer(text))


def _gives_figure(words: str) -> bool:
    return any(one.kind in ("money", "percent") for one in quantities_in(words))


Found = tuple[int, int, list[Entry | None], str]


def _numbered(text: str, linked: str, references: References) -> Iterator[Found]:
    for found in _NUMBERED.finditer(linked):
        form = found.lastgroup
        inner = label_of(found[str(form)].replace("⁻", "-"))
        labels = [inner] if form == "note" else _counted(inner)
        entries = [references.labelled(label, found.start()) for label in labels]
        if any(entries) and (form != "round" or all(entries)):
            yield *found.span(), entries, found[0]
        elif form in ("plain", "from") or found[0].startswith("[^"):
            # In a chat message, a link's address follows its words.
            is_link = linked[found.end() : found.end() + 3].lstrip(" (:").startswith(_LINKED)
            yield *found.span(), [] if is_link else [None], text[slice(*found.span())]


def _counted(numbers: str) -> list[str]:
    labels: list[str] = []
    for part in re.split("[,;]", numbers):
        first, *last = map(int, re.findall(r"\d+", part))
        labels += map(str, range(first, min(max([first, *last]), first + LONGEST_RANGE) + 1))
        if len(labels) >= LONGEST_RANGE:
            break
    return labels


def _by_authors(linked: str, references: References) -> Iterator[Found]:
    for found in _AFTER_AUTHORS.finditer(linked):
        entry = references.by_author([name for name in found.group(1, 2) if name], found[4])
        if entry or "et al" in found[0]:
            yield *found.span(3), [entry], found[0]
    for found in _IN_BRACKETS.finditer(linked):
        entries: list[Entry | None] = []
        for part in re.split("[;；]", found[1]):
            names = [n for n in re.findall(rf"\b{_NAME}", part) if n.lower() not in {"see", "cf", *STOP_WORDS}]
            names = [name for name in names if not is_month_or_day(name, "en")]
            for year in re.findall(YEAR, part) if names and len(part.split()) <= 10 else ():
                entry = references.by_author(names[:2], year)
                entries += [entry] if entry or "et al" in part else []
        if entries:
            yield *found.span(), entries, found[0]
