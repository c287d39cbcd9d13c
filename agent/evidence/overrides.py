"""Where a later word takes back an earlier one: a retraction, a correction, a revision or an amendment."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from agent.document import Page
from agent.evidence import papers
from agent.evidence.changes import CHANGE, INSTRUMENT, Change, Value, changes_in, values_in
from agent.passage import Passage
from agent.text import names, split_sentences, term_overlap, terms
from agent.text.messages import translatable

RETRACTED, REVISED = translatable("retracted"), translatable("since revised in part")
"""Labels for a passage that rests on a retracted paper, and for one with a figure that a later page has changed."""
STILL_REPEATED = timedelta(365)
"""For so long after a correction, a page that gives the old figure is taken to have missed it."""


@dataclass(frozen=True)
class Override:
    kind: Literal["retraction", "revision"]
    page: Page
    """The one that takes it back, and from `start` to `end` the words that do."""
    start: int
    end: int
    old: str = ""
    new: str = ""


def override_of(said: str, about: str, passage: Passage, pages: Sequence[Page]) -> Override | None:
    """What takes back the figures or dates in `said`, which this passage gives. `about` says what they are of."""
    source = next((page for page in pages if page.url == passage.url), None)
    return (source and retraction_of(source, pages)) or _revision_of(said, about, source, _changes_on(pages))


def _revision_of(said: str, about: str, source: Page | None, changes: list[tuple[Page, Change]]) -> Override | None:
    for value in (value for value in values_in(said) if value.kind != "year" or value.text == said) if changes else ():
        for page, change in changes:
            if change.old and value.is_same(change.new) and _is_on(about, page, change):
                break  # A still later change has brought it back.
            if not value.is_same(change.new) and _displaces(change, value, about, page, source):
                return Override("revision", page, change.start, change.end, value.text, change.new.text)
    return None


def labels_for(passages: Sequence[Passage], pages: Sequence[Page]) -> list[str]:
    """For each passage RETRACTED, REVISED or nothing."""
    cited, changes = {passage.url for passage in passages}, _changes_on(pages)
    sources = {page.url: page for page in reversed(pages) if page.url in cited}
    retracted = {url for url, page in sources.items() if retraction_of(page, pages)}

    def label(passage: Passage) -> str:
        if passage.url in retracted:
            return RETRACTED
        revision = _revision_of(passage.text, passage.text.lower(), sources.get(passage.url), changes)
        return REVISED if revision and revision.page.url != passage.url else ""

    return list(map(label, passages))


def revision_to(said: str, about: str, pages: Sequence[Page]) -> Override | None:
    """The change that gave the figure or date in `said`, if it took the place of another."""
    for page, change in _changes_on(pages):
        if change.old and any(map(change.new.is_same, values_in(said))) and _is_on(about, page, change):
            return Override("revision", page, change.start, change.end, change.old.text, change.new.text)
    return None


def retraction_of(page: Page, pages: Sequence[Page]) -> Override | None:
    """Of this paper, or of one that this page reports."""
    works = [other for other in pages if papers.is_paper(other) or papers.is_marked_retracted(other)]
    if not works or (papers.retracting_sentence(page) and not papers.is_marked_retracted(page)):
        return None  # A page that tells of a retraction is none the worse for that.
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
    claimed = () if CHANGE.search(claim) else values_in(claim)
    return any(
        change.old and any(map(change.old.is_same, claimed)) and not any(map(change.new.is_same, claimed))
        for change in (changes_in(evidence) if claimed else ())
    )


def instruments_on(page: Page) -> list[str]:
    """The numbered rules and laws that it is about."""
    return list(dict.fromkeys(INSTRUMENT.findall(papers.opening_of(page))))


def _changes_on(pages: Sequence[Page]) -> list[tuple[Page, Change]]:
    """Newest first. Anyone can post a correction in a forum."""
    newest_first = sorted((p for p in pages if not p.posts), key=lambda page: str(page.published or ""), reverse=True)
    return [(page, change) for page in newest_first for change in changes_in(page.text, page.title)]


def _displaces(change: Change, value: Value, about: str, page: Page, source: Page | None) -> bool:
    if change.old:
        is_stale = source and source.published and page.published and source.published - page.published > STILL_REPEATED
        return value.is_same(change.old) and not is_stale and (_is_on(about, page, change) or _amends(page, source))
    if not (source and (value.kind, value.unit) == (change.new.kind, change.new.unit) and _amends(page, source)):
        return False
    # It does not say what it replaces, so that is the value of this kind whose sentence is most like it.
    words = _words(change.clause) - _words(f"{page.title} {change.new.text}")
    sentences = split_sentences(source.text[: papers.OPENING * 4])
    alike = [(len(words & _words(one)), one) for one in sentences if any(map(value.is_like, values_in(one)))]
    most = max((shared for shared, _ in alike), default=0)
    return any(shared == most > 0 and any(map(value.is_same, values_in(one))) for shared, one in alike)


def _amends(page: Page, source: Page | None) -> bool:
    """Whether it is later than the source, and names it or the rule that it is about."""
    if not (source and page.published and source.published and page.published > source.published):
        return False
    is_named = bool(set(instruments_on(page)) & set(instruments_on(source))) or source.url in page.links
    return is_named or (papers.is_paper(source) and papers.refers_to(papers.opening_of(page), source))


def _is_on(about: str, page: Page, change: Change) -> bool:
    """The change must be near words of the matter, on a page that has all its names: "Team" is not "Starter"."""
    around, wanted = f"{page.title} {page.text[max(0, change.start - 600) : change.end]}", _words(about)
    named = " ".join(names(about.partition(" ")[2]))
    whole = f"{around} {papers.opening_of(page)} {page.url} {' '.join(page.authors)}"
    return len(wanted & _words(around)) >= min(2, len(wanted)) and (not named or term_overlap(named, whole) > 0.7)


def _words(text: str) -> set[str]:
    return {word for word in terms(text) if word[0].isalpha()}
