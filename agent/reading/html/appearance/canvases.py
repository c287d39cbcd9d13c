"""Slack's canvases, whose own tags and list styles only Slack's client knows how to draw."""

from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element, replace_with_text
from agent.table import NO, YES

CANVAS = "quip-canvas-content"
_NUMBERED, _CHECKLIST = "6", "7"


def rewrite_canvas(index: ElementIndex) -> None:
    for canvas in index.by_class.get(CANVAS, ()):
        for element in list(canvas.iter("lnk", "control", "img", "p")):
            if element.tag == "img" and (name := f":{element.get('alt')}:") == (element.tail or "").strip():
                element.tail = None
                replace_with_text(element, name)
            elif element.tag in ("lnk", "control"):
                element.tag = "a" if element.tag == "lnk" else "span"
            elif "prettyprint" in element.get("class", ""):
                element.tag = "pre"
        for section in canvas.iterfind(".//div[@data-section-style]"):
            _rewrite_list(section)


def _rewrite_list(section: Element) -> None:
    style = section.get("data-section-style")
    for container in list(section.iter("ul")) if style == _NUMBERED else ():
        container.tag = "ol"
    for item in section.iter("li") if style == _CHECKLIST else ():
        item.text = f"{YES if 'checked' in item.get('class', '').split() else NO} {item.text or ''}"
