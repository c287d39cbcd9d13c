"""What a check could not see. "Could not check" must never pass for "nothing new"."""

from agent.digests.digest import Digest
from agent.digests.genres import PAPER_SOURCES
from agent.reading.robots import DISALLOWED
from agent.research.actions import Action, Result, Search
from agent.research.allowed_sites import held_to_notes
from agent.research.compose.source_notes import reddit_notes
from agent.research.state import State
from agent.text import domain_of
from agent.text.messages import translatable, translate, translate_stored

PLATFORMS = {"hackernews": "Hacker News", "mastodon": "Mastodon", "discourse": "Discourse forums"}

_TEMPORARY = ("timed out", "unreachable", "blocked")
_LIMITS = {
    "step_limit": translatable("The limit on steps was reached, so there may be more."),
    "search_limit": translatable("The limit on searches was reached, so there may be more."),
    "time_limit": translatable("The limit on time was reached, so there may be more."),
}


def note_gaps(digest: Digest, state: State, required: dict[str, Action]) -> None:
    for name, action in required.items():
        results = [result for result in state.results if str(result.action) == str(action)]
        if name == "the web":
            # Any web search that worked will do.
            results = [result for search, result in state.searches("web") if not search.sites]
        problems = [_problem(result) for result in results] or [translate("this channel's limits were reached first")]
        if all(problems):
            source, reason = (
                translate("the web") if name == "the web" else name,
                translate_stored(str(problems[0]).rstrip(".")),
            )
            digest.gaps.append(translate("Could not check {source}: {reason}.", source=source, reason=reason))
    if len(digest.gaps) == len(required) and not state.pages:
        digest.failure, digest.gaps = " ".join(digest.gaps), []
    elif limit := _LIMITS.get(state.ending or ""):
        digest.notes.append(translate(limit))
    digest.notes += [
        translate(
            "Only the {count} best matches from {source} were read; there may be more.",
            count=search.most,
            source=PAPER_SOURCES[search.source],
        )
        for search, result in state.searches()
        if search.most and len(result.hits) >= search.most
    ]
    if state.searches():
        digest.notes += held_to_notes(state.request, found=True)
    digest.notes += reddit_notes(state, " ".join([digest.title, *required]))


def _problem(result: Result) -> str | None:
    if result.failure:
        found_nothing = result.failure.kind == "empty" and isinstance(result.action, Search)
        return None if found_nothing else result.failure.detail
    # Paywalls are permanent, but when every page fails in a temporary way the fault is likely on our side.
    # And a site whose robots.txt bars every page, as Reddit's does, has not been looked at.
    unseen = [page.reason.startswith(_TEMPORARY) or page.reason.endswith(DISALLOWED) for page in result.unread]
    if unseen and not result.covered and all(unseen):
        return translate(
            "none of the pages found could be read ({reason})", reason=translate_stored(result.unread[0].reason)
        )
    return None


def platforms_reached(state: State) -> tuple[list[str], list[str]]:
    """The sources of opinions that answered, and those that did not."""
    reached, missed = [], []
    for result in state.results:
        source = result.action.source if isinstance(result.action, Search) else "web"
        name = PLATFORMS.get(source, "GitHub" if source == "github" else translate("web search"))
        if source == "discourse" and result.failure and result.failure.kind == "unsupported":
            continue  # no forum is configured
        if _problem(result):
            missed.append(name)
        elif isinstance(result.action, Search):
            reached.append(name)
        if source not in PLATFORMS:
            reached += [domain_of(url) for url in result.covered if state.pages[url].posts]
    missed += [domain_of(page.url) for page in state.unread]
    return list(dict.fromkeys(reached)), [name for name in dict.fromkeys(missed) if name not in reached][:8]
