"""Gives a page's own unit where one is asked for: its steps, its pros and cons, its newest entries or a series."""

import asyncio
import re
from collections.abc import Sequence
from datetime import timedelta

from agent.document import Page
from agent.evidence.confidence import assess
from agent.evidence.finder import EvidenceFinder
from agent.evidence.lookups.entries import dated_entries
from agent.evidence.lookups.lists import PageList, lists_in
from agent.evidence.lookups.series import TimeSeries, series_in
from agent.evidence.reliability import UNRELIABLE
from agent.evidence.timing import time_window
from agent.evidence.wording import named_on
from agent.intent.shapes import Shape, subject_of
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import pages_read
from agent.reasoners.local.statements import announcing, whole_list
from agent.research.draft import Draft, DraftChart, DraftPoint, DraftRow, DraftSeries, DraftTable, Statement
from agent.research.state import State
from agent.text import format_date, term_overlap, terms, years_in
from agent.text.messages import translate

MOST_RANKED = 12
FITS = 0.5
ENTRIES_SHOWN = 4
MOST_STEPS = MOST_LISTS = 30

ALIKE = 0.6
_PROS = ("pros", "advantages", "strengths", "what we liked", "the good", "upsides", "what works well", "优点")
_CONS = (
    "cons",
    "disadvantages",
    "weaknesses",
    "what we didn't like",
    "the bad",
    "downsides",
    "what could be better",
    "缺点",
)
"""A list's label counts as whichever of these it is most like."""


async def show(state: State, shape: Shape, question: str, finder: EvidenceFinder) -> Draft | None:
    """None if no page that was read has such a unit on the subject."""
    pages = [page for page in pages_read(state) if finder.rate_source(page.url, "", page).reliability > UNRELIABLE]
    shower = {"steps": _steps, "pros_and_cons": _pros_and_cons, "newest": _newest, "series": _series}[shape]
    draft = await shower(state, question, subject_of(question, shape), pages, finder)
    if draft:
        # No data set has measured how often these are the right unit, so they are never given as sure.
        backing = assess(question, [state.passage(n) for one in draft.findings for n in one.passages], state.today)
        draft.confidence, draft.confidence_reason = backing.short_of_high, backing.reason
        draft.standalone_question = question
    return draft


async def _steps(state: State, question: str, subject: str, pages: list[Page], finder: EvidenceFinder) -> Draft | None:
    lists = [found for page in pages for found in await asyncio.to_thread(lists_in, page)]
    numbered = [found for found in lists if found.is_numbered and len(found.items) > 1]
    found = await _fittest(question, subject, numbered, finder)
    # People seldom name a task as its manual does, but the passage that fits best may be among its steps.
    best = next(iter(state.passages_for(question)), None)
    if not found and best and best.score >= FITS:
        around = (one for one in numbered if one.page.url == best.url and one.items[0].start < best.end)
        found = next((one for one in around if best.start < one.items[-1].end), None)
    if not found:
        return None
    quoter, left = Quoter(state, finder), found.items[MOST_STEPS:]
    found.items = found.items[:MOST_STEPS]
    notes = [translate("{count} more are not shown.", count=len(left))] * bool(left)
    return _draft([*announcing(found, quoter), *whole_list(found, quoter)], notes=notes)


async def _pros_and_cons(
    state: State, question: str, subject: str, pages: list[Page], finder: EvidenceFinder
) -> Draft | None:
    quoter = Quoter(state, finder)
    for page in sorted(pages, key=lambda page: str(page.published or ""), reverse=True):
        lists = [one for one in await asyncio.to_thread(lists_in, page) if 0 < len(one.announcement) <= 60][:MOST_LISTS]
        if len(lists) < 2:
            continue
        labels = [
            " ".join(word for word in one.announcement.split() if not term_overlap(word, subject)) for one in lists
        ]
        vectors = await finder.embed([*_PROS, *_CONS, *(label.lower().strip(":") or "list" for label in labels)])
        likeness = vectors[-len(lists) :] @ vectors[: -len(lists)].T
        is_pro = [int(row.argmax()) < len(_PROS) if row.max() >= ALIKE else None for row in likeness]
        pairs = [lists[n : n + 2] for n in range(len(lists) - 1) if {is_pro[n], is_pro[n + 1]} == {True, False}]
        if own := next((pair for pair in pairs if all(_is_about(one, subject, len(pairs)) for one in pair)), None):
            return _draft([line for one in own for line in [*announcing(one, quoter), *whole_list(one, quoter)]])
    return None


