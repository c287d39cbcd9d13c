"""Turns the end of a run into its report."""

from agent.intent.situation import last_answer
from agent.report import LIMIT_ENDINGS, MAX_SHORT_ANSWER, RISING_CONFIDENCE, Report, Status, StopReason
from agent.research.allowed_sites import held_to_notes
from agent.research.compose.body import add_body
from agent.research.compose.evidence_table import EvidenceTable
from agent.research.compose.held_searches import add_held_searches
from agent.research.compose.library_marks import library_notes
from agent.research.compose.matrix import comparison_made, fill_matrix, matrix_confidence
from agent.research.compose.retelling import retell
from agent.research.compose.second_look import add_second_look
from agent.research.compose.source_notes import source_notes, unfinished_parts
from agent.research.compose.trust import assess_answer, hold_to_its_base
from agent.research.compose.verdicts import add_verdicts
from agent.research.draft import Draft
from agent.research.limits import RELEVANT
from agent.research.privacy.gate import saw_private_text
from agent.research.state import State
from agent.text import pieces_of
from agent.text.messages import translatable, translate, translate_stored

MAX_ROWS_WITH_CONTEXT = 8
_DEFAULT_REPLIES = {
    "unresearched": translatable("Hello! Ask me a question, and I will look it up and show you the evidence."),
    "clarify": translatable("What are you asking about? Give me its name and I will look it up."),
}
_LIMIT_NOTES = {
    "step_limit": translatable("I reached the step limit ({limits.steps}), so this rests on what I had by then."),
    "search_limit": translatable(
        "I reached the search limit ({limits.searches}), so this rests on what I had by then."
    ),
    "time_limit": translatable(
        "I reached the time limit ({limits.seconds:g} seconds), so this rests on what I had by then."
    ),
    "cost_limit": translatable("I reached the cost limit (${limits.cost_usd:g}), so this rests on what I had by then."),
}


def compose(state: State, draft: Draft | None) -> Report:
    report = Report(
        id=state.request.id,
        question=state.question,
        status="not_found",
        answer="",
        stop_reason=state.ending or "reasoner_finished",
        unread=state.unread,
        usage=state.usage.model_copy(
            update={"seconds": round(state.usage.seconds, 2), "cost_usd": round(state.usage.cost_usd, 6)}
        ),
        standalone_question=(draft and draft.standalone_question) or state.question,
        reasoner=state.reasoner,
        notes=state.notes + (draft.notes if draft else []) + source_notes(state) + unfinished_parts(state),
        searched=state.searched,
        steered_by=state.steering[: state.steering_seen],
        private=saw_private_text(state),
        question_is_private=state.question_is_private,
    )
    if draft and draft.retold:
        report.stop_reason = "reasoner_finished"
        retell(report, state)
    elif draft and not draft.is_researched:
        report.status = "unresearched"
        report.answer = draft.remark or draft.short_answer or translate(_DEFAULT_REPLIES[draft.status])
        report.short_answer = _short(draft.short_answer)
        report.stop_reason = "needs_clarification" if draft.status == "clarify" else "no_research_needed"
    elif state.ending == "budget_spent":
        report.status, report.answer = (
            "failed",
            translate("The budget for the model is spent, and this needs more than I can do without it."),
        )
    elif state.ending == "search_failed" and not (draft and draft.findings):
        failure = next(result.failure for result in reversed(state.results) if result.failure and result.was_run)
        report.status = "failed"
        report.answer = translate(
            "I could not search, so I have no answer: {detail}.", detail=translate_stored(failure.detail.rstrip("."))
        )
    else:
        _add_findings(report, state, draft)
        hold_to_its_base(report, state)
        add_held_searches(report, state)
        report.notes += library_notes(report, draft, state)
        if state.searches() and not state.in_folder:
            report.notes += held_to_notes(state.request, found=report.status != "not_found")
    if doubted := state.challenged:
        report.purpose, report.standalone_question = "challenge", state.question
        report.question, report.question_is_private = state.request.question, state.request.question_is_private
        add_second_look(report, doubted, draft)
    elif state.retells and not state.usage.searches:
        report.purpose = "recap" if state.intent.kind == "recap" else "rewrite"
        report.from_internal_document = any(told.from_internal_document for told in state.request.history)
        recalled = (one for told in state.request.history if told.purpose == "recall" for one in told.earlier)
        report.earlier = list({one.run_id: one for one in recalled}.values())
        if report.standalone_question == state.question and (earlier := last_answer(state.request.history)):
            report.standalone_question = earlier.standalone_question
    if report.stop_reason in LIMIT_ENDINGS:
        report.notes.append(translate(_LIMIT_NOTES[report.stop_reason], limits=state.limits))
    return report


