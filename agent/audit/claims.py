"""A document's claims, each with the sources that it cites."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from agent.audit.claim import Claim
from agent.audit.facts import fact_likeness
from agent.audit.links import links_in
from agent.audit.marks import Citations, Mark, citations_in
from agent.audit.references import SOURCES, References
from agent.audit.table_claims import claims_of_table
from agent.document import Page
from agent.sections import Placed, placed_blocks
from agent.text import ends_sentence, language_of, line_spans, terms

LEAST_TERMS = 3
MOST_NEARBY = 12
SURELY_NO_FACT = -0.35

_NAMES_A_SOURCE = re.compile(rf"{SOURCES} ?[:：]|\w\.\w|\[\d|^[—–]", re.IGNORECASE)


def claims_in(page: Page) -> list[Claim]:
    """Every statement, in order. It blocks."""
    blocks, links = list(placed_blocks(page)), links_in(page)
    references = References(page, blocks, links)
    citations = citations_in(page, links, references)
    body = [one for one in blocks if one.block.start not in references.blocks and one.block.kind != "code"]
    reader = _Reader(page, citations)
    claims = [claim for _, section in groupby(body, lambda one: one.path) for claim in reader.section(list(section))]
    if len(citations.unused) == len(references.entries) <= MOST_NEARBY:  # A list of sources that no mark points to.
        for claim in (claim for claim in claims if not claim.cites):
            claim.nearby = claim.nearby or [url for entry in citations.unused for url in entry.urls]
    return claims


def _give_sources(claims: list[Claim], marks: list[Mark], at: int) -> None:
    """Of a line that only names them, to the claims that have none of their own or only those of the line before."""
    for claim in claims:
        if not claim.cites or at - claim.cites[-1].end < 5 < claim.cites[0].start - claim.end:
            claim.cites = [*claim.cites, *marks][:MOST_NEARBY]


class _Reader:
    def __init__(self, page: Page, citations: Citations) -> None:
        self._page, self._cited, self._said = page, citations, citations.said
        self._language = language_of(page.text)
        self._of_headings: dict[tuple[str, ...], list[Mark]] = {}
        self._titles: dict[str, str] = {}

    def section(self, blocks: list[Placed]) -> list[Claim]:
        claims: list[Claim] = []
        begun = 0
        """Where those of the last paragraph, list or table begin, and by level those of the last items."""
        items: dict[int, int] = {}
        loose: list[Mark] = []
        parents: dict[int, tuple[str, list[Mark]]] = {}
        """By level, the lead-in or the item that the next items stand under."""
        for placed, previous in zip(blocks, [None, *blocks], strict=False):
            kind, start, end, level, marker = placed.block
            marks, words = self._cited.marks_in(start, end), self._cited.words(start + len(marker), end)
            if kind == "heading":
                self._of_headings[placed.path], self._titles[placed.path[-1] if placed.path else ""] = marks, words
                if any(mark.name for mark in marks) and len(terms(words)) >= LEAST_TERMS:
                    claims.append(Claim(words, start, end, cites=marks))
            elif marks and not terms(words):
                loose += marks
                # A link that stands alone may be a button, or lead to further reading.
                if _NAMES_A_SOURCE.search(self._page.text[start:end]) or marks[0].name:
                    first = items.get(level - 1, begun) if kind == "item" else begun
                    _give_sources(claims[first:], marks, start)
                    begun = len(claims) if first == begun else begun
            else:
                parents = {n: above for n, above in parents.items() if kind != "paragraph" and n < max(level, 1)}
                if not (previous and kind == previous.block.kind == "item"):
                    begun, items = len(claims), {}
                items[level] = len(claims)
                claims += self._placed(placed, list(parents.values()))
                if kind == "item" or words.endswith((":", "：")):
                    parents[level] = words[-200:], marks
        path = blocks[0].path
        loose += [mark for size in range(len(path), 0, -1) for mark in self._of_headings.get(path[:size], [])]
        for claim in claims:
            nearby = [] if claim.cites else claim.nearby or [mark.url for mark in loose]
            claim.nearby, claim.is_fact = list(dict.fromkeys(filter(None, nearby)))[:MOST_NEARBY], self._is_fact(claim)
        return claims

    def _placed(self, placed: Placed, parents: list[tuple[str, list[Mark]]]) -> list[Claim]:
        block, table = placed.block, placed.table
        found = list(
            claims_of_table(table, self._page.text, self._cited)
            if table
            else self._sentences(block.start + len(block.marker), block.end)
        )
        for claim in found:
            claim.place = [*(self._titles.get(title, title) for title in placed.path), *(words for words, _ in parents)]
            claim.nearby = claim.nearby or [mark.url for _, marks in parents for mark in marks]
        return found

    def _sentences(self, start: int, end: int) -> Iterator[Claim]:
        spans = [
            one for one in line_spans(self._said[start:end], self._language, start) if terms(self._cited.words(*one))
        ]
        # After a sentence, a few words and an address only name its source.
        spans[1:] = [one for one in spans[1:] if not self._is_label(*one, spans)]
        claims: list[Claim] = []
        for n, (first, last) in enumerate(spans):
            # A citation after the full stop belongs to the sentence before it.
            marks = self._cited.marks_in(first if n else start, spans[n + 1][0] - 1 if n + 1 < len(spans) else end)
            for clause in self._clauses(first, last, marks):
                clause.before = claims[-1].text if claims else ""
                claims += [clause] * (not clause.text.endswith((":", "：", "?", "？")) or self._is_cited_lead(clause))
        following = next((claim.urls for claim in reversed(claims) if claim.cites), [])
        for claim in reversed(claims):
            claim.nearby = following = claim.urls if claim.cites else following
        yield from claims

    def _is_cited_lead(self, claim: Claim) -> bool:
        return bool(claim.cites) and claim.text.endswith((":", "：")) and len(terms(claim.text)) > LEAST_TERMS

    def _is_label(self, start: int, end: int, spans: list[tuple[int, int]]) -> bool:
        words = self._cited.words(start, end)
        is_short = len(words.split()) <= LEAST_TERMS and not any(map(str.isdigit, words)) and not ends_sentence(words)
        return is_short and (start, end) == spans[-1] and words.isascii()

    def _clauses(self, start: int, end: int, marks: list[Mark]) -> Iterator[Claim]:
        """In "A costs $5 [1], and B costs $7 [2]" each source answers for its own part."""
        kept: list[Mark] = []
        ends_cited = bool(marks) and not terms(self._said[marks[-1].end : end])
        for mark, following in pairwise(marks):
            kept.append(mark)
            is_apart = ends_cited and not self._said[mark.start : mark.end].strip()
            sides = (mark.end, following.start), (start, mark.start)  # The first is short in a run of marks.
            if is_apart and all(len(terms(self._said[slice(*side)])) >= LEAST_TERMS for side in sides):
                yield Claim(self._cited.words(start, mark.start), start, mark.end, cites=kept)
                start, kept = mark.end + 1, []
        yield Claim(self._cited.words(start, end), start, max([end, *(m.end for m in marks)]), cites=kept + marks[-1:])

    def _is_fact(self, claim: Claim) -> bool:
        if len(terms(claim.text)) < 2 and not any(map(str.isdigit, claim.text)):
            return False  # a name above its bullets
        if not (claim.wording or any(map(str.isalpha, claim.text))):
            return False  # a date under the title
        if any(mark.name for mark in claim.cites):
            return True  # A link may be only a pointer, but a reference is meant as proof.
        likeness = fact_likeness(claim.text)
        if claim.cites:
            return likeness > SURELY_NO_FACT or any(map(str.isdigit, claim.text))
        return likeness > 0 and len(terms(claim.text)) >= LEAST_TERMS
