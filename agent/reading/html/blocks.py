"""Cuts a document into blocks of text, in one pass. All later steps only choose among whole blocks.

That is what keeps quotes true: nothing is added to a block or taken from its middle.
"""

import re
from dataclasses import dataclass, field

from lxml import etree

from agent.reading.html.tables import Grid, is_data_table, is_term_list
from agent.reading.html.tree import Element, is_hidden, parse_html
from agent.text import clean_code, one_line

_SKIPPED_TAGS = frozenset(
    """script style noscript template svg canvas iframe object video audio select textarea datalist
    title rt rp annotation annotation-xml""".split()  # noqa: SIM905
)
_INLINE = frozenset(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q
    rb ruby s samp small span strike strong sub sup time tt u var wbr button input picture source
    meta link math mi mn mo ms mrow msup msub msubsup mfrac msqrt mtext mstyle mspace mover munder
    semantics""".split()  # noqa: SIM905
)
_PROSE = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6"})
_STYLED_APART = frozenset({"span", "a", "button", "label", "time", "small", "strong", "b", "del", "s", "ins"})
_NEW_WORD = re.compile(r"[^\W\d][A-Z\d$€£]|\d[A-Za-z$€£]|[:)!?%][\w$€£]")
_SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


@dataclass(eq=False, slots=True)
class Box:
    """An element that holds blocks: those from `first` up to but not including `last`."""

    element: Element
    parent: "Box | None"
    index: int
    first: int
    last: int = 0
    hidden: bool = False


@dataclass(eq=False, slots=True)
class Block:
    text: str
    box: Box
    linked: int = 0
    """How many of its characters are in links or buttons."""
    inline: list[Element] = field(default_factory=list)
    """The inline elements that it holds or lies in."""

    @property
    def in_margin(self) -> bool:
        """In the site's navigation or footer. An article may have a footer of its own, which is not the site's."""
        tags = {self.box.element.tag, *(x.tag for x in self.box.element.iterancestors("nav", "footer", "article"))}
        return "nav" in tags or ("footer" in tags and "article" not in tags)


@dataclass
class Outline:
    blocks: list[Block]
    boxes: list[Box]
    """Parents come before their children."""


def outline_of(root: Element) -> Outline:
    return _OutlineBuilder(root).cut()


def text_of_markup(markup: str) -> str:
    """All the text of a fragment, one block to a line."""
    root = parse_html(markup)
    return "\n".join(block.text for block in outline_of(root).blocks if not block.box.hidden)


class _OutlineBuilder:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._box = Box(root, None, 0, 0)
        self._outline = Outline([], [self._box])
        self._pieces: list[str] = []
        self._inline: list[Element] = []
        self._open_links: list[Element] = []
        self._linked = 0
        self._whole: Element | None = None
        """The table row, term or code listing being read, which is one block whatever it holds."""
        self._grids: dict[Element, Grid] = {}
        self._term_lists: set[Element] = set()
        self._cells: list[str] = []

    def cut(self) -> Outline:
        walk = etree.iterwalk(self._root, events=("start", "end"))
        skipped = None
        for event, element in walk:
            if event == "start":
                if element.tag in _SKIPPED_TAGS or (self._flows(element) and is_hidden(element)):
                    skipped = element
                    walk.skip_subtree()
                else:
                    self._enter(element)
            else:
                if element is not skipped:
                    self._leave(element)
                self._add(element.tail)
        self._flush()
        self._outline.boxes[0].last = len(self._outline.blocks)
        return self._outline

    def _flows(self, element: Element) -> bool:
        """Whether the element lies within a line. Unknown elements do so inside a paragraph."""
        tag = element.tag
        if tag in _INLINE or self._whole is not None:
            return True
        return self._box.element.tag in _PROSE and ("-" in tag or ":" in tag) and element is not self._box.element

    def _enter(self, element: Element) -> None:
        tag = element.tag
        if self._flows(element):
            self._enter_inline(element)
            text = element.text
            # 10<sup>6</sup> must not read as 106.
            if tag == "sup" and self._pieces and self._pieces[-1][-1].isdigit() and text:
                text = text.translate(_SUPERSCRIPTS)
            self._add(text)
            return
        self._flush()
        if tag != "br":
            hidden = self._box.hidden or is_hidden(element)
            self._box = Box(element, self._box, len(self._outline.boxes), len(self._outline.blocks), hidden=hidden)
            self._outline.boxes.append(self._box)
        if tag == "table" and is_data_table(element):
            self._grids[element] = Grid()
        elif tag == "dl" and is_term_list(element):
            self._term_lists.update(element.iter("dd"))
        elif tag == "pre" or (tag == "tr" and self._grid_of(element)):
            self._whole = element
        self._add(element.text)

    def _enter_inline(self, element: Element) -> None:
        tag = element.tag
        if tag in ("a", "button"):
            self._open_links.append(element)
        self._inline.append(element)
        in_code = self._whole is not None and self._whole.tag == "pre"
        if in_code:
            if tag in ("br", "div"):
                self._pieces.append("\n")
        elif (self._whole is not None and tag not in _INLINE) or (
            tag in _STYLED_APART and self._pieces and self._starts_word(element)
        ):
            self._pieces.append(" ")

    def _starts_word(self, element: Element) -> bool:
        """Neighbouring spans are often set apart by style alone: <span>Mug</span><span>$12</span>."""
        previous = element.getprevious()
        if previous is None or previous.tail or len(self._pieces[-1]) < 2:
            return False
        return _NEW_WORD.match(self._pieces[-1][-1] + next(element.itertext(), "")[:1]) is not None

    def _leave(self, element: Element) -> None:
        if element is self._box.element and self._box.parent:
            self._flush()
            self._whole = None
            if element in self._term_lists:
                self._join_to_term()
            self._box.last = len(self._outline.blocks)
            self._box = self._box.parent
        elif self._open_links and element is self._open_links[-1]:
            self._open_links.pop()
        elif self._whole is not None and element.getparent() is self._whole and (grid := self._grid_of(self._whole)):
            grid.place(element, one_line("".join(self._pieces)), self._cells)
            self._pieces = []
        elif self._whole is not None and element.tag not in _INLINE:
            self._pieces.append("\n")

    def _grid_of(self, row: Element) -> Grid | None:
        return self._grids.get(next(row.iterancestors("table"), None)) if row.tag == "tr" else None

    def _join_to_term(self) -> None:
        blocks = self._outline.blocks
        if (
            len(blocks) == self._box.first + 1 > 1
            and blocks[-2].box.element.tag == "dt"
            and "\t" not in blocks[-2].text
        ):
            value = blocks.pop()
            blocks[-1].text += f"\t{value.text}"
            blocks[-1].linked += value.linked
            blocks[-1].inline += value.inline
            self._box.first = len(blocks)

    def _add(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)
            if self._open_links:
                self._linked += len(text.strip())

    def _flush(self) -> None:
        if not self._pieces and not self._cells:
            return
        if self._cells:
            text = "\t".join(self._cells)
            if grid := self._grid_of(self._box.element):
                grid.end_row()
        else:
            text = "".join(self._pieces)
            text = "" if text.isspace() else clean_code(text) if self._box.element.tag == "pre" else one_line(text)
        if text.strip():
            self._outline.blocks.append(Block(text, self._box, min(self._linked, len(text)), self._inline))
        self._pieces, self._cells, self._linked, self._inline = [], [], 0, self._open_links[-1:]
