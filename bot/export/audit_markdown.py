"""An audited document as Markdown, with each block's findings right under it."""

import re
from collections.abc import Iterator
from textwrap import indent

from agent.report import Report
from agent.text import fenced
from agent.text.messages import translate
from bot.export.markdown_syntax import destination, escape, link, literal_line, no_block
from bot.presentation import describe, findings
from bot.presentation.annotated import MarkedBlock, Run, annotated, words_of
from bot.presentation.findings import Finding


def audit_parts(report: Report) -> Iterator[str]:
    every = findings.findings_of(report)
    blocks, unplaced = annotated(report.document, every)
    yield "# " + escape(describe.title(report))
    yield f"**{escape(summary)}**" if (summary := describe.audit_summary(report)) else ""
    yield from (f"*{escape(note)}*" for note in findings.notes(report))
    yield "---"
    open_items: list[int] = []
    """How far the content of each open list item is indented."""
    for block in blocks:
        del open_items[block.level - 1 if block.kind == "item" else 0 :]
        if block.kind == "item":
            yield _item(block, open_items)
        else:
            yield _block(block)
        for finding in block.findings:
            note = _finding(finding, with_claim=block.kind in ("table", "code"))
            yield indent(note, " " * sum(open_items))
    yield f"## {translate('Other claims')}" if blocks and unplaced else ""
    yield from (_finding(finding, with_claim=True) for finding in unplaced)
    yield "---"
    yield escape(describe.making(report))


def _item(block: MarkedBlock, open_items: list[int]) -> str:
    """Markdown numbers only with digits, so an item "b." is a bullet that begins with it."""
    is_step = re.fullmatch("[0-9]{1,9}[.)]", block.marker)
    opening = f"{block.marker} " if is_step else "- "
    words = _inline(block.runs) if is_step else f"{escape(block.marker)} {_inline(block.runs)}".strip()
    line = " " * sum(open_items) + opening + no_block(words)
    open_items.append(len(opening))
    return line


def _block(block: MarkedBlock) -> str:
    if block.kind == "heading":
        return "#" * min(block.level + 1, 6) + " " + _inline(block.runs)
    if block.kind == "code":
        return fenced(words_of(block.runs))
    if block.kind != "table":
        return no_block(_inline(block.runs))
    rows = [list(map(_inline, line.cells)) for line in block.lines]
    header = rows.pop(0) if block.lines[0].is_header else [""] * len(rows[0])
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _inline(runs: list[Run]) -> str:
    parts = []
    for run in runs:
        parts.append(f"[{escape(run.text)}]({destination(run.address)})" if run.address else escape(run.text))
        parts.append(escape(f" [{run.ends.mark}]") if run.ends else "")
    return "".join(parts).strip()


def _finding(finding: Finding, *, with_claim: bool) -> str:
    lines = [f"**{finding.mark} {finding.label}**" + (f": {escape(finding.claim)}" if with_claim else "")]
    lines.append(literal_line(finding.reason))
    for source in finding.shown:
        lines.append(source.context and f"*{escape(source.context)}*")
        lines += map(literal_line, source.in_marks.split("\n"))
        lines.append(" · ".join(filter(None, [link(source.name, source.address or ""), escape(source.facts)])))
    return "\\\n".join(f"> {line}" for line in lines if line)
