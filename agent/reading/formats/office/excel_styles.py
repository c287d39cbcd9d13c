"""What a workbook's formatting does to a cell. openpyxl's own stylesheet refuses many files that Excel opens."""

from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from agent.reading.formats.office.markup import Element, S, attribute, is_true
from agent.reading.formats.office.number_formats import Shower, is_date, shower
from agent.reading.formats.office.runs import Run, in_font, joined

# These dates are shown as the viewer's country writes them, so here in the one way that all read alike.
_LOCAL_DATES = dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd") | {22: "yyyy-mm-dd hh:mm"}
_BUILT_IN = {
    **BUILTIN_FORMATS,
    **_LOCAL_DATES,
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',  # openpyxl's lacks the semicolons
}


class Style(NamedTuple):
    code: str = "General"
    show: Shower = shower("General")
    is_date: bool = False
    is_bold: bool = False
    is_struck: bool = False
    font: str = ""


def read_styles(root: Element, from_1904: bool) -> dict[str, Style]:
    """By the number that a cell gives."""
    own = {int(each.get("numFmtId")): each.get("formatCode", "") for each in root.iterfind(f"{S}numFmts/{S}numFmt")}
    codes, fonts = _BUILT_IN | own, dict(enumerate(root.iterfind(f"{S}fonts/{S}font")))
    styles = {}
    for number, style in enumerate(root.iterfind(f"{S}cellXfs/{S}xf")):
        code, font = codes.get(int(style.get("numFmtId", 0)), "General"), fonts.get(int(style.get("fontId", 0)))
        look = _has(font, "b"), _has(font, "strike"), attribute(font, f"{S}name", "val")
        styles[str(number)] = Style(code, shower(code, from_1904), is_date(code), *look)
    return styles


def read_string(holder: Element) -> str:
    """Without the reading aids above Japanese words."""
    if len(holder) == 1 and holder[0].tag == f"{S}t":
        text = holder[0].text or ""
    else:
        text = holder.findtext(f"{S}t", "") + joined(map(_run, holder.iterfind(f"{S}r")))
    return unescape(text) if "_x" in text else text


def _run(run: Element) -> Run:
    font = run.find(f"{S}rPr")
    text = in_font(run.findtext(f"{S}t", ""), attribute(font, f"{S}rFont", "val"))
    return Run(text, _has(font, "strike"), attribute(font, f"{S}vertAlign", "val") == "superscript")


def _has(font: Element | None, name: str) -> bool:
    found = None if font is None else font.find(S + name)
    return found is not None and is_true(found.get("val", "1"))
