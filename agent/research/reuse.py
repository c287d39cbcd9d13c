"""Which evidence from earlier in the thread still counts: a site may be blocked now, or `as_of` be earlier."""

from agent.report import Evidence, Report
from agent.research.state import State
from agent.text import EDIT_DATE_MARGIN


def may_reuse(row: Evidence, state: State) -> bool:
    as_of = state.request.as_of
    is_too_new = as_of and row.published and row.published > as_of + EDIT_DATE_MARGIN
    return not is_too_new and not state.is_blocked(row.url)


def reusable_rows(report: Report, citations: list[int], state: State) -> list[Evidence] | None:
    """The rows that a finding cited, or None if it has lost any of them."""
    rows = [report.evidence[number - 1] for number in citations]
    return rows if all(may_reuse(row, state) for row in rows) else None
