"""The way in: takes a document's claims through their sources. Deterministic outside its steps, like any run."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from pydantic import BaseModel

from agent.audit.checking import Checker, Outcome, without_address
from agent.audit.claim import Claim
from agent.audit.claims import claims_in
from agent.audit.findings import Findings
from agent.audit.judgement import Checked
from agent.audit.model_judge import Facts, ModelJudge, facts_prompt
from agent.audit.reporting import audit_report, failed_audit
from agent.document import Page
from agent.failure import Failure, GaveUp
from agent.host import Host, Progress, StepRecord
from agent.inference.downloads import ModelUnavailable
from agent.llm.metering import Meter
from agent.llm.names import is_claude, is_hosted
from agent.reading.guard import INTERNAL_RULE
from agent.report import Report
from agent.request import MAX_QUESTION, Request
from agent.research.active_run import ActiveRun
from agent.research.allowed_sites import allowed_part, refusal_of
from agent.research.privacy.reports import quotes_internal
from agent.research.start import audit_taken_up, with_intent
from agent.researcher import Researcher
from agent.text.labels import FINDINGS
from agent.text.messages import in_language, translate, translate_stored

MAX_CLAIMS, MAX_SOURCES, MAX_CHARACTERS = 200, 400, 400_000
CLAIMS_A_REQUEST, CLAIMS_A_ROUND, SORTED_AT_ONCE = 8, 16, 100
ROUNDS_AHEAD = 2
LEAST_ROOM, MOST_ROOM, OPEN_MODELS_ROOM = 5000, 80_000, 12_000
"""Bytes of sources in one request to the model."""
BYTES_A_TOKEN, SHARE_OF_MONEY = 3, 0.4


class Refused(Exception):
    """Why a document cannot be audited, in words for whoever asked."""


class _Read(BaseModel):
    page: Page | None = None
    failure: Failure | None = None


async def audit_document(researcher: Researcher, request: Request, host: Host | None = None) -> Report:
    """Of the request's first document, or else of the address that is its question. It has deep research's limits.

    With the task `continue`, it takes up the audit that the request's history ends with. A challenge to an audit
    redoes it.
    """
    earlier = _earlier_audit(request)
    with in_language(language := request.language or (earlier.language if earlier else "en")):
        if earlier:
            own = {"question": earlier.question, "question_is_private": earlier.question_is_private}
            request = request.model_copy(update=own)
        run = await start_audit(researcher, request, host or Host())
        try:
            if earlier and not request.reads_internal_hosts and quotes_internal(earlier, researcher.reader.is_internal):
                raise Refused(translate("I cannot take that answer further: {rule}.", rule=translate(INTERNAL_RULE)))
            report = await _audit(run, earlier, resumes=request.task == "continue")
        except (Refused, ModelUnavailable) as why:
            report = failed_audit(run.state, str(why))
    return report.model_copy(update={"language": language})


async def _audit(run: ActiveRun, earlier: Report | None, resumes: bool) -> Report:
    document = (earlier and earlier.document) or await read_document(run, run.state.question)
    findings = Findings(await claims_of(run, document, earlier))
    if earlier and resumes:
        findings.take_over(earlier, run.state)
    await check_claims(run, findings, Checker(run, document.addresses, model_judge(run, findings)))
    return await audit_report(run, document, findings)


def is_audit(request: Request) -> bool:
    return request.task == "audit" or _earlier_audit(request) is not None


def _earlier_audit(request: Request) -> Report | None:
    """The one that is continued or doubted. Researching its claims instead would send them to a search engine."""
    if len(request.question) > MAX_QUESTION or not any(report.document for report in request.history):
        return None
    # Not every way in has had the message read.
    return audit_taken_up(with_intent(request, has_model=False))


async def start_audit(researcher: Researcher, request: Request, host: Host) -> ActiveRun:
    researcher.reader.prepare()
    return await researcher.start_run(
        request.model_copy(update={"task": "audit", "depth": "deep", "history": []}), host
    )


async def read_document(run: ActiveRun, url: str) -> Page:
    """Raises Refused."""
    request = run.state.request
    if request.documents:
        return _kept(request.documents[0].model_copy(update={"private": True}))

    async def read(_: Meter) -> _Read:
        await run.host.observer.show(Progress(phase="reading", reading=[url]))
        page = refusal_of(url, request) or await run.tools.reader.read(url, fresh=True, whole=True)
        page = allowed_part(page, request) if isinstance(page, Page) else page
        return _Read(page=_kept(page)) if isinstance(page, Page) else _Read(failure=page)

    found = await run.step("document", _Read, read, run.seconds_left)
    if found is None:
        raise Refused(translate("The audit ended before the document was read."))
    if found.page is None:
        raise Refused(
            translate("I could not read the document ({reason}).", reason=translate_stored(str(found.failure)))
        )
    return found.page


def _kept(page: Page) -> Page:
    return page.model_copy(update={"left_out": [], "borderline": [], "links": []})


async def claims_of(run: ActiveRun, document: Page, earlier: Report | None = None) -> list[Claim]:
    """Those to check. Raises Refused."""
    if len(document.text) > MAX_CHARACTERS:
        raise Refused(
            translate(
                "The document has {count:,} characters, and an audit takes up to {most:,}. Please split it.",
                count=len(document.text),
                most=MAX_CHARACTERS,
            )
        )
    statements = await asyncio.to_thread(claims_in, document)
    if earlier:
        listed = {claim.span for claim in earlier.claims}
        return [one for one in statements if (one.start, one.end) in listed]
    _check_size([one for one in statements if one.is_fact])
    if run.models and run.trusts_judge:
        await _sort_with_model(run, statements)
    claims = [one for one in statements if one.is_fact]
    _check_size(claims)
    if not claims:
        raise Refused(translate("I found no statement of fact in it."))
    return claims


def _check_size(claims: list[Claim]) -> None:
    if len(claims) > MAX_CLAIMS:
        raise Refused(
            translate(
                "The document has {count:,} claims, and an audit takes up to {most}. Please split it.",
                count=len(claims),
                most=MAX_CLAIMS,
            )
        )
    if (count := len({url for claim in claims for url in claim.sources})) > MAX_SOURCES:
        raise Refused(
            translate(
                "The document cites {count:,} sources, and an audit takes up to {most}. Please split it.",
                count=count,
                most=MAX_SOURCES,
            )
        )


async def _sort_with_model(run: ActiveRun, statements: list[Claim]) -> None:
    """Where it gives no reply, the local classifier's choice stands. Cited ones are sorted as they are judged."""
    uncited = [one for one in statements if not one.cites]
    for statement in statements:
        statement.is_fact |= bool(statement.urls)
    batches = [uncited[start : start + SORTED_AT_ONCE] for start in range(0, len(uncited), SORTED_AT_ONCE)]
    replies = await run.ask_models("facts", Facts, list(map(facts_prompt, batches))) if batches else []
    for batch, reply in zip(batches, replies, strict=True):
        for number, statement in enumerate(batch, 1):
            statement.is_fact = statement.is_fact if isinstance(reply, GaveUp) else number in reply.facts


