"""Sets a run up: its limits, what the thread already knows, and the pages that came with the question."""

import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from agent.document import Declared, Page
from agent.evidence.reliability import in_library
from agent.failure import Failure
from agent.intent.audit_questions import OF_FINDINGS, asked_of_audit, last_audit
from agent.intent.claims import MAX_CLAIMS, split_claims
from agent.intent.comparisons import requested_comparison
from agent.intent.list_items import latest_items, place_in
from agent.intent.local import RESEARCHED, read_locally
from agent.intent.situation import Situation, doubted_answer, last_answer
from agent.llm.chat import Chat
from agent.llm.metering import Meter
from agent.llm.names import is_claude, is_hosted
from agent.passage import QUOTABLE, Passage, Rating
from agent.report import CONTEXT, SOURCE_FIELDS, Evidence, Report, question_of
from agent.request import Comparison, Intent, Kind, Request
from agent.research.actions import OVERVIEW, Decision, Read
from agent.research.active_run import ActiveRun
from agent.research.compose.findings import findings_of
from agent.research.limits import limits_for
from agent.research.opening import reading_room
from agent.research.reuse import may_reuse
from agent.research.rounds import act, mark_origins, observe, reflect
from agent.research.state import State
from agent.text import addresses_in, without_addresses
from agent.text.library_files import LIBRARY
from agent.text.messages import translate

REPORTS_REUSED = 4
HOSTED_WINDOW, UNKNOWN_WINDOW = 120_000, 32_768
MAX_GIVEN_PAGES = 8
GIVEN_PAGE_PASSAGES = 10
LEAD_CHARACTERS = 1500
SHORT_MESSAGE = 300
"""Characters. Such a message with a link was forwarded for the sake of the link, so the link is read."""
OF_RESEARCH: tuple[Kind, ...] = (*RESEARCHED, "challenge", "rewrite", "recap", "table_change", "pleasantry")


class _Material(BaseModel):
    pages: list[Page]
    failures: list[str]


def with_intent(request: Request, has_model: bool) -> Request:
    """A caller that has not had the message read wants research, so it is read only for which kind of that."""
    if request.task != "question":
        return request.model_copy(update={"intent": None})
    intent, last = request.intent, last_answer(request.history, retold=False)
    if intent is None:
        names = [page.title for page in request.documents] + [picture.title for picture in request.pictures]
        situation = Situation(history=request.history, attachments=() if last else names)
        intent = read_locally(request.question, situation, OF_RESEARCH if last else (*RESEARCHED, "pleasantry"))
        if has_model:  # It reads the whole thread, and is bound by no guess.
            intent = intent.model_copy(update={"sure": False}) if intent.sure else Intent(kind="question")
    if not has_model and intent.kind in RESEARCHED and (audit := last_audit(request.history)):
        request, intent = _under_audit(request, intent, audit)
    depth = request.depth
    if last and intent.kind in ("challenge", "rewrite", "recap", "recall") and depth != "quick":
        depth = "deep" if intent.kind == "challenge" and last.sections and not has_model else "standard"
    return request.model_copy(update={"intent": intent, "depth": depth})


def _under_audit(request: Request, intent: Intent, audit: Report) -> tuple[Request, Intent]:
    """Rules cannot tell that a document is in doubt, so they would answer with the very claim that failed."""
    asked = asked_of_audit(request.question, audit)
    if asked in OF_FINDINGS:
        return request, Intent(kind="rewrite", action=asked)
    if asked == "document" or intent.action == "summary":
        return request, intent
    audited = {report.document.url for report in request.history if report.document}
    others = [page for page in request.documents if page.url not in audited]
    return request.model_copy(update={"documents": others}), intent


def audit_taken_up(request: Request) -> Report | None:
    """The audit that a request continues or, by its intent, doubts."""
    is_doubted = request.task == "question" and request.intent and request.intent.kind == "challenge"
    last = request.history[-1:] if request.task == "continue" else [doubted_answer(request.history)] * bool(is_doubted)
    return next((report for report in last if report and report.document), None)


def initial_state(request: Request, now: datetime, in_folder: bool) -> State:
    last = request.history[-1] if request.history else None
    state = State(
        request=request,
        question=request.question.strip(),
        question_is_private=request.question_is_private,
        limits=limits_for(request),
        now=now.astimezone(ZoneInfo(request.timezone)),
        in_folder=in_folder,
    )
    if request.task == "continue" and last:
        state.question = question_of(last)
        state.question_is_private = last.private
        if all(may_reuse(row, state) for row in last.evidence):  # what was lost must be searched for again
            state.searched = list(last.searched)
        state.claims = _claims_to_research(last)
    elif doubted := state.challenged:
        state.question = question_of(doubted)
        state.question_is_private = doubted.private
        state.claims = _claims_to_research(doubted) or _stories_doubted(request.question, doubted)
        if table := doubted.matrix:
            state.comparison = Comparison(subjects=table.subjects, aspects=table.aspects)
        state.request = request.model_copy(update={"fresh": True})
    elif request.task == "fact_check":
        claims = request.claims or split_claims(request.question, most=None)
        state.claims = claims[:MAX_CLAIMS]
        if len(claims) > MAX_CLAIMS:
            state.add_note(
                translate(
                    "Only the first {most} of the {count} claims were checked.", most=MAX_CLAIMS, count=len(claims)
                )
            )
    if request.task not in ("fact_check", "audit") and not (state.challenged or state.retells):
        state.comparison = requested_comparison(request)
    for report in request.history[-REPORTS_REUSED:]:
        for row in report.evidence:
            _add_earlier_evidence(state, row)
    said = [request.question, *request.discussion, *(report.question for report in request.history)]
    state.add_user_addresses(*(url for text in said for url in addresses_in(text)))
    return state


