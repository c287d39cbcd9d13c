"""An audit's findings: the faults in full, and apart from them what could not be checked."""

from agent.report import Report
from agent.text.messages import translate, translate_count
from bot.presentation import describe, findings
from bot.presentation.findings import Finding, Kind, Source
from bot.presentation.text import clip
from bot.slack.blocks.builders import Block, bullets, context, header, paragraph, quotation, table
from bot.slack.blocks.fitting import Message, Unbroken, paginate
from bot.slack.blocks.inline import Inline, bold, italic, link, stacked

FAULTS_SHOWN, UNCHECKED_SHOWN = 12, 3
LONGEST_UNCHECKED = 200
_SIGNS: dict[Kind, str] = {
    "contradicted": "❌",
    "not_on_page": "🔍",
    "partly": "⚠️",
    "unreadable": "▫️",
    "uncited": "▫️",
    None: "⏸️",
    "holds": "✅",
}


def audit_blocks(report: Report) -> list[Block]:
    """As much as a thread can take; `render_findings` has the rest."""
    blocks = [header(describe.title(report)), paragraph(bold(describe.audit_summary(report)))]
    blocks += [paragraph(italic(note)) for note in findings.notes(report)]
    groups = findings.by_kind(findings.findings_of(report))
    faults = [finding for group in groups for finding in group if finding.is_fault]
    blocks += [_fault(finding, finding.sources[:1]) for finding in faults[:FAULTS_SHOWN]]
    if (more := len(faults) - FAULTS_SHOWN) > 0:
        line = translate_count(
            more, "{count:,} more fault is under “All findings”.", "{count:,} more faults are under “All findings”."
        )
        blocks.append(paragraph(italic(line)))
    counted = []
    for group in groups:
        if group[0].kind in ("unreadable", "uncited"):
            lines = [_unchecked(finding, LONGEST_UNCHECKED) for finding in group[:UNCHECKED_SHOWN]]
            if (more := len(group) - len(lines)) > 0:
                lines.append([italic(translate("and {count:,} more", count=more))])
            blocks.append(bullets(lines, title=_title(group)))
        elif not group[0].is_fault:
            counted.append(f"{_SIGNS[group[0].kind]} {findings.group_title(group)}")
    return blocks + ([context(" · ".join(counted))] if counted else [])


def render_findings(report: Report) -> list[Message]:
    """Every claim, and each fault with all its quotes."""
    count = len(report.claims)
    blocks = [
        paragraph(bold(translate_count(count, "All findings ({count:,} claim)", "All findings ({count:,} claims)")))
    ]
    for group in findings.by_kind(findings.findings_of(report)):
        if group[0].is_fault:
            blocks += [_fault(finding, finding.shown) for finding in group]
        elif group[0].kind == "holds":
            rows = [[stacked([one.claim], [one.reason]), stacked(*map(_quote, one.shown))] for one in group]
            title = paragraph(bold(f"{_SIGNS['holds']} {findings.group_title(group)}"))
            blocks += [title, table([translate("Claim"), translate("Quote")], rows)]
        else:
            blocks.append(bullets(map(_unchecked, group), title=_title(group)))
    return paginate(blocks)


def _fault(finding: Finding, sources: list[Source]) -> Block:
    claim: list[Inline] = [f"{_SIGNS[finding.kind]} ", bold(f"{finding.label}: "), finding.claim]
    unquoted = [_source(source) for source in sources if not source.quote]
    parts = [paragraph(*stacked(claim, [italic(finding.reason)] if finding.reason else [], *unquoted))]
    parts += [quotation(*_quote(source)) for source in sources if source.quote]
    return Unbroken(type="rich_text", elements=[element for part in parts for element in part["elements"]])


def _title(group: list[Finding]) -> list[Inline]:
    kind = group[0].kind
    return [f"{_SIGNS[kind]} ", bold(findings.group_title(group)), f" · {findings.explanation(kind)}"]


def _unchecked(finding: Finding, limit: int | None = None) -> list[Inline]:
    line: list[Inline] = [clip(finding.claim, limit) if limit else finding.claim]
    line += [part for source in finding.sources[:1] for part in (" · ", *_source(source))]
    return [*line, " · ", italic(finding.reason)] if finding.reason else line


def _quote(source: Source) -> list[Inline]:
    return stacked([italic(source.context)] if source.context else [], [source.in_marks], _source(source))


def _source(source: Source) -> list[Inline]:
    return [link(source.address or "", source.name), f" · {source.facts}" if source.facts else ""]
