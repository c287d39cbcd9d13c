"""A rewrite or a recap with no model. It only leaves out and lists: each sentence stays as it was, with its quotes."""

from collections.abc import Sequence

from agent.intent.audit_questions import OF_FINDINGS, claims_asked, last_audit
from agent.intent.situation import is_answer, last_answer, last_with_matrix
from agent.report import Report, has_confidence, least_confidence, question_of
from agent.research.compose.findings import Finding, findings_of, with_citations
from agent.research.reuse import may_reuse
from agent.research.state import State
from agent.text import one_line, pieces_of, quantities_in, without_markers
from agent.text.messages import translate

MOST_ITEMS = 12
"""A larger number in the request counts words."""


def retell(report: Report, state: State) -> None:
    history = state.request.history
    if state.intent.kind in ("recap", "recall"):
        _recap(report, [earlier for earlier in history if is_answer(earlier, retold=False)], state)
    elif state.intent.action in OF_FINDINGS and (audit := last_audit(history)):
        _pick_findings(report, audit, state)
    elif state.intent.action == "other":
        report.status = "unresearched"
        report.answer = translate(
            "Rewording needs a language model, and none is at work here. Without one I can shorten the answer, "
            "list it as bullets, or export it."
        )
    else:
        source = next((one for one in reversed(history) if is_answer(one) and one.purpose != "rewrite"), None)
        _rewrite(report, source or history[-1], state)


def _pick_findings(report: Report, audit: Report, state: State) -> None:
    claims = claims_asked(state.intent.action, state.question, audit)
    findings = _findings(audit.model_copy(update={"claims": claims}), state)
    lines = [f"- {with_citations(finding, report.evidence)}" for finding in findings[:MOST_ITEMS]]
    if more := len(claims) - len(lines):
        lines.append(f"- {translate('{count} more are not shown.', count=more)}")
    tally = audit.answer.partition("\n")[0]
    report.answer = "\n".join(lines) or f"{translate('The audit has no such finding.')} {tally}"
    report.status, report.from_audits, report.reasoner = "answered", "all", audit.reasoner


def _rewrite(report: Report, source: Report, state: State) -> None:
    findings = _findings(source, state)
    if not any(finding.rows for finding in findings):
        report.status, report.answer = "unresearched", translate("That answer has no findings that I could rewrite.")
        return
    if any(piece.kind in ("step", "code") for piece in pieces_of(source.answer)):
        report.status = "unresearched"
        report.answer = translate("I can leave out no step, and to shorten them needs a language model.")
        return
    # What cites nothing is a warning or a caveat, and stays.
    cited = [finding for finding in findings if finding.rows or source.claims]
    warnings = [finding for finding in findings if finding not in cited]
    shown = last_answer(state.request.history) or source
    kept = cited[: _how_many(state, cited, sum(bool(finding.rows) for finding in _findings(shown, state)))]
    kept = cited if source.matrix or source.claims else kept
    rivals = [finding for finding in cited if finding.rows and finding.rows[0].stance == "contradicts"]
    if source.status == "disputed" and not any(finding in kept for finding in rivals):
        kept += rivals[:1]
    as_list = state.intent.action == "bullets" or len(kept) > 1
    lines = ["- " * as_list + with_citations(one, report.evidence) for one in kept]
    report.answer = "\n\n".join(filter(None, [" ".join(one.text for one in warnings), "\n".join(lines)]))
    report.notes += source.notes
    if len(kept) < len(cited):
        note = translate(
            "This is {kept} of the answer's {count} points, in the same words.", kept=len(kept), count=len(cited)
        )
        report.notes.append(note)
    elif state.intent.action == "shorter" or len(kept) < _number_asked(state.question):
        report.notes.append(translate("That is all that the answer says; rewording it needs a language model."))
    report.status, report.short_answer = source.status, None if source.claims else source.short_answer
    report.confidence, report.confidence_reason = source.confidence, source.confidence_reason
    report.from_audits = "all" if source.purpose == "audit" else source.from_audits
    report.standalone_question, report.reasoner = source.standalone_question, source.reasoner


def _how_many(state: State, findings: list[Finding], shown: int) -> int:
    asked = _number_asked(state.question)
    if asked > MOST_ITEMS:
        lengths = [len(finding.text.split()) for finding in findings]
        return max(1, sum(sum(lengths[:n]) <= asked for n in range(1, len(lengths) + 1)))
    return asked or (len(findings) if state.intent.action == "bullets" else max(1, shown // 2))


def _number_asked(message: str) -> int:
    return next(
        (int(one.value) for one in quantities_in(message) if one.kind != "year" and one.value and one.value >= 1), 0
    )


def _recap(report: Report, earlier: list[Report], state: State) -> None:
    """Of a question that was asked again, or a table that grew, only the latest counts."""
    table = last_with_matrix(earlier)
    latest = {
        (question_of(one), one.posted_on): one
        for one in earlier
        if not (table and one is not table and _grew(one, table))
    }
    parts, found = [], []
    for (question, _), one in latest.items():
        findings = _findings(one, state)
        cited = [finding for finding in findings if finding.rows or one.claims]
        is_listing = one.matrix or one.claims or one.posted_on or any(finding.is_step for finding in cited)
        lead = cited[:MOST_ITEMS] if is_listing else cited[: 2 if one.status == "disputed" else 1]
        warnings = [finding for finding in findings if cited and finding not in cited]
        report.notes += [note for note in one.notes if note not in report.notes]
        lines = [f"- {with_citations(finding, report.evidence)}" for finding in lead] or [
            f"- {translate('No answer found.')}"
        ]
        lines += [f"- {translate('{count} more are not shown.', count=len(cited) - len(lead))}"] * bool(
            is_listing and cited[len(lead) :]
        )
        heading = " ".join([without_markers(one_line(question)), *(warning.text for warning in warnings)])
        parts.append("\n".join([heading, *lines]))
        found += [one] * any(finding.rows for finding in cited)
    report.title, report.answer = translate("What this thread has found"), "\n\n".join(parts)
    report.status = "answered" if found else "not_found"
    take_least_confidence(report, found)
    report.standalone_question = earlier[-1].standalone_question if earlier else report.question


def take_least_confidence(report: Report, retold: Sequence[Report]) -> None:
    least = least_confidence(retold)
    report.confidence = least or "low"
    if not all(map(has_confidence, retold)):
        report.from_audits = "some" if least else "all"
    report.confidence_reason = translate("that of its least sure answer") if least else ""


def _grew(earlier: Report, later: Report) -> bool:
    return bool(earlier.matrix and later.matrix and set(earlier.matrix.subjects) & set(later.matrix.subjects))


def _findings(report: Report, state: State) -> list[Finding]:
    return findings_of(report, lambda row: may_reuse(row, state))
