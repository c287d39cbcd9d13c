"""A report as Markdown (CommonMark with tables), in which no text from outside is read as markup."""

from collections.abc import Iterator, Sequence

from agent.report import Report
from agent.text import fenced
from agent.text.messages import translate
from bot.export.audit_markdown import audit_parts
from bot.export.markdown_syntax import destination, escape, link, literal_line, no_block
from bot.presentation import citing, describe, evidence_rows, grids
from bot.presentation.body import Code, Listing, Paragraph, Prose, grid_of, parts_of
from bot.presentation.grids import Grid, Value
from bot.presentation.links import quote_address, short_address
from bot.presentation.text import one_line, page_text, split_citations


def to_markdown(report: Report) -> str:
    parts = audit_parts(report) if describe.is_audit(report) else _parts(report)
    return "\n\n".join(part for part in parts if part) + "\n"


def _parts(report: Report) -> Iterator[str]:
    answer, *sections = parts_of(report)
    yield "# " + escape(describe.title(report))
    yield literal_line(describe.long_question(report))
    if headline := describe.headline(report):
        yield f"**{escape(headline)}**"
    yield from _prose(report, answer.prose)
    label, reason = describe.trust(report)
    if label:
        yield f"**{label}**" + (f" · {escape(reason)}" if reason else "")
    yield from (f"*{escape(line)}*" for note in report.notes if (line := one_line(note)))
    for earlier in report.earlier:
        yield f"{literal_line(earlier.line)} ({link(describe.earlier_place(earlier), earlier.link)})"
    verdicts = [
        f"**{describe.verdict(claim)}:** {escape(one_line(claim.claim))}{_marks(report, claim.citations)}"
        for claim in report.claims
    ]
    yield _listed(translate("Verdicts"), verdicts)
    if report.matrix and report.matrix.aspects:
        yield _table(report, grids.of_matrix(report, report.matrix))
    yield from (_table(report, grid_of(report, exhibit)) for exhibit in answer.exhibits)
    for section in sections:
        yield section.heading and f"## {escape(section.heading)}"
        yield from _prose(report, section.prose)
        yield from (_table(report, grid_of(report, exhibit)) for exhibit in section.exhibits)
    yield _listed(translate("Open questions"), [_line(report, question) for question in report.open_questions])
    if report.evidence:
        yield "## " + describe.evidence_heading(report)
    yield from (_row(report, number) for number in range(1, len(report.evidence) + 1))
    unread = [
        f"{link(short_address(page.url), page.url)} ({escape(describe.why_unread(page))})" for page in report.unread
    ]
    yield _listed(translate("Pages that could not be read"), unread)
    yield _listed(translate("Searches"), [literal_line(query) for query in report.searched])
    yield "---"
    yield escape(describe.making(report))
    addresses = enumerate(map(quote_address, report.evidence), 1)
    yield "\n".join(f"[{number}]: {destination(address)}" for number, address in addresses if address)


def _mark(report: Report, number: int) -> str:
    return f"[[{number}]]" if quote_address(report.evidence[number - 1]) else f"\\[{number}\\]"


def _marks(report: Report, numbers: Sequence[int]) -> str:
    return "".join(" " + _mark(report, number) for number in citing.resolved(report, numbers))


def _line(report: Report, text: str) -> str:
    parts = split_citations(one_line(text), len(report.evidence))
    return no_block("".join(_mark(report, part) if isinstance(part, int) else escape(part) for part in parts))


def _prose(report: Report, prose: Sequence[Prose]) -> Iterator[str]:
    sign = "."
    for previous, part in zip([None, *prose], prose, strict=False):
        match part:
            case Paragraph(label=""):
                yield _line(report, part.text)
            case Paragraph():
                yield f"> **{escape(part.label)}** {_line(report, part.text)}"
            case Listing(start=int(start)):
                # Only another sign ends a list. Within one, a gap in the numbers would be closed.
                sign = ")" if isinstance(previous, Listing) and previous.start is not None and sign == "." else "."
                yield "\n".join(f"{n}{sign} {_line(report, item)}" for n, item in enumerate(part.items, start))
            case Listing():
                yield "\n".join(f"- {_line(report, item)}" for item in part.items)
            case Code():
                yield fenced(part.text)


def _listed(heading: str, items: list[str]) -> str:
    return f"## {heading}\n\n" + "\n".join(f"- {item}" for item in items) if items else ""


def _table(report: Report, grid: Grid) -> str:
    return (f"**{escape(grid.title)}**\n\n" if grid.title else "") + "\n".join(_table_lines(report, grid))


def _table_lines(report: Report, grid: Grid) -> list[str]:
    def cell(value: Value) -> str:
        return f"*{value.text}*" if value.is_missing else (escape(value.text) + _marks(report, value.citations)).strip()

    rows = [map(escape, grid.columns), ["---"] * len(grid.columns), *(map(cell, row) for row in grid.rows)]
    return [f"| {' | '.join(row)} |" for row in rows]


def _row(report: Report, number: int) -> str:
    row = report.evidence[number - 1]
    facts = [evidence_rows.row_title(row), *evidence_rows.row_facts(row), evidence_rows.row_reliability(row)]
    source = [f"**\\[{number}\\]** {link(evidence_rows.row_source(row), quote_address(row) or '')}"]
    source += [escape(fact) for fact in facts if fact]
    source += [f"*{escape(caveat)}*" for caveat in evidence_rows.row_caveats(report, number)]
    quoted = grids.quoted_rows(row)
    words = quoted.lead if quoted else page_text(row.quote)
    parts = [" · ".join(source)]
    if words:
        parts.append("\\\n".join(f"> {literal_line(line)}" for line in words.split("\n")))
    for grid in quoted.grids if quoted else []:
        parts += [f"*{escape(grid.title)}*"] if grid.title else []
        parts.append("\n".join(f"> {line}" for line in _table_lines(report, grid)))
    return "\n\n".join(parts)
