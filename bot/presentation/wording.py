"""How a report describes itself, in plain text."""

from agent.host import StepRecord
from agent.report import Cell, Evidence, Matrix, Report, Usage
from bot.presentation.links import source_name
from bot.presentation.text import counted, one_line, split_citations

PHASES = {
    "planning": "Planning",
    "searching": "Searching",
    "reading": "Reading",
    "thinking": "Weighing the evidence",
    "checking": "Checking the answer against its quotes",
}
VERDICTS = {
    "supported": ("✅", "Supported"),
    "refuted": ("❌", "Refuted"),
    "disputed": ("⚖️", "Disputed"),
    "unsupported": ("❔", "No evidence found"),
    "not checked": ("⏸️", "Not checked"),
}
_KINDS = {
    "data": "data, not a quote",
    "derived": "derived: calculated, not a quote",
    "seen": "seen in a screenshot, not a quote",
}
_ENDINGS = {
    "sources_agree": "independent sources agree",
    "primary_source": "settled by the primary source",
    "no_progress": "further searches added nothing",
    "step_limit": "step limit reached",
    "search_limit": "search limit reached",
    "time_limit": "time limit reached",
    "cost_limit": "cost limit reached",
    "budget_spent": "the budget is spent",
    "stopped": "stopped on request",
    "search_failed": "search failed",
}


def standing(report: Report) -> tuple[str, str]:
    """How far the answer can be trusted, and why. Both are empty for a clarifying question."""
    reason = one_line(report.confidence_reason, 300)
    if report.stop_reason == "needs_clarification":
        return "", ""
    if report.status == "unresearched":
        return "Not researched", "answered without looking at sources"
    if report.status == "failed":
        return "Not finished", ending(report)
    if report.status == "not_found":
        return "Not found", reason
    if report.status == "disputed":
        return f"Sources disagree, {report.confidence} confidence", reason
    return f"{report.confidence.capitalize()} confidence", reason


def reasoner_label(report: Report) -> str:
    if report.status in ("unresearched", "failed") or report.stop_reason == "needs_clarification":
        return ""
    if report.reasoner == "local":
        return "Local reasoner (keyless): it picks answers out of pages and can misread them"
    return f"Written by {one_line(report.reasoner, 60)}"


def read_on(report: Report) -> str:
    """Dates a report that is read long after it was made."""
    days = [row.retrieved_at.date() for row in report.evidence if row.retrieved_at]
    return f"sources read {max(days)}" if days else ""


def ending(report: Report) -> str:
    return _ENDINGS.get(report.stop_reason, "")


def effort(usage: Usage) -> str:
    parts = [counted(usage.searches, "search", "searches"), counted(usage.pages, "page") + " read"]
    parts.append(duration(usage.seconds))
    if usage.cost_usd:
        parts.append(money(usage.cost_usd))
    return " · ".join(parts)


def step_effort(step: StepRecord) -> str:
    return duration(step.seconds) + (f" · {money(step.cost_usd)}" if step.cost_usd else "")


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def money(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 0.01 else "under $0.01"


def title(report: Report) -> str:
    """The question, worded for someone who has not seen its thread."""
    question = one_line(report.standalone_question or report.question, 300)
    return f"Fact check: {question}" if report.claims else question or "Report"


def headline(report: Report) -> str:
    """The short answer, when the answer does not already spell it out."""
    short = one_line(report.short_answer or "", 200)
    return short if report.status == "answered" and short.casefold() not in one_line(report.answer).casefold() else ""


def evidence_heading(report: Report) -> str:
    return "Closest passages, not an answer" if report.status == "not_found" and not report.claims else "Evidence"


def row_source(row: Evidence) -> str:
    unnamed = "calculation" if row.kind == "derived" else "unnamed source"
    return source_name(row.url) or one_line(row.title, 60) or unnamed


def row_facts(row: Evidence) -> list[str]:
    """When, of which type and by whom."""
    if row.kind == "derived":
        return []
    if row.kind == "data" and row.retrieved_at:
        when = f"retrieved {row.retrieved_at:%Y-%m-%d %H:%M %Z}".strip()
    else:
        when = row.published.isoformat() if row.published else "undated"
    facts = [when, row.source_type]
    if row.page_number:
        facts.append(f"page {row.page_number}")
    if names := [name for author in row.authors if (name := one_line(author, 40))]:
        facts.append("by " + (" and ".join(names) if len(names) <= 2 else f"{names[0]} et al."))
    return facts


def row_caveats(report: Report, number: int) -> list[str]:
    """What a reader should know before counting this row as one more witness."""
    row = report.evidence[number - 1]
    caveats: list[str] = []
    # Where nothing contradicts, "supports" on every row would only be noise.
    if any(other.stance == "contradicts" for other in report.evidence):
        caveats.append(row.stance)
    if row.kind in _KINDS:
        caveats.append(_KINDS[row.kind])
    for earlier, other in enumerate(report.evidence[: number - 1], 1):
        if other.origin == row.origin and "derived" not in (row.kind, other.kind):
            caveats.append(f"same {'page' if other.url == row.url else 'origin'} as [{earlier}]")
            break
    return caveats + [label for raw in list(dict.fromkeys(row.labels))[:5] if (label := one_line(raw, 40))]


def row_reliability(row: Evidence) -> str:
    if row.kind == "derived":
        return ""
    reason = one_line(row.reliability_reason, 120)
    return f"reliability {row.reliability:.1f}" + (f": {reason}" if reason else "")


def searches_tried(report: Report) -> list[str]:
    """For a search that found nothing, the queries that the answer does not already name."""
    if report.status != "not_found" or report.claims or report.matrix:
        return []
    return [one_line(query, 120) for query in report.searched if f"“{query}”" not in report.answer]


def best_rows(report: Report, limit: int) -> list[int]:
    """Numbers of the rows to show first: both sides of a dispute, then those cited, then by rank."""
    numbers = range(1, len(report.evidence) + 1)
    sides = {report.evidence[number - 1].stance: number for number in reversed(numbers)}
    cited = [part for part in split_citations(report.answer, len(numbers)) if isinstance(part, int)]
    cited += [number for claim in report.claims for number in resolved(report, claim.citations)[:1]]
    wanted = [*(sorted(sides.values()) if len(sides) > 1 else []), *cited, *numbers[:3]]
    return sorted(list(dict.fromkeys(wanted))[:limit])


def resolved(report: Report, citations: list[int]) -> list[int]:
    return [number for number in dict.fromkeys(citations) if 1 <= number <= len(report.evidence)]


def grid(matrix: Matrix) -> list[list[Cell]]:
    """A row for each subject, a column for each aspect."""
    cells = {(cell.subject, cell.aspect): cell for cell in matrix.cells}
    return [
        [
            cells.get((subject, aspect)) or Cell(subject=subject, aspect=aspect, status="not found")
            for aspect in matrix.aspects
        ]
        for subject in matrix.subjects
    ]
