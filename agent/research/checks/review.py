"""What stands between a draft and an accepted answer."""

from agent.evidence.confidence import assess
from agent.failure import GaveUp
from agent.llm.metering import Meter
from agent.research.acting import act
from agent.research.actions import Round, Search
from agent.research.checks.claims import Claim, claims_of, problem_with, tidy
from agent.research.checks.judge import judge
from agent.research.draft import Draft
from agent.research.limits import RELEVANT, is_repeat
from agent.research.messages import phrase
from agent.research.run import Nothing, Run
from agent.research.state import State
from agent.sources.query_shaping import other_kind_query
from agent.text.addresses import domain_of

MOST_STEERED_REDRAFTS = 3
CROSS_CHECK_PAGES = 5


class Review:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._cross_checked = False
        self._redrafts = 0
        self._upheld: dict[tuple[str, tuple[int, ...]], list[int]] = {}
        self._sent_back: Draft | None = None
        """The checked part of a draft that was sent back, in case no other comes."""

    async def consider(self, round_: Round, draft: Draft, steered: bool) -> Draft | None:
        """The draft with only what passed the checks, or None with the reason in the round's feedback."""
        state = self._run.state
        if steered and self._redrafts < MOST_STEERED_REDRAFTS:
            self._redrafts += 1
            round_.feedback.append("Not sent: the asker added something meanwhile. Take it into account.")
            return None
        draft = tidy(draft, state)
        if draft.status in ("unresearched", "clarify"):
            return draft
        if await self._cross_check(round_, draft):
            return None
        claims = await self._check(draft)
        if state.ending == "stopped":
            return None
        # A short answer that fails is just left out: the statements say it all.
        failed = [claim for claim in claims if claim.problem and not claim.is_short_answer]
        kept = _without_failures(draft, claims, state)
        is_hollow = draft.status != "not_found" and not claims and not draft.verdicts
        may_return = not draft.extractive and self._sent_back is None and state.ending != "time_limit"
        if not may_return or not (failed or is_hollow):
            return kept
        self._sent_back = kept
        round_.feedback += [f"Rejected: “{claim.text}”: {claim.problem}." for claim in failed]
        round_.feedback += ["Rejected: findings go in `statements`, with their passages."] * is_hollow
        round_.feedback.append("Mend these or leave them out, and send the whole answer again. This is the last try.")
        return None

    def settle_for_less(self, gave_up: GaveUp) -> Draft | None:
        """What passed of a draft that was sent back, if anything did, now that the model cannot mend it."""
        draft, state = self._sent_back, self._run.state
        if not draft or not (
            draft.statements or draft.cells or any(v.supporting or v.contradicting for v in draft.verdicts)
        ):
            return None
        if gave_up.cause == "cost_limit":
            state.ending = state.ending or "cost_limit"
        draft.notes.append(phrase("not_mended", state.question, detail=gave_up.detail))
        return draft

    async def _cross_check(self, round_: Round, draft: Draft) -> bool:
        """Looks for another kind of source when the key claim has one origin. True if the model should see more."""
        state = self._run.state
        has_room = not state.ending and state.searches_left and state.request.depth != "quick"
        is_about_given_pages = not state.usage.searches and bool(state.results)
        if self._cross_checked or draft.extractive or not has_room or state.in_folder or is_about_given_pages:
            return False
        if draft.status != "answered" or not draft.statements or draft.cells or draft.verdicts or self._sent_back:
            return False
        key = draft.statements[0]
        cited = [state.passage(number) for number in key.passages if state.holds_passage(number)]
        # The search that found the claim names its subject in the sources' language, which the question may not.
        finds = (
            r.action for r in state.results if isinstance(r.action, Search) and set(r.passages) & set(key.passages)
        )
        earlier = next(finds, None)
        question = earlier.goals[0] if earlier else key.text
        standing = assess(question, cited, state.today)
        if standing.origins != 1 or standing.settled:
            return False
        search = Search(
            query=other_kind_query(question, "", {p.rating.source_type for p in cited}),
            goals=[question],
            since=earlier.since if earlier else None,
            excluded_sites=sorted({domain_of(passage.url) for passage in cited} - {""}),
            pages=CROSS_CHECK_PAGES,
            passages=4,
            cross_check=True,
        )
        if is_repeat(state, search):
            return False
        self._cross_checked = True
        state.usage.steps += 1
        await act(self._run, round_, [search])
        bar = max(RELEVANT, min(passage.score for passage in cited) / 2)
        if found := any(state.passage(number).score >= bar for number in round_.results[-1].new_passages):
            round_.feedback.append(
                "Not sent yet: your first statement rests on one origin, so other sources were searched. "
                "Send the whole answer again, citing those that confirm or contradict it and ignoring the rest."
            )
        return found

    async def _check(self, draft: Draft) -> list[Claim]:
        run, state = self._run, self._run.state
        claims = claims_of(draft, state)
        for claim in claims:
            claim.problem = problem_with(claim, state)
        if draft.extractive:
            return claims
        doubtful = []
        for claim in claims:
            if claim.problem or any(state.passage(number).kind == "seen" for number in claim.passages):
                continue
            if (key := _key(claim)) in self._upheld:
                claim.passages[:] = self._upheld[key]
            else:
                doubtful.append((key, claim))
        if doubtful:

            async def announce(_: Meter) -> Nothing:
                await run.journal.show("checking")
                return Nothing()

            await run.step("checking", Nothing, announce)
            await judge(run, [claim for _, claim in doubtful])
        self._upheld |= {key: list(c.passages) for key, c in doubtful if not c.problem and not c.unverified}
        return claims


def _key(claim: Claim) -> tuple[str, tuple[int, ...]]:
    return f"{claim.expected} {claim.calculation} {claim.text}", tuple(claim.passages)


def _without_failures(draft: Draft, claims: list[Claim], state: State) -> Draft:
    for claim in claims:
        if claim.owner:
            claim.owner.unverified = claim.unverified
        # A verdict has no way to be shown as unverified, so it needs a judge's yes.
        if claim.problem or (claim.unverified and not claim.owner):
            claim.passages.clear()
    key = draft.statements[0] if draft.statements else None
    short_answer_failed = any(claim.is_short_answer and (claim.problem or claim.unverified) for claim in claims)
    if key is None or not key.passages or key.unverified or short_answer_failed:
        draft.short_answer = None
    if key and not key.passages:
        draft.confidence, draft.settled = None, None
        if not (draft.extractive or draft.cells or draft.verdicts or any(s.section for s in draft.statements)):
            # Side remarks are no answer, though their passages may still help the reader.
            draft.related = [number for statement in draft.statements for number in statement.passages]
            draft.status, draft.statements = "not_found", []
    sides = [statement for statement in draft.statements if statement.rival] or draft.statements[1:]
    if draft.status == "disputed" and not any(statement.passages for statement in sides):
        draft.status = "answered"
    draft.statements = [statement for statement in draft.statements if statement.passages]
    draft.cells = [cell for cell in draft.cells if cell.passages]
    dropped = sum(bool(claim.problem) and not claim.is_short_answer for claim in claims)
    draft.notes += [phrase("dropped", state.question, count=dropped)] if dropped and not draft.extractive else []
    return draft
