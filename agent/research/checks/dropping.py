"""Takes the claims that failed out of a draft, with whatever rested on them, and names them for the reader."""

from collections.abc import Sequence

from agent.research.checks.claims import UNJUDGED, Claim
from agent.research.checks.figures import evidence_text
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.text import find_values, normalized, shortened, term_overlap, unmatched_values, years_in
from agent.text.messages import translate

NAME_LENGTH = 100
SAME_FINDING = 0.5


def topple(claims: list[Claim]) -> None:
    """What rests on a failed claim fails too."""
    for claim in sorted(claims, key=lambda claim: claim.role == "assessment"):
        claim.unverified |= any(ground.unverified for ground in claim.grounds)
        if not claim.problem and any(ground.problem for ground in claim.grounds):
            claim.problem = "a finding that it rests on was rejected"


def drop_failures(draft: Draft, claims: list[Claim]) -> None:
    key = next((claim for claim in claims if claim.role in ("finding", "assessment")), None)
    was_plain = draft.is_plain and not draft.extractive
    for claim in claims:
        if claim.owner:
            claim.owner.unverified = claim.unverified
        # A verdict has no way to be shown as unverified, so it needs a judge's yes.
        if claim.problem or (claim.unverified and not claim.owner):
            claim.passages.clear()
    is_stated = key and key.role == "finding" and isinstance(key.owner, Statement) and key.passages
    if not (key and is_stated) or key.unverified or any(c.role == "short_answer" and not c.passages for c in claims):
        draft.short_answer = None
    if key and key.problem:
        draft.confidence, draft.settled = None, None
    stated = [c.owner for c in claims if c.role == "finding" and isinstance(c.owner, Statement)]
    sides = [statement for statement in stated if statement.rival] or stated[1:]
    if draft.status == "disputed" and not any(statement.passages for statement in sides):
        draft.status = "answered"
    _remove(draft, [claim for claim in claims if claim.problem])
    if (was_plain and key and key.problem) or not (draft.findings or draft.extractive or draft.verdicts):
        # The other statements are no answer without the first, though their passages may still help the reader.
        draft.related += [number for statement in draft.statements for number in statement.passages]
        draft.status, draft.title, draft.statements = "not_found", "", []


def _remove(draft: Draft, failed: list[Claim]) -> None:
    owners, words = {id(claim.owner) for claim in failed}, {claim.text for claim in failed if not claim.owner}
    draft.cells = [cell for cell in draft.cells if id(cell) not in owners]
    for table in draft.tables:
        table.rows = [row for row in table.rows if id(row) not in owners]
        table.title = "" if table.title in words else table.title
    for chart in draft.charts:
        for series in chart.series:
            series.points = [point for point in series.points if id(point) not in owners]
        chart.series = [series for series in chart.series if series.points]
        chart.title = ", ".join(series.name for series in chart.series) if chart.title in words else chart.title
    draft.tables = [table for table in draft.tables if any(row.passages for row in table.rows)]
    draft.charts = [chart for chart in draft.charts if chart.series]
    for ground in (ground.owner for claim in failed if claim.role == "assessment" for ground in claim.grounds):
        if isinstance(ground, Statement):
            ground.form = "bullet"
    draft.statements = _remaining(draft, owners)
    draft.title = "" if draft.title in words else draft.title
    draft.remark = "" if draft.remark in words else draft.remark
    draft.open_questions = [question for question in draft.open_questions if question not in words]


def _remaining(draft: Draft, failed: set[int]) -> list[Statement]:
    """Without headings and lead-ins whose findings are all gone."""
    filled = {part.section.casefold() for part in draft.exhibits}
    kept: list[Statement] = []
    lost = has_items = has_text = False
    for statement in reversed(draft.statements):
        is_heading, is_item = statement.form == "heading", statement.form in ("bullet", "step")
        is_bare = lost and not (has_text or statement.text.casefold() in filled) if is_heading else False
        leads_nowhere = lost and not has_items and not statement.passages and statement.text.endswith((":", "："))
        if id(statement) in failed and is_heading:
            # What follows must not seem to belong under the heading before.
            kept.append(statement.model_copy(update={"text": "…"}))
        elif id(statement) not in failed and not is_bare and not leads_nowhere:
            kept.append(statement)
        if id(statement) in failed and not is_heading:
            lost = True
        else:
            has_text, has_items = not is_heading and (has_text or not leads_nowhere), is_item
            lost = lost and (is_item or leads_nowhere)
    return kept[::-1]


def name_losses(draft: Draft, claims: list[Claim], rejected_before: Sequence[Claim], state: State) -> None:
    """Notes each finding that failed now, or that failed in an earlier draft and has nothing in its place."""
    findings = [claim for claim in claims if claim.role in ("finding", "verdict")]
    earlier = {claim.text for claim in rejected_before if not claim.problem}
    mended = [claim.text for claim in findings if claim.text not in earlier or claim.problem]
    given_up = [
        claim
        for claim in rejected_before
        if claim.role == "finding" and claim.problem
        if all(term_overlap(claim.text, text) < SAME_FINDING for text in mended)
    ]
    failed = [
        claim for claim in claims if claim.role in ("finding", "link", "aside") and claim.problem not in ("", UNJUDGED)
    ]
    lost = failed + given_up
    draft.left_out = sum(claim.role != "aside" for claim in lost)
    if names := list(dict.fromkeys(f"“{_name(claim, state)}”" for claim in lost)):
        draft.notes.append(
            translate("Left out because the cited sources do not bear it out: {findings}.", findings="; ".join(names))
        )
    if any(claim.role == "assessment" and claim.problem for claim in claims):
        draft.notes.append(
            translate("I left out my assessment, because the findings that passed the checks do not carry it.")
        )


def _name(claim: Claim, state: State) -> str:
    """Its words with the figures blanked, since a reader would take those away. Years that hold are kept."""
    text = normalized("NFKC", claim.text)
    sources = [evidence_text(state.passage(number)) for number in claim.passages if state.has_passage(number)]
    days, numbers = find_values(text)
    figures = [day.text for day in days] + [number.text for number in numbers if not number.incidental]
    for figure in sorted(figures, key=len, reverse=True):
        if not (figure.isdecimal() and years_in(figure)) or unmatched_values(figure, sources):
            text = text.replace(figure, "…")
    return shortened(text, NAME_LENGTH)
