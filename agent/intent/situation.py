"""Where a message was written, as far as that bears on what it can mean."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.report import Report


@dataclass(frozen=True)
class Situation:
    addressed: bool = True
    """By a mention, in a direct message or in the terminal."""
    history: Sequence[Report] = ()
    """The thread's reports, oldest first."""
    in_discussion: bool = False
    """Colleagues have written in the thread since Footnote was last addressed."""
    working_on: str = ""
    """The question whose research is under way there."""
    awaits_reply: bool = False
    """Footnote has asked this person something: what they meant, what to change in its plan, or what was wrong."""
    under_digest: bool = False
    watches: Sequence[tuple[int, str]] = ()
    """The channel's, each with its number and description."""
    thread_watch: int = 0
    """The number of the watch that the thread belongs to."""
    attachments: Sequence[str] = ()
    """The names of what came with the message."""


def is_answer(report: Report, retold: bool = True) -> bool:
    """Whether it rests on research. Without `retold`, a rewrite or a recap does not count."""
    return report.status not in ("unresearched", "failed") and (retold or report.purpose not in ("rewrite", "recap"))


def last_answer(history: Sequence[Report], retold: bool = True) -> Report | None:
    return next((report for report in reversed(history) if is_answer(report, retold)), None)


def doubted_answer(history: Sequence[Report]) -> Report | None:
    """What "are you sure?" is about: the latest research or sum, or the table that it was drawn from."""
    said = (one for one in reversed(history) if one.short_answer or is_answer(one))
    last = next((one for one in said if one.purpose not in ("rewrite", "recap")), None)
    return source_of(last, history) if last and last.evidence else last


def source_of(report: Report, history: Sequence[Report]) -> Report:
    """The thread's table, if this report only answered a question from it; otherwise the report itself."""
    table = last_with_matrix(history)
    if not table or report.searched or report.matrix or report.purpose == "recap":
        return report
    theirs, own = ({(row.url, row.quote) for row in one.evidence} for one in (table, report))
    return table if own <= theirs else report


def last_with_matrix(history: Sequence[Report]) -> Report | None:
    return next((report for report in reversed(history) if report.matrix), None)
