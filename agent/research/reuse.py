"""Which evidence from earlier in the thread still counts: a site may be blocked now, or `as_of` be earlier."""

from datetime import date

from agent.report import Evidence, Report
from agent.research.state import State
from agent.text import EDIT_DATE_MARGIN


def is_too_new(published: date | None, state: State) -> bool:
    as_of = state.request.as_of
    return bool(as_of and published and published > as_of + EDIT_DATE_MARGIN)


def may_reuse(row: Evidence, state: State) -> bool:
    return not is_too_new(row.published, state) and not state.is_blocked(row.url)


def reusable_rows(report: Report, citations: list[int], state: State) -> list[Evidence] | None:
    """The rows that a finding cited, or None if it has lost any of them."""
    rows = [report.evidence[number - 1] for number in citations]
    return rows if all(may_reuse(row, state) for row in rows) else None
