"""Cuts further passages from pages that the run has read, so that a whole list, row or entry can be cited."""

from datetime import date

from agent.document import Page
from agent.evidence.cutting import cut_passages, passage_at
from agent.evidence.finder import EvidenceFinder
from agent.passage import MAX_QUOTE, Passage
from agent.research.state import State


class Quoter:
    """`state` must be a sketch, as this adds to its passages."""

    def __init__(self, state: State, finder: EvidenceFinder) -> None:
        self._state, self._finder = state, finder

    def cite(
        self, page: Page, start: int, end: int, within: tuple[int, int] | None = None, day: date | None = None
    ) -> list[int]:
        """The passages that hold this span. Spans `within` one stretch share theirs, as the items of a list do.

        `day` is the span's own date, where it is not the page's.
        """
        if day:
            return [self.add(passage_at(page, start, end).model_copy(update={"published": day}), page)]
        if within is None and end - start <= MAX_QUOTE:
            held = (p for p in self._state.passages if p.url == page.url and _covers(p, page, start, end))
            if known := next(held, None):
                return [known.number]
        cut = [p for p in cut_passages(page, [within or (start, end)]) if p.start < end and start < p.end]
        return [self.add(passage, page) for passage in cut or [passage_at(page, start, min(end, start + MAX_QUOTE))]]

    def add(self, passage: Passage, page: Page) -> int:
        state = self._state
        same = next((p for p in state.passages if (p.url, p.authors) == (page.url, passage.authors)), None)
        passage.rating = self._finder.rate_source(page.url, state.question, page, state.all_pages)
        passage.origin = same.origin if same else max((p.origin for p in state.passages), default=0) + 1
        return state.add_passage(passage)


def _covers(passage: Passage, page: Page, start: int, end: int) -> bool:
    return passage.start <= start and end <= passage.end and page.text.startswith(passage.text, passage.start)
