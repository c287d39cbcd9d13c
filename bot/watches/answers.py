"""What a watch keeps of an answer."""

from agent.digests.cell_changes import question_for
from agent.report import Evidence, Report
from agent.research.privacy.reports import IsInternal, with_private_marks
from agent.text import without_addresses


def is_attached(row: Evidence, is_internal: IsInternal) -> bool:
    """From a file or a message that came with the question, which no later check can read again."""
    return row.private and not is_internal(row.url)


def asked_again(report: Report) -> list[str]:
    """The words that each check's searches are made from."""
    question = without_addresses(question_for(report))
    return [text for text in dict.fromkeys([*(checked.claim for checked in report.claims), question]) if text]


def watched_part(report: Report, is_internal: IsInternal) -> Report:
    """Without the words of such files and messages."""
    report = report.model_copy(update={"earlier": []})  # A watch outlives the question that was asked before.
    rows = with_private_marks(report, is_internal).evidence
    given = {number for number, row in enumerate(rows, 1) if is_attached(row, is_internal)}
    if not given:
        return report
    matrix = report.matrix and report.matrix.model_copy(
        update={"cells": [cell for cell in report.matrix.cells if given.isdisjoint(cell.citations)]}
    )
    # A reasoner's statement may repeat them, whatever it cites.
    evidence = [row.model_copy(update={"claim": row.quote}) for row in rows if not is_attached(row, is_internal)]
    short = report.short_answer
    return Report(
        **report.model_dump(include={"id", "question", "standalone_question", "status", "stop_reason", "claims"}),
        answer="",
        short_answer=short if short and any(short in row.quote for row in evidence) else None,
        evidence=evidence,
        matrix=matrix,
        private=True,
        question_is_private=report.question_is_private,
    )
