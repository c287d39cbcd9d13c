"""What is private in a finished report, and what is public."""

from collections.abc import Callable, Iterator

from agent.evidence.reliability import in_library
from agent.evidence.wording import row_line
from agent.passage import QUOTABLE
from agent.report import ATTACHED, Report
from agent.text import format_number

IsInternal = Callable[[str], bool]


def quotes_internal(report: Report, is_internal: IsInternal) -> bool:
    return any(is_internal(row.url) for row in report.evidence) or _has_internal_document(report, is_internal)


def _has_internal_document(report: Report, is_internal: IsInternal) -> bool:
    addresses = [report.document.url, *report.document.addresses] if report.document else []
    return report.from_internal_document or any(map(is_internal, addresses))


def is_kept_from_model(report: Report) -> bool:
    """On the asker's own machine, a model is shown such a report only if they say so."""
    is_unseen_audit = bool(report.document and report.private and report.reasoner == "local")
    return report.kept_from_model or is_unseen_audit or any(row.url.startswith("file:") for row in report.evidence)


def quotes_library(report: Report) -> bool:
    return any(map(in_library, report.evidence))


def with_private_marks(report: Report, is_internal: IsInternal) -> Report:
    """A stored report, with the rows marked that only their address or label shows to be private."""
    evidence = [
        row.model_copy(update={"private": True})
        if ATTACHED in row.labels or row.url.startswith("file:") or is_internal(row.url)
        else row
        for row in report.evidence
    ]
    private = report.private or any(row.private for row in evidence)
    internal = _has_internal_document(report, is_internal)
    return report.model_copy(update={"evidence": evidence, "private": private, "from_internal_document": internal})


def private_texts_of(report: Report) -> Iterator[str]:
    if report.private:
        yield from generated_texts(report)
        for row in (row for row in report.evidence if row.private):
            yield "\n".join([row.quote, row.heading, row.code, *map(row_line, row.rows)])


def generated_texts(report: Report) -> list[str]:
    """What a reasoner wrote, which may repeat anything that it was shown."""
    words = [report.question, report.standalone_question, report.answer, report.short_answer or "", *report.notes]
    words += [*report.searched, *report.open_questions, *(held.query for held in report.held)]
    words += [checked.claim for checked in report.claims] + [row.claim for row in report.evidence]
    words += [f"{part.heading}\n{part.text}" for part in report.sections]
    words += [report.title] + [f"{table.title}\n{' | '.join(table.columns)}" for table in report.tables]
    words += [" | ".join(row.values) for table in report.tables for row in table.rows]
    for chart in report.charts:
        words += [chart.title, chart.unit]
        words += [f"{one.name}\n{point.x}\n{format_number(point.y)}" for one in chart.series for point in one.points]
    cells = report.matrix.cells if report.matrix else []
    return words + [f"{cell.subject}\n{cell.aspect}\n{cell.value}" for cell in cells]


def public_quotes(report: Report) -> list[str]:
    # A calculation and a reading of a screenshot are a reasoner's words.
    rows = [row for row in report.evidence if not row.private and row.kind in QUOTABLE]
    return [text for row in rows for text in (row.title, row.url, row.quote)]
