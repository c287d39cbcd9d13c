"""Reports and traces in a terminal. Text always goes in as `Text`, so rich never reads it as markup."""

from collections.abc import Sequence

from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text

from agent.host import StepRecord
from agent.report import Report
from agent.text.messages import in_language, translate
from bot.cli.audit_output import print_findings
from bot.cli.body_output import (
    citation,
    cited,
    columns,
    earlier_answer,
    emboldened,
    heading,
    listed,
    print_exhibits,
    print_prose,
    ruled,
)
from bot.presentation import citing, describe, evidence_rows, grids, work
from bot.presentation.body import Part, earlier_to_list, parts_of
from bot.presentation.excerpt import excerpt
from bot.presentation.links import quote_address, web_address
from bot.presentation.text import clean, one_line, page_text

# Below this many columns a table's source goes under its quote.
NARROW = 72
_CONFIDENCE_COLOURS = {"high": "green", "medium": "yellow", "low": "dark_orange"}
_STATUS_COLOURS = {"disputed": "magenta", "not_found": "yellow", "failed": "red", "unresearched": "blue"}
_VERDICT_COLOURS = {"supported": "green", "refuted": "red", "disputed": "magenta"}


def print_report(report: Report, console: Console) -> None:
    with in_language(report.language):
        (print_findings if describe.is_audit(report) else _print_report)(report, console)
        _print_making(report, console)


def _print_report(report: Report, console: Console) -> None:
    answer, *sections = parts_of(report)
    _print_answer(report, answer, console)
    if report.claims:
        console.line()
        console.print(_verdicts(report))
    matrix = [grids.of_matrix(report, report.matrix)] if report.matrix else []
    print_exhibits(report, [*matrix, *answer.exhibits], console)
    for section in sections:
        console.line()
        console.print(heading(section.heading, "bold underline"))
        print_prose(report, section.prose, console)
        print_exhibits(report, section.exhibits, console)
    parts = []
    if report.open_questions:
        parts.append(
            listed(translate("Open questions"), (cited(report, one_line(line)) for line in report.open_questions))
        )
    if searches := describe.searches_tried(report):
        parts.append(listed(translate("Searched for"), map(Text, searches)))
    # Every row would push the answer off the screen.
    shown = sorted({*citing.best_rows(report), *citing.cited_rows(report)})
    if shown:
        parts.append(_evidence(report, shown, console.width))
    for part in parts:
        console.line()
        console.print(part)
    _print_addresses(report, shown, console)
    if hidden := len(report.evidence) - len(shown):
        console.print(Text(f" {describe.more_quotes(hidden)}: footnote export {one_line(report.id)}".rstrip(), "dim"))
    _print_unread(report, console)


def _print_making(report: Report, console: Console) -> None:
    worked = report.usage.searches or report.usage.pages
    if lines := [line for line in (work.effort(report.usage) * bool(worked), describe.reasoner_label(report)) if line]:
        console.line()
        console.print(Text("\n".join(lines), "dim"))


def print_trace(steps: Sequence[StepRecord], console: Console) -> None:
    if not steps:
        console.print(translate("No research steps were recorded for this run."))
    for index, step in enumerate(steps):
        when = f"  {step.started_at:%Y-%m-%d %H:%M:%S %Z} · {work.step_effort(step)}"
        console.print(
            Text.assemble("\n" * bool(index), (translate("Step {number}", number=step.number), "bold"), (when, "dim"))
        )
        table = columns()
        kinds = {
            translate("thought"): [step.thought],
            translate("did"): step.actions,
            translate("got"): step.observations,
        }
        for label, lines in (kinds | {translate("concluded"): [step.reflection]}).items():
            for position, line in enumerate(filter(str.strip, lines)):
                table.add_row(Text(("" if position else label).rjust(9), "cyan"), Text(clean(line)))
        console.print(table)


def _print_answer(report: Report, answer: Part, console: Console) -> None:
    if title := one_line(report.title):
        console.print(heading(title, "bold underline"))
        console.line()
    if headline := describe.headline(report):
        console.print(heading(headline))
    # A titled text in one piece, such as an email, is copied. So the terminal wraps it, which adds no line breaks.
    print_prose(report, answer.prose, console, is_answer=True, soft_wrap=bool(title) and not report.sections)
    label, reason = describe.trust(report)
    if label:
        console.line(int(bool(title) or len(answer.prose) > 1))
        colour = _STATUS_COLOURS.get(report.status) or _CONFIDENCE_COLOURS[report.confidence]
        console.print(Text.assemble((label, f"bold {colour}"), (f" · {reason}" if reason else "", "dim")))
    for earlier in earlier_to_list(report):
        console.print(earlier_answer(earlier), soft_wrap=True)
    for note in report.notes:
        console.print(Text(one_line(note), "italic"))


def _verdicts(report: Report) -> Table:
    table = columns()
    for claim in report.claims:
        verdict = Text(describe.verdict(claim), f"bold {_VERDICT_COLOURS.get(claim.verdict, 'yellow')}")
        table.add_row(verdict, Text(one_line(claim.claim)) + cited(report, "", claim.citations))
    return table


def _evidence(report: Report, shown: list[int], width: int) -> Table:
    table = ruled("", describe.evidence_heading(report), *([translate("Source")] if width >= NARROW else []))
    table.columns[0].no_wrap = True
    if width >= NARROW:
        table.columns[2].max_width = width // 3
    for number in shown:
        row = report.evidence[number - 1]
        lines = [Text(evidence_rows.row_source(row), Style(bold=True, link=quote_address(row)))]
        lines.append(Text(" · ".join(evidence_rows.row_facts(row)), "dim"))
        colour = "red" if row.stance == "contradicts" else "yellow"
        lines.append(Text(" · ".join(evidence_rows.row_caveats(report, number)), colour))
        source = Text("\n").join(line for line in lines if line)
        quote = _quote(report, number)
        cells = [quote, source] if width >= NARROW else [quote + Text("\n") + source]
        table.add_row(citation(report, number), *cells)
    return table


def _quote(report: Report, number: int) -> Text:
    row = report.evidence[number - 1]

    def quoted(words: str) -> Text:
        return emboldened(report, Text(f"“{words}”" if row.kind == "quote" else words))

    if not (rows := grids.quoted_rows(row)):
        return quoted(page_text(excerpt(report, number)))
    lines = [quoted(rows.lead)] if rows.lead else []
    for grid in rows.grids:
        lines += [Text(line, "dim italic") for line in grids.context_lines(grid)]
        lines.append(quoted("\n".join(map(grids.row_line, grid.rows))))
    return Text("\n").join(lines)


def _print_addresses(report: Report, shown: list[int], console: Console) -> None:
    """Unbroken and outside the table, so that they can be copied."""
    numbers: dict[str, str] = {}
    for number in shown:
        if url := report.evidence[number - 1].url:
            numbers[url] = numbers.get(url, "") + f"[{number}]"
    for url, marks in numbers.items():
        address = Text(one_line(url), Style(dim=True, link=web_address(url)))
        console.print(Text.assemble(" ", (marks, "cyan"), " ", address), soft_wrap=True)


def _print_unread(report: Report, console: Console) -> None:
    if report.unread:
        console.line()
        console.print(heading(describe.pages_unread(len(report.unread))))
    for page in report.unread:
        console.print(
            Text.assemble(f"• {one_line(page.url)} ", (f"({describe.why_unread(page)})", "dim")), soft_wrap=True
        )
