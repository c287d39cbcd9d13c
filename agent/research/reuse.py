"""Which evidence from earlier in the thread still counts: a site may be blocked now, or `as_of` be earlier."""

from agent.report import Evidence, Report
from agent.request import Request
from agent.text import EDIT_DATE_MARGIN, on_site


def may_reuse(row: Evidence, request: Request) -> bool:
    is_too_new = request.as_of and row.published and row.published > request.as_of + EDIT_DATE_MARGIN
    return not is_too_new and not any(on_site(row.url, site) for site in request.blocked_domains)


def reusable_rows(report: Report, citations: list[int], request: Request) -> list[Evidence] | None:
    """The rows that a finding cited, or None if it has lost any of them."""
    rows = [report.evidence[number - 1] for number in citations]
    return rows if all(may_reuse(row, request) for row in rows) else None
