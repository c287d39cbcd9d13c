"""The limits of a run, for every reasoner: when research ends (`end_at_limit`), and what may run (`admit`).

`admit` also applies the privacy gate. Within a step, `ActiveRun` keeps to the time left and `Meter` to the money left.
"""

import re
from collections import Counter
from collections.abc import Sequence

from agent.failure import Failure
from agent.report import Unread
from agent.request import DEEP_LIMITS, Limits, Request
from agent.research.actions import Action, Result, Round, Search
from agent.research.allowed_sites import off_the_list, refusal_of
from agent.research.library import refusal_in_library
from agent.research.privacy.gate import Gate, were_declined
from agent.research.state import State
from agent.research.tools import Tools, query_for
from agent.text import canonical_address, host_of, keywords
from agent.text.messages import translatable

QUICK_SEARCHES, QUICK_STEPS = 4, 2
MAX_PAGES_PER_ROUND = 12
MAX_IDLE_ROUNDS = 2
RESEARCH_SHARE = 0.8
"""Of the time limit; the rest is kept for writing and checking the answer."""
RELEVANT = 0.05

_NOT_GIVEN = Failure(kind="not_allowed", detail=translatable("no person, search result or page gave this address"))
_HELD = (
    "not sent, as only private text gives {details}. If the question can be searched without that, do so; never "
    "describe it in other words. If not, answer now with what you have, or `not_found`: the asker is then shown this "
    "query and can allow it"
)
_DECLINED = "not sent, as the asker has refused to have {details} searched for. Do not try it in other words"
_QUALIFIER = re.compile(r"^[a-z]+: |-?(?:site|since):\S+")


def limits_for(request: Request) -> Limits:
    if request.depth == "deep":
        return DEEP_LIMITS.model_copy(update=request.limits.model_dump(exclude_unset=True))
    if request.depth != "quick":
        return request.limits
    searches, steps = min(request.limits.searches, QUICK_SEARCHES), min(request.limits.steps, QUICK_STEPS)
    return request.limits.model_copy(update={"searches": searches, "steps": steps})


def research_seconds_left(state: State) -> float:
    return state.limits.seconds * RESEARCH_SHARE - state.usage.seconds


def end_at_limit(state: State) -> None:
    if state.ending:
        return
    # The round that reads the pages given with the question has no actions of a reasoner's, and does not count.
    own = [round_ for round_ in state.rounds if not round_.part]
    last = [round_ for round_ in own if round_.results and round_.decision.actions][-MAX_IDLE_ROUNDS:]
    if search_is_down(state, ("unreachable",)):  # other failures may pass, or leave other sources open
        state.end("search_failed")
    elif research_seconds_left(state) <= 0:
        state.end("time_limit")
    elif state.usage.steps >= state.limits.steps:
        state.end("step_limit")
    elif len(last) == MAX_IDLE_ROUNDS and not any(made_progress(state, round_) for round_ in last):
        state.end("no_progress")


def made_progress(state: State, round_: Round) -> bool:
    return any(
        any(state.passage(number).score >= RELEVANT for number in result.new_passages)
        or (result.covered and not result.action.goals)
        for result in round_.results
    )


def search_is_down(state: State, kinds: Sequence[str] = ("unreachable", "timed_out", "blocked")) -> bool:
    """Every web search failed, none for mere lack of results, and nothing else was read."""
    web = [result for _, result in state.searches("web") if result.was_run]
    return bool(web) and not state.pages and all(r.failure and r.failure.kind in kinds for r in web)


def admit(state: State, actions: Sequence[Action], tools: Tools, parts: Sequence[str] = ()) -> list[Result | None]:
    """A refusal or None for each action. Admitted searches are counted here, before any of them starts.

    In deep research, `parts` has the part that asks for each action.
    """
    gate = Gate(state, tools.reader.is_internal)
    refusals: list[Result | None] = []
    opened: Counter[str] = Counter()
    for action, part in zip(actions, parts or [""] * len(actions), strict=True):
        withheld, unread = [], []
        if isinstance(action, Search) and action.in_library:
            refusal = refusal_in_library(action, state)
        elif isinstance(action, Search):
            action.excluded_sites = gate.without_private_sites(action.excluded_sites)
            refusal = _refuse_search(state, action, tools, part)
            if refusal is None and (withheld := gate.withheld(action)):
                detail = _DECLINED if were_declined(withheld, state.request) else _HELD
                refusal = Failure(kind="private", detail=detail.format(details=", ".join(withheld)))
            if refusal is None:
                state.count_search(action, part)
        elif opened[part] >= MAX_PAGES_PER_ROUND:
            refusal = Failure(kind="limit_reached", detail=f"at most {MAX_PAGES_PER_ROUND} pages are opened at once")
        else:
            refusal = _refuse_address(state, action.url)
            opened[part] += refusal is None
            if refusal and refusal is not _NOT_GIVEN and state.is_blocked(action.url):
                unread = [Unread(url=state.addresses[canonical_address(action.url)], reason=str(refusal))]
        refusals.append(Result(action=action, failure=refusal, withheld=withheld, unread=unread) if refusal else None)
    if not parts and not state.searches_left and any(refusal and refusal.hit_a_limit for refusal in refusals):
        state.end("search_limit")
    return refusals


def _refuse_address(state: State, url: str) -> Failure | None:
    if canonical_address(url) not in state.addresses:
        return _NOT_GIVEN
    if refusal := refusal_of(url, state.request):
        return refusal
    if any(canonical_address(url) == canonical_address(page.url) for page in state.material if page.url):
        return Failure(kind="not_allowed", detail=translatable("the material being checked is not evidence for itself"))
    return None


def is_repeat(state: State, search: Search) -> bool:
    return _fingerprint(str(search)) in map(_fingerprint, [*state.searched, *map(str, state.held)])


def first_result(state: State, search: Search) -> Result | None:
    """Of the search that this one repeats."""
    words = _fingerprint(str(search))
    return next((r for other, r in state.searches() if r.was_run and _fingerprint(str(other)) == words), None)


def _fingerprint(query: str) -> frozenset[str]:
    """Its words in any order and case, with its source and filters kept apart from them."""
    words = _QUALIFIER.sub(" ", query)
    return frozenset(word.casefold() for word in [*_QUALIFIER.findall(query), *(keywords(words) or words.split())])


def _refuse_search(state: State, search: Search, tools: Tools, part: str) -> Failure | None:
    if is_repeat(state, search):
        return Failure(kind="repeated", detail="already tried; use other words, another source or another site")
    if not state.searches_left or (part and not state.parts[part].searches_left):
        return Failure(kind="limit_reached", detail=translatable("no searches are left"))
    if isinstance(query := query_for(search, state), Failure):
        return query
    if not tools.sources.covers(query.source, state.request.only_domains):
        return off_the_list(state.request)
    for url in tools.sources.addresses_in(query):
        if refusal := refusal_of(url, state.request):
            return refusal
        if not _may_query(state, search.source, url):
            return _NOT_GIVEN
    return None


def _may_query(state: State, source: str, url: str) -> bool:
    if source != "feed":
        # A forum is sent the query's words, so a page must not be able to choose it.
        return host_of(url) in map(host_of, state.user_addresses)
    is_home_page = url.rstrip("/").partition("//")[2] == host_of(url)
    given = state.addresses.values()
    return url in given or (is_home_page and host_of(url) in map(host_of, given))