async def check_claims(run: ActiveRun, findings: Findings, checker: Checker) -> None:
    """Those that have no finding yet, a round at a time, until a stop or the time limit."""
    for claim in findings.open:
        if not claim.sources:
            findings.add(claim, without_address(claim))
    rounds = list(_rounds(findings.open))
    try:
        for number, groups in enumerate(rounds):
            ahead = [
                url for each in rounds[number : number + ROUNDS_AHEAD] for group in each for url in group[0].sources
            ]
            checker.keep_only(ahead)
            await _check_round(run, checker, groups, findings, ahead, number + 1)
            if run.state.ending:
                break
    finally:
        checker.keep_only([])
    await asyncio.to_thread(findings.set_against_each_other)


async def _check_round(
    run: ActiveRun, checker: Checker, groups: list[list[Claim]], findings: Findings, ahead: list[str], number: int
) -> None:
    state, urls = run.state, list(dict.fromkeys(url for group in groups for url in group[0].sources))
    began, before = state.now, state.usage.model_copy()
    progress = Progress(phase="auditing", reading=urls, pages_read=len(findings.sources), claims=findings.progress)

    async def check(group: list[Claim], meter: Meter) -> Outcome:
        checker.read_ahead(ahead)
        if group is groups[0]:
            await run.host.observer.show(progress)
        return await checker.check(group, meter)

    outcomes = await run.parallel("claims", Outcome, [partial(check, group) for group in groups], run.seconds_left)
    done: list[tuple[Claim, Checked]] = []
    for group, outcome in zip(groups, outcomes, strict=True):
        if outcome:
            findings.add_outcome(group, outcome)
            done += zip(group, outcome.claims, strict=True)
    state.usage.steps, state.usage.pages = number, len(findings.sources)
    record = StepRecord(
        number=number,
        actions=[f"{translate('read')} “{url}”" for url in urls],
        observations=[f"“{claim.text}”: {translate(FINDINGS[one.finding])}" for claim, one in done if one.finding],
        started_at=began,
        seconds=round(state.usage.seconds - before.seconds, 3),
        cost_usd=round(state.usage.cost_usd - before.cost_usd, 6),
    )
    await run.notify("trace", lambda: run.host.observer.record(record))


def _rounds(claims: Sequence[Claim]) -> Iterator[list[list[Claim]]]:
    """Claims with the same sources go together, so that a model reads each page as seldom as may be."""
    by_sources: dict[tuple[str, ...], list[Claim]] = {}
    for claim in claims:
        by_sources.setdefault(tuple(claim.sources), []).append(claim)
    groups: list[list[Claim]] = []
    for alike in by_sources.values():
        for start in range(0, len(alike), CLAIMS_A_REQUEST):
            groups.append(alike[start : start + CLAIMS_A_REQUEST])
            if sum(map(len, groups)) >= CLAIMS_A_ROUND or 2 * len(groups) >= CLAIMS_A_ROUND:
                yield groups
                groups = []
    yield from [groups] * bool(groups)


def model_judge(run: ActiveRun, findings: Findings) -> ModelJudge | None:
    """With as much room for sources as the cost limit leaves each request."""
    if not run.models:
        return None
    requests = sum(map(len, _rounds([claim for claim in findings.open if claim.sources])))
    chat, dollars = run.models.judge, run.state.limits.cost_usd * SHARE_OF_MONEY / max(1, requests)
    room = dollars * 1e6 / chat.prices.input * BYTES_A_TOKEN if chat.prices.input else MOST_ROOM
    most = MOST_ROOM if is_claude(chat.name) or is_hosted(chat.name) else OPEN_MODELS_ROOM
    return ModelJudge(chat, run.tools.finder, run.state.today, int(max(LEAST_ROOM, min(room, most))))
