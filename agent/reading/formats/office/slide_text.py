"""The paragraphs of a shape, with the bullets and numbers that it has or inherits."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from agent.reading.anchors import Link
from agent.reading.formats.office.counting import counted
from agent.reading.formats.office.equations import equation
from agent.reading.formats.office.markup import A, Element, R, attribute
from agent.reading.formats.office.runs import Run, in_font, joined, links_in
from agent.reading.formats.xml_tree import name_of

_BULLETS = [f"{A}bu{kind}" for kind in ("None", "Char", "AutoNum", "Blip")]
_FORMS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Plain": "{}"}


class Line(NamedTuple):
    text: str
    marker: str | None
    """Empty for a bullet, and None if it is no item."""
    level: int


def lines_of(body: Element | None, inherited: list[Element]) -> Iterator[Line]:
    """`inherited` are the list styles of the shape's places in the layout and the master, the nearest first."""
    if body is None:
        return
    styles = [*body.iterfind(f"{A}lstStyle"), *inherited]
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    for paragraph in body.iterfind(f"{A}p"):
        if not (text := joined(map(_run, paragraph))).strip():
            continue
        level = int(attribute(paragraph, f"{A}pPr", "lvl", "0")) + 1
        holders = [
            *paragraph.iterfind(f"{A}pPr"),
            *(found for s in styles for found in s.iterfind(f"{A}lvl{level}pPr")),
        ]
        bullet = next((found for holder in holders for found in holder.iterchildren(*_BULLETS)), None)
        before = counts.get(level)
        counts = {other: count for other, count in counts.items() if other < level}
        if bullet is None or name_of(bullet) == "buNone":
            yield Line(text, None, level)
        elif name_of(bullet) == "buAutoNum":
            scheme = bullet.get("type", "arabicPeriod"), int(bullet.get("startAt", 1))
            counts[level] = scheme, before[1] + 1 if before and before[0] == scheme else scheme[1]
            yield Line(text, _marker(scheme[0], counts[level][1]), level)
        else:
            yield Line(text, "", level)


def links_on(slide: Element, targets: Mapping[str, str]) -> Iterator[Link]:
    for paragraph in slide.iter(f"{A}p"):
        urls = (targets.get(attribute(node, f"{A}rPr/{A}hlinkClick", f"{R}id"), "") for node in paragraph)
        yield from links_in(_run(node)._replace(url=url) for node, url in zip(paragraph, urls, strict=True))


def _marker(scheme: str, number: int) -> str:
    form = next((form for name, form in _FORMS.items() if scheme.startswith(name)), "decimal")
    ending = re.search("|".join(_PUNCTUATION), scheme)
    return _PUNCTUATION[ending[0] if ending else "Period"].format(counted(number, form))


def _run(node: Element) -> Run:
    match name_of(node):
        case "r" | "fld":
            text = in_font(node.findtext(f"{A}t", ""), attribute(node, f"{A}rPr/{A}latin", "typeface"))
            if font := attribute(node, f"{A}rPr/{A}sym", "typeface"):
                text = re.sub("[\uf020-\uf0ff]+", lambda signs: in_font(signs[0], font), text)
            height = attribute(node, f"{A}rPr", "baseline", "0").rstrip("%")
            return Run(text, attribute(node, f"{A}rPr", "strike", "noStrike") != "noStrike", float(height) > 0)
        case "br":
            return Run(" ")
        case "m":
            return Run(equation(node[0]) if len(node) else "")
    return Run("")
