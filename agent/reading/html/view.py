"""What a visitor sees of a tree, or can see after a click: its blocks, panels and cards."""

from functools import cached_property
from itertools import accumulate

from agent.reading.html.appearance import show_as_seen
from agent.reading.html.appearance.styles import StyleSheet
from agent.reading.html.blocks import Box, Outline, outline_of
from agent.reading.html.cards import Cards, find_cards
from agent.reading.html.index import ElementIndex
from agent.reading.html.panels import Panels
from agent.reading.html.tree import Element, is_hidden

SUBSTANTIAL = 500
_PARAGRAPH = 100


class View:
    def __init__(self, root: Element, styles: StyleSheet | None = None) -> None:
        """With `styles`, the tree is a copy of one that has been through `show_as_seen`."""
        self.root = root
        self.index, self.styles = (ElementIndex(root), styles) if styles else show_as_seen(root)
        self._panels = Panels(root, self.index)

    @cached_property
    def outline(self) -> Outline:
        """Hidden text must not be quoted, except where a click or a script would show it."""
        outline = outline_of(self.root)
        if not any(box.hidden for box in outline.boxes):
            return outline
        blocks = outline.blocks
        shown = sum(len(block.text) for block in blocks if not block.box.hidden and len(block.text) > _PARAGRAPH)
        running = list(accumulate((len(block.text) for block in blocks), initial=0))
        for box in outline.boxes:
            if box.hidden and box.parent and (size := running[box.last] - running[box.first]):
                is_the_page = size > max(SUBSTANTIAL, 5 * shown) or box.element.tag == "body"
                box.hidden = box.parent.hidden or (
                    is_hidden(box.element) and not is_the_page and not self._panels.can_be_opened(box.element)
                )
        return outline

    @property
    def shown(self) -> list[int]:
        return [number for number, block in enumerate(self.outline.blocks) if not block.box.hidden]

    @cached_property
    def cards(self) -> list[Cards]:
        return find_cards(self.outline)

    @cached_property
    def panel_labels(self) -> dict[Box, str]:
        labels = self._panels.labels()
        return {box: labels[box.element] for box in self.outline.boxes if box.element in labels and not box.hidden}
