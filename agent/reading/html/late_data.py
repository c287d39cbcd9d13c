"""Recognises a page that has text to read, but among it a place that a script has yet to fill."""

import re
from bisect import bisect_left
from itertools import islice

from agent.reading.html.blocks import Block, Box
from agent.reading.html.choice import Choice
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.tree import Element, is_hidden, text_before

_LOADING = re.compile(
    r"\W*(?:loading|fetching|wird geladen|chargement|cargando|加载中|正在加载|読み込み中)"
    r"(?: [\w ]{1,30})?(?:\.\.\.|…)?\s*",
    re.IGNORECASE,
)
_BESIDE = role_mask(
    *"navigation header footer aside related comments overlay promotion social form review unseen".split()  # noqa: SIM905
)
_DATA_NAMES = frozenset({"price", "prices", "pricing", "plans", "table", "data", "rates", "results", "schedule"})
_NOT_DATA = re.compile(r"comment|more|video|player|form|review|image|img|icon|related|share|\bads?\b", re.IGNORECASE)
_WRITES = re.compile(r"innerHTML|textContent|innerText|\.(?:append|html|text|insertAdjacent)\w*\(|attachShadow")
_LONGEST_SCRIPT = 20_000
"""A longer one is an application or its data, and names nearly everything on the page."""


def awaits_data(choice: Choice) -> bool:
    outline, chosen = choice.view.outline, choice.numbers
    scripts = [script for script in choice.view.root.iter("script") if "json" not in script.get("type", "")]
    if not chosen or not scripts:
        return False
    texts = (script.text for script in scripts if script.text and len(script.text) < _LONGEST_SCRIPT)
    code = " ".join(filter(_WRITES.search, texts))
    if any(_has_gap(block, code) for block in choice.blocks):
        return True
    for box in outline.boxes[1:]:
        if box.hidden or box.last - box.first > 1:
            continue
        text = outline.blocks[box.first].text if box.last > box.first else ""
        if bisect_left(chosen, box.first - 1) == bisect_left(chosen, box.first + bool(text)):
            continue
        is_waiting = len(text) < 50 and _LOADING.fullmatch(text) and not _NOT_DATA.search(text)
        if is_waiting or (not text and _is_kept_for_data(box, outline.blocks[box.first - 1], code)):
            around = [box.element, *islice(box.element.iterancestors("div", "section", "aside", "form"), 2)]
            if not any(names_of(x)[1] & _BESIDE or _NOT_DATA.search(x.get("id", "")) or is_hidden(x) for x in around):
                return True
    return False


def _has_gap(block: Block, code: str) -> bool:
    """An empty place in a sentence that a script names, or pieces that wait for a component to arrange them."""
    if block.linked > len(block.text) / 2:
        return False
    for element in block.inline:
        if element.get("slot") and "-" in element.getparent().tag:
            return True
        is_empty = code and not element.text and not len(element) and element.tag in ("span", "strong", "b", "td")
        if is_empty and _is_named_in(code, element) and (element.tag == "td" or text_before(element).strip()):
            return True
    return False


def _is_kept_for_data(box: Box, before: Block, code: str) -> bool:
    element = box.element
    if element.tag == "tbody":
        return element.getprevious() is not None and element.getprevious().tag == "thead"
    if element.get("aria-busy") == "true":
        return True
    if len(element) or (element.tag not in ("div", "table", "ul", "section", "p") and "-" not in element.tag):
        return False
    is_announced = before.box.parent is box.parent
    if "-" in element.tag:
        return not _NOT_DATA.search(element.tag) and (element.tag in code or (is_announced and len(element.attrib) > 0))
    is_for_data = element.tag == "table" or names_of(element)[0] & _DATA_NAMES
    return _is_named_in(code, element) or bool(is_announced and is_for_data and element.get("id"))


def _is_named_in(code: str, element: Element) -> bool:
    name = element.get("id")
    if name and (f'"{name}")' in code or f"'{name}')" in code or f'#{name}"' in code or f"#{name}'" in code):
        return True
    return any(f"[{attribute}" in code for attribute in element.attrib if attribute.startswith("data-"))
