"""Where a later word takes back an earlier one: a retraction, a correction, a revision, an amendment or a denial."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from agent.document import Page
from agent.evidence import papers
from agent.passage import Passage
from agent.text import (
    find_dates,
    normalized,
    overlap,
    quantities_in,
    sentence_spans,
    split_sentences,
    terms,
    unmatched_values,
)

RETRACTED, REVISED = "retracted", "since revised in part"
"""Labels for a passage that rests on a retracted paper, and for one with a figure that a later page has changed."""
SEARCHED_CHARACTERS = 200_000
_LABELS = {"retraction": RETRACTED, "revision": REVISED}

_CHANGE = re.compile(
    r"\b(?:revis(?:ed|es|ing|ion)|correct(?:ed|s|ing|ion)|errat(?:um|a)|corrigendum|restate[ds]"
    r"|amend(?:ed|s|ing|ments?)|postpon(?:ed|es|ing|ement)|defer(?:red|s)|delay(?:ed|s)|reschedule[ds]|supersede[ds]"
    r"|(?:pushe[ds]|put|moved) back|should (?:read|have (?:read|been|said))|incorrectly|erroneously|misstated)\b",
    re.IGNORECASE,
)
_CHANGE_OR_CONTRAST = re.compile(rf"{_CHANGE.pattern}|\b(?:rather than|instead of)\b", re.IGNORECASE)
_BEFORE_OLD = re.compile(
    r"\b(?:from|not|instead of|rather than|previously|originally|initially|earlier|first|incorrectly|erroneously"
    r"|wrongly|(?:reported|stated|given|gave|published|printed)\b[^.;]{0,60}\bas|replac\w+)\b[^\d.;]{0,40}$",
    re.IGNORECASE,
)
_BEFORE_NEW = re.compile(
    r"\b(?:to|until|now|replaced (?:by|with)|should (?:read|be|have \w+)"
    r"|(?:correct(?:ed)?|revised|new)\b[^.;]{0,40}\b(?:is|was|are|of))"
    r"\b(?: (?:about|around|a|the))? ?[\"“]?$",
    re.IGNORECASE,
)
_AFTER_OLD = re.compile(r"[^\d.;]{0,30}\b(?:should (?:read|be|have)|(?:is|was) (?:wrong|incorrect|replaced))", re.I)
_CLAUSE = re.compile(r"[;,] (?:and|but|while) |; ")
_INSTRUMENT = re.compile(r"\b[A-Z][A-Za-z]+ (?:\([A-Z]+\) )?(?:No\.? ?)?[A-Z]{0,4}-?\d+[/-]\d+\b")
_DENIAL = re.compile(
    r"\b(?:den(?:y|ies|ied|ying)|debunk\w*|hoax|untrue|unfounded|baseless|no truth|not true|falsely"
    r"|(?:is|are|was|were) (?:\w+ )?(?:false|incorrect)|false (?:claims?|rumou?rs?|reports?))\b|否认|辟谣|不实",
    re.IGNORECASE,
)
_HEARSAY = re.compile(r"\b(?:rumou?r\w*|anonymous\w*|unconfirmed|unverified|purport\w+|viral)\b|传闻|网传", re.I)


@dataclass(frozen=True)
class Override:
    kind: Literal["retraction", "revision"]
    page: Page
    """The one that takes it back, and from `start` to `end` the words that do."""
    start: int
    end: int
    old: str = ""
    new: str = ""


class _Value(NamedTuple):
    text: str
    start: int
    unit: tuple[str, str]


class _Change(NamedTuple):
    start: int
    end: int
    clause: str
    old: _Value | None
    new: _Value


def override_of(said: str, about: str, passage: Passage, pages: Sequence[Page]) -> Override | None:
    """What takes back the figures or dates in `said`, which this passage gives. `about` says what they are of."""
    source = next((page for page in pages if page.url == passage.url), None)
    if source and (retraction := retraction_of(source, pages)):
        return retraction
    newest_first = sorted(
        (page for page in pages if not page.posts), key=lambda p: str(p.published or ""), reverse=True
    )
    changes = [
        (page, change) for page in newest_first for change in _changes(page.text[:SEARCHED_CHARACTERS], page.title)
    ]
    for value in (value for value in _values(said) if value.unit[0] != "year" or value.text == said) if changes else ():
        # A page may repeat a figure long after it was corrected. But a still later change may have brought it back.
        for page, change in changes:
            if _is_same(value, change.new) and change.old and _is_on(about, _around(page, change)):
                break
            if _displaces(change, value, about, page, source):
                return Override("revision", page, change.start, change.end, value.text, change.new.text)
    return None


def labels_for(passages: Sequence[Passage], pages: Sequence[Page]) -> list[str]:
    """For each passage RETRACTED, REVISED or nothing."""
    changing = [page for page in pages if _changes(page.text[:SEARCHED_CHARACTERS], page.title)]
    if not changing and not any(papers.is_paper(page) or papers.is_marked_retracted(page) for page in pages):
        return [""] * len(passages)
    found = [override_of(passage.text, f"{passage.title} {passage.text}", passage, pages) for passage in passages]
    return [
        "" if not one or (one.kind == "revision" and one.page.url == passage.url) else _LABELS[one.kind]
        for passage, one in zip(passages, found, strict=True)
    ]


def revision_to(said: str, about: str, pages: Sequence[Page]) -> Override | None:
    """The change that gave the figure or date in `said`, if it took the place of another."""
    for page in pages:
        for change in _changes(page.text[:SEARCHED_CHARACTERS], page.title) if not page.posts else ():
            is_it = any(_is_same(value, change.new) for value in _values(said))
            if change.old and is_it and _is_on(about, _around(page, change)):
                return Override("revision", page, change.start, change.end, change.old.text, change.new.text)
    return None


def retraction_of(page: Page, pages: Sequence[Page]) -> Override | None:
    """Of this paper, or of one that this page reports."""
    if papers.retracting_sentence(page) and not papers.is_marked_retracted(page):
        return None  # It tells of a retraction, and is none the worse for that.
    works = [other for other in pages if papers.is_paper(other) or papers.is_marked_retracted(other)]
    for paper in (paper for paper in works if paper is page or papers.relays(page, paper)):
        if notice := papers.notice_for(paper, pages):
            return _announced_on(notice)
    return None


def notice_in(passage: Passage, pages: Sequence[Page]) -> Override | None:
    """If the passage is from a retraction notice, which repeats the title and so the claim that it retracts."""
    page = next((page for page in pages if page.url == passage.url), None)
    return _announced_on(page) if page and papers.is_notice(page) else None


def _announced_on(notice: Page) -> Override:
    sentence = papers.retracting_sentence(notice) or notice.text.partition("\n")[0]
    start = notice.text.index(sentence)
    return Override("retraction", notice, start, start + len(sentence))


def takes_back(evidence: str, claim: str) -> bool:
    """Whether the text itself replaces a figure or date of the claim, which speaks of no such change."""
    changes = () if _CHANGE.search(claim) else _changes(evidence[:SEARCHED_CHARACTERS], "")
    return any(
        change.old and _is_same(value, change.old) and unmatched_values(change.new.text, [claim])
        for change in changes
        for value in _values(claim)
    )


def is_denied(claim: str, text: str) -> bool:
    """Whether the text has the claim only to deny it, there or in the next sentence."""
    if _DENIAL.search(claim) or not _DENIAL.search(text) or re.search(r"\b(?:not?|never)\b|n['’]t\b", claim):
        return False
    wanted, sentences = set(terms(claim)), split_sentences(text)
    shares = [overlap(wanted, set(terms(sentence))) for sentence in sentences]
    closest = [n for n, share in enumerate(shares) if share >= max(0.5, max(shares) - 0.1)]
    return any(_DENIAL.search(sentences[n]) or _denies_what_went_before(sentences[n + 1 : n + 3]) for n in closest)


def is_hearsay(claim: str, text: str) -> bool:
    """Whether the text only passes the claim on as a rumour."""
    wanted = set(terms(claim))
    closest = max(split_sentences(text), key=lambda sentence: overlap(wanted, set(terms(sentence))), default="")
    return bool(_HEARSAY.search(closest)) and not _HEARSAY.search(claim)


def denying_sentence(claim: str, text: str) -> str | None:
    """With the sentence after it, where that says what is true instead."""
    sentences = split_sentences(text) if is_denied(claim, text) else []
    return next(
        (" ".join(sentences[n : n + 1 + (len(s) < 60)]) for n, s in enumerate(sentences) if _DENIAL.search(s)), None
    )


def instruments_in(text: str) -> list[str]:
    """Numbered rules and laws, such as "Regulation (EU) 2023/1542"."""
    return list(dict.fromkeys(_INSTRUMENT.findall(text)))


def _denies_what_went_before(following: list[str]) -> bool:
    """ "That is false" does. "Voxa denied the claims" does not deny that it was sued."""
    return any(
        _DENIAL.search(s) and re.search(r"\b(?:this|that|it|rumou?rs?|reports?|claim)\b", s, re.I) for s in following
    )


def _displaces(change: _Change, value: _Value, about: str, page: Page, source: Page | None) -> bool:
    if _is_same(value, change.new):
        return False
    if change.old:
        return _is_same(value, change.old) and (_is_on(about, _around(page, change)) or _amends(page, source))
    if not (source and value.unit == change.new.unit and _amends(page, source)):
        return False
    # It does not say what it replaces, so that is the value of this kind whose sentence is most like it.
    words = {
        word for word in set(terms(change.clause)) - set(terms(f"{page.title} {change.new.text}")) if word[0].isalpha()
    }
    sentences = split_sentences(source.text[: papers.OPENING * 4])
    alike = [(len(words & set(terms(s))), s) for s in sentences if any(v.unit == value.unit for v in _values(s))]
    most = max((shared for shared, _ in alike), default=0)
    return any(shared == most > 0 and not unmatched_values(value.text, [s]) for shared, s in alike)


def _around(page: Page, change: _Change) -> str:
    return f"{page.title} {page.text[max(0, change.start - 600) : change.end]}"


def _amends(page: Page, source: Page | None) -> bool:
    """Whether it is later than the source, and names it or the rule that it is about."""
    if not (source and page.published and source.published and page.published > source.published):
        return False
    opening, theirs = f"{page.title}\n{page.text[: papers.OPENING]}", f"{source.title}\n{source.text[: papers.OPENING]}"
    is_named = bool(set(instruments_in(opening)) & set(instruments_in(theirs))) or source.url in page.links
    return is_named or (papers.is_paper(source) and papers.refers_to(opening, source))


def _is_on(about: str, text: str) -> bool:
    wanted = {word for word in terms(about) if word[0].isalpha()}
    return len(wanted & set(terms(text))) >= min(2, len(wanted))


def _is_same(value: _Value, other: _Value) -> bool:
    is_comparable = value.unit == other.unit or {value.unit[0], other.unit[0]} & {"number", "count", "year"}
    return bool(is_comparable) and not unmatched_values(value.text, [other.text])


@lru_cache(maxsize=64)
def _changes(text: str, title: str) -> tuple[_Change, ...]:
    """On a page whose title announces a change, any sentence may state one. Elsewhere it needs a word that says so."""
    is_notice = bool(_CHANGE.search(title))
    cue = _CHANGE_OR_CONTRAST if _CHANGE.search(text, 0, papers.OPENING // 3) else _CHANGE
    lines = [line for line in re.finditer(r"[^\n]+", text) if is_notice or cue.search(line[0])]
    changes: list[_Change] = []
    for line in (line for line in lines if any(map(str.isdigit, line[0]))):
        spans = sentence_spans(line[0])
        for (start, end), (_, further) in zip(spans, [*spans[1:], spans[-1]], strict=True):
            # "It gave the share as 52%. The correct figure is 38%."
            for stop in dict.fromkeys([end, further]) if is_notice or cue.search(line[0], start, further) else ():
                found = [one for one in _pairs(normalized("NFKC", line[0][start:stop])) if stop == end or one[1]]
                changes += [_Change(line.start() + start, line.start() + stop, *one) for one in found]
                if any(old for _, old, _ in found):
                    break
    return tuple(sorted(changes, key=lambda change: (not change.old, change.end - change.start)))


def _pairs(text: str) -> Iterator[tuple[str, _Value | None, _Value]]:
    values = _values(_INSTRUMENT.sub(lambda name: " " * len(name[0]), text))
    is_new = {value: bool(_BEFORE_NEW.search(text[: value.start])) for value in values}
    old = [
        value
        for value in values
        if _AFTER_OLD.match(text, value.start + len(value.text))
        or (not is_new[value] and _BEFORE_OLD.search(text[: value.start]))
    ]
    for value in (value for value in values if value not in old):
        alike = [other for other in old if other.unit == value.unit or "number" in (other.unit[0], value.unit[0])]
        alike = [
            other
            for other in alike
            if other.unit == value.unit or not {other.unit[0], value.unit[0]} & {"year", "date"}
        ]
        before = min(alike, key=lambda other: abs(other.start - value.start), default=None)
        if is_new[value] or (before and not any(is_new[v] for v in values if v.unit == value.unit)):
            cuts = [0, *(cut.end() for cut in _CLAUSE.finditer(text)), len(text)]
            start, end = max(cut for cut in cuts if cut <= value.start), min(cut for cut in cuts if cut > value.start)
            yield text[start:end], before, value


@lru_cache(maxsize=1024)
def _values(text: str) -> list[_Value]:
    days = [_Value(day.text, day.start, ("date", "")) for day in find_dates(normalized("NFKC", text))[0]]
    return days + [_Value(one.text, one.start, (one.kind, one.unit)) for one in quantities_in(text)]
