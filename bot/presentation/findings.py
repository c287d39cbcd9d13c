"""An audit's summary and findings, as every display words and orders them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from agent.report import FAULTS, AuditFinding, CheckedClaim, Evidence, Report
from agent.text.labels import FINDINGS
from agent.text.messages import translate
from bot.presentation import citing, describe, evidence_rows, grids
from bot.presentation.links import quote_address, short_address, web_address
from bot.presentation.text import one_line, page_text

Kind = AuditFinding | None
"""None for a claim that the audit did not reach."""

# So that no finding is told by its colour alone.
_SIGNS: dict[Kind, str] = {
    "contradicted": "✗",
    "not_on_page": "∅",
    "partly": "≈",
    "unreadable": "?",
    "uncited": "○",
    None: "…",
    "holds": "✓",
}


@dataclass(frozen=True)
class Source:
    """A page that a claim rests on, and what it says there if it was quoted."""

    name: str
    address: str | None
    """Opens the page, at the quote if it can. None for what is not on the web."""
    url: str
    """The page's plain address, to copy, or else its name."""
    quote: str = ""
    context: str = ""
    """What quoted rows or a bare line stand under, which is no part of the quote."""
    facts: str = ""
    """Its date, the place in it, and caveats such as "retracted"."""
    published: date | None = None
    is_verbatim: bool = True
    more: tuple[str, ...] = ()
    """Further quotes from the same page, in their marks."""

    @property
    def in_marks(self) -> str:
        """Only the page's own words get quotation marks."""
        return "\n".join([f"“{self.quote}”" if self.quote and self.is_verbatim else self.quote, *self.more])


@dataclass(frozen=True)
class Finding:
    number: int
    """Its place among the document's claims, from 1."""
    kind: Kind
    claim: str
    reason: str
    cited: str
    sources: list[Source]
    """The first decides it. Without a quote there is only the page that the document cites, if it cites one."""
    span: tuple[int, int] | None

    @property
    def label(self) -> str:
        return translate(FINDINGS[self.kind])

    @property
    def sign(self) -> str:
        return _SIGNS[self.kind]

    @property
    def mark(self) -> str:
        """Stands after the claim in the document, and before its finding."""
        return f"{self.sign}\u00a0{self.number}"

    @property
    def code(self) -> str:
        """For programs and style sheets."""
        return self.kind or "not_checked"

    @property
    def is_fault(self) -> bool:
        return self.kind in FAULTS

    @property
    def shown(self) -> list[Source]:
        """One quote is enough for a claim that holds. Quotes from one page share the line that names it."""
        sources = self.sources[:1] if self.kind == "holds" else self.sources
        pages = (list(same) for _, same in groupby(sources, lambda one: (one.url, one.facts, one.context)))
        return [replace(same[0], more=tuple(one.in_marks for one in same[1:])) for same in pages]

    @property
    def deciding(self) -> Source:
        """For a spreadsheet's row, as is `further_quotes`. It is blank if nothing is cited."""
        return self.sources[0] if self.sources else Source("", None, "")

    @property
    def further_quotes(self) -> str:
        return "\n".join(f"{source.in_marks} {source.url}" for source in self.sources[1:])


def findings_of(report: Report) -> list[Finding]:
    """In the document's order."""
    return [_finding(report, number, claim) for number, claim in enumerate(report.claims, 1)]


def by_kind(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The faults, worst first; then what could not be checked; then what holds. No group is empty."""
    groups: dict[str | None, list[Finding]] = {kind: [] for kind in FINDINGS}
    for finding in findings:
        groups[finding.kind].append(finding)
    return [group for group in groups.values() if group]


def group_title(group: list[Finding]) -> str:
    return f"{group[0].label} ({len(group)})"


def explanation(kind: Kind) -> str:
    """For the findings that a reader might take for faults."""
    if kind == "unreadable":
        return translate("I could not read what these cite, which does not make them wrong.")
    if kind == "uncited":
        return translate("These cite nothing to check them against, which does not make them wrong.")
    return translate("The audit ended before it reached these.") if kind is None else ""


def notes(report: Report) -> list[str]:
    """What stands under the summary: that the audit is unfinished, if it is, and then the report's notes."""
    lines = [describe.trust_line(report), *map(one_line, report.notes)]
    return list(filter(None, lines))


def summary_with_notes(report: Report) -> str:
    return "\n".join([describe.audit_summary(report), *notes(report)])


def _finding(report: Report, number: int, claim: CheckedClaim) -> Finding:
    sources = [_quoted(report.evidence[cited - 1]) for cited in citing.resolved(report, claim.citations)]
    page = [_page(claim.cited)] if claim.cited else []
    cited = page[0].url if page else ""
    return Finding(
        number, claim.finding, one_line(claim.claim), one_line(claim.reason), cited, sources or page, claim.span
    )


def _page(url: str) -> Source:
    """A file is named without its path."""
    address, name = web_address(url), short_address(url)
    return Source(name, address, address or name)


def _quoted(row: Evidence) -> Source:
    page, rows = web_address(row.url), grids.quoted_rows(row)
    name = short_address(row.url) if page and not row.private else evidence_rows.row_source(row)
    lines = [rows.lead, *(grids.row_line(each) for grid in rows.grids for each in grid.rows)] if rows else []
    words = "\n".join(filter(None, lines)) or page_text(row.quote)
    facts = [evidence_rows.row_date(row), one_line(evidence_rows.place_in_source(row))]
    facts += [evidence_rows.row_kind(row), *evidence_rows.row_labels(row)]
    return Source(
        name=name,
        address=quote_address(row),
        url=page or name,
        quote=words,
        context=grids.row_context(row).replace("\n", " · ") or evidence_rows.heading_needed(row),
        facts=" · ".join(filter(None, facts)),
        published=row.published,
        is_verbatim=row.kind == "quote",
    )
