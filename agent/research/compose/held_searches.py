"""Tells the asker of the searches that the privacy gate held back, where that left a gap in the answer."""

from agent.report import HeldSearch, Report
from agent.research.messages import translate
from agent.research.privacy.gate import were_declined
from agent.research.state import State


def add_held_searches(report: Report, state: State) -> None:
    if report.stop_reason == "stopped" or not (missed := _missed(report, state)):
        return
    report.held = [held for held in missed if not were_declined(held.details, state.request)]
    details = ", ".join(dict.fromkeys(f"“{part}”" for held in report.held or missed for part in held.details))
    notice = translate("held" if report.held else "declined", state.question, details=details)
    if report.status == "not_found" and not report.searched:
        # Nothing was looked up, so "not found" would be untrue.
        report.status, report.stop_reason = "unresearched", "needs_permission"
        report.answer = f"{translate('not_in_given', state.question)} {notice}" if state.pages else notice
        report.evidence, report.claims, report.matrix, report.open_questions = [], [], None, []
        report.notes = list(state.notes)
    else:
        report.notes.append(notice)


def _missed(report: Report, state: State) -> list[HeldSearch]:
    """One for each goal. The asker is not asked about a search whose goals other searches served."""
    by_goals: dict[tuple[str, ...], HeldSearch] = {}
    for search, result in state.searches():
        is_replaced = all(state.searches_for(goal) for goal in search.goals) and report.status != "not_found"
        if result.withheld and not is_replaced and not search.cross_check:
            query = " ".join([search.query, *(f"site:{site}" for site in search.sites)])
            by_goals.setdefault(tuple(search.goals), HeldSearch(query=query, details=result.withheld))
    return list({held.query: held for held in by_goals.values()}.values())
