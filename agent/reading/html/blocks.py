"""Cuts a document into blocks of text, in one pass. All later steps only choose among whole blocks.

That is what keeps quotes true: no word is taken from a block's middle.
"""

import re
from dataclasses import dataclass, field
from itertools import groupby

from lxml import etree

from agent.document import DISABLED
from agent.reading.builder import struck_out
from agent.reading.html.tables import TableRow, TableRows, is_cell, is_term_list
from agent.reading.html.tree import Element, is_hidden, short_text
from agent.table import NO, YES
from agent.text import clean_code, one_line

_SKIPPED_TAGS = frozenset(
    """script style noscript template svg canvas iframe object video audio select textarea datalist
    title rt rp annotation annotation-xml""".split()  # noqa: SIM905
)
_INLINE = frozenset(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q
    rb ruby s samp small span strike strong sub sup time tt u var wbr button input picture source
    meta link math mi mn mo ms mrow msup msub msubsup mfrac msqrt mtext mstyle mspace mover munder
    semantics slot""".split()  # noqa: SIM905
)
_PROSE = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6"})
_STRUCK_TAGS = frozenset({"s", "del", "strike"})
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
"""Around struck-out text until its block ends. Unicode sets these two aside for such use."""
_STRUCK_RUN = re.compile(f"{_OPENS}([^{_OPENS}{_CLOSES}]*){_CLOSES}")
_LEADS_AWAY = re.compile(r"(?!#|javascript:).")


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
    row: TableRow | None = None

    @property
    def in_margin(self) -> bool:
        """In the site's navigation or footer. An article may have a footer of its own, which is not the site's."""
        tags = {self.box.element.tag, *(x.tag for x in self.box.element.iterancestors("nav", "footer", "article"))}
        return "nav" in tags or ("footer" in tags and "article" not in tags)

    @property
    def is_opener(self) -> bool:
        """What is clicked to unfold the text after it. A script can make any button or idle link do that."""
        elements = (self.box.element, *self.inline[:3])
        if self.box.element.tag == "summary" or any(x.get("aria-expanded") for x in elements):
            return True
        is_control = any(
            x.tag == "button" or (x.tag == "a" and not _LEADS_AWAY.match(x.get("href", ""))) for x in elements
        )
        return is_control and self.text.rstrip(" +−-").endswith(("?", "？"))


@dataclass
class Outline:
    blocks: list[Block]
    boxes: list[Box]
    """Parents come before their children."""


def outline_of(root: Element) -> Outline:
    return _OutlineBuilder(root).cut()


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
        """The table row or code listing being read, which is one block whatever it holds."""
        self._rows = TableRows()
        self._row: TableRow | None = None
        self._cell: Element | None = None
        self._term_lists: set[Element] = set()
        self._struck: Element | None = None
        self._sign = ""
        """A tick or cross in a box of its own, which belongs to the words that follow."""

    def cut(self) -> Outline:
        walk = etree.iterwalk(self._root, events=("start", "end"))
        skipped = None
        for event, element in walk:
            if event == "start":
                tag = element.tag
                flows = tag in _INLINE or self._flows(element)
                if tag in _SKIPPED_TAGS or (flows and self._is_left_out(element)):
                    skipped = element
                    walk.skip_subtree()
                elif flows:
                    self._enter_inline(element, tag)
                else:
                    self._enter_box(element, tag)
            else:
                if element is not skipped:
                    self._leave(element)
                if tail := element.tail:
                    self._add(tail)
        self._flush()
        self._outline.boxes[0].last = len(self._outline.blocks)
        return self._outline

    def _flows(self, element: Element) -> bool:
        """Whether the element lies within a line. Unknown elements do so inside a paragraph."""
        if self._whole is not None:
            return True
        tag = element.tag
        return ("-" in tag or ":" in tag) and self._box.element.tag in _PROSE and element is not self._box.element

    def _is_left_out(self, element: Element) -> bool:
        if self._row is None or self._cell is None:
            return is_hidden(element)
        # A column is named for its plan, not for the button under that.
        is_button = element.tag == "button" and self._row.number == 0 and "".join(self._pieces).strip() != ""
        return is_button or is_hidden(element) or element.get("role") == "tooltip"

    def _enter_box(self, element: Element, tag: str) -> None:
        self._flush()
        if tag != "br":
            hidden = self._box.hidden or is_hidden(element)
            self._box = Box(element, self._box, len(self._outline.boxes), len(self._outline.blocks), hidden=hidden)
            self._outline.boxes.append(self._box)
        if tag == "dl" and is_term_list(element):
            self._term_lists.update(element.iter("dd"))
        elif tag == "pre":
            self._whole = element
        elif (tag == "tr" or element.get("role") == "row") and (row := self._rows.begin(element)):
            self._whole, self._row = element, row
        self._begin_text(element, tag)

    def _enter_inline(self, element: Element, tag: str) -> None:
        if tag in ("a", "button"):
            self._open_links.append(element)
        self._inline.append(element)
        if self._row is not None:
            if self._cell is None and is_cell(element):
                self._cell = element
            if tag not in _INLINE:
                self._pieces.append("\n")
        elif self._whole is not None and tag in ("br", "div"):
            self._pieces.append("\n")
        self._begin_text(element, tag)

    def _begin_text(self, element: Element, tag: str) -> None:
        if self._struck is None and (tag in _STRUCK_TAGS or "line-through" in element.get("style", "")):
            self._struck = element
        if text := element.text:
            self._add(text)

    def _leave(self, element: Element) -> None:
        if element is self._struck:
            self._struck = None
        if element is self._box.element and self._box.parent:
            self._flush()
            self._whole = None
            if element in self._term_lists:
                self._join_to_term()
            self._box.last = len(self._outline.blocks)
            self._box = self._box.parent
            return
        if self._open_links and element is self._open_links[-1]:
            self._open_links.pop()
            if ("disabled" in element.attrib or element.get("aria-disabled") == "true") and self._linked:
                self._add(f" {DISABLED} ")
        if self._row is not None and element is self._cell:
            lines = (one_line(line) for line in _marked("".join(self._pieces)).split("\n"))
            # A cell may hold its text once for each size of screen.
            self._rows.place(self._row, element, " ".join(line for line, _ in groupby(filter(None, lines))))
            self._pieces, self._cell = [], None
        elif self._whole is not None and element.tag not in _INLINE:
            self._pieces.append("\n")

    def _join_to_term(self) -> None:
        blocks = self._outline.blocks
        if len(blocks) == self._box.first + 1 > 1 and blocks[-2].box.element.tag == "dt" and not blocks[-2].row:
            value, term = blocks.pop(), blocks[-1]
            term.row = TableRow(next(self._box.element.iterancestors("dl")), len(blocks), [term.text, value.text])
            term.text += f"\t{value.text}"
            term.linked += value.linked
            term.inline += value.inline
            for box in self._outline.boxes[self._box.index :]:
                box.first = box.last = len(blocks)

    def _add(self, text: str) -> None:
        if self._row is not None:
            text = text.replace("\n", " ")
        if self._struck is not None and not text.isspace():
            self._pieces.append(f"{_OPENS}{text}{_CLOSES}")
        elif self._pieces or not text.isspace() or self._whole is not None:
            self._pieces.append(text)
        if self._open_links:
            self._linked += len(text.strip())

    def _flush(self) -> None:
        row, self._row = self._row, None
        if not self._pieces and not row:
            return
        text = _marked("".join(self._pieces))
        if row and row.cells:
            row.cells += filter(None, [one_line(text)])
            text = "\t".join(row.cells)
        else:
            row, text = None, clean_code(text) if self._box.element.tag == "pre" else one_line(text)
        if text in (YES, NO):
            self._place_sign(text)
        elif text.strip():
            text = f"{self._sign} {text}" if self._sign and not row else text
            self._outline.blocks.append(Block(text, self._box, min(self._linked, len(text)), self._inline, row))
            self._sign = ""
        self._pieces, self._linked, self._inline = [], 0, self._open_links[-1:]

    def _place_sign(self, sign: str) -> None:
        box, blocks = self._box, self._outline.blocks
        while box.parent and (short_text(box.element, 10) or "").strip() == sign:
            box = box.parent
        if box.first == len(blocks):
            self._sign = sign
        elif box.first == len(blocks) - 1 and not blocks[-1].row:
            blocks[-1].text += f" {sign}"
        else:
            blocks.append(Block(sign, self._box))


def _marked(text: str) -> str:
    if _OPENS not in text:
        return text
    text = _STRUCK_RUN.sub(lambda run: f" {struck_out(run[1])} ", re.sub(rf"{_CLOSES}(\s*){_OPENS}", r"\1", text))
    return re.sub(r"\] (?=[.,;:)])", "]", text).replace(_OPENS, "").replace(_CLOSES, "")
