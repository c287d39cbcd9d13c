"""What a check could not see. "Could not check" must never pass for "nothing new"."""

from agent.digests.digest import Digest
from agent.reading.robots import BARRED
from agent.research.actions import Action, Result, Search
from agent.research.compose.source_notes import reddit_notes
from agent.research.state import State
from agent.text.addresses import domain_of

PLATFORMS = {"hackernews": "Hacker News", "mastodon": "Mastodon", "discourse": "Discourse forums"}

_PASSING = ("timed out", "unreachable", "blocked")
_LIMITS = {"step_limit": "steps", "search_limit": "searches", "time_limit": "time"}


def note_shortfalls(digest: Digest, state: State, duties: dict[str, Action]) -> None:
    for name, action in duties.items():
        results = [result for result in state.results if str(result.action) == str(action)]
        if name == "the web":
            # One search that worked is a look at the web, whichever it was.
            results = [
                r
                for r in state.results
                if isinstance(r.action, Search) and r.action.source == "web" and not r.action.sites
            ]
        problems = [_problem(result) for result in results] or ["this channel's limits were reached first"]
        if all(problems):
            digest.gaps.append(f"Could not check {name}: {str(problems[0]).rstrip('.')}.")
    if len(digest.gaps) == len(duties) and not state.pages:
        digest.failure, digest.gaps = " ".join(digest.gaps), []
    elif limit := _LIMITS.get(state.ending or ""):
        digest.notes.append(f"The limit on {limit} was reached, so there may be more.")
    digest.notes += reddit_notes(state, " ".join([digest.title, *duties]))


def _problem(result: Result) -> str | None:
    if result.failure:
        found_nothing = result.failure.kind == "empty" and isinstance(result.action, Search)
        return None if found_nothing else result.failure.detail
    # Paywalls are there to stay, but when every page fails in a passing way the fault is likely on our side.
    # And a site whose robots.txt bars every page, as Reddit's does, has not been looked at.
    unseen = [page.reason.startswith(_PASSING) or page.reason.endswith(BARRED) for page in result.unread]
    if unseen and not result.covered and all(unseen):
        return f"none of the pages found could be read ({result.unread[0].reason})"
    return None


def platforms_reached(state: State) -> tuple[list[str], list[str]]:
    """The places of opinion that answered, and those that did not."""
    reached, missed = [], []
    for result in state.results:
        source = result.action.source if isinstance(result.action, Search) else "web"
        name = PLATFORMS.get(source, "GitHub" if source == "github" else "web search")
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
