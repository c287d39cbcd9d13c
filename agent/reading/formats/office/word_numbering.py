"""The numbers of lists and headings. A Word file holds only the rules for counting them."""

import re
from collections import defaultdict
from typing import NamedTuple

from agent.reading.formats.office.counting import counted
from agent.reading.formats.office.markup import Element, W, attribute
from agent.reading.formats.office.word_styles import VAL, Styles, is_on


class Number(NamedTuple):
    marker: str
    """Empty for a bullet."""
    level: int


class _List(NamedTuple):
    definition: str
    """Lists with one definition count on from each other."""
    levels: dict[int, Element]
    restarts: dict[int, int]
    """By level, the number that its first item in this list takes."""


class Numbering:
    """To be asked once for each paragraph, in order."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._lists: dict[str, _List] = {}
        if root is None:
            return
        definitions = {each.get(f"{W}abstractNumId"): each for each in root.iter(f"{W}abstractNum")}
        by_style = {attribute(each, f"{W}styleLink", VAL, "-"): name for name, each in definitions.items()}
        for listed in root.iter(f"{W}num"):
            name = attribute(listed, f"{W}abstractNumId", VAL)
            name = by_style.get(attribute(definitions.get(name), f"{W}numStyleLink", VAL), name)
            if name in definitions:
                levels = [*definitions[name].iter(f"{W}lvl"), *listed.iter(f"{W}lvl")]
                restarts = {
                    _depth(start.getparent()): int(start.get(VAL)) for start in listed.iter(f"{W}startOverride")
                }
                self._lists[listed.get(f"{W}numId")] = _List(name, {_depth(each): each for each in levels}, restarts)

    def next(self, paragraph: Element) -> Number | None:
        listed = self._lists.get(self._styles.setting(paragraph, f"{W}numPr/{W}numId"))
        if not listed or (depth := self._depth_in(listed, paragraph)) not in listed.levels:
            return None
        counts, level = self._counts[listed.definition], listed.levels[depth]
        for above in range(depth):
            if above not in counts:
                counts[above] = listed.restarts.pop(above, _start(listed.levels.get(above)))
        counts[depth] = listed.restarts.pop(depth, counts[depth] + 1 if depth in counts else _start(level))
        for below in [other for other in counts if other > depth]:
            if depth < int(attribute(listed.levels.get(below), f"{W}lvlRestart", VAL, str(below))):
                del counts[below]

        def shown(place: re.Match[str]) -> str:
            other = int(place[1]) - 1
            form = _form(listed.levels.get(other))
            in_digits = is_on(level.find(f"{W}isLgl")) and form != "decimalZero"
            return counted(counts[other], "decimal" if in_digits else form) if other in counts else ""

        pattern = "" if _form(level) == "bullet" else attribute(level, f"{W}lvlText", VAL)
        marker = " ".join(re.sub(r"%(\d)", shown, pattern).split())
        if not marker and _form(level) != "bullet":
            return None
        # Each of the styles "List Bullet 2" and so on is the first level of a list of its own.
        indented = re.fullmatch(r"list (?:bullet|number) (\d)", self._styles.names(self._styles.of(paragraph))[0])
        return Number(marker, max(depth + 1, int(indented[1]) if indented else 1))

    def _depth_in(self, listed: _List, paragraph: Element) -> int:
        if own := attribute(paragraph, f"{W}pPr/{W}numPr/{W}ilvl", VAL):
            return int(own)
        tied = {attribute(level, f"{W}pStyle", VAL): depth for depth, level in listed.levels.items()}
        for style in self._styles.lineage(self._styles.of(paragraph)):
            if (name := style.get(f"{W}styleId")) in tied:
                return tied[name]
            if inherited := attribute(style, f"{W}pPr/{W}numPr/{W}ilvl", VAL):
                return int(inherited)
        return 0


def _depth(level: Element) -> int:
    return int(level.get(f"{W}ilvl", 0))


def _start(level: Element | None) -> int:
    return int(attribute(level, f"{W}start", VAL, "0"))


def _form(level: Element | None) -> str:
    return attribute(level, f"{W}numFmt", VAL, "decimal")
