"""An audit as an Excel workbook: its summary, and a row for each claim."""

from collections.abc import Iterator

from openpyxl import Workbook
from openpyxl.worksheet.hyperlink import Hyperlink

from agent.report import Report
from agent.text.messages import translate
from bot.export.sheet_writer import BOLD, LINK, PLAIN, SOFT, TITLE, Entry, fill, place
from bot.presentation import describe, findings
from bot.presentation.findings import Finding

_COLUMNS = ("Number", "Claim", "Finding", "Reason", "Cited", "Quote", "Stands under", "Published", "Source")


def add_audit(report: Report, book: Workbook) -> None:
    summary, sheet = book.worksheets[0], book.create_sheet("Findings")
    summary.title, summary.sheet_view.showGridLines = "Summary", False
    fill(summary, [[entry] for entry in _summary(report)], widest=90)
    header = [Entry(name, BOLD) for name in (*_COLUMNS, "Details", "Further quotes")]
    fill(sheet, [header, *map(_row, findings.findings_of(report))], header=1)
    sheet.auto_filter.ref = sheet.dimensions


def _summary(report: Report) -> Iterator[Entry]:
    yield from (Entry(describe.title(report), TITLE), Entry(None), Entry(describe.audit_summary(report), BOLD))
    yield from map(Entry, findings.notes(report))
    where = translate("sheet “{title}”", title="Findings")
    yield from (Entry(None), Entry(f"{translate('All findings')} → {where}", LINK, place("Findings", 1)))
    yield from (Entry(None), Entry(describe.making(report), SOFT))


def _row(finding: Finding) -> list[Entry]:
    source = finding.deciding
    return [
        Entry(finding.number),
        Entry(finding.claim),
        Entry(finding.label, BOLD if finding.is_fault else PLAIN),
        *map(Entry, (finding.reason, finding.cited, source.quote, source.context)),
        Entry(source.published),
        Entry(source.name, LINK, Hyperlink(ref="", target=source.address)) if source.address else Entry(source.name),
        Entry(source.facts),
        Entry(finding.further_quotes),
    ]
