"""Decides whether a draft becomes the answer.

Words that code cut from the passages need only the checks of code. Words that a model wrote also get a cross-check, a
judge, and one chance to be mended.
"""

from dataclasses import replace
from functools import partial

from agent.evidence.reliability import in_library
from agent.failure import GaveUp
from agent.research.active_run import ActiveRun
from agent.research.checks.by_code import check_by_code
from agent.research.checks.claims import UNJUDGED, WORDING, Claim, extracted_claims, written_claims
from agent.research.checks.cleaning import clean_extracted, clean_written
from agent.research.checks.cross_check import cross_check_search, rests_on_one_origin
from agent.research.checks.dropping import drop_failures, name_losses, topple
from agent.research.checks.judge import judge, judge_pictures
from agent.research.checks.other_side import unmentioned_conflicts
from agent.research.checks.second_opinion import second_opinion
from agent.research.draft import Draft
from agent.research.limits import RELEVANT
from agent.research.rounds import act, observe
from agent.research.state import State
from agent.text.messages import translate, translate_stored

MAX_STEERED_REDRAFTS = 3
EXTRACTED_CITATIONS = 8
_STEERED = "Not sent: the asker added something meanwhile. Take it into account."
_CROSS_CHECKED = (
    "Not sent yet: your first statement rests on one origin, so other sources were searched. "
    "Send the whole answer again, citing those that confirm or contradict it and ignoring the rest."
)


class Review:
    def __init__(self, run: ActiveRun) -> None:
        self._run, self._state = run, run.state
        self._redrafts = 0
        self._confirmed: dict[tuple[str, tuple[int, ...]], list[int]] = {}
        self._first_claims: list[Claim] = []
        self._sent_back: Draft | None = None
        """The checked part of a draft that was sent back, in case no other comes."""

    async def check(self, draft: Draft) -> Draft | None:
        """The draft with only what passed the checks, or None with the reason in the round's feedback."""
        state, feedback = self._state, self._state.rounds[-1].feedback
        if len(state.steering) > state.steering_seen and self._redrafts < MAX_STEERED_REDRAFTS:
            self._redrafts += 1
            feedback.append(_STEERED)
            return None
        draft = draft.model_copy(deep=True)
        return _check_extracted(draft, state) if draft.extractive else await self._check_written(draft, feedback)

    def partial_answer(self, gave_up: GaveUp) -> Draft | None:
        """What passed of a draft that was sent back, if anything did, now that the model cannot mend it."""
        draft = self._sent_back
        has_verdict = draft and any(verdict.supporting or verdict.contradicting for verdict in draft.verdicts)
        if not draft or not (draft.findings or has_verdict):
            return None
        if gave_up.cause == "cost_limit":
            self._state.end("cost_limit")
        draft.notes.append(
            translate("The model could not revise its answer ({detail}).", detail=translate_stored(gave_up.detail))
        )
        return draft

    async def _check_written(self, draft: Draft, feedback: list[str]) -> Draft | None:
        state = self._state
        clean_written(draft)
        if not draft.is_researched:
            return draft
        if not self._sent_back and await self._cross_check(draft):
            feedback.append(_CROSS_CHECKED)
            return None
        claims, remark = written_claims(draft), draft.remark
        is_empty = draft.status != "not_found" and not draft.verdicts and all(c.role in WORDING for c in claims)
        check_by_code(claims, state)
        await self._judge(claims)
        if not self._run.trusts_judge and state.ending != "stopped":
            await second_opinion(self._run, claims)
        topple(claims)
        await self._judge(_without_lost_findings(claims))
        if state.ending == "stopped":
            return None
        name_losses(draft, claims, self._first_claims, state)
        self._first_claims = [replace(claim, passages=list(claim.passages)) for claim in claims]
        drop_failures(draft, claims)
        failed = [claim for claim in claims if _must_be_mended(claim, remark)]
        if self._sent_back or state.ending == "time_limit":
            return draft
        conflicts = await unmentioned_conflicts(self._run, claims)
        if not (failed or is_empty or conflicts):
            return draft
        self._sent_back = draft
        feedback += [f"Rejected: “{claim.text}”: {claim.problem}." for claim in failed]
        feedback += ["Rejected: findings go in `statements`, with their passages."] * is_empty
        feedback += conflicts
        mend = "Mend these or leave them out, and send" if failed or is_empty else "Send"
        feedback.append(f"{mend} the whole answer again. This is the last try.")
        return None

    async def _cross_check(self, draft: Draft) -> bool:
        """Once in a run, for the first statement. True if it found passages that the model should see."""
        state, searches = self._state, self._state.searches()
        is_about_given_pages = not state.usage.searches and (
            state.retells or bool(state.results and not state.challenged)
        )
        if state.ending or not state.searches_left or is_about_given_pages or any(s.cross_check for s, _ in searches):
            return False
        if draft.status != "answered" or not draft.statements or not draft.is_plain or state.parts:
            return False
        key = draft.statements[0]
        cited = [state.passage(number) for number in key.passages if state.has_passage(number)]
        if any(map(in_library, cited)):  # The web was searched beside it, and its words are private.
            return False
        # The search that found the claim names its subject in the sources' language, which the question may not.
        earlier = next((search for search, result in searches if set(result.passages) & set(key.passages)), None)
        goal, since = (earlier.goals[0], earlier.since) if earlier else (key.text, None)
        if not rests_on_one_origin(state, goal, cited):
            return False
        if not (search := cross_check_search(state, goal, cited, since=since, pages=5, passages=4)):
            return False
        state.count_step()
        await observe(self._run, await act(self._run, [search]))
        least_score = max(RELEVANT, min(passage.score for passage in cited) / 2)
        return any(state.passage(number).score >= least_score for number in state.results[-1].new_passages)

    async def _judge(self, claims: list[Claim]) -> None:
        """Claims that were confirmed in an earlier draft are not judged again."""
        unjudged, seen = [], []
        for claim in (claim for claim in claims if not claim.problem):
            if self._state.any_picture(claim.passages):
                seen.append(claim)
                continue
            said = [claim.role, claim.expected, claim.place, claim.text, *claim.calculations]
            key = "\n".join([*said, *(ground.text for ground in claim.grounds + claim.sums_up)]), tuple(claim.passages)
            if key in self._confirmed:
                claim.passages[:] = self._confirmed[key]
            else:
                unjudged.append((key, claim))
        if unjudged:
            await self._run.notify("checking", partial(self._run.tracer.show, "checking"))
            await judge(self._run, [claim for _, claim in unjudged])
        await judge_pictures(self._run, seen)
        self._confirmed |= {key: list(c.passages) for key, c in unjudged if not c.problem and not c.unverified}


def _check_extracted(draft: Draft, state: State) -> Draft:
    clean_extracted(draft)
    if draft.is_researched:
        claims = extracted_claims(draft)
        check_by_code(claims, state, EXTRACTED_CITATIONS)
        drop_failures(draft, claims)
    return draft


def _without_lost_findings(claims: list[Claim]) -> list[Claim]:
    """Titles and lead-ins that may have passed on the strength of a finding which then failed."""
    doubtful = [claim for claim in claims if any(other.problem for other in claim.sums_up)]
    for claim in doubtful:
        claim.sums_up = [other for other in claim.sums_up if not other.problem]
    return doubtful


def _must_be_mended(claim: Claim, remark: str) -> bool:
    """The others are just left out: the answer says all without them."""
    matters = claim.text == remark or claim.role not in ("short_answer", "aside", "title")
    return matters and claim.problem not in ("", UNJUDGED)
