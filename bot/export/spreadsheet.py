"""CSV of an audit's findings, a comparison's matrix or else the evidence, and below that any tables and charts."""

import csv
import io
import re
from collections.abc import Iterator

from agent.report import Matrix, Report
from bot.presentation import citing, describe, evidence_rows, findings, grids
from bot.presentation.body import grid_of, parts_of
from bot.presentation.links import quote_address
from bot.presentation.text import one_line, page_text

_FORMULA_SIGNS = "=+-@＝＋－＠"
# Where lists are parted by semicolons, a spreadsheet starts a new cell at each one, inside our quotes too.
_HIDDEN_FORMULA = re.compile(f'([;\n])(?="*[{re.escape(_FORMULA_SIGNS)}])')


def to_csv(report: Report) -> str:
    if describe.is_audit(report):
        rows = _finding_rows(report)
    else:
        rows = _matrix_rows(report, report.matrix) if report.matrix else _evidence_rows(report)
    output = io.StringIO()
    csv.writer(output).writerows([_as_text(cell) for cell in row] for row in (*rows, *_exhibit_rows(report)))
    return output.getvalue()


def _as_text(cell: str) -> str:
    text = _HIDDEN_FORMULA.sub(r"\1 ", page_text(cell))
    return "'" + text if text.startswith(tuple(_FORMULA_SIGNS)) else text


def _evidence_rows(report: Report) -> Iterator[list[str]]:
    columns = ["number", "claim", "quote", "title", "url", "published", "source_type", "authors", "stance", "origin"]
    columns += ["reliability", "kind", "labels", "link"]
    has_rows = any(row.rows for row in report.evidence)
    yield [*columns, *["verdict"] * bool(report.claims), "place", *["headers"] * has_rows]
    verdicts = {number: claim.verdict for claim in reversed(report.claims) for number in claim.citations}
    for number, row in enumerate(report.evidence, 1):
        source = [row.title, row.url, row.published.isoformat() if row.published else "", row.source_type]
        judged = [", ".join(row.authors), row.stance, str(row.origin), f"{row.reliability:.2f}", row.kind]
        line = [str(number), row.claim, row.quote, *source, *judged, ", ".join(row.labels), quote_address(row) or ""]
        line += [verdicts.get(number, "")] * bool(report.claims)
        yield [*line, evidence_rows.place_in_source(row), *[grids.row_context(row)] * has_rows]
    # A claim for which nothing was found is a result too.
    for claim in report.claims:
        if not citing.resolved(report, claim.citations):
            yield ["", claim.claim, *[""] * (len(columns) - 2), claim.verdict, "", *[""] * has_rows]


def _finding_rows(report: Report) -> Iterator[list[str]]:
    """The summary and notes are in the first claim's first cell: lines above the header would break a program."""
    columns = ["summary", "number", "claim", "finding", "reason", "cited", "quote", "published", "link"]
    yield [*columns, "headers", "details", "further_quotes"]
    summary = findings.summary_with_notes(report)
    for finding in findings.findings_of(report):
        source = finding.deciding
        line = [summary if finding.number == 1 else "", str(finding.number), finding.claim, finding.code]
        line += [finding.reason, finding.cited, source.quote, str(source.published or ""), source.address or ""]
        yield [*line, source.context, source.facts, finding.further_quotes]
    if not report.claims:
        yield [summary]


def _matrix_rows(report: Report, matrix: Matrix) -> Iterator[list[str]]:
    """The values side by side first, then what each rests on."""
    has_rows = any(row.rows for row in report.evidence)
    names = [f"{aspect}: {part}" for aspect in matrix.aspects for part in ("quote", "url")]
    yield ["option", *matrix.aspects, *names, *[f"{aspect}: headers" for aspect in matrix.aspects] * has_rows]
    for subject, cells in zip(matrix.subjects, grids.matrix_cells(matrix), strict=True):
        line = [subject, *(cell.value if cell.status == "found" else cell.status for cell in cells)]
        headers = []
        for cell in cells:
            rows = [report.evidence[number - 1] for number in citing.resolved(report, cell.citations)]
            line += ["\n".join(one_line(page_text(row.quote)) for row in rows), "\n".join(row.url for row in rows)]
            headers.append("\n".join(map(grids.row_context, rows)))
        yield line + headers * has_rows


def _exhibit_rows(report: Report) -> Iterator[list[str]]:
    """Each after an empty line and its title. A row ends with the numbers and addresses of its evidence."""
    for grid in (grid_of(report, exhibit) for part in parts_of(report) for exhibit in part.exhibits):
        width = len(grid.columns) - grid.cites_rows
        yield from ([], [grid.title], [*grid.columns[:width], "evidence", "url"])
        for row in grid.rows:
            numbers = list(dict.fromkeys(number for value in row for number in value.citations))
            urls = dict.fromkeys(report.evidence[number - 1].url for number in numbers)
            yield [*map(_cell, row[:width]), citing.marks(numbers), "\n".join(urls)]


def _cell(value: grids.Value) -> str:
    return "" if value.is_missing else value.text if value.number is None else value.text.replace(",", "")
