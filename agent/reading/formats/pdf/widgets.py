"""What was filled in on a page: a form's fields, typed remarks, and strokes through its text."""

import ctypes
from typing import Any, Literal, NamedTuple, Self

from pypdfium2 import PdfPage, raw

from agent.reading.formats.pdf.drawing import upright_boxes
from agent.reading.formats.pdf.parts import Box, Rule
from agent.reading.formats.pdf.pdfium import string_from
from agent.table import NO, YES
from agent.text import one_line

_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13


class Widget(NamedTuple):
    kind: Literal["text", "tick", "radio", "remark"]
    box: Box
    value: str
    name: str = ""
    """For a field with no label on the page. The radio buttons of a group share it."""
    option: str = ""
    """What the file calls a radio button."""

    def mirrored(self) -> Self:
        return self._replace(box=self.box._replace(left=-self.box.right, right=-self.box.left))


def widgets_of(page: PdfPage, turns: int) -> tuple[list[Widget], list[Rule]]:
    widgets, strokes = [], []
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind != raw.FPDF_ANNOT_LINK and not raw.FPDFAnnot_GetFlags(note) & _HIDDEN:
            if kind == raw.FPDF_ANNOT_WIDGET and (field := _field(page.formenv, note, _box(note, turns))):
                widgets.append(field)
            elif kind == raw.FPDF_ANNOT_FREETEXT and (remark := _entry(note, b"Contents")):
                widgets.append(Widget("remark", _box(note, turns), remark))
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                strokes += _strokes(note, turns)
        raw.FPDFPage_CloseAnnot(note)
    return widgets, strokes


def _field(form: Any, note: Any, box: Box) -> Widget | None:
    if not form:  # the file has lost its list of fields, as happens when pages are copied from one to another
        name, state = _entry(note, b"TU") or _entry(note, b"T"), _entry(note, b"AS")
        if state:
            return Widget("tick", box, NO if state == "Off" else YES, name)
        return Widget("text", box, value, name) if (value := _entry(note, b"V")) else None
    kind = raw.FPDFAnnot_GetFormFieldType(form, note)
    names = raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName
    name = string_from(names[0], form, note) or string_from(names[1], form, note)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        value = YES if raw.FPDFAnnot_IsChecked(form, note) else NO
        option = string_from(raw.FPDFAnnot_GetFormFieldExportValue, form, note)
        return Widget("tick" if kind == raw.FPDF_FORMFIELD_CHECKBOX else "radio", box, value, name, option)
    value = string_from(raw.FPDFAnnot_GetFormFieldValue, form, note)
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, note))
        chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, note, n)]
        value = ", ".join(string_from(raw.FPDFAnnot_GetOptionLabel, form, note, n) for n in chosen) or value
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, note) & _PASSWORD:
        return None
    return Widget("text", box, one_line(value), name)


def _entry(note: Any, key: bytes) -> str:
    return one_line(string_from(raw.FPDFAnnot_GetStringValue, note, key))


def _box(note: Any, turns: int) -> Box:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    return upright_boxes([(left, bottom, right, top)], turns)[0]


def _strokes(note: Any, turns: int) -> list[Rule]:
    rectangles: list[tuple[float, ...]] = []
    for number in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        corners = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(note, number, ctypes.byref(corners))
        xs, ys = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4)
        rectangles.append((min(xs), min(ys), max(xs), max(ys)))
    return [Rule((box.top + box.bottom) / 2, box.left, box.right) for box in upright_boxes(rectangles, turns)]
