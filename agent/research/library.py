"""Searches the team's library beside the web. Nothing leaves the machine, so it is neither counted nor gated."""

import asyncio

from agent.document import Page
from agent.evidence.cutting import cut_passages
from agent.evidence.extractive.direct import direct_answer
from agent.evidence.finder import EvidenceFinder
from agent.evidence.look_alikes import names_held
from agent.evidence.questions import analyse
from agent.evidence.ranking import in_context
from agent.failure import Failure
from agent.intent.claims import repeats_material
from agent.passage import Passage
from agent.research.actions import LIBRARY_SOURCE, Action, Observation, Search
from agent.research.reuse import is_too_new
from agent.research.state import State
from agent.sources.folder import MAX_HITS
from agent.sources.folder_index import all_terms
from agent.sources.library import Library
from agent.text import term_overlap, terms
from agent.text.messages import translate, translate_stored

LOOKUPS_PER_SEARCH = 3
"""A run may look in the library so many times for each web search that its limits allow."""
LEAST_SHARED = 0.3
"""Of a goal's words, what a file must hold to be ranked at all."""
NAMES_HELD = 0.6
RELEVANT, NEARLY_ALL = 0.3, 0.8
"""A passage bears on a goal if the ranking model gives it the first, or it holds the second share of its words."""


def with_library_searches(actions: list[Action], state: State) -> list[Action]:
    """Each search is also put to the library, so that no reasoner can forget it."""
    searches = [action for action in actions if isinstance(action, Search)]
    served = {tuple(search.goals) for search in searches if search.in_library}
    beside: list[Action] = []
    for search in searches if state.has_library else ():
        if search.goals and not search.cross_check and tuple(search.goals) not in served:
            served.add(tuple(search.goals))
            fields = search.model_dump(include={"query", "goals", "passages", "call_id", "whole_below"})
            if not refusal_in_library(own := Search(source=LIBRARY_SOURCE, **fields), state):
                beside.append(own)
    return actions + beside


def refusal_in_library(search: Search, state: State) -> Failure | None:
    if not state.has_library:
        return Failure(kind="not_allowed", detail="there is no library here")
    made = [other for other, result in state.searches(LIBRARY_SOURCE) if result.was_run]
    if any(other.goals == search.goals and _words(other) == _words(search) for other in made):
        return Failure(kind="repeated", detail="already tried; use other words")
    if len(made) >= LOOKUPS_PER_SEARCH * state.limits.searches:
        return Failure(kind="limit_reached", detail="no searches of the library are left")
    return None


async def search_library(search: Search, state: State, library: Library, finder: EvidenceFinder) -> Observation:
    """Only files that bear on a goal join the run: any other would make it private, and be listed as evidence."""
    found = await library.pages_about(" ".join([search.query, *search.goals]))
    if isinstance(found, Failure):
        note = translate("The team's library could not be searched: {detail}.", detail=translate_stored(found.detail))
        return Observation(note=note)
    seen = Observation()
    if (status := library.status).waiting:
        seen.note = translate(
            "The team's library is still being indexed, so I searched only {done:,} of its {total:,} files.",
            done=status.files - status.waiting,
            total=status.files,
        )
    if any([await library.has_more_about(text) for text in (search.query, *search.goals)]):
        cut = translate(
            "More than {most} files of the team's library match, and I searched only the best {most}.", most=MAX_HITS
        )
        seen.note = f"{seen.note} {cut}".strip()
    pages = await asyncio.to_thread(lambda: [state.pages.get(p.url, p) for p in found if _is_usable(p, state)])
    for goal in search.goals:
        ranked = {url for result in state.results_for(goal) for url in result.covered}
        near = await asyncio.to_thread(_sharing_words, [page for page in pages if page.url not in ranked], search, goal)
        passages = await finder.best_passages(goal, near, state.today, search.passages) if near else []
        kept = await _files_bearing_on(goal, passages, finder) | await asyncio.to_thread(_named, goal, passages, near)
        seen.passages[goal] = [passage for passage in passages if passage.url in kept]
    for page in pages:
        own = next((p for passages in seen.passages.values() for p in passages if p.url == page.url), None)
        if own:
            seen.covered.append(page.url)
            seen.pages += [page] * (page.url not in state.pages)
        if own and len(page.text) < search.whole_below:
            seen.passages[page.url] = [p.model_copy(update={"rating": own.rating}) for p in cut_passages(page)]
    return seen


def _words(search: Search) -> set[str]:
    return set(terms(" ".join([search.query, *search.goals])))


def _is_usable(page: Page, state: State) -> bool:
    return not is_too_new(page.published, state) and not any(
        repeats_material(page, material) for material in state.material
    )


def _sharing_words(pages: list[Page], search: Search, goal: str) -> list[Page]:
    """Most questions are not for the library, and this spares them the ranking model."""
    wanted = [words for text in (goal, search.query) if (words := set(terms(text)))]
    held = [set(all_terms(f"{page.title} {page.text}")) for page in pages]
    return [
        page
        for page, own in zip(pages, held, strict=True)
        if any(len(words & own) >= LEAST_SHARED * len(words) for words in wanted)
    ]


def _named(goal: str, passages: list[Passage], pages: list[Page]) -> set[str]:
    """The files with the very cell or card that is asked for, which has too few words for the ranking model."""
    answer = direct_answer(question := analyse(goal), passages, pages)
    found = answer.supporting if answer else []
    return {passage.url for passage in found if names_held(question, in_context(passage)) > NAMES_HELD}


async def _files_bearing_on(goal: str, passages: list[Passage], finder: EvidenceFinder) -> set[str]:
    """A passage's own score will not do, as it also rewards being new and early on its page."""
    texts = list(map(in_context, passages))
    scores = await finder.relevance(analyse(goal).text, texts) if texts else []
    return {
        passage.url
        for passage, text, score in zip(passages, texts, scores, strict=True)
        if score >= RELEVANT or term_overlap(goal, text) >= NEARLY_ALL
    }
