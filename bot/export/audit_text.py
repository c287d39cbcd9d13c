"""An audited document as plain text, with each block's findings right under it."""

from collections.abc import Iterator
from textwrap import indent

from agent.report import FAULTS, Report
from agent.text.messages import translate
from bot.presentation import describe, findings
from bot.presentation.annotated import MarkedBlock, Run, annotated
from bot.presentation.findings import Finding

RULE = "-" * 40


def audit_stretches(report: Report) -> Iterator[str]:
    blocks, unplaced = annotated(report.document, findings.findings_of(report))
    yield describe.title(report)
    yield findings.summary_with_notes(report)
    yield RULE
    yield from map(_block, blocks)
    yield translate("Other claims") if blocks and unplaced else ""
    yield from (f"{finding.claim}\n{_finding(finding)}" for finding in unplaced)
    yield RULE
    yield describe.making(report)


def fault_stretches(report: Report) -> Iterator[str]:
    """Without the document, which may be far longer than a message."""
    groups = findings.by_kind(findings.findings_of(report))
    yield describe.title(report)
    yield findings.summary_with_notes(report)
    yield from (f"{one.claim}\n{_finding(one)}" for group in groups for one in group if one.kind in FAULTS)
    yield describe.making(report)


def _block(block: MarkedBlock) -> str:
    """In a table, a row's findings are under that row."""
    margin = "  " * (block.level - 1) if block.kind == "item" else ""
    opening = f"{block.marker or '•'} " if block.kind == "item" else ""
    lines = []
    for line in block.lines:
        lines.append(margin + opening + " | ".join(map(_inline, line.cells)))
        lines += [indent(_finding(finding), margin) for finding in line.findings]
    return "\n".join(lines)


def _inline(runs: list[Run]) -> str:
    return "".join(f"{run.text} [{run.ends.mark}]" if run.ends else run.text for run in runs)


def _finding(finding: Finding) -> str:
    lines = [finding.reason]
    for source in finding.shown:
        lines += [source.context, source.in_marks, " · ".join(filter(None, [source.url, source.facts]))]
    details = indent("\n".join(filter(None, lines)), " " * 6)
    return f"    {finding.mark} {finding.label}\n{details}".rstrip()
