"""Tells the asker of the searches that the privacy gate held back, where that left a gap in the answer."""

from agent.report import HeldSearch, Report
from agent.research.privacy.gate import were_declined
from agent.research.state import State
from agent.text.messages import translatable, translate

_HELD = translatable("I did not search for {details}, which I know only from private text.")
_DECLINED = translatable(
    "I did not search for {details}, as was decided earlier in this thread. To change that, name it in your question."
)


def add_held_searches(report: Report, state: State) -> None:
    if report.stop_reason == "stopped" or not (missed := _missed(report, state)):
        return
    report.held = [held for held in missed if not were_declined(held.details, state.request)]
    details = ", ".join(dict.fromkeys(f"“{part}”" for held in report.held or missed for part in held.details))
    notice = translate(_HELD if report.held else _DECLINED, details=details)
    if report.status == "not_found" and not report.searched:
        # Nothing was looked up, so "not found" would be untrue.
        report.status, report.stop_reason = "unresearched", "needs_permission"
        report.answer = (
            " ".join([translate("I found no answer in what you gave me."), notice]) if state.pages else notice
        )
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
