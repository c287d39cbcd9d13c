"""Lays a draft out as a report's text, sections, tables and charts, with their citations."""

from agent.report import AnswerRow, AnswerTable, Assessment, Chart, Point, Report, Section, Series
from agent.research.checks.by_code import MAX_CITATIONS
from agent.research.checks.figures import figure_problem, under_header
from agent.research.code_blocks import code_in
from agent.research.compose.evidence_table import EvidenceTable
from agent.research.draft import Draft, DraftChart, DraftTable, Statement
from agent.research.state import State
from agent.text import fenced, format_number
from agent.text.messages import translate

FEW_MARKS = 3
"""For a sentence. In a plain answer its sources agree; in a longer one each may add something."""
_ENDS = (".", "。", "!", "?", "！", "？")
_ITEMS = ("bullet", "ground", "step")


def add_body(report: Report, draft: Draft, state: State, table: EvidenceTable) -> str:
    """Gives the opening, which is the report's `answer`."""
    sections: list[tuple[str, list[Statement]]] = [("", [])]
    for statement in draft.statements:
        if statement.form == "heading":
            sections.append((statement.text, []))
        else:
            sections[-1][1].append(statement)
    texts: list[Section] = []
    headings = {heading.casefold() for heading, _ in sections}
    for heading, statements in sections:
        text = _text(statements, report, state, table, draft)
        if not texts and draft.opening:
            gap = "\n\n" if statements and statements[0].form in _ITEMS else " "
            text = f"{draft.opening}{gap}{text}".strip()
        if len(texts) == 1 and not texts[0].text:
            # An answer is never empty, so its first section stands in for a missing opening.
            texts[0].text = f"{heading.rstrip(':')}:\n\n{text}".strip()
        else:
            texts.append(Section(heading=heading, text=text))
        for part in draft.exhibits:
            if heading.casefold() == (part.section.casefold() if part.section.casefold() in headings else ""):
                if isinstance(part, DraftTable):
                    report.tables.append(_table(part, texts[-1].heading, table, state))
                else:
                    report.charts.append(_chart(part, texts[-1].heading, table))
    report.title, report.sections = draft.title, texts[1:]
    titles = [part.title for part in draft.exhibits]
    return texts[0].text or (f"{titles[0] or draft.title or state.question}:" if titles else "")


def _text(statements: list[Statement], report: Report, state: State, table: EvidenceTable, draft: Draft) -> str:
    text, before, assessment = "", None, None
    for statement in statements:
        form, marks = statement.form, FEW_MARKS if draft.is_plain or draft.extractive else MAX_CITATIONS
        grounds = [n for ground in draft.grounds_of(statement) for n in ground.passages] if form == "assessment" else []
        words = table.sentence(statement, marks, grounds)
        if form == "assessment":
            assessment = Assessment(
                label=translate("Assessment (my judgement, not from a source):"), text=words, rests_on=[]
            )
            report.assessments.append(assessment)
            words = f"{assessment.label} {words}\n\n" + translate("It rests on:")
        elif form == "ground" and assessment:
            assessment.rests_on.append(words)
        else:
            assessment = None
        if form in _ITEMS:
            words = f"{statement.step}. {words}" if form == "step" else f"- {words}"
        if statement.code:
            blocks = code_in(state.passage(statement.code), state)
            table.show_code(statement.code, "\n\n".join(blocks))
            words = "\n\n".join([words, *map(fenced, blocks)])
        text += (_gap(before, statement, text, words) if before else "") + words
        before = statement
    return text


def _gap(before: Statement, statement: Statement, text: str, words: str) -> str:
    if before.code:
        return "\n\n"
    if statement.form == "sentence" and before.form in ("sentence", "paragraph"):
        # Fragments, such as bare answers, would run into each other on one line.
        is_whole = text.endswith(_ENDS) and words.partition("\n")[0].endswith((*_ENDS, ":", "："))
        return " " if is_whole else "\n"
    if before.form == "ground" and statement.form == "bullet":
        return "\n\n"
    return "\n" if statement.form in _ITEMS and before.form in (*_ITEMS, "assessment") else "\n\n"


def _table(drafted: DraftTable, section: str, table: EvidenceTable, state: State) -> AnswerTable:
    # A header over no values was never checked.
    filled = [number for number in range(len(drafted.columns)) if any(row.values[number] for row in drafted.rows)]
    columns, rows = [drafted.columns[number] for number in filled], []
    marks: dict[tuple[int, str], list[AnswerRow]] = {}
    for row in drafted.rows:
        values = [row.values[number] for number in filled]
        claim = "; ".join(f"{name}: {value}" for name, value in zip(columns, values, strict=True) if value)
        caveats, citations = table.cite_finding(row, claim)
        rows.append(AnswerRow(values=values, citations=citations))
        passages = list(map(state.passage, row.passages))
        cells = enumerate(zip(columns, values, strict=True)) if row.calculations and not row.unverified else ()
        worked_out = [n for n, cell in cells if cell[1] and figure_problem(under_header(*cell), passages, [], [])]
        for number in (worked_out or [0]) if caveats else ():
            marks.setdefault((number, " ".join(caveats)), []).append(rows[-1])
    title = drafted.title
    # What holds for a whole column, or for every row, is said once.
    for (number, caveat), marked in marks.items():
        if len(marked) < len(rows):
            for one in marked:
                one.values[number] += f" {caveat}"
        elif number:
            columns[number] += f" {caveat}"
        else:
            title = f"{title} {caveat}".strip()
    return AnswerTable(title=title, columns=columns, rows=rows, section=section)


def _chart(drafted: DraftChart, section: str, table: EvidenceTable) -> Chart:
    chart = Chart(title=drafted.title, unit=drafted.unit, kind=drafted.kind, series=[], section=section)
    all_caveats = []
    for series in drafted.series:
        chart.series.append(Series(name=series.name, points=[]))
        for point in series.points:
            claim = f"{series.name}, {point.x}: {format_number(point.y)} {drafted.unit}".strip()
            caveats, citations = table.cite_finding(point, claim)
            all_caveats += caveats
            chart.series[-1].points.append(Point(x=point.x, y=point.y, citations=citations))
    chart.caveat = " ".join(dict.fromkeys(all_caveats))
    return chart
