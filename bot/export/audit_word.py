"""An audited document in Word, with its findings in a column beside it. Comments would be hidden in most previews."""

from collections.abc import Sequence
from itertools import groupby

from docx.enum.text import WD_UNDERLINE
from docx.shared import Cm, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run as WordRun

from agent.report import Report
from agent.text.messages import translate
from bot.export.word_writer import SOFT, WordWriter, follow_direction, shade
from bot.presentation import describe, findings
from bot.presentation.annotated import Line, MarkedBlock, Run, annotated, words_of
from bot.presentation.findings import Finding, Kind

MARGIN_SHARE = 0.4
# A table with more columns would leave each only a few letters, so its rows become lines.
MOST_COLUMNS = 6
_LOOKS: dict[Kind, tuple[str, str]] = {
    "contradicted": ("B42318", "FDDCD9"),
    "not_on_page": ("A8430A", "FFE3CC"),
    "partly": ("7A5A00", "FFF2B8"),
    "holds": ("17703A", "E6F5EA"),
}
"""The colours of ink and ground."""
_NEUTRAL = (SOFT, "EEF0F3")


def audit_docx(report: Report) -> bytes:
    return _Document(report).written()


class _Document:
    def __init__(self, report: Report) -> None:
        self._report, self._writer = report, WordWriter(describe.title(report))

    def written(self) -> bytes:
        report, writer = self._report, self._writer
        every = findings.findings_of(report)
        blocks, unplaced = annotated(report.document, every)
        follow_direction(writer.paragraph(describe.title(report), "Title"), describe.title(report))
        writer.paragraph().add_run(describe.audit_summary(report)).bold = True
        for note in findings.notes(report):
            writer.paragraph().add_run(note).italic = True
        for is_table, group in groupby(blocks, _is_table):
            if is_table:
                for block in group:
                    self._table(block)
            else:
                self._blocks(list(group))
        if unplaced:
            writer.paragraph(translate("Other claims"), "Heading 1")
            self._blocks([MarkedBlock("paragraph", [Line([[Run(one.claim, None, one, one)]])]) for one in unplaced])
        writer.paragraph(describe.making(report), "Note")
        return writer.saved()

    def _blocks(self, blocks: list[MarkedBlock]) -> None:
        lines = [(block, line) for block in blocks for line in block.lines]
        rows = self._writer.margin_table([1 - MARGIN_SHARE, MARGIN_SHARE], len(lines), is_ruled=False)
        for (block, line), (text, margin) in zip(lines, rows, strict=True):
            if block.kind == "heading":
                self._writer.set_style(text, f"Heading {min(block.level, 4)}")
            elif block.kind == "item":
                self._writer.set_style(text, "Normal" if block.marker else "List Bullet")
                text.add_run(block.marker and f"{block.marker}\t")
            else:
                self._writer.set_style(text, "Code" if block.kind == "code" else "Normal")
            self._runs(text, [run for cell in line.cells for run in (Run(" | "), *cell)][1:])
            if block.kind == "item":
                layout = text.paragraph_format
                layout.left_indent, layout.first_line_indent = Cm(0.65 * min(block.level, 6)), Cm(-0.65)
            self._margin(margin, line.findings)

    def _table(self, block: MarkedBlock) -> None:
        columns = zip(*(line.cells for line in block.lines), strict=True)
        widths = [_width(list(map(words_of, column))) for column in columns]
        shares = [(1 - MARGIN_SHARE) * width / sum(widths) for width in widths]
        rows = self._writer.margin_table([*shares, MARGIN_SHARE], len(block.lines), is_ruled=True)
        for line, (*cells, margin) in zip(block.lines, rows, strict=True):
            for paragraph, runs in zip(cells, line.cells, strict=True):
                self._writer.set_style(paragraph, "Table Heading" if line.is_header else "Table Text")
                self._runs(paragraph, runs)
            self._margin(margin, line.findings)

    def _runs(self, paragraph: Paragraph, runs: list[Run]) -> None:
        follow_direction(paragraph, words_of(runs))
        for run in runs:
            written = self._writer.link(paragraph, run.text, run.address)
            if run.finding:
                if run.finding.is_fault:
                    written.underline = WD_UNDERLINE.WAVY
                shade(written, _LOOKS.get(run.finding.kind, _NEUTRAL)[1])
            if run.ends:
                _label(paragraph, f"\u00a0{run.ends.mark}", run.ends).font.superscript = True

    def _margin(self, last: Paragraph, beside: Sequence[Finding]) -> None:
        """`last` is the cell's own paragraph, before which the others go."""
        for index, finding in enumerate(beside, 1):
            paragraph = last if index == len(beside) else last.insert_paragraph_before()
            self._writer.set_style(paragraph, "Finding")
            _label(paragraph, f"{finding.mark} {finding.label}", finding)
            paragraph.add_run(finding.reason and f"\n{finding.reason}")
            for source in finding.shown:
                paragraph.add_run(source.context and f"\n{source.context}").font.color.rgb = RGBColor.from_string(SOFT)
                paragraph.add_run(source.quote and f"\n{source.in_marks}").italic = True
                paragraph.add_run("\n")
                self._writer.link(paragraph, source.name, source.address)
                paragraph.add_run(source.facts and f" · {source.facts}")


def _is_table(block: MarkedBlock) -> bool:
    return block.kind == "table" and len(block.lines[0].cells) <= MOST_COLUMNS


def _width(cells: list[str]) -> float:
    """In letters: room for the longest word, and some more for a long text."""
    longest = max((len(word) for cell in cells for word in cell.split()), default=0)
    return min(longest, 16) + 3 + min(max(map(len, cells)), 90) / 10


def _label(paragraph: Paragraph, words: str, finding: Finding) -> WordRun:
    run = paragraph.add_run(words)
    run.bold, run.font.color.rgb = True, RGBColor.from_string(_LOOKS.get(finding.kind, _NEUTRAL)[0])
    return run
