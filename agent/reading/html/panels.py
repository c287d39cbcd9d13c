"""Parts of a page that a click opens: tabs, accordions and the like."""

import re
from functools import cached_property

from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element, short_text
from agent.text import one_line

_FOLDED, _OVERLAY = role_mask("folded"), role_mask("overlay", "navigation", "form")
_TARGETS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "data-toggle-target", "href")
_OPENS = re.compile(r"expanded|(?<!-)click|toggle")
_LONGEST_LABEL = 200


class Panels:
    def __init__(self, root: Element, index: ElementIndex) -> None:
        self._root, self._index = root, index

    def can_be_opened(self, element: Element) -> bool:
        """Also a part that React streams in and moves into place."""
        if element.get("aria-labelledby") or re.fullmatch(r"S:\w+", element.get("id", "")):
            return True
        parent, previous = element.getparent(), element.getprevious()
        if any(x is not None and names_of(x)[1] & _FOLDED for x in (element, parent)):
            return True
        if names_of(element)[1] & _OVERLAY or element.get("role") in ("dialog", "menu", "listbox"):
            return False
        return element.get("id") in self._openers or (previous is not None and _opens_next(previous))

    def labels(self) -> dict[Element, str]:
        """What one clicks to see each panel."""
        opened = (x for x in self._index.having("id") if x.get("id") in self._openers) if self._openers else ()
        panels = [*opened, *self._index.where("role", "tabpanel"), *self._root.iter("details")]
        return {panel: label for panel in panels if (label := self._label_of(panel))}

    def _label_of(self, element: Element) -> str:
        opener = self._openers.get(element.get("id", ""))
        if element.tag == "details":
            opener = element.find("summary")
        elif element.get("role") == "tabpanel":
            if opener is None:
                opener = self._tab_of(element)
            if opener is None:
                return element.get("aria-label", "")
        elif opener is not None and opener.get("href") and not names_of(element)[1] & _FOLDED:
            return ""  # a link to a section
        if opener is None or element.tag in ("main", "nav", "body"):
            return ""
        # It may hold its words once for each size of screen.
        words = filter(None, map(one_line, opener.itertext())) if short_text(opener, _LONGEST_LABEL) else ()
        return " ".join(dict.fromkeys(words))

    def _tab_of(self, panel: Element) -> Element | None:
        if (named := self._tabs.get(panel.get("aria-labelledby", ""))) is not None:
            return named
        panels = panel.xpath("../*[@role='tabpanel']")
        tabs = panel.xpath("ancestor::*[.//*[@role='tab']][1]//*[@role='tab']") if len(panels) < 20 else []
        return tabs[panels.index(panel)] if tabs and len(tabs) == len(panels) else None

    @cached_property
    def _tabs(self) -> dict[str, Element]:
        return {tab.get("id"): tab for tab in self._index.where("role", "tab") if tab.get("id")}

    @cached_property
    def _openers(self) -> dict[str, Element]:
        openers: dict[str, Element] = {}
        marked = self._index.having(*_TARGETS[:-1], "data-toggle", "data-bs-toggle", "aria-expanded")
        for control in marked + self._index.where("role", "tab"):
            for name in _TARGETS if control.get("aria-haspopup", "false") == "false" else ():
                for target in control.get(name, "").split():
                    openers.setdefault(target.lstrip("#"), control)
        openers.pop("", None)
        return openers


def _opens_next(element: Element) -> bool:
    """A question or title that says that it expands something, with no word of what."""
    if short_text(element, _LONGEST_LABEL) is None:
        return False
    controls = (x for x in element.iter() if not x.get("aria-controls") and x.get("aria-haspopup", "false") == "false")
    is_question = element.text_content().rstrip().endswith(("?", "？"))
    return any(
        (x.tag == "button" and is_question) or (x.tag != "a" and any(map(_OPENS.search, x.keys()))) for x in controls
    )
