"""Opens the reply to a challenge with what became of the doubted answer."""

from agent.report import Cell, Report, cited_evidence
from agent.research.cells import cell_key
from agent.research.draft import Draft
from agent.text import domain_of, find_values, letters_and_digits, mentions, one_line, unmatched_values
from agent.text.labels import VERDICTS
from agent.text.messages import translate

_CHECKED = ("found", "not found")


def add_second_look(report: Report, doubted: Report, draft: Draft | None) -> None:
    has_verdicts_instead = doubted.posted_on or (doubted.purpose == "recall" and report.claims)
    if draft and report.status not in ("unresearched", "failed") and not has_verdicts_instead:
        report.answer = f"{_outcome(report, doubted, draft)}\n\n{report.answer}"


def _outcome(now: Report, before: Report, draft: Draft) -> str:
    if before.status == "not_found":
        if now.status == "not_found":
            return translate("I looked again, and still found nothing.")
        return translate("I looked again, and this time found an answer.")
    if now.status == "not_found":
        return translate("I looked again, and could not confirm my answer. Do not rely on it.")
    if now.status == "disputed" and before.status != "disputed":
        return translate("I looked again, and am less sure than I was.")
    changes = _changes(now, before)
    # A model rewords freely, so its word counts, unless a figure is now another.
    has_other_figure = any(find_values(old)[1] and unmatched_values(old, [new]) for _, old, new in changes)
    if draft.earlier_answer == "corrected" or (changes and (has_other_figure or not draft.earlier_answer)):
        said = "; ".join(f"{label}{old}" for label, old, _ in changes)
        had = translate("I had said: {words}.", words=one_line(said).rstrip(".")) if said else ""
        return f"{translate('I looked again, and correct my answer.')} {had}".strip()
    can_compare = now.matrix or now.claims or (now.short_answer and before.short_answer)
    if not (draft.earlier_answer or can_compare or _has_same_lead(now, before)):
        return translate("I looked again, and other passages now fit best. Go by these.")
    further = sorted(_sites(now) - _sites(before, every=True))
    more = (
        translate("It now also rests on {sites}.", sites=", ".join(further))
        if further
        else translate("I found no further source, and nothing that changes it.")
    )
    return f"{translate('I looked again, and stand by my answer.')} {more}"


def _changes(now: Report, before: Report) -> list[tuple[str, str, str]]:
    """Each with its label, what was said, and what is said now. What could not be checked again is no change."""
    if now.matrix and before.matrix:
        cells = {cell_key(c.subject, c.aspect): c for c in now.matrix.cells if c.status in _CHECKED}
        pairs = [(old, cells.get(cell_key(old.subject, old.aspect))) for old in before.matrix.cells]
        found = [(f"{old.subject}, {old.aspect}: ", _value(old), _value(new)) for old, new in pairs if new]
    elif now.claims:
        verdicts = {checked.claim: checked.verdict for checked in now.claims if checked.verdict != "not checked"}
        return [
            (f"{one.claim.rstrip('.')}: ", translate(VERDICTS[one.verdict]), "")
            for one in before.claims
            if verdicts.get(one.claim, one.verdict) != one.verdict
        ]
    elif (old := before.short_answer) and (new := now.short_answer):
        # "Reis" is "Ana Reis" if the same words bear both out, but "Virginia" is not "West Virginia".
        is_part = (mentions(old, new) or mentions(new, old)) and _has_same_lead(now, before)
        found = [] if is_part else [("", old, new)]
    else:
        found = []
    return [
        one
        for one in found
        if letters_and_digits(one[1]) != letters_and_digits(one[2]) or unmatched_values(one[1], [one[2]])
    ]


def _value(cell: Cell) -> str:
    return cell.value or translate("not found")


def _has_same_lead(now: Report, before: Report) -> bool:
    leads = [(row.url, row.quote) for row in before.evidence[:1]]
    return any((row.url, row.quote) in leads for row in cited_evidence(now))


def _sites(report: Report, every: bool = False) -> set[str]:
    """Those that bear out the answer itself, which a page that gives the asker's version does not."""
    rows = [row for row in cited_evidence(report) if not row.private]
    if not (every or report.matrix or report.claims):
        rows = [row for row in rows if row.claim == rows[0].claim]
    return {domain_of(row.url) for row in rows} - {""}