def _claims_to_research(report: Report) -> list[str]:
    """An audit's never go to a search engine."""
    return [] if report.document else [checked.claim for checked in report.claims]


def _stories_doubted(message: str, doubted: Report) -> list[str]:
    """A digest or a recall cannot be asked again, so its headlines or findings are checked as claims."""
    stories = {number: story.name for number, story in latest_items([doubted]).items()} if doubted.posted_on else {}
    if doubted.purpose == "recall" and doubted.from_audits == "none":  # Otherwise its subject is researched.
        stories = dict(enumerate((one.text for one in findings_of(doubted, lambda _: True) if one.rows), 1))
    meant = (place := place_in(message)) and place.among(stories)
    return [meant] if meant else list(stories.values())[:MAX_CLAIMS]


async def prepare_for_model(run: ActiveRun, chat: Chat) -> None:
    """A model may cite all of the thread's evidence, and its context may be small."""
    state = run.state
    for report in state.request.history[:-REPORTS_REUSED]:
        for row in report.evidence:
            _add_earlier_evidence(state, row)
    state.add_addresses(*(picture.url for picture in state.request.pictures))
    if not is_claude(chat.name):
        window = await run.window_of(chat) or (HOSTED_WINDOW if is_hosted(chat.name) else UNKNOWN_WINDOW)
        state.window = min(state.window, window)


async def read_given_pages(run: ActiveRun, for_model: bool) -> None:
    state = run.state
    documents = state.request.documents
    if state.passages:
        await mark_origins(run)  # each earlier report numbered its own
    if state.request.task == "fact_check" or state.claims:
        await _read_material(run)
        return
    state.add_documents(documents)
    forwarded = [url for page in documents if len(page.text) <= SHORT_MESSAGE for url in addresses_in(page.text)]
    state.add_addresses(*forwarded)
    linked = addresses_in(f"{state.request.question if state.challenged else ''} {state.question}")
    urls = list(dict.fromkeys([*(page.url for page in documents), *linked, *forwarded]))
    if not urls or (state.retells and not for_model):
        return
    goal = OVERVIEW if state.intent.action == "summary" else without_addresses(state.question)
    chosen, room = urls[:MAX_GIVEN_PAGES], 0
    if for_model and run.models:
        room = reading_room(len(chosen), state.window, run.models.main.prices, state.limits.cost_usd)
    actions = [Read(url=url, goals=[goal], passages=GIVEN_PAGE_PASSAGES, room=room) for url in chosen]
    if len(urls) > MAX_GIVEN_PAGES:
        state.add_note(
            translate(
                "Only the first {most} of the {count} links and files were read.", most=MAX_GIVEN_PAGES, count=len(urls)
            )
        )
    state.add_round(Decision(thought=translate("Read what came with the question.")))
    await observe(run, await act(run, actions))
    await reflect(run)


async def _read_material(run: ActiveRun) -> None:
    state = run.state
    urls = addresses_in(state.question)[:MAX_GIVEN_PAGES]

    async def read(_: Meter) -> _Material:
        pages = await asyncio.gather(*(run.tools.read_material(url, state) for url in urls))
        return _Material(
            pages=[page for page in pages if isinstance(page, Page)],
            failures=[f"{url} ({page})" for url, page in zip(urls, pages, strict=True) if isinstance(page, Failure)],
        )

    linked = await run.step("material", _Material, read, run.seconds_left) if urls else None
    pages = [*state.request.documents, *(linked.pages if linked else [])]
    claims = state.claims
    if not claims:
        if claims := split_claims("\n".join(page.text[:LEAD_CHARACTERS] for page in pages)):
            state.add_note(translate("Only the claims at the start of the material were checked."))
        for failure in linked.failures if linked else []:
            state.add_note(translate("Could not read {failure}.", failure=failure))
    state.set_material([Page(url="", text=state.question), *(Page(url=url, text="") for url in urls), *pages], claims)


def _add_earlier_evidence(state: State, row: Evidence) -> None:
    is_computed = row.kind == "derived" and row.rows
    if not (row.kind in QUOTABLE or is_computed) or not may_reuse(row, state):
        return
    if state.challenged:  # Its page must be read again, as that may no longer say so.
        state.add_addresses(row.url)
        return
    page = state.earlier_excerpts.setdefault(
        row.url, Page(text="", **row.model_dump(include={"url", "title", "published", "authors", "private"}))
    )
    page.declared = Declared(doi=row.doi, journal=row.journal, modified=row.modified)
    page.labels = [LIBRARY] * in_library(row)
    if row.quote not in page.text:
        page.text += f"{row.before}{row.quote}{row.after}\n"
    state.add_addresses(row.url)
    rating = Rating(
        source_type=row.source_type,
        reliability=row.reliability,
        reason=row.reliability_reason,
        labels=[label for label in row.labels if label not in ("old", CONTEXT)],
    )
    start, fields = page.text.find(row.quote), {name: getattr(row, name) for name in SOURCE_FIELDS}
    number = state.add_passage(Passage(text=row.quote, start=start, rating=rating, origin=row.origin, **fields))
    if row.code:
        state.earlier_code[number] = row.code