def _add_findings(report: Report, state: State, draft: Draft | None) -> None:
    table = EvidenceTable(state, draft)
    cells, prose = (draft.cells, add_body(report, draft, state, table)) if draft else ([], "")
    settled = None
    if state.claims:
        add_verdicts(report, state, draft, table)
        report.answer = _before(report.answer, prose, report)
    elif comparison := comparison_made(state, cells):
        matrix = report.matrix = fill_matrix(state, comparison, draft, table)
        found, total = sum(cell.status == "found" for cell in matrix.cells), len(matrix.cells)
        subjects = ", ".join(matrix.subjects)
        report.answer = prose or translate(
            "{subjects} compared: I found {found} of the {total} facts.", found=found, total=total, subjects=subjects
        )
        if state.request.history:
            report.standalone_question = f"Compare {subjects} on {', '.join(matrix.aspects)}"
        report.status = "answered" if found or prose else "not_found"
        report.confidence, report.confidence_reason = matrix_confidence(state, matrix, cells, table)
        if draft and prose and not draft.extractive and draft.cited_statements:
            text = assess_answer(draft, report.standalone_question, state)
            if RISING_CONFIDENCE.index(text.confidence) < RISING_CONFIDENCE.index(report.confidence):
                report.confidence = text.confidence
                report.confidence_reason = translate(
                    "the table: {table_reason}; the text: {text_reason}",
                    table_reason=report.confidence_reason,
                    text_reason=text.reason,
                )
    elif draft and draft.findings and draft.status != "not_found":
        settled = _add_answer(report, state, draft, prose)
    elif draft:
        report.answer = _before(translate("I could not find an answer to this."), prose, report)
    else:
        closest = [p.number for p in state.passages_for("") if p.score >= RELEVANT]
        table.add_context(closest, MAX_ROWS_WITH_CONTEXT)
        report.answer = (
            translate("Stopped before I had an answer. These are the closest passages so far, unchecked.")
            if closest
            else translate("Stopped before I had an answer.")
        )

    if draft:
        table.add_context(draft.related, MAX_ROWS_WITH_CONTEXT)
        report.open_questions = draft.open_questions
        if draft.remark:
            report.notes.insert(0, translate("Note, not from the sources: {remark}", remark=draft.remark))
    report.evidence = table.rows
    report.stop_reason = _stop_reason(state, settled, report.status)


def _add_answer(report: Report, state: State, draft: Draft, prose: str) -> StopReason | None:
    is_disputed = draft.status == "disputed" and len(draft.cited_statements) > 1
    report.status = "disputed" if is_disputed else "answered"
    report.answer = _before(translate("Sources disagree."), prose, report) if is_disputed else prose
    report.short_answer = None if draft.title else _short(draft.short_answer)
    if draft.confidence:
        report.confidence, report.confidence_reason = draft.confidence, draft.confidence_reason
        return draft.settled
    assessment = assess_answer(draft, report.standalone_question, state)
    report.confidence, report.confidence_reason = assessment.confidence, assessment.reason
    return assessment.settled


def _before(sentence: str, prose: str, report: Report) -> str:
    """A list or an assessment must still begin its line."""
    is_laid_out = report.assessments or any(piece.kind != "paragraph" for piece in pieces_of(prose)[:1])
    return ("\n\n" if is_laid_out else " ").join([sentence, prose]).strip()


def _stop_reason(state: State, settled: StopReason | None, status: Status) -> StopReason:
    """A limit is named only when it may have made the answer worse."""
    was_refused = any(result.hit_a_limit for result in state.results)
    if settled and state.ending in (None, "step_limit", "no_progress") and not was_refused:
        return settled
    is_as_quick_as_asked = state.limits.steps < state.request.limits.steps and status == "answered" and not was_refused
    if state.ending == "step_limit" and is_as_quick_as_asked:
        return "reasoner_finished"
    if state.ending:
        return state.ending
    return settled or ("reasoner_finished" if state.searches_left else "search_limit")


def _short(answer: str | None) -> str | None:
    return answer if answer and len(answer) <= MAX_SHORT_ANSWER else None
