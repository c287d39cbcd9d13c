"""Citations, the table of evidence, and the pages that could not be read."""

from collections.abc import Iterable, Sequence

from agent.passage import MAX_QUOTE
from agent.report import Report
from agent.text.messages import translate, translate_count
from bot.presentation import citing, describe, evidence_rows, grids
from bot.presentation.excerpt import excerpt
from bot.presentation.links import quote_address, short_address
from bot.presentation.text import clean, clip, page_text, split_citations
from bot.slack.blocks.audit import render_findings
from bot.slack.blocks.builders import Block, bullets, paragraph, table
from bot.slack.blocks.fitting import Message, paginate
from bot.slack.blocks.inline import Element, Inline, bold, italic, link, stacked

COMPUTED_ROWS = 5


def citation(report: Report, number: int) -> Element:
    return link(quote_address(report.evidence[number - 1]) or "", f"[{number}]")


def citations(report: Report, numbers: Sequence[int]) -> list[Inline]:
    return [part for number in citing.resolved(report, numbers) for part in (" ", citation(report, number))]


def cited(report: Report, value: str) -> list[Inline]:
    """The text, with each `[n]` linked to that row's quote."""
    parts = split_citations(clean(value).strip(), len(report.evidence))
    return [citation(report, part) if isinstance(part, int) else part for part in parts]


def evidence_table(report: Report, numbers: Iterable[int] | None = None, *, detailed: bool = False) -> Block:
    """Two columns, because a phone shows no more without scrolling sideways."""
    rows = []
    for number in range(1, len(report.evidence) + 1) if numbers is None else numbers:
        row = report.evidence[number - 1]
        source: list[Inline] = [bold(f"[{number}] "), link(quote_address(row) or "", evidence_rows.row_source(row))]
        if detailed and (title := evidence_rows.row_title(row, 90)):
            source.append("\n" + title)
        if facts := evidence_rows.row_facts(row):
            source.append("\n" + " · ".join(facts))
        if detailed and (reliability := evidence_rows.row_reliability(row)):
            source.append("\n" + reliability)
        if caveats := evidence_rows.row_caveats(report, number):
            source += ["\n", italic(" · ".join(caveats))]
        rows.append([source, _quote(report, number, detailed)])
    heading = describe.evidence_heading(report)
    return table([translate("Source"), translate("Quote") if heading == translate("Evidence") else heading], rows)


def _quote(report: Report, number: int, detailed: bool) -> list[Inline]:
    """What quoted rows stand under is in italics, since it is no part of the quote."""
    row = report.evidence[number - 1]
    quoted = grids.quoted_rows(row)
    words = quoted.lead if quoted else page_text(clip(row.quote, MAX_QUOTE) if detailed else excerpt(report, number))
    lines: list[list[Inline]] = [cited(report, words) if row.kind == "derived" else [words]] if words else []
    for grid in quoted.grids if quoted else []:
        lines += [[italic(line)] for line in grids.context_lines(grid)]
        shown = grid.rows if detailed or row.kind != "derived" else grid.rows[:COMPUTED_ROWS]
        lines += [[grids.row_line(values)] for values in shown]
        if hidden := len(grid.rows) - len(shown):
            lines.append(
                [
                    italic(
                        translate_count(
                            hidden,
                            "{count:,} more row under “All evidence”",
                            "{count:,} more rows under “All evidence”",
                        )
                    )
                ]
            )
    return stacked(*lines)


def render_evidence(report: Report) -> list[Message]:
    """Every row, then every page that could not be read. Of an audit, every finding."""
    if describe.is_audit(report):
        return render_findings(report)
    blocks = []
    if report.evidence:
        title = bold(
            translate_count(len(report.evidence), "All evidence ({count:,} row)", "All evidence ({count:,} rows)")
        )
        blocks += [paragraph(title), evidence_table(report, detailed=True)]
    if report.unread:
        pages: list[list[Inline]] = [
            [link(page.url, short_address(page.url)), f" ({describe.why_unread(page)})"] for page in report.unread
        ]
        blocks.append(bullets(pages, title=bold(describe.pages_unread(len(pages)))))
    return paginate(blocks or [paragraph(translate("This answer has no evidence to show."))])
