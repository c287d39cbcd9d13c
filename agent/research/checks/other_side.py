"""A model may settle for the newer of two sources. Where the team's library and the web differ, it must give both."""

from agent.evidence.ranking import in_context
from agent.evidence.reliability import CREDIBLE, in_library
from agent.passage import QUOTABLE
from agent.research.active_run import ActiveRun
from agent.research.checks.claims import Claim
from agent.research.checks.judge import Case, ask_judge, with_source
from agent.research.state import State
from agent.text import term_overlap

MOST_CLAIMS, PASSAGES_EACH = 24, 2
LEAST_SHARED = 0.3


async def unmentioned_conflicts(run: ActiveRun, claims: list[Claim]) -> list[str]:
    """Feedback for the model, on each finding that an uncited passage of the other side contradicts."""
    state = run.state
    if state.retells or state.ending in ("stopped", "time_limit") or not any(map(in_library, state.passages)):
        return []
    cited = {number for claim in claims for number in claim.passages}
    sound = [claim for claim in claims if claim.role in ("finding", "verdict") and not claim.problem]
    pairs = [
        (claim, number)
        for claim in sound[:MOST_CLAIMS]
        if claim.expected == "supported"
        for number in _other_side(claim, cited, state)
    ]
    cases = [Case(claim.text, [with_source(state.passage(number))], place=claim.place) for claim, number in pairs]
    judged = await ask_judge(run, "other side", cases) if cases else {}
    return [
        f"Not sent yet: passage {number} ({'team library' if in_library(state.passage(number)) else 'web'}) seems to "
        f"contradict “{claim.text}”. If it is about the same thing, give both sides, even if one is older."
        for place, (claim, number) in enumerate(pairs, 1)
        if place in judged and judged[place].verdict == "refuted"
    ]


def _other_side(claim: Claim, cited: set[int], state: State) -> list[int]:
    """Its passages that share most with the claim. None, if the answer cites the closest of them anywhere."""
    sides = {in_library(state.passage(number)) for number in claim.passages}
    others = [
        (term_overlap(claim.text, in_context(passage)), passage)
        for passage in state.passages
        if in_library(passage) not in sides and passage.kind in QUOTABLE and passage.rating.reliability >= CREDIBLE
    ]
    others.sort(key=lambda one: (-one[0], -one[1].score))
    closest = [passage.number for shared, passage in others[:PASSAGES_EACH] if shared >= LEAST_SHARED]
    return [] if not closest or closest[0] in cited else [number for number in closest if number not in cited]
