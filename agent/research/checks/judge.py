"""The judge: a second model, which says whether the cited evidence supports a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from pydantic import BaseModel, Field, create_model

from agent.evidence.entailment import Verdict
from agent.evidence.finder import EvidenceFinder
from agent.failure import GaveUp
from agent.host import Budget, NoSharedBudget
from agent.llm.chat import Json, Models, image_block, text_block
from agent.llm.metering import Meter, estimate_tokens
from agent.llm.names import is_claude, is_hosted
from agent.llm.prompts import as_data, render
from agent.llm.structured import ask_for
from agent.passage import Passage
from agent.report import question_of
from agent.research.active_run import ActiveRun
from agent.research.checks.by_code import problem_with
from agent.research.checks.claims import UNJUDGED, WORDING, Claim
from agent.research.checks.figures import evidence_text, worked
from agent.research.state import State
from agent.text import host_of, parse_date, unmatched_values

CLAIMS_AT_ONCE = 24
SHORT_HEADING = 40
AUTHORS_GIVEN = 6
GRACE_SECONDS = 10
"""For the local check once the time is up. What it does not reach is marked unverified."""


class Judgement(BaseModel):
    id: int
    backing: list[int] = Field(
        [],
        description="The n of all evidence that counts towards your verdict, even if it repeats another.",
        json_schema_extra={"maxItems": 12, "items": {"type": "integer", "minimum": 1, "maximum": 99}},
    )
    flaw: str = Field(
        "",
        description="What is missing or different, in a few words. Empty if nothing is.",
        json_schema_extra={"maxLength": 160},
    )
    verdict: Verdict


class Judgements(BaseModel):
    judgements: list[Judgement]


class _Verdicts(BaseModel):
    verdicts: list[Verdict]


class Case(NamedTuple):
    text: str
    evidence: Sequence[str]
    kind: str = ""
    place: str = ""


async def judge(run: ActiveRun, claims: list[Claim]) -> None:
    """Sets each claim's `problem`, or `unverified` when only the local model could be asked and it had doubts."""
    state = run.state
    # A weak judge strikes out right short answers too, so those are left to the second opinion.
    asked = [claim for claim in claims if run.trusts_judge or claim.role != "short_answer"]
    given = await ask_judge(run, "judge", [_case(claim, state) for claim in asked]) if asked else {}
    for number, claim in enumerate(asked, 1):
        if number in given:
            _apply(given[number], claim, state)
    left = [claim for number, claim in enumerate(asked, 1) if number not in given]
    for claim in left:
        _without_judge(claim)
    if (left := [claim for claim in left if claim.passages]) and state.ending != "stopped":
        await _judge_locally(run, left)
    for claim in claims:
        if not (run.trusts_judge or claim.problem or claim.passages):
            _without_judge(claim)


async def judge_pictures(run: ActiveRun, claims: list[Claim]) -> None:
    """A judge that sees images may strike out a misreading. What it passes is still no quote, and is marked as seen."""
    if not (claims and run.models and run.models.judge.sees_images):
        return
    images = {result.passages[0]: result.image for result in run.state.results if result.image}
    cited = dict.fromkeys(number for claim in claims for number in claim.passages)
    pictures = [block for n in cited for block in (text_block(f"Picture {n}:"), image_block(images[n]))]
    cases = [
        _case(claim, run.state)._replace(evidence=[f"Picture {n}, above" for n in claim.passages]) for claim in claims
    ]
    for number, judgement in (await ask_judge(run, "judge pictures", cases, pictures)).items():
        _apply(judgement, claims[number - 1], run.state)


async def ask_judge(
    run: ActiveRun, step: str, cases: Sequence[Case], pictures: Sequence[Json] = ()
) -> dict[int, Judgement]:
    """Cases are numbered from 1. One that the judge did not get to has no entry."""
    batches = list(_batches(cases, await _window(run)))
    asked = "" if run.state.claims else " ".join(run.state.asked[:-1])
    replies = await run.ask_models(
        step,
        _judgements([end - start for start, end in batches]),
        [_prompt(cases[start:end], asked, run.state.today) for start, end in batches],
        pictures=pictures,
    )
    return {
        start + judgement.id: judgement
        for (start, end), reply in zip(batches, replies, strict=True)
        for judgement in ([] if isinstance(reply, GaveUp) else reply.judgements)
        if 1 <= judgement.id <= end - start
    }


async def _window(run: ActiveRun) -> int:
    """An open model that judges may have a smaller context than the one that researches."""
    if not run.models or is_claude(run.models.judge.name) or is_hosted(run.models.judge.name):
        return run.state.window
    return await run.window_of(run.models.judge) or run.state.window


def _judgements(counts: list[int]) -> type[Judgements]:
    """Where the server enforces a schema, the judge can neither leave out the claims nor run on past them."""
    bounds: Json = {"minItems": min(counts), "maxItems": max(counts)}
    return create_model(
        "Judgements", __base__=Judgements, judgements=(list[Judgement], Field(json_schema_extra=bounds))
    )


