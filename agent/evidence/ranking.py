"""Chooses the passages that bear on a goal: a cheap shortlist, then a cross-encoder, then variety."""

import asyncio
import math
import re
from collections import Counter
from datetime import date
from functools import lru_cache

from agent.document import Page
from agent.evidence.cutting import cut_passages, passage_at
from agent.evidence.long_pages import LONG_PAGE, best_parts
from agent.evidence.lookups import look_up
from agent.evidence.questions import QuestionShape, analyse
from agent.evidence.reliability import may_be_vendor, rate_source
from agent.evidence.selection import SCORE_SCALE, choose_varied, names_and_figures
from agent.evidence.sites import SiteTable
from agent.evidence.timing import freshness, wants_fresh
from agent.evidence.wording import labelled, named_on, plain_wording, row_line
from agent.inference.calls import Inference
from agent.inference.predictions import sigmoid
from agent.passage import MAX_QUOTE, Passage
from agent.processes.pool import ProcessPool
from agent.text import bm25, coverage, rarities, terms, with_periods_named

SHORTLIST = 22
FEW_WANTED = 4
"""When only a few passages are wanted, this many are shortlisted for each."""
LONGEST_TITLE = 120
MANY_LINES, IN_FOCUS = 4, 2
DIRECT = 8.0
"""Added to the log-odds of what the page's shape points to. A bare price has no words for a model to go by."""
LONG_WORK = 4_000_000
"""Characters that take seconds to search."""


async def best_passages(
    inference: Inference, pool: ProcessPool, table: SiteTable, goal: str, pages: list[Page], today: date, limit: int
) -> list[Passage]:
    size = max(SHORTLIST, limit) if limit >= 8 else FEW_WANTED * limit
    characters = sum(len(page.text) for page in pages)
    if characters > LONG_PAGE:
        # A busy thread would slow the event loop and the models for everybody, and could not be stopped.
        listed = await pool.run(shortlist, table, goal, pages, today, size, is_long=characters > LONG_WORK)
    else:
        listed = await asyncio.to_thread(shortlist, table, goal, pages, today, size)
    return choose_varied(goal, await _scored(inference, goal, listed), limit)


