"""CSV of a comparison's matrix, or else of the evidence."""

import csv
import io
import re
from collections.abc import Iterator

from agent.report import Matrix, Report
from bot.presentation import describe
from bot.presentation.links import quote_address
from bot.presentation.text import one_line, page_text

_FORMULA_SIGNS = "=+-@＝＋－＠"
# Where lists are parted by semicolons, a spreadsheet starts a new cell at each one, inside our quotes too.
_HIDDEN_FORMULA = re.compile(f'([;\n])(?="*[{re.escape(_FORMULA_SIGNS)}])')


def to_csv(report: Report) -> str:
    rows = _matrix_rows(report, report.matrix) if report.matrix else _evidence_rows(report)
    output = io.StringIO()
    csv.writer(output).writerows([_as_text(cell) for cell in row] for row in rows)
    return output.getvalue()


def _as_text(cell: str) -> str:
    text = _HIDDEN_FORMULA.sub(r"\1 ", page_text(cell))
    return "'" + text if text.startswith(tuple(_FORMULA_SIGNS)) else text


def _evidence_rows(report: Report) -> Iterator[list[str]]:
    columns = ["number", "claim", "quote", "title", "url", "published", "source_type", "authors", "stance", "origin"]
    columns += ["reliability", "kind", "labels", "link"]
    yield [*columns, *["verdict"] * bool(report.claims), "place"]
    verdicts = {number: claim.verdict for claim in reversed(report.claims) for number in claim.citations}
    for number, row in enumerate(report.evidence, 1):
        source = [row.title, row.url, row.published.isoformat() if row.published else "", row.source_type]
        judged = [", ".join(row.authors), row.stance, str(row.origin), f"{row.reliability:.2f}", row.kind]
        line = [str(number), row.claim, row.quote, *source, *judged, ", ".join(row.labels), quote_address(row) or ""]
        yield [*line, *[verdicts.get(number, "")] * bool(report.claims), describe.place_in_source(row)]
    # A claim for which nothing was found is a result too.
    for claim in report.claims:
        if not describe.resolved(report, claim.citations):
            yield ["", claim.claim, *[""] * (len(columns) - 2), claim.verdict, ""]


def _matrix_rows(report: Report, matrix: Matrix) -> Iterator[list[str]]:
    """The values side by side first, then what each rests on."""
    yield ["option", *matrix.aspects, *(f"{aspect}: {part}" for aspect in matrix.aspects for part in ("quote", "url"))]
    for subject, cells in zip(matrix.subjects, describe.grid(matrix), strict=True):
        line = [subject, *(cell.value if cell.status == "found" else cell.status for cell in cells)]
        for cell in cells:
            rows = [report.evidence[number - 1] for number in describe.resolved(report, cell.citations)]
            line += ["\n".join(one_line(page_text(row.quote)) for row in rows), "\n".join(row.url for row in rows)]
        yield line
