"""What a Word document needs and python-docx lacks: links, bookmarks, lists that start at a number, and our styles."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from unicodedata import bidirectional

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from bot.presentation.text import clean, clip

INK, SOFT, ACCENT, PANEL, RULE = "1B1F24", "59636E", "0B5CAD", "F3F5F7", "C9CED4"
TEXT_WIDTH = Cm(16.6)
TALLEST_PICTURE = Cm(22)
SHORT_TABLE = 8


class WordWriter:
    def __init__(self, title: str) -> None:
        self._document = docx.Document()
        about, page = self._document.core_properties, self._document.sections[0]
        about.title, about.author, about.comments = clip(title, 255), "Footnote", ""
        about.created = about.modified = datetime.now(UTC)
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.2)
        # Without this, Word opens the file as one of 2007.
        for setting in self._document.settings.element.iter(qn("w:compatSetting")):
            if setting.get(qn("w:name")) == "compatibilityMode":
                setting.set(qn("w:val"), "15")
        self._add_styles()
        # python-docx searches all styles whenever it is given one by name.
        self._style_ids = {style.name: style.style_id for style in self._document.styles}
        self._bookmarks = 0

    def saved(self) -> bytes:
        self._document.save(output := io.BytesIO())
        return output.getvalue()

    def paragraph(self, text: str = "", style: str = "Normal") -> Paragraph:
        paragraph = self._document.add_paragraph(clean(text))
        self.set_style(paragraph, style)
        return paragraph

    def set_style(self, paragraph: Paragraph, style: str) -> None:
        paragraph._p.style = self._style_ids[style]

    def link(self, paragraph: Paragraph, label: str, address: str | None = None, bookmark: str = "") -> Run:
        """To an address, else to a bookmark; with neither it is text."""
        run = paragraph.add_run(label)
        if not (address or bookmark):
            return run
        link = _element("hyperlink") if address else _element("hyperlink", anchor=bookmark)
        if address:
            link.set(qn("r:id"), paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        run._r.style = self._style_ids["Hyperlink"]
        link.append(run._r)
        paragraph._p.append(link)
        return run

    def bookmark(self, paragraph: Paragraph, name: str) -> None:
        self._bookmarks += 1
        number = str(self._bookmarks)
        paragraph._p.extend([_element("bookmarkStart", id=number, name=name), _element("bookmarkEnd", id=number)])

    def steps(self, start: int, count: int) -> list[Paragraph]:
        """The empty items of a numbered list of its own."""
        numbering = self._document.part.numbering_part.element
        usual = numbering.num_having_numId(self._document.styles["List Number"].element.pPr.numPr.numId.val)
        own = numbering.add_num(usual.abstractNumId.val)
        own.add_lvlOverride(ilvl=0).add_startOverride(start)
        items = [self.paragraph(style="List Number") for _ in range(count)]
        for item in items:
            number = item._p.get_or_add_pPr().get_or_add_numPr()
            number.get_or_add_ilvl().val, number.get_or_add_numId().val = 0, own.numId
        return items

    def table(self, shares: Sequence[float], rows: int, *, has_header: bool) -> list[list[Paragraph]]:
        """The empty paragraph of each cell. `shares` are the columns' relative widths."""
        table, widths = self._empty_table(shares, rows, "Table Grid")
        cells = []
        for number, row in enumerate(table.rows):
            is_header = has_header and not number
            row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit", "tblHeader"] if is_header else ["cantSplit"]))
            cells.append([cell.paragraphs[0] for cell in row.cells])
            for cell, paragraph, width in zip(row.cells, cells[-1], widths, strict=True):
                cell.width = width
                self.set_style(paragraph, "Table Heading" if is_header else "Table Text")
                # A short table stays on one page.
                paragraph.paragraph_format.keep_with_next = (number + 1 < rows <= SHORT_TABLE) or None
                if is_header:
                    cell._tc.get_or_add_tcPr().append(_shading())
        # Tables with nothing between them would be one.
        self.paragraph(style="Table Text")
        return cells

    def margin_table(self, shares: Sequence[float], rows: int, *, is_ruled: bool) -> list[list[Paragraph]]:
        """As `table`, but the last column is a margin, and a row may run over pages: Word cuts off one that may not."""
        table, widths = self._empty_table(shares, rows, "Table Grid" if is_ruled else "Normal Table")
        cells = []
        for row in table.rows:
            cells.append([cell.paragraphs[0] for cell in row.cells])
            for cell, width in zip(row.cells, widths, strict=True):
                cell.width = width
            borders = _element("tcBorders")
            borders.append(_element("top", val="nil"))
            borders.append(_element("left", val="single", sz="4", color=RULE))
            borders.extend(_element(side, val="nil") for side in ("bottom", "right"))
            row.cells[-1]._tc.get_or_add_tcPr().append(borders)
            self.set_style(cells[-1][-1], "Table Text")
        self.paragraph(style="Table Text")
        return cells

    def _empty_table(self, shares: Sequence[float], rows: int, style: str) -> tuple[Table, list[Cm]]:
        table = self._document.add_table(rows, len(shares))
        table._tbl.tblStyle_val, table.autofit = self._style_ids[style], False
        widths = [Cm(TEXT_WIDTH.cm * share / sum(shares)) for share in shares]
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        return table, widths

    def picture(self, image: bytes, description: str) -> None:
        paragraph = self.paragraph()
        shape = paragraph.add_run().add_picture(io.BytesIO(image), width=TEXT_WIDTH)
        if shape.height > TALLEST_PICTURE:
            shape.width, shape.height = Emu(int(shape.width * TALLEST_PICTURE / shape.height)), TALLEST_PICTURE
        shape._inline.docPr.set("descr", description)

    def _add_styles(self) -> None:
        styles = self._document.styles
        styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(11)
        styles["Normal"].paragraph_format.space_after, styles["Normal"].paragraph_format.line_spacing = Pt(7), 1.1
        styles["Title"].font.size = Pt(22)
        for name in ("Title", "Heading 1", "Heading 2", "Heading 3", "Heading 4", "Caption"):
            styles[name].font.color.rgb = RGBColor.from_string(INK)
        styles["Heading 1"].paragraph_format.space_before = Pt(16)
        styles["Heading 1"].paragraph_format.space_after = Pt(4)
        styles["Caption"].font.size, styles["Caption"].paragraph_format.keep_with_next = Pt(10), True
        styles["Caption"].paragraph_format.space_after = Pt(3)
        styles["Quote"].font.italic, styles["Quote"].paragraph_format.left_indent = False, Cm(0.6)
        styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True).font.color.rgb = RGBColor.from_string(
            ACCENT
        )
        sizes = {"Code": 9, "Assessment": 11, "Note": 9.5, "Source": 9.5, "Table Text": 9.5, "Table Heading": 9.5}
        sizes["Finding"] = 9
        for name, points in sizes.items():
            style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style, style.font.size = styles["Normal"], Pt(points)
            if name in ("Code", "Assessment"):
                style.element.get_or_add_pPr().append(_shading())
            if name in ("Note", "Source"):
                style.font.color.rgb = RGBColor.from_string(SOFT)
            if name in ("Source", "Table Text", "Table Heading"):
                style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
            if name in ("Source", "Table Heading"):
                style.paragraph_format.keep_with_next = True
        styles["Code"].font.name, styles["Code"].font.no_proof = "Consolas", True
        styles["Table Heading"].font.bold = True
        for border in styles["Table Grid"].element.iter(qn("w:tblBorders")):
            for side in border:
                side.set(qn("w:color"), RULE)


def follow_direction(paragraph: Paragraph, text: str) -> None:
    """Arabic and Hebrew run from the right."""
    if next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L":
        paragraph._p.get_or_add_pPr().append(_element("bidi"))


def shade(run: Run, colour: str) -> None:
    """Word reads a run's properties in a fixed order, so this must be set after its underline."""
    run._r.get_or_add_rPr().append(_shading(colour))


def _shading(colour: str = PANEL) -> BaseOxmlElement:
    return _element("shd", val="clear", color="auto", fill=colour)


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