def _is_about(found: PageList, subject: str, pairs: int) -> bool:
    """On a page about several products, a list must stand under this one's name."""
    is_of_several = pairs > 1 or re.search(r"\b(?:vs|versus|best)\b", found.page.title, re.IGNORECASE)
    names = [*_below_title(found), found.announcement, "" if is_of_several else found.page.title]
    return term_overlap(subject, " ".join(names)) > 0.6


def _below_title(found: PageList) -> list[str]:
    return [title for title in found.path if title not in found.page.title]


async def _newest(state: State, question: str, subject: str, pages: list[Page], finder: EvidenceFinder) -> Draft | None:
    own = [
        page for page in pages if term_overlap(subject, f"{page.title} {named_on(page.url)}") > 0.6 and not page.posts
    ]
    entries = [(entry, page) for page in own for entry in await asyncio.to_thread(dated_entries, page)]
    entries = sorted((one for one in entries if one[0].day <= state.today), key=lambda one: one[0].day, reverse=True)
    since = time_window(question, state.today) or (entries[0][0].day if entries else state.today) - timedelta(365)
    quoter, statements = Quoter(state, finder), []
    for entry, page in [one for one in entries if one[0].day >= since][:ENTRIES_SHOWN]:
        cited = quoter.cite(page, entry.start, entry.end, day=entry.day)
        statements.append(Statement(text=f"{format_date(entry.day)}: {entry.text}", passages=cited, form="bullet"))
    return _draft(statements) if statements else None


async def _series(state: State, question: str, subject: str, pages: list[Page], finder: EvidenceFinder) -> Draft | None:
    found = await asyncio.to_thread(lambda: [series for page in pages for series in series_in(page)])
    subject = re.sub(r"\b(?:19|20)\d\d\b", "", subject)
    named = [f"{one.name} {one.caption} {one.page.title}" for one in found]
    fitting = [one for one, text in zip(found, named, strict=True) if term_overlap(subject, text) >= FITS]
    # The title fits every column of its table, so the column's own name decides.
    fitting = [one for one in fitting if term_overlap(subject, one.name) or len(fitting) == 1]
    if not fitting:
        return None
    series = max(fitting, key=lambda one: (term_overlap(subject, one.name), one.points[-1].year, -len(terms(one.name))))
    return _charted(series, sorted(years_in(question)), Quoter(state, finder))


def _charted(series: TimeSeries, years: list[int], quoter: Quoter) -> Draft:
    first, last = (years[0], years[-1] if len(years) > 1 else 9999) if years else (0, 9999)
    figures = [one for one in series.points if first <= one.year <= last]
    figures = figures if len(figures) > 1 else series.points
    within = min(one.row.start for one in figures), max(one.row.end for one in figures)
    cited = [quoter.cite(series.page, one.row.start, one.row.end, within) for one in figures]
    name = series.name + (f" ({series.unit})" if series.unit and series.unit not in series.name else "")
    ends = [
        Statement(text=f"{name}, {figures[n].period}: {figures[n].written}", passages=cited[n], form="bullet")
        for n in (0, -1)
    ]
    rows = [DraftRow(values=[one.period, one.written], passages=n) for one, n in zip(figures, cited, strict=True)]
    points = [DraftPoint(x=one.period, y=one.value, passages=n) for one, n in zip(figures, cited, strict=True)]
    unit = own[1] if (own := re.search(r"\(([^()]+)\)$", name)) else ""
    draft = _draft(ends)
    draft.tables = [DraftTable(columns=[series.period_name, name], rows=rows)]
    title = name.removesuffix(f"({unit})").strip()
    draft.charts = [DraftChart(title=title, unit=unit, series=[DraftSeries(name=title, points=points)])]
    return draft


async def _fittest(question: str, subject: str, lists: list[PageList], finder: EvidenceFinder) -> PageList | None:
    texts = list(map(_opening, lists))
    shares = [term_overlap(subject, f"{text} {named_on(one.page.url)}") for one, text in zip(lists, texts, strict=True)]
    listed = sorted((n for n, share in enumerate(shares) if share >= FITS), key=lambda n: -shares[n])[:MOST_RANKED]
    scores = await finder.relevance(question, [texts[n] for n in listed]) if listed else []
    return lists[listed[scores.index(max(scores))]] if scores and max(scores) >= FITS else None


def _opening(found: PageList) -> str:
    title = " › ".join(dict.fromkeys([found.page.title, *found.path, found.announcement[-200:]]))
    return f"{title}\n{' '.join(item.text for item in found.items)[:300]}"


def _draft(statements: list[Statement], notes: Sequence[str] = ()) -> Draft:
    return Draft(status="answered", statements=statements, notes=list(notes), extractive=True)
