"""Inline elements side by side: those that style sets apart, and those that say the same twice."""

import re

from agent.reading.html.appearance.styles import StyleSheet
from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element, is_hidden, replace_with_text, short_text
from agent.text import zipf_frequency

_ITEMS = ("span", "a", "button", "label", "time", "small", "strong", "b", "em", "del", "s", "ins", "code", "kbd")
_NEW_WORD = re.compile(r"[^\W\d][A-Z\d$€£]|\d[A-Za-z$€£]|[:)!?%][\w$€£]")
_SPACING = re.compile(r"[1-9]")
_SHORTEST_RUN = 3
_LONGEST_WORD = 14


def drop_doubles(index: ElementIndex) -> None:
    """Text is often given once for the eye, in pieces, and once whole for screen readers."""
    for drawn in index.where("aria-hidden", "true"):
        said = re.sub(r"\W", "", short_text(drawn, 60) or "") if drawn.tag == "span" else ""
        for other in (drawn.getprevious(), drawn.getnext()) if said else ():
            if other is not None and not is_hidden(other) and re.sub(r"\W", "", short_text(other, 60) or "") == said:
                replace_with_text(drawn, "")
                break


def part_neighbours(root: Element, styles: StyleSheet) -> None:
    """<span>Mug</span><span>$12</span> are two words, while <b>Foot</b><span>note</span> is one."""
    runs: dict[Element, bool] = {}
    for element in root.iter(*_ITEMS):
        if not (element.text or len(element)):
            continue
        previous = element.getprevious()
        while previous is not None and not (previous.tail or previous.text or len(previous)) and previous.tag != "br":
            previous = previous.getprevious()  # an icon or a spacer
        if previous is None or previous.tail or not (start := next(element.itertext(), "")[:1].strip()):
            continue
        word = (previous.text if not len(previous) else short_text(previous, 400)) or ""
        if not word[-1:].strip() or next(element.iterancestors("pre", "code"), None) is not None:
            continue
        parent, joint = element.getparent(), word[-1] + start
        if len(word) > 1 and _NEW_WORD.match(joint):
            previous.tail = " "
        elif joint.isalnum():
            if parent not in runs:
                runs[parent] = _is_row_of_items(parent, styles)
            if runs[parent] or previous.tag == element.tag == "a" or _is_spaced(previous, element, styles):
                previous.tail = " "


def _is_spaced(previous: Element, element: Element, styles: StyleSheet) -> bool:
    sides = ((previous, "right"), (element, "left"))
    spaces = (styles.layout(x, f"(?:margin|padding)(?:-{side}|-inline)?") for x, side in sides)
    return any(map(_SPACING.search, spaces)) or "block" in (styles.layout(x, "display") for x, _ in sides)


def _is_row_of_items(parent: Element, styles: StyleSheet) -> bool:
    """Look-alikes that each hold a word or number. Letters or syllables that are styled one by one are not."""
    texts = [(short_text(child, 40) or "").strip() for child in parent]
    if all(len(text) <= 1 for text in texts):
        return False
    if re.search(r"flex|grid", styles.layout(parent, "display")) or "flex" in parent.get("class", "").split():
        return True
    if len(parent) < _SHORTEST_RUN or len({(child.tag, child.get("class")) for child in parent}) > 1:
        return False
    if any(text.count(" ") > 1 for text in texts):  # editors cut a sentence into such runs anywhere
        return False
    if all(text[:1].isdecimal() for text in texts):
        return True
    is_spaced_script = all(len(text) > 2 and text.isascii() for text in texts)
    joined = "".join(texts)
    return is_spaced_script and (
        len(joined) > _LONGEST_WORD or not joined.isalpha() or not zipf_frequency(joined, {"en"})
    )
