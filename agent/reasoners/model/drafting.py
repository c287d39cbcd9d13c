"""Makes a draft of what a model gave as its answer."""

import re
from collections import Counter

from agent.reasoners.model.toolset import AnswerTool
from agent.research.cells import cell_key
from agent.research.draft import Draft, Statement
from agent.research.state import State
from agent.text import letters_and_digits, without_markers

_HEADING_MARK = re.compile(r"^[# ]*+(?:\d{1,2}[.)] )?")
_CITATION = re.compile(r"(\[\d{1,6}(?:, ?\d{1,6})*\])([.。!?]?)")


def answer_error(answer: AnswerTool, state: State) -> str | None:
    """Why it cannot be made a draft, if it cannot."""
    if answer.status in ("unresearched", "clarify") and (state.results or state.claims or state.parts):
        return "This is research now, so the status is answered, disputed or not_found."
    if state.challenged and not (state.results or state.ending):
        return "Look again first: `read` the pages that you cited, and `search` for others."
    asked_before = bool(state.request.history) and state.request.history[-1].stop_reason == "needs_clarification"
    if answer.status == "clarify" and asked_before:
        return "You have had your one clarifying question. Take the likeliest reading and state it in `remark`."
    cells = [cell_key(cell.subject, cell.aspect) for cell in answer.cells]
    if len(set(cells)) < len(cells):
        return "Give each cell once, with all that belongs in it."
    if grid := state.begun_comparison:
        known = {cell_key(subject, aspect) for subject in grid.subjects for aspect in grid.aspects}
        if unknown := [cell for cell in cells if cell not in known]:
            return (
                f"The comparison has no cell “{unknown[0]}”. Subjects: {grid.subjects}. Aspects: {grid.aspects}. "
                "Put anything else in `tables`."
            )
    if any(statement.code and not statement.text for statement in answer.statements):
        return "A statement with `code` needs a text that says what the code is."
    for table in answer.tables:
        if any(len(row.values) != len(table.columns) for row in table.rows):
            return f"Each row of a table needs a value for each of its {len(table.columns)} columns, empty if unknown."
    for chart in answer.charts:
        labels = [[series.name for series in chart.series], *([point.x for point in s.points] for s in chart.series)]
        if any(len(set(names)) < len(names) for names in labels):
            return "In a chart, each series needs a name of its own, and each of its points an x of its own."
    return None


def draft_of(answer: AnswerTool, state: State) -> Draft:
    verdicts = [
        verdict.model_dump() | {"claim": state.claims[verdict.claim - 1]}
        for verdict in answer.verdicts
        if 1 <= verdict.claim <= len(state.claims)
    ]
    changes = {"verdicts": verdicts, "short_answer": answer.short_answer or None}
    draft = Draft.model_validate(answer.model_dump() | changes)
    for statement in draft.statements:
        statement.text = statement.text.lstrip("# ") if statement.form == "heading" else statement.text
    _number(draft.statements)
    for exhibit in (exhibit for exhibit in draft.exhibits if exhibit.section):
        headings = (s for s in draft.statements if s.form == "heading")
        if not (found := next((s for s in headings if _name(s.text) == _name(exhibit.section)), None)):
            draft.statements.append(found := Statement(text=exhibit.section.lstrip("# "), form="heading"))
        exhibit.section = found.text
    return draft


def _name(heading: str) -> str:
    return letters_and_digits(_HEADING_MARK.sub("", heading))


def _number(statements: list[Statement]) -> None:
    """Steps are counted, and a heading that comes again is told apart, since tables find their section by it."""
    step, headings, before = 0, Counter[str](), ""
    for statement in statements:
        if statement.form == "ground" and before not in ("assessment", "ground"):
            statement.form = "bullet"
        before = statement.form
        # Bullets and sentences may explain a step.
        step = step + (statement.form == "step") if statement.form in ("step", "bullet", "sentence") else 0
        statement.step = step if statement.form == "step" else 0
        if statement.form == "heading":
            headings[name := statement.text.casefold()] += 1
            statement.text += f" ({headings[name]})" * (headings[name] > 1)


def draft_from_prose(text: str, state: State) -> Draft | None:
    """Small models often answer in prose with [n] markers. Such sentences meet the same checks as any other."""
    if text and not state.results and state.intent.kind == "pleasantry":
        return Draft(status="unresearched", remark=text)
    statements = cited_statements(text)
    return Draft(status="answered", statements=statements) if statements and state.passages else None


def cited_statements(text: str) -> list[Statement]:
    parts = _CITATION.split(text)
    statements: list[Statement] = []
    for words, marker, stop in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        if words.strip(" ,"):
            statements.append(Statement(text=without_markers(" ".join(words.split()))))
        if statements:
            statements[-1].passages += map(int, re.findall(r"\d+", marker))
            statements[-1].text += "" if statements[-1].text.endswith(stop) else stop
    return statements
