"""Carries out admitted actions. Each gives passages or a named failure, and none changes the state."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from agent.document import Page
from agent.evidence.computing.compute import compute
from agent.evidence.cutting import cut_passages
from agent.evidence.finder import EvidenceFinder
from agent.evidence.timing import wants_fresh
from agent.failure import Failure
from agent.host import Files
from agent.intent.claims import repeats_material
from agent.llm.metering import Meter
from agent.passage import Passage
from agent.reading import Reader
from agent.reading.reader import PutOff, Wanted
from agent.report import Unread
from agent.research.actions import OVERVIEW, Action, Compute, Look, Observation, Read, Search
from agent.research.allowed_sites import aimed, allowed_part, refusal_of
from agent.research.library import search_library
from agent.research.looking import look_at
from agent.research.opening import find_phrases, open_page, with_code_apart
from agent.research.ranking_ahead import RankingAhead
from agent.research.state import State
from agent.research.worth_reading import is_always_read, on_the_subject, worth_the_browser
from agent.sources import Sources
from agent.sources.library import Library
from agent.sources.query import Hit, Query
from agent.text import canonical_address
from agent.text.messages import translatable

PREFERRED_BONUS = 0.1
UNRANKED = 0.1
TOP_RESULTS = 3
"""The search engine's first results are read whatever their reliability."""

ShowReading = Callable[[Sequence[str]], Awaitable[None]]


