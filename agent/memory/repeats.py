"""Points from fresh research to the channel's earlier answer to the same question, and says what has changed."""

import asyncio
from datetime import date

import structlog

from agent.digests.corrections import differs
from agent.evidence.finder import EvidenceFinder
from agent.host import Host
from agent.inference.downloads import ModelUnavailable
from agent.memory.ages import age, day_in
from agent.memory.choosing import allowed_in, given_files, usable
from agent.memory.same_question import is_same_question
from agent.memory.source import Memory, Remembered, answers_like
from agent.report import EarlierAnswer, Evidence, Report, question_of
from agent.request import Request
from agent.research.cells import cell_key
from agent.research.compose.findings import findings_of
from agent.researcher import Researcher
from agent.text import (
    letters_and_digits,
    one_line,
    quantities_in,
    shortened,
    terms,
    unmatched_values,
    with_periods_named,
)
from agent.text.labels import yes_or_no
from agent.text.messages import current_language, translate

log = structlog.get_logger()

QUESTIONS_COMPARED = 8
MOST_SECONDS = 30
CHANGES_SHOWN, LONGEST_ANSWER = 4, 200


async def with_earlier_answer(
    report: Report, researcher: Researcher, request: Request, memory: Memory, host: Host
) -> Report:
    """Only `earlier` is added: research never sees what is stored, so that it cannot take it for a source."""
    is_own_material = request.documents or request.pictures or request.as_of
    is_asked = request.task == "question" and report.purpose == "research" and report.status != "unresearched"
    if is_own_material or not is_asked or report.stop_reason in ("stopped", "needs_permission"):
        return report

    async def compare() -> str:
        today = day_in(request.timezone, host.clock())
        try:
            async with asyncio.timeout(MOST_SECONDS):
                if not (before := await _asked_before(question_of(report), today, researcher, request, memory)):
                    return "null"
                day = day_in(request.timezone, before.at)
                line = await _what_changed(researcher.finder, report, before.report, age(day, today))
        except (ModelUnavailable, TimeoutError) as error:
            # The answer itself is ready, and may have needed none of the models that this waits for.
            log.warning("earlier_answers_not_compared", reason=repr(error))
            return "null"
        return EarlierAnswer(run_id=before.run_id, link=before.link, day=day, line=line).model_dump_json()

    (saved,) = await host.steps.run("repeat", [compare])
    return (
        report if saved == "null" else report.model_copy(update={"earlier": [EarlierAnswer.model_validate_json(saved)]})
    )


async def _asked_before(
    question: str, today: date, researcher: Researcher, request: Request, memory: Memory
) -> Remembered | None:
    """The latest answer to it in another thread."""
    found = await answers_like(question, current_language(), memory, QUESTIONS_COMPARED)
    in_history = {report.id for report in request.history}
    for one in sorted(usable(found, request, researcher.reader.is_internal), key=lambda one: one.at, reverse=True):
        before = one.report
        is_digest = one.from_watch and not (before.short_answer or before.matrix)
        if is_digest or before.claims or given_files(before):
            continue
        # "Last year" was another year then.
        asked = with_periods_named(question_of(before), day_in(request.timezone, one.at))
        if await is_same_question(researcher.finder, with_periods_named(question, today), asked):
            is_at_hand = one.in_this_thread or one.run_id in in_history
            is_allowed = all(map(allowed_in(before, request), _cited_rows(before)))
            return one if before.status != "not_found" and is_allowed and not is_at_hand else None
    return None


def _cited_rows(report: Report) -> list[Evidence]:
    return [row for finding in findings_of(report, lambda _: True) for row in finding.rows]


async def _what_changed(finder: EvidenceFinder, now: Report, before: Report, when: str) -> str:
    then, asked = _gist(before), translate("Asked here {when}.", when=when)
    if now.matrix and before.matrix and now.status == "answered":
        return f"{asked} {await _changed_cells(finder, now, before)}".strip()
    if now.status == before.status == "answered" and (old := before.short_answer) and (new := now.short_answer):
        if await _differs(finder, question_of(now), old, new):
            return (
                f"{asked} {translate('Then: {then}. Now: {now}.', then=then.rstrip('.'), now=_gist(now).rstrip('.'))}"
            )
        # "$27 a month" and "$27 a year" have the same figure, so the reader is shown both.
        if set(terms(old)) <= set(terms(new)) or set(terms(new)) <= set(terms(old)):
            return translate("Asked here {when}; the answer is the same.", when=when)
    if now.status == before.status and _quotes(now) and _quotes(now) == _quotes(before):
        return translate("Asked here {when}; the answer rests on the same quotes.", when=when)
    said = translate("The answer then: “{then}”", then=then) if then else ""
    if now.status in ("not_found", "failed"):
        return f"{asked} {translate('I could not confirm that answer now.')} {said}".strip()
    return f"{asked} {translate('Sources disagreed then.') if before.status == 'disputed' else said}".strip()


async def _differs(finder: EvidenceFinder, about: str, old: str, new: str) -> bool:
    """`differs` goes by figures alone, but "$27 a month" is not "€27 a month"."""
    if (
        letters_and_digits(old) == letters_and_digits(new)
        and not unmatched_values(old, [new])
        and _units(old) == _units(new)
    ):
        return False
    return bool(_units(old) and _units(new) and _units(old).isdisjoint(_units(new))) or await differs(
        finder, about, old, new
    )


def _units(text: str) -> set[str]:
    return {str(quantity.unit) for quantity in quantities_in(text) if quantity.unit}


async def _changed_cells(finder: EvidenceFinder, now: Report, before: Report) -> str:
    """Only those that both runs found: a gap is no change."""
    old, new = (
        {cell_key(c.subject, c.aspect): c for c in matrix.cells if c.status == "found"} if matrix else {}
        for matrix in (before.matrix, now.matrix)
    )
    pairs = [(goal, old[goal], cell) for goal, cell in new.items() if goal in old]
    changes = [
        translate(
            "{subject}, {aspect}: then “{then}”, now “{now}”.",
            subject=cell.subject,
            aspect=cell.aspect,
            then=shortened(was.value, LONGEST_ANSWER),
            now=shortened(cell.value, LONGEST_ANSWER),
        )
        for goal, was, cell in pairs
        if await _differs(finder, goal, was.value, cell.value)
    ]
    if more := changes[CHANGES_SHOWN:]:
        changes[CHANGES_SHOWN:] = [translate("{count} more are not shown.", count=len(more))]
    return one_line(" ".join(changes)) or translate("No fact that both tables hold has changed.") * bool(pairs)


def _quotes(report: Report) -> set[tuple[str, str]]:
    return {(row.url, row.quote) for row in _cited_rows(report)}


def _gist(report: Report) -> str:
    """Empty for a table, which has no one answer."""
    lead = (finding.text for finding in findings_of(report, lambda _: True) if finding.rows)
    words = "" if report.matrix else yes_or_no(report.short_answer or "") or next(lead, "")
    return shortened(one_line(words), LONGEST_ANSWER)
