"""What the reader must be told about where a run looked: what refused us, and which limit left things out."""

from agent.research.actions import Compute, Result
from agent.research.state import State
from agent.sources import reddit
from agent.sources.query_shaping import LONGEST_QUERY, is_too_long
from agent.text import addresses_in
from agent.text.messages import translate, translate_stored

MAX_FAILURES = 3
NEARLY_ALL = 0.95
_SOURCE_FAILURES = ("blocked", "unreachable", "timed_out", "bad_certificate", "too_large")


def source_notes(state: State) -> list[str]:
    notes = list(dict.fromkeys(hit.note for _, result in state.searches() for hit in result.hits if hit.note))
    notes += reddit_notes(state, state.question)
    given = addresses_in(state.question)
    notes += [
        translate("Could not read {page} ({reason}).", page=link.url, reason=translate_stored(link.reason))
        for link in state.unread
        if link.url in given
    ]
    failures = dict.fromkeys(
        result.failure.detail.rstrip(".")
        for search, result in state.searches()
        if search.source != "web" and result.failure and _is_source_failure(result)
    )
    notes += [
        translate("A source could not be used. {detail}.", detail=translate_stored(detail))
        for detail in list(failures)[:MAX_FAILURES]
    ]
    notes += _partly_read(state, given) if state.reasoner != "local" else []
    goals = {goal for search, _ in state.searches("web") for goal in search.goals}
    if state.reasoner == "local" and any(map(is_too_long, goals)):
        notes.append(
            translate(
                "The question is long, so only its first {most} characters of keywords were searched.",
                most=LONGEST_QUERY,
            )
        )
    return notes


def unfinished_parts(state: State) -> list[str]:
    causes: dict[str, list[str]] = {}
    for question, part in state.parts.items():
        if not part.findings:
            causes.setdefault(translate_stored(part.failure) or translate("the research ended first"), []).append(
                f"“{question}”"
            )
    return [
        translate("These parts of the plan were not finished ({cause}): {parts}", cause=why, parts=", ".join(parts))
        for why, parts in causes.items()
    ]


def _partly_read(state: State, given: list[str]) -> list[str]:
    notes = []
    for url in dict.fromkeys([*(page.url for page in state.request.documents), *given]):
        results = [result for result in state.results if result.covered == [url]]
        views = sorted((result.view.start, result.view.end) for result in results if result.view)
        if not views or any(isinstance(result.action, Compute) for result in results):
            continue
        page, read, done = state.pages[url], 0, 0
        for start, end in views:
            read, done = read + max(0, end - max(start, done)), max(done, end)
        if (share := read / len(page.text)) < NEARLY_ALL:
            notes.append(
                translate(
                    "“{title}” is long: I read {share:.0%} of it closely.",
                    share=max(share, 0.01),
                    title=page.title or url,
                )
            )
    return notes


def reddit_notes(state: State, asked: str) -> list[str]:
    if not state.results or state.in_folder or not reddit.mentions_reddit(" ".join([asked, *state.steering])):
        return []
    return [translate(reddit.NOTE)]


def _is_source_failure(result: Result) -> bool:
    """A source's rate limit counts. The run's own limits do not, as the report names them anyway."""
    failure = result.failure
    return failure is not None and (failure.kind in _SOURCE_FAILURES or "rate limit" in failure.detail)
