"""Opens the reply to a challenge with what became of the doubted answer."""

from agent.report import Cell, Report
from agent.research.draft import Draft
from agent.text import domain_of, letters_and_digits, mentions, one_line, term_overlap, unmatched_values
from agent.text.messages import translate

SAME_WORDS = 0.7


def add_second_look(report: Report, doubted: Report, draft: Draft | None) -> None:
    if draft and report.status not in ("unresearched", "failed"):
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
    if draft.earlier_answer == "corrected" or (changes and not draft.earlier_answer):
        said = "; ".join(filter(None, changes))
        had = translate("I had said: {words}.", words=one_line(said).rstrip(".")) if said else ""
        return f"{translate('I looked again, and correct my answer.')} {had}".strip()
    further = sorted(_sites(now) - _sites(before))
    more = (
        translate("It now also rests on {sites}.", sites=", ".join(further))
        if further
        else translate("I found no further source, and nothing that changes it.")
    )
    return f"{translate('I looked again, and stand by my answer.')} {more}"


def _changes(now: Report, before: Report) -> list[str]:
    """What the earlier answer said and this one does not. An empty text stands for a change that has no short form."""
    if now.matrix and before.matrix:
        cells = {(cell.subject.casefold(), cell.aspect.casefold()): cell for cell in now.matrix.cells}
        pairs = [(old, cells.get((old.subject.casefold(), old.aspect.casefold()))) for old in before.matrix.cells]
        return [f"{old.subject}, {old.aspect}: {_value(old)}" for old, new in pairs if new and _differs(old, new)]
    if now.claims:
        verdicts = {checked.claim: checked.verdict for checked in now.claims}
        return ["" for checked in before.claims if verdicts.get(checked.claim) != checked.verdict]
    if now.short_answer and before.short_answer:
        return [] if _is_same(before.short_answer, now.short_answer) else [before.short_answer]
    said = next((row.claim for row in before.evidence if "context" not in row.labels), "")
    return [] if _holds(" ".join([now.answer, *(part.text for part in now.sections)]), said) else [""]


def _value(cell: Cell) -> str:
    return cell.value or translate("not found")


def _differs(old: Cell, new: Cell) -> bool:
    return bool(old.value) != bool(new.value) or not _is_same(old.value, new.value)


def _is_same(old: str, new: str) -> bool:
    is_same_text = letters_and_digits(old) == letters_and_digits(new) and not unmatched_values(old, [new])
    return is_same_text or ((mentions(new, old) or mentions(old, new)) and not unmatched_values(old, [new]))


def _holds(text: str, said: str) -> bool:
    return term_overlap(said, text) >= SAME_WORDS and not unmatched_values(said, [text])


def _sites(report: Report) -> set[str]:
    rows = [row for row in report.evidence if "context" not in row.labels and row.stance == "supports"]
    return {domain_of(row.url) for row in rows if not row.private} - {""}
