"""The numbers that a browser draws before the items of a list."""

import re

from agent.reading.html.appearance.styles import StyleSheet
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.tree import Element, is_hidden
from agent.reading.numbering import numeral

_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_STYLE = re.compile(r"none|disc|circle|square|decimal|(?:lower|upper)-(?:alpha|latin|roman)")
_NOT_NUMBERED = role_mask("navigation", "comments", "post", "card", "product")
"""Lists of these are nearly always styled so as to have no numbers."""


def markers_of(container: Element, styles: StyleSheet) -> dict[Element, str]:
    """For each item of a numbered list."""
    items = [item for item in container.iterchildren("li") if not is_hidden(item)]
    style = _style_of(container, items[0], styles) if items else ""
    if style in ("", "none", "disc", "circle", "square"):
        return {}
    step = -1 if "reversed" in container.attrib else 1
    number, markers = _integer(container.get("start"), len(items) if step < 0 else 1), {}
    for item in items:
        number = _integer(item.get("value"), number)
        markers[item] = f"{numeral(number, style)}."
        number += step
    return markers


def _style_of(container: Element, item: Element, styles: StyleSheet) -> str:
    if container.tag != "ol":
        return ""
    stated = (_STYLE.search(styles.layout(x, "list-style(?:-type)?")) for x in (item, container))
    style = next((found[0] for found in stated if found), "")
    if style == "none":
        # A reset of all lists is undone for the article's own, often in a sheet that we do not have.
        is_counted = styles.layout(item, "counter-increment") or not (container.get("class") or container.get("style"))
        style = "" if is_counted else style
    if not style and (names_of(container)[1] | names_of(item)[1]) & _NOT_NUMBERED:
        return ""
    return style or _TYPES.get(container.get("type", ""), "decimal")


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?\d{1,9}\s*", text) else default
