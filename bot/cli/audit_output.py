"""An audit in a terminal: every claim, the faults first, and those that hold last and briefly."""

from rich.console import Console
from rich.style import Style
from rich.text import Text

from agent.report import Report
from bot.cli.body_output import columns, heading
from bot.presentation import describe, findings
from bot.presentation.findings import Finding, Kind

_COLOURS: dict[Kind, str] = {"contradicted": "red", "not_on_page": "dark_orange", "partly": "yellow", "holds": "green"}


def print_findings(report: Report, console: Console) -> None:
    console.print(heading(describe.title(report), "bold underline"))
    console.line()
    console.print(heading(describe.audit_summary(report)))
    for note in findings.notes(report):
        console.print(Text(note, "italic"))
    for group in findings.by_kind(findings.findings_of(report)):
        kind = group[0].kind
        console.line()
        console.print(heading(findings.group_title(group), f"bold {_COLOURS.get(kind, '')}"))
        if explanation := findings.explanation(kind):
            console.print(Text(explanation, "dim"))
        for index, finding in enumerate(group):
            console.line(int(finding.is_fault and index > 0))
            _print_finding(finding, console)


def _print_finding(finding: Finding, console: Console) -> None:
    table, is_brief = columns(), finding.kind in ("holds", None)
    claim = Text(finding.claim)
    for source in finding.sources[:1] if is_brief else []:
        claim += Text.assemble(" ", (f"({source.name})", Style(dim=True, link=source.address)))
    table.add_row(Text(finding.sign, _COLOURS.get(finding.kind, "dim")), claim)
    if finding.reason:
        table.add_row("", Text(finding.reason, "italic"))
    console.print(table)
    for source in [] if is_brief else finding.shown:
        table = columns()
        for words, style in ((source.context, "dim italic"), (source.in_marks, "")):
            if words:
                table.add_row(" ", Text(words, style))
        console.print(table)
        # Unbroken and outside the table, so that it can be copied.
        address = Text(source.url, Style(color="cyan", link=source.address))
        console.print(Text.assemble("  ", address, (source.facts and f" · {source.facts}", "dim")), soft_wrap=True)
