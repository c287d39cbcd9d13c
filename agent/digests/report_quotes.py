"""Which quotes of a recurring report are new, and which of the last one's have left their pages."""

import asyncio

from pydantic import BaseModel
from rapidfuzz import fuzz

from agent.digests.article import fingerprint
from agent.digests.corrections import is_new
from agent.digests.digest import LastReport
from agent.digests.request import OVERLAP
from agent.digests.rereading import reread, still_stands
from agent.document import Page
from agent.passage import QUOTABLE
from agent.report import Evidence, Report
from agent.research.active_run import ActiveRun
from agent.text import split_sentences

MOST_PAGES, MOST_SENTENCES = 100, 2000
"""That are remembered. Of a longer page only the quotes and their surroundings are."""
SAME_PASSAGE = 60


class ComparedQuotes(BaseModel):
    sentences: dict[str, list[str]]
    new: dict[int, str] = {}
    """The rows that were not there last time, by number, each with the quote that it replaces, if any."""
    gone: list[Evidence] = []
    unchecked: int = 0
    """Pages that the last report quoted and that could not be read now."""


async def compare_quotes(run: ActiveRun, last: LastReport | None, report: Report) -> ComparedQuotes:
    pages = await reread(run, [*(last.report.evidence if last else []), *report.evidence])
    return await asyncio.to_thread(_compared, last, report, pages)


def _compared(last: LastReport | None, report: Report, pages: dict[str, Page]) -> ComparedQuotes:
    said = {url: own for url, page in pages.items() if len(own := _fingerprints(page.text)) <= MOST_SENTENCES}
    # A sentence stays unknown until a report has had the chance to tell it.
    known = dict(last.sentences if last else {})
    for url in dict.fromkeys(row.url for row in report.evidence if row.url in said):
        known.pop(url, None)
        known[url] = said[url]
    compared = ComparedQuotes(sentences=dict(list(known.items())[-MOST_PAGES:]))
    if not last:
        return compared
    gone = [row for row in last.report.evidence if still_stands(row, pages) is False]
    for number, row in enumerate(report.evidence, 1):
        if row.kind in QUOTABLE and _is_new(row, last, pages.get(row.url)):
            alike = [
                (fuzz.token_set_ratio(old.quote, row.quote), n) for n, old in enumerate(gone) if old.url == row.url
            ]
            likeness, place = max(alike, default=(0, 0))
            compared.new[number] = gone.pop(place).quote if likeness >= SAME_PASSAGE else ""
    compared.gone = list({(row.url, row.quote): row for row in gone}.values())
    compared.unchecked = len({row.url for row in last.report.evidence if row.kind == "quote"} - set(pages))
    return compared


def _is_new(row: Evidence, last: LastReport, page: Page | None) -> bool:
    """Another passage of an unchanged page is not, and nor is an old page that the last report passed over."""
    if page and row.url in last.sentences and (start := page.text.find(row.quote)) >= 0:
        # A quote may begin or end inside a sentence, so the page's own are compared.
        first, end = page.text.rfind("\n", 0, start) + 1, page.text.find("\n", start + len(row.quote) - 1)
        around = _sentences(page.text[first : end if end >= 0 else None])
        quoted = [one for one in around if one in row.quote or fuzz.partial_ratio(one, row.quote) > 95] or around
        return not set(map(fingerprint, quoted)) <= set(last.sentences[row.url])
    is_quoted_before = any(old.url == row.url for old in last.report.evidence)
    is_old = bool(row.published and row.published < last.day - OVERLAP)
    return (is_quoted_before or not is_old) and is_new(row, last.report)


def _sentences(text: str) -> list[str]:
    return [sentence for line in text.split("\n") for sentence in split_sentences(line)]


def _fingerprints(text: str) -> list[str]:
    return sorted(set(map(fingerprint, _sentences(text))))