@dataclass(frozen=True)
class Tools:
    sources: Sources
    reader: Reader
    finder: EvidenceFinder
    library: Library | None = None
    """Only in a run that may use it."""

    async def use(
        self, action: Action, state: State, show_reading: ShowReading, meter: Meter, files: Files
    ) -> Observation:
        for goal in set(action.goals) - {OVERVIEW}:
            self.finder.expect_ranking(goal)
        if isinstance(action, Search) and action.in_library and self.library:
            seen = await search_library(action, state, self.library, self.finder)
        elif isinstance(action, Search):
            seen = await self._search(action, state, show_reading, meter)
        else:
            await show_reading([action.url])
            if isinstance(action, Compute):
                return await self._compute(action, state)
            if isinstance(action, Look):
                url = _as_given(action.url, state)
                return await look_at(url, action.page, state, self.reader, self.finder, files, self.library)
            seen = await self._read(action, state)
        if action.call_id or seen.view:
            pages = state.pages | {page.url: page for page in seen.pages}
            for goal, passages in seen.passages.items():
                seen.passages[goal] = await asyncio.to_thread(with_code_apart, passages, pages)
        return seen

    async def read_material(self, url: str, state: State) -> Page | Failure:
        """A page that a fact check is about."""
        return refusal_of(url, state.request) or _usable(await self.reader.read(url), state)

    async def _search(self, search: Search, state: State, show_reading: ShowReading, meter: Meter) -> Observation:
        if isinstance(query := query_for(search, state), Failure):
            return Observation(failure=query)
        found = await self.sources.search(query, meter)
        is_internal = any(map(self.reader.is_internal, self.sources.addresses_in(query)))
        if isinstance(found, Failure):
            return Observation(failure=found)
        hits = [hit for hit in found if not state.is_blocked(hit.url)]
        if not hits:
            return Observation(failure=Failure(kind="empty", detail=translatable("every result is on a blocked site")))
        ordered = [hit for hit in self._reading_order(hits, state) if canonical_address(hit.url) not in search.skip]
        chosen = ordered[: search.pages] + [hit for hit in ordered[search.pages :] if hit.page]
        if search.cross_check:
            chosen = await on_the_subject(chosen, search, state, self.finder)
        unseen = [hit for hit in chosen if hit.page is None and hit.url not in state.pages]
        await show_reading([hit.url for hit in unseen])
        fresh = search.fresh or state.request.fresh or wants_fresh(state.question)
        first = [Wanted(hit.url, fresh, render=is_always_read(hit, search, state, self.finder)) for hit in unseen]
        read = await self._fetch(first, search, state)
        seen = await self._observe(search, state, chosen, read, is_internal)
        shells = {url: result.shell for url, result in read.items() if isinstance(result, PutOff)}
        put_off = [hit for hit in unseen if hit.url in shells]
        if needed := await worth_the_browser(put_off, search, seen, state, self.finder):
            read |= await self._fetch([Wanted(hit.url, fresh, shell=shells[hit.url]) for hit in needed], search, state)
            seen = await self._observe(search, state, chosen, read, is_internal)
        chosen_urls = {passage.url for passages in seen.passages.values() for passage in passages}
        for page in (page for page in seen.pages if page.url in chosen_urls and len(page.text) < search.whole_below):
            seen.passages[page.url] = self._rated(cut_passages(page), page, state)
        seen.hits = [hit.model_copy(update={"page": None}) for hit in hits]
        return seen

    async def _fetch(self, pages: list[Wanted], search: Search, state: State) -> dict[str, Page | Failure]:
        with RankingAhead(self.finder, search, state.today, len(pages)) as ahead:
            results = await self.reader.read_many(pages, ahead.add)
        return {page.url: result for page, result in zip(pages, results, strict=True)}

    async def _observe(
        self, search: Search, state: State, hits: list[Hit], read: dict[str, Page | Failure], is_internal: bool
    ) -> Observation:
        seen, pages = Observation(), []
        for hit in hits:
            page = _usable(state.pages.get(hit.url) or hit.page or read[hit.url], state)
            if isinstance(page, PutOff):
                seen.put_off.append(hit.url)
            elif isinstance(page, Failure):
                seen.unread.append(Unread(url=hit.url, reason=str(page)))
            else:
                marks = {"published": page.published or hit.published, "private": page.private or is_internal}
                # A run stores its pages, and only those that are followed need these two.
                pages.append(page.model_copy(update={**marks, "left_out": [], "borderline": []}))
        seen.pages = [page for page in pages if page.url not in state.pages]
        seen.covered = [page.url for page in pages]
        for goal in search.goals:
            ranked = {url for result in state.results_for(goal) for url in result.covered}
            unranked = [page for page in pages if page.url not in ranked]
            seen.passages[goal] = await self._rank(goal, unranked, state, search.passages)
        return seen

    async def _page(self, asked_for: str, fresh: bool, state: State) -> tuple[Observation, Page | None]:
        url = _as_given(asked_for, state)
        if any(picture.url == url for picture in state.request.pictures):
            return Observation(failure=Failure(kind="unsupported", detail="it has no text; use `look`")), None
        page = _usable(state.pages.get(url) or await self._open(url, fresh), state)
        if isinstance(page, Failure):
            return Observation(failure=page, unread=[Unread(url=url, reason=str(page))]), None
        return Observation(pages=[] if url in state.pages else [page], covered=[page.url]), page

    async def _open(self, url: str, fresh: bool) -> Page | Failure:
        if self.library and self.library.holds(url):
            return await self.library.page_at(url)
        return await self.reader.read(url, fresh=fresh)

    async def _read(self, read: Read, state: State) -> Observation:
        seen, page = await self._page(read.url, read.fresh or state.request.fresh or wants_fresh(state.question), state)
        if page is None:
            return seen
        if read.room:
            opened = await asyncio.to_thread(open_page, page, read.part, read.room)
            if isinstance(opened, Failure):
                seen.failure = opened
                return seen
            seen.view, seen.in_view = opened[0], self._rated(opened[1], page, state)
        if read.phrases:
            seen.note, found = await asyncio.to_thread(find_phrases, page, read.phrases, state.passages)
            seen.passages["phrases"] = self._rated(found, page, state)
        url = page.url
        for goal in read.goals:
            if goal == OVERVIEW:
                seen.passages[goal] = await self._next_passages(page, state, read.passages)
                continue
            shown = {state.passage(n).text for n in state.by_goal.get(goal, []) if state.passage(n).url == url}
            ranked = await self._rank(goal, [page], state, read.passages + len(shown))
            unseen = [passage for passage in ranked if passage.text not in shown][: read.passages]
            seen.passages[goal] = (
                unseen if unseen or not shown else await self._next_passages(page, state, read.passages)
            )
        if read.goals and not seen.view and not any(seen.passages.values()):
            seen.failure = Failure(kind="empty", detail="the page has nothing more on this")
        return seen

    async def _next_passages(self, page: Page, state: State, limit: int) -> list[Passage]:
        """The passages that the run does not hold yet, in the page's own order."""
        shown = {passage.text for passage in state.passages if passage.url == page.url}
        rest = [passage for passage in await asyncio.to_thread(cut_passages, page) if passage.text not in shown]
        return self._rated(rest[:limit], page, state)

    async def _compute(self, action: Compute, state: State) -> Observation:
        seen, page = await self._page(action.url, state.request.fresh, state)
        if page is None:
            return seen
        computed = await asyncio.to_thread(compute, page, action.query)
        if isinstance(computed, Failure):
            seen.failure = computed
        else:
            seen.passages["computed"] = self._rated(computed, page, state)
        return seen

    def _rated(self, passages: list[Passage], page: Page, state: State) -> list[Passage]:
        marks = {"rating": self.finder.rate_source(page.url, state.question, page), "score": UNRANKED}
        return [passage.model_copy(update=marks) for passage in passages]

    def _reading_order(self, hits: list[Hit], state: State) -> list[Hit]:
        rest = sorted(hits[TOP_RESULTS:], key=lambda hit: -self.finder.rate_source(hit.url, state.question).reliability)
        return sorted(hits[:TOP_RESULTS] + rest, key=lambda hit: not state.is_preferred(hit.url))

    async def _rank(self, goal: str, pages: list[Page], state: State, limit: int) -> list[Passage]:
        passages = await self.finder.best_passages(goal, pages, state.today, limit) if pages else []
        for passage in passages:
            if state.is_preferred(passage.url):
                passage.score = min(1.0, passage.score * (1 + PREFERRED_BONUS))
        return passages


def query_for(search: Search, state: State) -> Query | Failure:
    fields = search.model_dump(include={"source", "since", "sites", "excluded_sites", "most"})
    query = Query(text=search.query, today=state.today, **fields)
    return query if state.in_folder else aimed(query, state.request)


def _as_given(url: str, state: State) -> str:
    """The spelling that a person, result or page used.

    Canonical form ignores fragments and tracking parameters, so a model could hide data in those of its own spelling.
    """
    return url if url in state.pages else state.addresses[canonical_address(url)]


def _usable(page: Page | Failure, state: State) -> Page | Failure:
    if isinstance(page, Failure):
        return page
    if any(repeats_material(page, material) for material in state.material):
        return Failure(kind="not_allowed", detail=translatable("it is the material being checked, or a copy of it"))
    return allowed_part(page, state.request)
