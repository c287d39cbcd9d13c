"""What a report says, as text to paste into an email, with its sources below."""

from collections.abc import Iterable, Iterator

from agent.report import Report
from agent.text.messages import in_language, translate
from bot.export.audit_text import audit_stretches, fault_stretches
from bot.presentation import citing, describe, evidence_rows, grids
from bot.presentation.body import Code, Listing, Paragraph, Part, grid_of, parts_of
from bot.presentation.grids import Grid
from bot.presentation.links import is_on_no_page, web_address
from bot.presentation.text import one_line, page_text


def to_text(report: Report) -> str:
    with in_language(report.language):
        if describe.is_audit(report):
            return _joined(audit_stretches(report))
        return _joined([*_stretches(report), describe.making(report)])


def text_to_copy(report: Report) -> str:
    with in_language(report.language):
        return _joined(fault_stretches(report) if describe.is_audit(report) else _stretches(report))


def _joined(stretches: Iterable[str]) -> str:
    return "\n\n".join(filter(None, stretches)) + "\n"


def _stretches(report: Report) -> Iterator[str]:
    answer, *sections = parts_of(report)
    yield one_line(report.title)
    yield describe.headline(report)
    yield part_text(report, answer)
    yield from (describe.verdict_line(report, claim) for claim in report.claims)
    if report.matrix:
        yield table_text(grids.of_matrix(report, report.matrix))
    for section in sections:
        yield part_text(report, section)
    yield _listed(translate("Open questions"), [f"• {one_line(question)}" for question in report.open_questions])
    yield "\n".join([describe.trust_line(report), *map(one_line, report.notes)]).strip()
    yield "\n".join(map(describe.earlier_line, report.earlier))
    yield _listed(translate("Sources"), [_source(report, number) for number in sorted(citing.cited_rows(report))])


def part_text(report: Report, part: Part) -> str:
    lines = []
    for piece in part.prose:
        match piece:
            case Paragraph():
                lines.append("\n" * piece.is_spaced + f"{piece.label} {piece.text}".strip())
            case Listing():
                lines += map("{} {}".format, piece.marks, piece.items)
            case Code():
                lines.append(f"\n{piece.text}\n")
    tables = [table_text(grid_of(report, exhibit)) for exhibit in part.exhibits]
    return "\n\n".join(filter(None, [part.heading, "\n".join(lines).strip("\n"), *tables]))


def table_text(grid: Grid) -> str:
    rows = ([f"{value.text} {citing.marks(value.citations)}".strip() for value in row] for row in grid.rows)
    return "\n".join([grid.title, *(" | ".join(row) for row in (grid.columns, *rows))]).lstrip("\n")


def _listed(heading: str, lines: list[str]) -> str:
    return "\n".join([heading, *lines]) if lines else ""


def _source(report: Report, number: int) -> str:
    row = report.evidence[number - 1]
    what = (
        translate("Calculation: {sum}", sum=page_text(row.quote).split("\n")[0])
        if row.kind == "derived"
        else evidence_rows.row_title(row)
    )
    where = web_address(row.url) or ("" if is_on_no_page(row) else evidence_rows.row_source(row))
    return f"[{number}] " + ", ".join(filter(None, [what, one_line(evidence_rows.place_in_source(row)), where]))
