"""Answers "What did we already find out about …?" from the channel's reports. It searches no web."""

import asyncio

from pydantic import BaseModel

from agent.host import Host, StepRecord
from agent.inference.downloads import ModelUnavailable
from agent.memory.ages import day_in
from agent.memory.choosing import Chosen, choose, latest_of_each_question, usable
from agent.memory.index_terms import in_question, index_terms
from agent.memory.listing import Excerpt, excerpt_of, listed, with_origins
from agent.memory.source import Memory, answers_like
from agent.memory.subject import Subject, subject_of, uncommon_words, with_known_names
from agent.report import Report, cited_evidence, question_of
from agent.request import Intent, Request
from agent.research.compose.retelling import take_least_confidence
from agent.research.privacy.reports import is_kept_from_model
from agent.researcher import Researcher
from agent.text import shortened
from agent.text.messages import current_language, translate, translate_count

REPORTS_WEIGHED, REPORTS_SHOWN = 60, 6
ANSWERS_COMPARED = 20
LONGEST_SUBJECT = 120


class _Recalled(BaseModel):
    subject: str = ""
    excerpts: list[Excerpt] = []
    notes: list[str] = []
    failure: str = ""


async def recall(researcher: Researcher, request: Request, memory: Memory, host: Host, may_send_files: bool) -> Report:
    """Without `may_send_files`, a finding that was kept from the model keeps it out of the recall."""

    async def look_up() -> str:
        try:
            return (await _look_up(researcher, request, memory, host)).model_dump_json()
        except ModelUnavailable as error:
            return _Recalled(failure=str(error)).model_dump_json()

    (saved,) = await host.steps.run("recall", [look_up])
    found = _Recalled.model_validate_json(saved)
    report = _shown(found, request)
    stays_here = report.kept_from_model and not may_send_files
    # The latest findings are on many subjects, and a list serves them better than prose.
    if found.excerpts and found.subject and researcher.has_model and not (request.local_only or stays_here):
        report = await _written(report, found.excerpts, researcher, request, host)
    report.evidence = with_origins(report.evidence, found.excerpts)
    return report


async def _look_up(researcher: Researcher, request: Request, memory: Memory, host: Host) -> _Recalled:
    async def search(subject: Subject) -> tuple[Subject, list[Chosen]]:
        found = usable(await memory.search(subject.query(), REPORTS_WEIGHED), request, researcher.reader.is_internal)
        subject = with_known_names(subject, [question_of(one.report) for one in found])
        chosen = await choose(found, subject, request, researcher.finder)
        return subject, await _still_standing(chosen, researcher, request, memory)

    now, chosen = host.clock(), list[Chosen]()
    subject = await _subject(request, request.intent.about if request.intent else "")
    if not subject.text and (guess := await _asked_about_before(request.question, memory)):
        guessed, chosen = await search(await _subject(request, guess))
        subject = guessed if chosen else subject
    if not chosen:
        subject, chosen = await search(subject)
    shown, today = chosen[:REPORTS_SHOWN], day_in(request.timezone, now)
    notes = [
        translate("Nothing that I have kept on this mentions “{name}”.", name=name)
        for name in subject.names
        if chosen and not any(name in subject.names_in(one.words) for one in chosen)
    ]
    if subject.text and (more := len(chosen) - len(shown)):
        notes.append(
            translate_count(
                more,
                "At least {count:,} more answer bears on this. Narrow the subject to see it.",
                "At least {count:,} more answers bear on this. Narrow the subject to see them.",
            )
        )
    excerpts = [excerpt_of(one, subject, today, request.timezone, len(shown)) for one in shown]
    step = StepRecord(
        number=1,
        thought=translate("Look through what was found out here before."),
        observations=[excerpt.earlier.line for excerpt in excerpts],
        started_at=now,
        seconds=(host.clock() - now).total_seconds(),
    )
    await host.observer.record(step)
    return _Recalled(subject=shortened(subject.text, LONGEST_SUBJECT), excerpts=excerpts, notes=notes)


