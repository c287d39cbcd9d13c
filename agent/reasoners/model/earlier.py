"""The thread's earlier reports as a model sees them: whole, with their citations in this run's numbers."""

from collections.abc import Iterable, Iterator

from agent.llm.metering import estimate_tokens
from agent.llm.prompts import as_data, as_lines, without_tags
from agent.report import Report, rows_numbered
from agent.research.state import State
from agent.text import CITATION, format_number, outside_code


def earlier_reports(state: State, room: float) -> str:
    """The newest that fit so many tokens, oldest first."""
    history, shown = state.request.history, list[str]()
    for report in reversed(history):
        text = _report(report, state)
        if (size := estimate_tokens(text)) > room and shown:
            break
        if size > room:
            text = text[: int(len(text) * room / size)] + "\n(There is no room to show the rest.)"
        shown.insert(0, f"<earlier>\n{text}\n</earlier>")
        room -= size
    hidden = len(history) - len(shown)
    return "\n".join([f"There is no room to show {hidden} older answers."] * bool(hidden) + shown)


def earlier_evidence(state: State) -> list[list[int]]:
    """The passages of each report, the newest report first."""
    return [list(filter(None, map(state.number_of, report.evidence))) for report in reversed(state.request.history)]


def _report(report: Report, state: State) -> str:
    def cite(rows: Iterable[int]) -> str:
        marks = []
        for row in rows_numbered(report, rows):
            if number := state.number_of(row):
                marks.append(f"[{number}]")
            elif row.kind == "derived":
                marks.append(f"(calculation: {as_data(row.quote)})")
        return "".join(marks)

    def text(words: str) -> str:
        return without_tags(outside_code(words, lambda line: CITATION.sub(lambda n: cite([int(n[1])]), as_lines(line))))

    def tables_and_charts(section: str) -> Iterator[str]:
        for table in (table for table in report.tables if table.section == section):
            yield as_data(f"Table: {table.title}") + "\nColumns: " + as_data(" | ".join(table.columns))
            yield from (f"- {as_data(' | '.join(row.values))} {cite(row.citations)}" for row in table.rows)
        for chart in (chart for chart in report.charts if chart.section == section):
            yield as_data(f"Chart ({chart.kind}, {chart.unit}): {chart.title}")
            for series in chart.series:
                points = (f"{as_data(p.x)}: {format_number(p.y)} {cite(p.citations)}" for p in series.points)
                yield f"- {as_data(series.name)}: {'; '.join(points)}"

    lines = [f"Earlier question: {as_data(report.question)}", f"Your answer ({report.status}):"]
    if report.posted_on:
        lines = [f"Your digest of {report.posted_on:%A, %Y-%m-%d}, on: {as_data(report.question)}"]
    if report.posted_on and state.intent.kind == "recall":
        lines = [f"What you found on {report.posted_on} ({report.status}), asked: {as_data(report.question)}"]
    lines += [f"Title: {as_data(report.title)}"] * bool(report.title) + [text(report.answer), *tables_and_charts("")]
    if report.document:
        lines.append("That was an audit. The audited document is no evidence for its own claims; its sources are.")
    for claim in report.claims:
        source = f" (the document cites {as_data(claim.cited)})" if claim.cited else ""
        words = as_data(f"{claim.claim} ({claim.reason})" if claim.reason else claim.claim)
        lines.append(f"- {claim.finding or claim.verdict}: {words}{source} {cite(claim.citations)}")
    if report.matrix:
        kept = "Its comparison, whose cells code keeps. To change it, call `compare` with the whole new lists."
        lines.append("Its comparison:" if state.challenged else kept)
        for cell in report.matrix.cells:
            lines.append(
                f"- {as_data(f'{cell.subject} | {cell.aspect} | {cell.value or cell.status}')} {cite(cell.citations)}"
            )
    for section in report.sections:
        lines += [f"## {as_data(section.heading)}", text(section.text), *tables_and_charts(section.heading)]
    lines += [f"Open question: {as_data(question)}" for question in report.open_questions]
    lines += [f"Note: {as_data(note)}" for note in report.notes]
    return "\n".join(filter(None, lines))
