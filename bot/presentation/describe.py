"""How a report describes itself, in plain text."""

import re

from agent.report import FAULTS, LIMIT_ENDINGS, CheckedClaim, EarlierAnswer, Report, Unread, question_of
from agent.text.labels import VERDICTS, yes_or_no
from agent.text.messages import translatable, translate, translate_count, translate_stored
from bot.presentation.citing import marks, resolved
from bot.presentation.text import one_line
from bot.presentation.work import effort

_CONFIDENCE = {
    "high": translatable("High confidence"),
    "medium": translatable("Medium confidence"),
    "low": translatable("Low confidence"),
}
_DISPUTED = {
    "high": translatable("Disputed, high confidence"),
    "medium": translatable("Disputed, medium confidence"),
    "low": translatable("Disputed, low confidence"),
}
_ENDINGS = {
    "sources_agree": translatable("independent sources agree"),
    "primary_source": translatable("settled by the primary source"),
    "no_progress": translatable("further searches added nothing"),
    "step_limit": translatable("step limit reached"),
    "search_limit": translatable("search limit reached"),
    "time_limit": translatable("time limit reached"),
    "cost_limit": translatable("cost limit reached"),
    "budget_spent": translatable("the budget is spent"),
    "stopped": translatable("stopped on request"),
    "search_failed": translatable("search failed"),
}


def is_audit(report: Report) -> bool:
    """Whether it is shown as findings. An audit that failed is shown as any failure is."""
    return report.purpose == "audit" and report.status != "failed"


def audit_summary(report: Report) -> str:
    """The answer's other lines repeat some findings, for programs that read nothing else."""
    return one_line(report.answer.strip().partition("\n")[0])


def trust(report: Report) -> tuple[str, str]:
    """How far the answer can be trusted, and why. Both are empty for a clarifying question or a whole audit."""
    reason = one_line(report.confidence_reason, 300)
    if is_audit(report):
        is_whole = all(claim.finding for claim in report.claims)
        return ("", "") if is_whole else (translate("Not finished"), ending(report))
    if report.stop_reason == "needs_clarification" or is_empty_recall(report):
        return "", ""
    if report.stop_reason == "needs_permission":
        return translate("Not researched"), translate("the search would have given private details away")
    if report.status == "unresearched":
        return translate("Not researched"), translate("answered without looking at sources")
    if report.status == "failed":
        return translate("Not finished"), ending(report)
    if report.status == "not_found" and (report.stop_reason in LIMIT_ENDINGS or report.stop_reason == "stopped"):
        return translate("No answer yet"), ending(report)
    if report.status == "not_found":
        return translate("Not found"), reason
    if report.from_audits == "all":
        return "", ""
    if report.status == "disputed":
        return translate(_DISPUTED[report.confidence]), reason
    return translate(_CONFIDENCE[report.confidence]), reason


def trust_line(report: Report) -> str:
    return " · ".join(filter(None, trust(report)))


def is_empty_recall(report: Report) -> bool:
    return report.purpose == "recall" and report.status == "not_found"


def reasoner_label(report: Report) -> str:
    if is_audit(report):
        return _judge_label(report)
    if report.status in ("unresearched", "failed") or report.stop_reason == "needs_clarification":
        return ""
    if report.stop_reason == "stopped" and not report.evidence:
        return ""
    if report.purpose == "recall" and report.reasoner == "local":
        return ""  # Its findings are as they were written, perhaps by a model.
    if report.reasoner == "local":
        return translate("Local reasoner: it only picks sentences from pages, and can misread them")
    return translate("Written by {reasoner}", reasoner=one_line(report.reasoner, 60)) if report.evidence else ""


def _judge_label(report: Report) -> str:
    if not any(claim.finding in ("holds", *FAULTS) for claim in report.claims):
        return ""
    if report.reasoner == "local":
        return translate("Judged by a small local model, which can miss a paraphrase, so its doubts are worth a look")
    return translate("Judged by {reasoner}", reasoner=one_line(report.reasoner, 60))


def read_on(report: Report) -> str:
    """Dates a report that is read long after it was made."""
    days = [row.retrieved_at.date() for row in report.evidence if row.retrieved_at]
    return translate("sources read {day}", day=max(days)) if days else ""


def earlier_place(earlier: EarlierAnswer) -> str:
    """For a file, which is read on another day, when an age no longer says much."""
    if earlier.link:
        return translate("thread of {day}", day=earlier.day)
    return translate("run {id} of {day}", id=one_line(earlier.run_id), day=earlier.day)


def earlier_line(earlier: EarlierAnswer) -> str:
    return f"{one_line(earlier.line)} ({earlier_place(earlier)}) {earlier.link}".rstrip()


def ending(report: Report) -> str:
    return translate(_ENDINGS[report.stop_reason]) if report.stop_reason in _ENDINGS else ""


def pages_unread(count: int) -> str:
    return translate_count(count, "{count:,} page could not be read", "{count:,} pages could not be read")


def more_quotes(count: int) -> str:
    return translate_count(count, "{count:,} more quote", "{count:,} more quotes")


def why_unread(page: Unread) -> str:
    return translate_stored(one_line(page.reason))


def verdict(claim: CheckedClaim) -> str:
    return translate(VERDICTS[claim.verdict])


def making(report: Report) -> str:
    """The last line of a file."""
    return " · ".join(filter(None, ["Footnote", read_on(report), effort(report.usage), reasoner_label(report)]))


def title(report: Report) -> str:
    """The report's own, or the question, worded for someone who has not seen its thread."""
    if own := one_line(report.title):
        return own
    if report.purpose == "audit":
        return translate("Audit")  # its question may be a path
    question = one_line(question_of(report), 300)
    return translate("Fact check: {question}", question=question) if report.claims else question or translate("Report")


def long_question(report: Report) -> str:
    """The question, if the title has no room for all of it. A brief is passed on without the words that ordered it."""
    question = one_line(question_of(report))
    return "" if report.title or report.purpose == "audit" or question in title(report) else question


def headline(report: Report) -> str:
    """The short answer, when the answer does not already spell it out."""
    short = "" if report.claims or report.matrix else one_line(report.short_answer or "", 200)
    pattern = short_answer_pattern(report)
    return yes_or_no(short) if pattern and not pattern.search(one_line(report.answer)) else ""


def short_answer_pattern(report: Report) -> re.Pattern[str] | None:
    """Finds the short answer where it stands as words of its own, to emphasise it."""
    if report.status != "answered" or not report.short_answer:
        return None
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(one_line(report.short_answer))}(?![A-Za-z0-9])", re.IGNORECASE)


def evidence_heading(report: Report) -> str:
    return (
        translate("Closest passages, not an answer")
        if report.status == "not_found" and not report.claims
        else translate("Evidence")
    )


def searches_tried(report: Report) -> list[str]:
    """For a search that found nothing, the queries that the answer does not already name."""
    if report.status != "not_found" or report.claims or report.matrix:
        return []
    return [one_line(query, 120) for query in report.searched if f"“{query}”" not in report.answer]


def verdict_line(report: Report, claim: CheckedClaim) -> str:
    return f"{verdict(claim)}: {one_line(claim.claim)} {marks(resolved(report, claim.citations))}".strip()