async def rescore(inference: Inference, goal: str, passages: list[Passage], today: date) -> list[Passage]:
    listed = [(passage, _prior(analyse(goal), passage, passage.start // MAX_QUOTE, today)) for passage in passages]
    return await _scored(inference, goal, listed)


def cut_ahead(page: Page) -> None:
    """A page's passages and their terms are remembered, unless it is long."""
    for passage in cut_passages(page) if len(page.text) <= LONG_PAGE else ():
        terms(labelled(passage))


def shortlist(table: SiteTable, goal: str, pages: list[Page], today: date, size: int) -> list[tuple[Passage, float]]:
    """The passages worth a model's time, by shared words. Each comes with its prior score."""
    question = analyse(goal)
    pages = list({page.url: page for page in pages}.values())
    wanted = terms(question.text)
    parts = {page.url: best_parts(page.text, wanted) for page in pages}
    cut = [placed for page in pages for placed in enumerate(cut_passages(page, parts[page.url]))]
    if not cut:
        return []
    headings = {heading: terms(heading) for heading in {passage.heading for _, passage in cut}}
    counts = [Counter(headings[passage.heading] + terms(labelled(passage))) for _, passage in cut]
    matches, weights = bm25(wanted, counts), rarities(wanted, counts)
    best_match = max(matches) or 1
    titles = {page.url: coverage(weights, set(terms(f"{page.title} {named_on(page.url)}"))) for page in pages}
    ratings = {page.url: rate_source(page.url, goal, page, table, pages) for page in pages}
    rows = []
    for (place, passage), match in zip(cut, matches, strict=True):
        passage.rating = ratings[passage.url]
        prior = _prior(question, passage, place, today)
        rank = 2.2 * match / best_match + titles[passage.url] + 0.4 * len(passage.text) / MAX_QUOTE + 0.42 * prior
        rows.append((match / best_match, rank, passage, prior))
    # The very best matches are always shortlisted, however old their pages are.
    sure = {id(row[2]) for row in sorted(rows, key=lambda row: -row[0])[: size // 8] if row[0]}
    # So are a long page's best parts: one matching row would lose to a group of rows with one of the words each.
    middles = {url: [sum(part) // 2 for part in found[:-1][: size // 8 + 1]] for url, found in parts.items()}
    sure |= {id(p) for _, p in cut if any(0 <= middle - p.start <= len(p.text) for middle in middles[p.url])}
    rows.sort(key=lambda row: (id(row[2]) not in sure, -row[1]))
    spans = [(page, found.start, found.end) for page in pages for found in look_up(question, page)][: size // 3]
    direct = [passage_at(*span).model_copy(update={"rating": ratings[span[0].url]}) for span in spans]
    listed = [(passage, _prior(question, passage, 0, today) + DIRECT) for passage in direct]
    return listed + [(passage, prior) for _, _, passage, prior in rows[: size - len(listed)]]


async def _scored(inference: Inference, goal: str, listed: list[tuple[Passage, float]]) -> list[Passage]:
    judged = await inference.rank(analyse(goal).text, [in_context(passage) for passage, _ in listed])
    return [
        passage.model_copy(update={"score": sigmoid((0.42 * relevance + prior - 1) / SCORE_SCALE)})
        for (passage, prior), relevance in zip(listed, judged, strict=True)
    ]


def _prior(question: QuestionShape, passage: Passage, place: int, today: date) -> float:
    """In log-odds, for being new, early on its page, specific and well sourced."""
    # An explanation ages more slowly than a fact does.
    age_weight = 1.0 if question.form not in ("open", "keywords") or wants_fresh(question.asked) else 0.3
    return (
        3.6 * age_weight * freshness(question.asked, date_of(passage, today), today)
        + 1.8 / (1 + place)
        + 2.0 * _could_answer(question, passage.text)
        + 1.5 * (passage.rating.reliability - 0.5)
        + 0.3 * may_be_vendor(passage.rating)  # worth reading, though it adds no confidence
    )


def date_of(passage: Passage, today: date) -> date | None:
    """An API's values are current, though they bear no date."""
    return passage.published or (today if passage.kind == "data" else None)


def in_context(passage: Passage) -> str:
    """What the models see: the passage after its title and heading. They know prose, so rows become sentences."""
    text = with_periods_named(plain_wording(passage), passage.published)
    # People ask about a paper by its authors' names.
    by = f"By {', '.join(passage.authors[:3])}" if passage.authors and passage.rating.source_type == "academic" else ""
    above = dict.fromkeys((passage.title[:LONGEST_TITLE], by, passage.heading))
    return "\n".join([*(line for line in above if line and line[:40] not in text), text])


def in_focus(question: QuestionShape, passage: Passage) -> str:
    """As `in_context`, but of many rows or lines of figures only the closest: more mislead the reader model."""
    lines = passage.text.split("\n")
    if not passage.rows and (len(lines) < MANY_LINES or question.expects != "number"):
        return in_context(passage)
    held = [set(terms(line)) for line in map(row_line, passage.rows)] or [set(terms(line)) for line in lines]
    weights = rarities(terms(question.text), held)
    kept = sorted(sorted(range(len(held)), key=lambda n: -coverage(weights, held[n]))[:IN_FOCUS])
    if passage.rows:
        return in_context(passage.model_copy(update={"rows": [passage.rows[n] for n in kept]}))
    return in_context(passage.model_copy(update={"text": "\n".join(lines[n] for n in kept)}))


@lru_cache(maxsize=64)
def _asked_names_and_figures(question: str) -> frozenset[str]:
    return frozenset(names_and_figures(question))


@lru_cache(maxsize=2048)
def _could_answer(question: QuestionShape, text: str) -> float:
    """Whether the text holds the sort of thing that is asked for, from 0 to 1."""
    if question.form != "short":
        return 0.3
    new = names_and_figures(text) - _asked_names_and_figures(question.text)
    if question.expects in ("number", "money", "percent", "date"):
        return 0.6 * any(word[0].isdigit() for word in new)
    return math.tanh(len(new.intersection(re.findall(r"(?<=[^.\n] )[A-Z][^\W\d]+", text))) / 8)