async def _still_standing(
    chosen: list[Chosen], researcher: Researcher, request: Request, memory: Memory
) -> list[Chosen]:
    """A later answer to the same question, or a withdrawal, need not hold the words that found the first."""
    standing: list[Chosen] = []
    for place, one in enumerate(chosen):
        if len(standing) > REPORTS_SHOWN:  # The rest are only counted.
            return standing + chosen[place:]
        report = one.source.report
        alike = await answers_like(question_of(report), report.language, memory, ANSWERS_COMPARED)
        withdrawals = [other for other in alike if other.report.status == "not_found"]
        rivals = [one.source, *withdrawals, *usable(alike, request, researcher.reader.is_internal)]
        if any(latest.run_id == one.source.run_id for latest in latest_of_each_question(rivals)):
            standing.append(one)
    return standing


async def _subject(request: Request, about: str) -> Subject:
    return await asyncio.to_thread(subject_of, request.question, about, request.history, current_language())


async def _asked_about_before(message: str, memory: Memory) -> str:
    """Those of its uncommon words that an earlier question has."""
    language, known = current_language(), list[str]()
    for word in await asyncio.to_thread(uncommon_words, message, language):
        if await memory.search(dict.fromkeys(map(in_question, index_terms(word, language)), 1.0), 1):
            known.append(word)
    return " ".join(known)


def _shown(found: _Recalled, request: Request) -> Report:
    subject, reports = found.subject, [excerpt.report for excerpt in found.excerpts]
    report = Report(
        id=request.id,
        question=request.question,
        standalone_question=translate("Tell me about {subject}", subject=subject) if subject else "",
        status="not_found",
        answer="",
        stop_reason="no_research_needed",
        purpose="recall",
        language=current_language(),
        question_is_private=request.question_is_private,
        private=any(one.private for one in [*reports, *request.history]),
        kept_from_model=any(map(is_kept_from_model, reports)),
        from_internal_document=any(one.from_internal_document for one in reports),
    )
    if found.failure:
        report.status, report.answer, report.stop_reason = "failed", found.failure, "error"
    elif not reports and subject:
        report.answer = translate("I have kept nothing about “{subject}” from earlier research here.", subject=subject)
    elif not reports:
        report.answer = translate("I have kept no earlier findings here. Ask me a question, and I will research it.")
    else:
        report.status, report.earlier = "answered", [excerpt.earlier for excerpt in found.excerpts]
        report.title = (
            translate("Found out earlier: {subject}", subject=subject) if subject else translate("The latest findings")
        )
        report.answer, report.evidence = listed(found.excerpts)
        take_least_confidence(report, reports)
        report.notes = [translate("This is what the sources said then. I have not read them again."), *found.notes]
    return report


async def _written(
    shown: Report, excerpts: list[Excerpt], researcher: Researcher, request: Request, host: Host
) -> Report:
    """By the model, from the same quotes and under the usual checks. If it gives no answer, the list stands."""
    history = [excerpt.report for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.at)]
    only_these = {"history": history, "documents": [], "pictures": [], "discussion": [], "as_of": None}
    asked = request.model_copy(update=only_these | {"intent": Intent(kind="recall"), "language": shown.language})
    written = await researcher.research(asked, host)
    if written.reasoner == "local" or written.status not in ("answered", "disputed"):
        return shown.model_copy(update={"usage": written.usage, "notes": [*shown.notes, *written.notes]})
    quoted = {(row.url, row.quote) for row in cited_evidence(written)}
    cited = [one for one in history if any((row.url, row.quote) in quoted for row in one.evidence)]
    kept = ("question", "standalone_question", "purpose", "earlier", "stop_reason", "private")
    marks = ("kept_from_model", "from_internal_document", "from_audits")
    report = written.model_copy(update={name: getattr(shown, name) for name in (*kept, *marks)})
    report.notes = [*shown.notes, *written.notes]
    take_least_confidence(report, cited or history)  # Two answers that agree are no surer than either was.
    return report