def _batches(cases: Sequence[Case], window: int) -> Iterator[tuple[int, int]]:
    start, size = 0, 0.0
    for number, case in enumerate(cases):
        tokens = estimate_tokens([case.text, *case.evidence, case.place])
        if number > start and (number - start == CLAIMS_AT_ONCE or size + tokens > window / 2):
            yield start, number
            start, size = number, 0
        size += tokens
    yield start, len(cases)


async def check_claim(
    claim: str,
    evidence: str,
    finder: EvidenceFinder,
    models: Models | None,
    cost_limit: float,
    budget: Budget | None = None,
) -> Verdict:
    """One claim against one text, by the same layers as an answer's claims. Raises ModelError if the judge fails."""
    if models is None:
        return await finder.check(claim, evidence, may_be_page=True)
    prompt = _prompt([Case(claim, [evidence])])
    meter = Meter(budget or NoSharedBudget(), "check", cost_limit)
    reply = await ask_for(_judgements([1]), prompt, models.judge, meter)
    verdict = reply.judgements[0].verdict if reply.judgements else await finder.check(claim, evidence, may_be_page=True)
    if not models.judge_is_trusted and verdict != await finder.check(claim, evidence, may_be_page=True):
        return "unsupported"
    return "unsupported" if verdict == "supported" and unmatched_values(claim, [evidence]) else verdict


def _prompt(cases: Sequence[Case], asked: str = "", today: date | None = None) -> str:
    return render(__package__, "judge", claims=cases, asked=asked, today=today)


def _apply(judgement: Judgement, claim: Claim, state: State) -> None:
    if judgement.verdict != claim.expected:
        claim.problem = f"a second reader of the cited passages found it {judgement.verdict}"
        if claim.role in WORDING:
            claim.problem = (
                "it cites no passage, yet a second reader found a fact or advice in it that the findings lack"
            )
        elif claim.role == "assessment":
            claim.problem = "a second reader found that it does not follow from its grounds alone"
        claim.problem += f" ({as_data(judgement.flaw)})" if judgement.flaw else ""
        return
    # Citations that lend no support would count as sources that agree.
    backing = [number for n, number in enumerate(claim.passages, 1) if n in judgement.backing]
    if backing and not problem_with(replace(claim, passages=backing), state):
        claim.passages[:] = backing


def _without_judge(claim: Claim) -> None:
    """The local model cannot tell words that state nothing, so only those that the reader needs are kept."""
    claim.unverified = claim.role == "assessment"
    if claim.role in ("link", "title") or (claim.role == "heading" and len(claim.text) > SHORT_HEADING):
        claim.problem = UNJUDGED


async def local_verdicts(run: ActiveRun, cases: Sequence[Case]) -> list[Verdict]:
    """Empty if the time ran out."""

    async def check(_: Meter) -> _Verdicts:
        return _Verdicts(verdicts=[await run.tools.finder.check(c.text, "\n".join(c.evidence)) for c in cases])

    found = await run.step("entail", _Verdicts, check, max(run.seconds_left, GRACE_SECONDS))
    return found.verdicts if found else []


async def _judge_locally(run: ActiveRun, claims: list[Claim]) -> None:
    verdicts = await local_verdicts(run, [_case(claim, run.state) for claim in claims])
    for claim, verdict in zip_longest(claims, verdicts):
        # The local model misses many true claims, so it may flag one but not veto it.
        claim.unverified = verdict != claim.expected


def with_source(passage: Passage) -> str:
    """A claim may name the site or the authors as those who say it, and may call a preprint one."""
    facts = [host_of(passage.url), f"by {', '.join(passage.authors[:AUTHORS_GIVEN])}" * bool(passage.authors)]
    facts += [*passage.rating.labels, f"page {passage.page_number}" if passage.page_number else passage.place]
    source = "; ".join(filter(None, facts))
    return f"{evidence_text(passage)} (source: {source})" if source else evidence_text(passage)


def _arithmetic(claim: Claim) -> list[str]:
    sums = worked(list(dict.fromkeys(claim.calculations)))
    sums = [f"{one}, a {day:%A}" if (day := parse_date(one.rpartition("= ")[2])) else one for one in sums]
    return [f"Arithmetic checked by code: {'; '.join(sums)}"] if sums else []


def _case(claim: Claim, state: State) -> Case:
    if claim.role in WORDING:
        return Case(claim.text, [other.text for other in claim.sums_up], "wording")
    if claim.role == "assessment":
        return Case(claim.text, [*(ground.text for ground in claim.grounds), *_arithmetic(claim)], "assessment")
    evidence = [with_source(state.passage(number)) for number in claim.passages] + _arithmetic(claim)
    evidence += [f"Worked out elsewhere in the answer: {ground.text}" for ground in claim.grounds]
    if claim.role != "short_answer":
        return Case(claim.text, evidence, place=claim.place)
    earlier = state.request.history[-1] if state.request.history else None
    after = f" (a follow-up to: {question_of(earlier)})" if earlier else ""
    text = f"To the question “{state.question}”{after}, the evidence gives the answer, whole or in part: {claim.text}"
    return Case(text, evidence)
