"""Judges a search result before time is spent on it, by its site and by its title and snippet, taken as a passage."""

from agent.evidence.finder import EvidenceFinder
from agent.evidence.selection import log_odds
from agent.passage import MAX_QUOTE, Passage
from agent.research.actions import Observation, Search
from agent.research.state import State
from agent.sources.query import Hit

ENOUGH_PAGES = 3
OFF_SUBJECT = 5.0
"""Log-odds below the best passage. A passage so far behind would not be counted as a second source."""


def is_always_read(hit: Hit, search: Search, state: State, finder: EvidenceFinder) -> bool:
    """A site that was asked for or may speak for the subject, or a result that there is no way to judge."""
    if hit.page or not hit.snippet or not search.goals or search.sites or state.is_preferred(hit.url):
        return True
    return any(finder.rate_source(hit.url, goal).source_type in ("official", "vendor") for goal in search.goals)


async def on_the_subject(hits: list[Hit], search: Search, state: State, finder: EvidenceFinder) -> list[Hit]:
    """For a cross-check: with the best sites left out, an engine fills its list with whatever shares a word."""
    kept = {hit.url for hit in hits if is_always_read(hit, search, state, finder)}
    for goal in search.goals:
        least = max(map(log_odds, state.passages_for(goal)), default=-100) - OFF_SUBJECT
        kept |= {url for url, promise in (await _promise(hits, goal, state, finder)).items() if promise > least}
    return [hit for hit in hits if hit.url in kept]


async def worth_the_browser(
    hits: list[Hit], search: Search, seen: Observation, state: State, finder: EvidenceFinder
) -> list[Hit]:
    """Those that promise one of the passages wanted, and to be among the best few pages. `seen` is the others."""
    kept = set()
    for goal, passages in seen.passages.items():
        for url, promise in (await _promise(hits, goal, state, finder)).items():
            better = [passage.url for passage in passages if log_odds(passage) > promise]
            if len(better) < search.passages and len(set(better)) < ENOUGH_PAGES:
                kept.add(url)
    return [hit for hit in hits if hit.url in kept]


async def _promise(hits: list[Hit], goal: str, state: State, finder: EvidenceFinder) -> dict[str, float]:
    teasers = [
        Passage(
            text=hit.snippet[:MAX_QUOTE],
            url=hit.url,
            title=hit.title,
            published=hit.published,
            rating=finder.rate_source(hit.url, goal),
        )
        for hit in hits
    ]
    return {teaser.url: log_odds(teaser) for teaser in await finder.rescore(goal, teasers, state.today)}
