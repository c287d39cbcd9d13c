"""A Word document's styles, each of which inherits from another."""

import re
from functools import cache
from typing import NamedTuple

from agent.reading.formats.office.markup import Element, W, attribute, is_true

VAL = f"{W}val"
# Word saves its own styles under English names in every language. Other programs may not.
_HEADING = re.compile(
    r"(?:heading|überschrift|titre|título|titolo|kop|rubrik|overskrift|otsikko|nagłówek|заголовок|标题|見出し) ?([1-9])"
)
_BODY_TEXT = 9
_LEAST_SHIFT = 4
"""In half points."""


class Look(NamedTuple):
    """Of a run."""

    is_hidden: bool = False
    is_struck: bool = False
    is_raised: bool = False
    is_shifted: bool = False
    """Set above the line by hand, as LibreOffice saves some superscripts."""
    is_bold: bool = False
    font: str = ""


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {} if root is None else {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        defaults = (name for name, style in self._styles.items() if is_true(style.get(f"{W}default")))
        self._default = next((name for name in defaults if self._styles[name].get(f"{W}type") == "paragraph"), "")
        self.lineage, self._look = cache(self._lineage), cache(self._style_look)

    def of(self, paragraph: Element) -> str:
        return attribute(paragraph, f"{W}pPr/{W}pStyle", VAL, self._default)

    def names(self, style: str) -> list[str]:
        """Its own and those it derives from, in lower case."""
        return [attribute(each, f"{W}name", VAL).lower() for each in self.lineage(style)] or [style.lower()]

    def setting(self, paragraph: Element, path: str) -> str:
        """The paragraph's own, or else its style's."""
        holders = [paragraph, *self.lineage(self.of(paragraph))]
        return next(filter(None, (attribute(holder, f"{W}pPr/{path}", VAL) for holder in holders)), "")

    def heading_level(self, paragraph: Element) -> int:
        """0 for body text."""
        style = self.of(paragraph)
        for holder in [paragraph, *self.lineage(style)]:
            if named := _HEADING.fullmatch(attribute(holder, f"{W}name", VAL).lower()):
                return int(named[1])
            if outline := attribute(holder, f"{W}pPr/{W}outlineLvl", VAL):
                return 0 if int(outline) >= _BODY_TEXT else int(outline) + 1
        return int(named[1]) if (named := _HEADING.fullmatch(self.names(style)[0])) else 0

    def look(self, properties: Element | None, paragraph_style: str) -> Look:
        look = self._look(paragraph_style, attribute(properties, f"{W}rStyle", VAL))
        return look if properties is None else _changed(look, properties)

    def sets_first_row_apart(self, table: Element) -> bool:
        look = table.find(f"{W}tblPr/{W}tblLook")
        is_on = look is not None and (is_true(look.get(f"{W}firstRow")) or int(look.get(VAL, "0"), 16) & 0x20)
        styles = self.lineage(attribute(table, f"{W}tblPr/{W}tblStyle", VAL))
        return bool(is_on) and any(s.find(f"{W}tblStylePr[@{W}type='firstRow']") is not None for s in styles)

    def _lineage(self, name: str) -> list[Element]:
        lineage: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in lineage:
            lineage.append(style)
            name = attribute(style, f"{W}basedOn", VAL)
        return lineage

    def _style_look(self, paragraph_style: str, run_style: str) -> Look:
        look = Look()
        for style in reversed([*self.lineage(run_style), *self.lineage(paragraph_style)]):
            look = _changed(look, style.iterfind(f"{W}rPr/*"))
        return look


def is_on(switch: Element | None) -> bool:
    return switch is not None and is_true(switch.get(VAL, "1"))


def _changed(look: Look, properties: Element) -> Look:
    strikes = []
    for setting in properties:
        if (tag := setting.tag) == f"{W}vanish":
            look = look._replace(is_hidden=is_on(setting))
        elif tag in (f"{W}strike", f"{W}dstrike"):
            strikes.append(is_on(setting))
        elif tag == f"{W}vertAlign":
            look = look._replace(is_raised=setting.get(VAL) == "superscript")
        elif tag == f"{W}position":
            look = look._replace(is_shifted=setting.get(VAL, "").isdecimal() and int(setting.get(VAL)) >= _LEAST_SHIFT)
        elif tag == f"{W}b":
            look = look._replace(is_bold=is_on(setting))
        elif tag == f"{W}rFonts":
            look = look._replace(font=setting.get(f"{W}ascii", look.font))
    return look._replace(is_struck=any(strikes)) if strikes else look
