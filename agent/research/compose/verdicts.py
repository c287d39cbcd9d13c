"""Gives each claim of a fact check its verdict."""

from collections import Counter

from agent.evidence.confidence import assess
from agent.report import RISING_CONFIDENCE, CheckedClaim, Report
from agent.research.compose.evidence_table import EvidenceTable
from agent.research.draft import Draft, DraftVerdict
from agent.research.reuse import reusable_rows
from agent.research.state import State
from agent.text.messages import translate


def add_verdicts(report: Report, state: State, draft: Draft | None, table: EvidenceTable) -> None:
    drafted = {verdict.claim: verdict for verdict in (draft.verdicts if draft else [])}
    report.claims = [
        _earlier_verdict(state, claim, table) or _new_verdict(state, claim, drafted, table) for claim in state.claims
    ]
    counts: Counter[str] = Counter(checked.verdict for checked in report.claims)
    total = len(report.claims)
    report.answer = _overall(counts, total)
    report.short_answer = ", ".join(f"{n} {verdict}" if total > 1 else verdict for verdict, n in counts.most_common())
    if counts["disputed"]:
        report.status = "disputed"
    elif counts["supported"] or counts["refuted"]:
        report.status = "answered"
    else:
        report.status, report.short_answer = "not_found", None
    assessments = [
        assess(verdict.claim, [state.passage(n) for n in verdict.supporting or verdict.contradicting], state.today)
        for verdict in drafted.values()
        if verdict.supporting or verdict.contradicting
    ]
    if assessments:
        weakest = min(assessments, key=lambda assessment: RISING_CONFIDENCE.index(assessment.confidence))
        is_sure = not counts["disputed"] and draft is not None and not draft.extractive
        report.confidence = weakest.confidence if is_sure or weakest.confidence == "low" else "medium"
        report.confidence_reason = (
            translate("weakest verdict:") + " " if len(assessments) > 1 else ""
        ) + weakest.reason


def _overall(counts: Counter[str], total: int) -> str:
    if counts["refuted"] == total:
        return translate("False, by the sources that I found.")
    if counts["refuted"]:
        return translate(
            "Partly false: sources contradict {refuted} of the {total} claims.", refuted=counts["refuted"], total=total
        )
    if counts["supported"] == total:
        return translate("True, by the sources that I found.")
    if counts["supported"]:
        return translate(
            "Partly confirmed: sources support {supported} of the {total} claims.",
            supported=counts["supported"],
            total=total,
        )
    return (
        translate("Sources disagree.") if counts["disputed"] else translate("I could neither confirm nor refute this.")
    )


def _new_verdict(state: State, claim: str, drafted: dict[str, DraftVerdict], table: EvidenceTable) -> CheckedClaim:
    verdict = drafted.get(claim)
    if not (verdict and (verdict.supporting or verdict.contradicting)) and _was_held(state, claim):
        return CheckedClaim(claim=claim, verdict="not checked")
    if verdict is None:
        is_unreached = state.ending not in (None, "no_progress") and not state.results_for(claim)
        cut_off = is_unreached or state.ending == "stopped"
        return CheckedClaim(claim=claim, verdict="not checked" if cut_off else "unsupported")
    rows = table.cite(verdict.supporting, claim) + table.cite(verdict.contradicting, claim, "contradicts")
    if verdict.supporting:
        return CheckedClaim(claim=claim, verdict="disputed" if verdict.contradicting else "supported", citations=rows)
    return CheckedClaim(claim=claim, verdict="refuted" if verdict.contradicting else "unsupported", citations=rows)


def _was_held(state: State, claim: str) -> bool:
    return any(claim in search.goals for search in state.held) and not state.searches_for(claim)


def _earlier_verdict(state: State, claim: str, table: EvidenceTable) -> CheckedClaim | None:
    """The verdict that the run being continued had reached."""
    if state.request.task != "continue":
        return None
    last = state.request.history[-1]
    earlier = next((c for c in last.claims if c.claim == claim and c.verdict != "not checked"), None)
    if earlier is None or (rows := reusable_rows(last, earlier.citations, state)) is None:
        return None
    return earlier.model_copy(update={"citations": [table.cite_again(row) for row in rows]})
