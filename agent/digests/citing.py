"""Rows of evidence for a digest. Quotes are cut from pages here, by code."""

from agent.document import Page
from agent.evidence.cutting import passage_at
from agent.evidence.finder import EvidenceFinder
from agent.evidence.links import link_to
from agent.passage import Passage
from agent.report import SOURCE_FIELDS, Evidence

CONTEXT_BEFORE, CONTEXT_AFTER = 200, 600


def quoted_passage(finder: EvidenceFinder, page: Page, quote: str) -> Passage:
    start = page.text.index(quote)
    return passage_between(finder, page, start, start + len(quote))


def passage_between(finder: EvidenceFinder, page: Page, start: int, end: int) -> Passage:
    passage = passage_at(page, start, end)
    return passage.model_copy(update={"rating": finder.rate_source(page.url, "", page), "origin": 1})


def evidence_row(passage: Passage, page: Page, claim: str) -> Evidence:
    return Evidence(
        **passage.model_dump(include={*SOURCE_FIELDS, "origin"}),
        claim=claim,
        doi=page.declared.doi,
        journal=page.declared.journal,
        quote=passage.text,
        link=link_to(passage),
        source_type=passage.rating.source_type,
        reliability=passage.rating.reliability,
        reliability_reason=passage.rating.reason,
        labels=list(dict.fromkeys([*passage.rating.labels, *page.labels])),
        before=page.text[max(0, passage.start - CONTEXT_BEFORE) : passage.start],
        after=page.text[passage.end : passage.end + CONTEXT_AFTER],
    )
