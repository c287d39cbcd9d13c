"""A report as a Word document."""

from collections.abc import Sequence

from docx.text.paragraph import Paragraph as Line

from agent.report import Chart, Report
from agent.text.messages import translate, translate_stored
from bot.export.audit_word import audit_docx
from bot.export.picture import CannotDraw, draw
from bot.export.word_writer import WordWriter, follow_direction
from bot.presentation import charts, citing, describe, evidence_rows, grids
from bot.presentation.body import Code, Exhibit, Listing, Paragraph, Prose, grid_of, parts_of
from bot.presentation.grids import Grid
from bot.presentation.links import quote_address, short_address, web_address
from bot.presentation.text import clean, one_line, page_text, split_citations

COLUMNS = 7


def to_docx(report: Report) -> bytes:
    return audit_docx(report) if describe.is_audit(report) else _Document(report).written()


class _Document:
    def __init__(self, report: Report) -> None:
        self._report, self._writer = report, WordWriter(describe.title(report))

    def written(self) -> bytes:
        report, writer = self._report, self._writer
        answer, *sections = parts_of(report)
        self._add(describe.title(report), "Title")
        self._add(describe.long_question(report), "Note")
        if headline := describe.headline(report):
            writer.paragraph().add_run(headline).bold = True
        self._prose(answer.prose)
        self._standing()
        if report.matrix and report.matrix.aspects:
            self._add(translate("Comparison"), "Heading 1")
            self._table(grids.of_matrix(report, report.matrix))
        self._exhibits(answer.exhibits)
        for section in sections:
            self._add(section.heading, "Heading 1")
            self._prose(section.prose)
            self._exhibits(section.exhibits)
        if report.open_questions:
            self._add(translate("Open questions"), "Heading 1")
            self._prose([Listing(list(map(one_line, report.open_questions)))])
        if report.evidence:
            self._add(describe.evidence_heading(report), "Heading 1")
        for number in range(1, len(report.evidence) + 1):
            self._evidence(number)
        self._making()
        return writer.saved()

    def _add(self, text: str, style: str) -> None:
        if text:
            follow_direction(self._writer.paragraph(text, style), text)

    def _cited(self, line: Line, text: str) -> None:
        follow_direction(line, text)
        for part in split_citations(text, len(self._report.evidence)):
            if isinstance(part, int):
                self._citations(line, [part])
            else:
                line.add_run(part)

    def _citations(self, line: Line, numbers: Sequence[int]) -> None:
        """Each opens its page at the quote. One that is on no page leads to its place under Evidence."""
        for number in numbers:
            address = quote_address(self._report.evidence[number - 1])
            self._writer.link(line, f"[{number}]", address, f"evidence_{number}")

    def _prose(self, prose: Sequence[Prose]) -> None:
        for part in prose:
            match part:
                case Paragraph():
                    line = self._writer.paragraph(style="Assessment" if part.label else "Normal")
                    if part.label:
                        line.add_run(part.label + " ").bold = True
                    self._cited(line, part.text)
                case Listing(start=int(start)):
                    for line, item in zip(self._writer.steps(start, len(part.items)), part.items, strict=True):
                        self._cited(line, item)
                case Listing():
                    for item in part.items:
                        self._cited(self._writer.paragraph(style="List Bullet"), item)
                case Code():
                    self._writer.paragraph(part.text, "Code")

    def _standing(self) -> None:
        report = self._report
        label, reason = describe.trust(report)
        if label:
            line = self._writer.paragraph(style="Note")
            line.add_run(label).bold = True
            line.add_run(f" · {reason}" if reason else "")
        for note in report.notes:
            self._writer.paragraph().add_run(one_line(note)).italic = True
        for earlier in report.earlier:
            line = self._writer.paragraph(f"{one_line(earlier.line)} · ", "Note")
            self._writer.link(line, describe.earlier_place(earlier), web_address(earlier.link))
        if report.claims:
            self._add(translate("Verdicts"), "Heading 1")
        for claim in report.claims:
            line = self._writer.paragraph(style="List Bullet")
            line.add_run(f"{describe.verdict(claim)}: ").bold = True
            line.add_run(one_line(claim.claim) + " ")
            self._citations(line, citing.resolved(report, claim.citations))

    def _exhibits(self, exhibits: Sequence[Exhibit]) -> None:
        for exhibit in exhibits:
            if isinstance(exhibit, Chart):
                try:
                    self._writer.picture(
                        draw(exhibit),
                        translate("{chart}. Its values follow in a table.", chart=charts.caption(exhibit)),
                    )
                except CannotDraw as reason:
                    self._add(
                        translate(
                            "This chart is shown only as a table: {reason}.", reason=translate_stored(str(reason))
                        ),
                        "Note",
                    )
            self._table(grid_of(self._report, exhibit))

    def _table(self, grid: Grid, title_style: str = "Caption") -> None:
        for part in grid.slices(COLUMNS):
            self._add(part.title, title_style)
            header = [[grids.Value(column) for column in part.columns]] if any(part.columns) else []
            rows = [*header, *part.rows]
            if not rows:
                continue
            lengths = [[len(value.text) + 4 * len(value.citations) for value in row] for row in rows]
            shares = [min(max(column), 30) + 12 for column in zip(*lengths, strict=True)]
            for lines, row in zip(self._writer.table(shares, len(rows), has_header=bool(header)), rows, strict=True):
                for line, value in zip(lines, row, strict=True):
                    follow_direction(line, value.text)
                    line.add_run(value.text + " " * bool(value.text and value.citations)).italic = (
                        value.is_missing or None
                    )
                    self._citations(line, value.citations)

    def _evidence(self, number: int) -> None:
        report, row = self._report, self._report.evidence[number - 1]
        line = self._writer.paragraph(style="Source")
        self._writer.bookmark(line, f"evidence_{number}")
        line.add_run(f"[{number}] ").bold = True
        self._writer.link(line, evidence_rows.row_source(row), quote_address(row))
        facts = [evidence_rows.row_title(row), *evidence_rows.row_facts(row), evidence_rows.row_reliability(row)]
        line.add_run(clean("".join(f" · {fact}" for fact in facts if fact)))
        line.add_run("".join(f" · {caveat}" for caveat in evidence_rows.row_caveats(report, number))).italic = True
        quoted = grids.quoted_rows(row)
        words = quoted.lead if quoted else page_text(row.quote)
        if row.kind == "derived":
            self._cited(self._writer.paragraph(style="Quote"), words)
        elif words:
            self._add(f"“{words}”" if row.kind == "quote" else words, "Quote")
        for grid in quoted.grids if quoted else []:
            self._table(grid, "Source")

    def _making(self) -> None:
        report = self._report
        if report.unread:
            self._add(translate("Pages that could not be read"), "Heading 1")
        for page in report.unread:
            line = self._writer.paragraph(style="List Bullet")
            self._writer.link(line, short_address(page.url), web_address(page.url))
            line.add_run(f" ({describe.why_unread(page)})")
        if report.searched:
            self._add(translate("Searches"), "Heading 1")
        for query in report.searched:
            self._add(one_line(query), "List Bullet")
        self._add(describe.making(report), "Note")
