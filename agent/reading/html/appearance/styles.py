"""The part of a page's own style sheets that changes what its text means. Linked sheets are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from agent.reading.html.appearance.selectors import Selector
from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element
from agent.table import NO, YES

SCREEN_WIDTH = 1280
_MOST_MATCHES = 200_000
"""Rules times elements. A page that asks for more keeps the looks of its markup."""
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_WIDTH = re.compile(r"(min-width ?:|max-width ?:|width ?>=?|width ?<=?) ?(\d{1,5}(?:\.\d{1,5})?)(r?em|px)")
_MEANINGFUL = re.compile(r"display ?: ?none|line-through|vertical-align ?: ?super|content ?: ?[\"'][^\"' ]")
_LAYOUT = re.compile(r"display|margin|padding|list-style|counter-|grid-template-columns")
_FIRST_CLASS = re.compile(r"\.([\w-]++)(?!\\)")
_SHOWN = re.compile(r"display ?: ?(?!none)\w")
_GRID = re.compile("grid-template-columns")
_DRAWN = re.compile(r"(.*?)::?(before|after)\s*")
_CONTENT = re.compile(r"""(?<![\w-])content ?: ?(["'])(.{1,12}?)\1""")
_SIGNS = dict.fromkeys("✓✔✅☑\uf00c\uf058", YES) | dict.fromkeys("✗✘❌✕✖\uf00d\uf057", NO)
_TELLING = re.compile(r"[Tt]hrough|[Ss]trike|[Cc]rossed|barred|super|list-")
_UTILITIES = {
    re.compile(r"(?:.*[-_])?(?:line-?through|strike(?:-?through|d|-?out)?|crossed(?:-out)?|barred)", re.I): (
        "text-decoration:line-through"
    ),
    re.compile(r"align-super|superscript"): "vertical-align:super",
    re.compile(r"list-(?:none|unstyled|inline)"): "list-style:none",
}
"""Class names that say what a linked sheet does."""

Rule = tuple[str, str]


def style_of(element: Element, name: str) -> str:
    """The last value that its `style` attribute gives a property."""
    style = element.get("style")
    values = re.findall(rf"(?<![\w-]){name}\s*:\s*([^;!]*)", style.lower()) if style else ()
    return values[-1].strip() if values else ""


def add_style(element: Element, declarations: str) -> None:
    """Its own style still comes last, and wins."""
    element.set("style", f"{declarations};{element.get('style', '')}")


class StyleSheet:
    def __init__(self, root: Element, index: ElementIndex) -> None:
        self._root, self._index, self._by_class = root, index, index.by_class
        sheets = (tag.text or "" for tag in root.iter("style") if _applies(tag.get("media", "")) and _is_used(tag))
        self._rules = [rule for sheet in sheets for rule in _rules(_COMMENT.sub("", sheet))]
        self._matches_left = _MOST_MATCHES
        self.signed: list[Element] = []
        """Elements with a tick or cross drawn by them, which is now in their `data-sign`."""

    def apply(self) -> None:
        """Writes into the tree what is hidden, struck out, raised, or drawn before or after an element."""
        telling = list(filter(_TELLING.search, self._by_class))
        for pattern, declaration in _UTILITIES.items():
            for name in filter(pattern.fullmatch, telling):
                for element in self._by_class[name]:
                    add_style(element, declaration)
        drawn: dict[tuple[Element, str], str] = {}
        for written, body in self._selected(_MEANINGFUL):
            part = _DRAWN.fullmatch(written)
            if not (selector := Selector.parse(part[1] if part else written)):
                continue
            for element in self._matching(selector):
                if not part:
                    self._apply_rule(element, body)
                elif content := _CONTENT.search(body):
                    drawn[element, part[2]] = content[2]
        for element in self._index.having("data-drawn-before", "data-drawn-after"):  # noted by the browser
            drawn |= {(element, side): element.get(f"data-drawn-{side}", "") for side in ("before", "after")}
        for (element, side), text in drawn.items():
            _draw(element, side, text)
        self.signed = [element for element, _ in drawn if element.get("data-sign")]

    def layout(self, element: Element, name: str) -> str:
        """The value of a property that matters only for a few elements, and so is looked up for those."""
        if own := style_of(element, name):
            return own
        keys = [element.tag, "", f"#{element.get('id')}", *(f".{one}" for one in element.get("class", "").split())]
        rules = sorted((rule for key in keys for rule in self._layout_rules.get(key, ())), key=lambda rule: rule[:2])
        self._matches_left -= len(rules)
        for *_, selector, body in reversed(rules) if self._matches_left > 0 else ():
            if (values := re.findall(rf"(?<![\w-]){name}\s*:\s*([^;!]*)", body)) and selector.matches(element):
                return values[-1].strip().lower()
        return ""

    @cached_property
    def grid_containers(self) -> list[Element]:
        selectors = (Selector.parse(written) for written, _ in self._selected(_GRID))
        return [element for selector in selectors if selector for element in self._matching(selector)]

    @cached_property
    def _layout_rules(self) -> dict[str, list[tuple[int, int, Selector, str]]]:
        index = defaultdict(list)
        for order, (written, body) in enumerate(self._selected(_LAYOUT)):
            if selector := Selector.parse(written):
                index[selector.key].append((selector.specificity, order, selector, body))
        return index

    @cached_property
    def _can_show(self) -> set[str]:
        """The classes, ids and tags that some rule displays, if only after a click."""
        written = (one for selectors, body in self._rules if _SHOWN.search(body) for one in selectors.split(","))
        lasts = (re.split(r"[\s>+~]", one.strip())[-1] for one in written)
        return {name for last in lasts for name in re.findall(r"[.#][\w-]+|^\w+(?=[.:\[])", last)}

    def _apply_rule(self, element: Element, body: str) -> None:
        if "line-through" in body:
            add_style(element, "text-decoration:line-through")
        if re.search(r"vertical-align ?: ?super", body):
            add_style(element, "vertical-align:super")
        if re.search(r"display ?: ?none", body) and not style_of(element, "display"):
            names = [element.tag, f"#{element.get('id')}", *(f".{one}" for one in element.get("class", "").split())]
            if self._can_show.isdisjoint(names) and not any(":" in name for name in names):
                add_style(element, "display:none")

    def _selected(self, wanted: re.Pattern[str]) -> Iterator[Rule]:
        """Each selector of the rules that declare something wanted, unless the page lacks its first class."""
        for selectors, body in self._rules:
            for written in selectors.split(",") if wanted.search(body) else ():
                first = _FIRST_CLASS.search(written)
                if not first or first[1] in self._by_class:
                    yield written, body

    def _matching(self, selector: Selector) -> Iterable[Element]:
        key = selector.key
        if self._matches_left <= 0:
            return ()
        if key.startswith("#"):
            elements = [self._by_id[key[1:]]] if key[1:] in self._by_id else []
        else:
            elements = self._by_class.get(key[1:], []) if key.startswith(".") else list(self._root.iter(key or "*"))
        self._matches_left -= len(elements)
        return filter(selector.matches, elements)

    @cached_property
    def _by_id(self) -> dict[str, Element]:
        return {element.get("id", ""): element for element in self._index.having("id")}


def _is_used(style: Element) -> bool:
    return next(style.iterancestors("noscript", "template"), None) is None


def _rules(sheet: str) -> Iterator[Rule]:
    """Those that hold on a desktop's screen."""
    conditions: list[bool] = []
    for piece in sheet.split("}"):
        *heads, body = piece.split("{")
        if not heads:
            del conditions[-1:]
            continue
        if len(heads) > 1:
            conditions += [_applies(head.rpartition(";")[2]) for head in heads[:-1]]
        if not conditions or all(conditions[-8:]):
            yield heads[-1].rpartition(";")[2], body


def _applies(condition: str) -> bool:
    condition = condition.strip().lower()
    if condition.startswith(("@media", "screen", "all", "only", "(")):
        for bound, size, unit in _WIDTH.findall(condition):
            if (float(size) * (1 if unit == "px" else 16) <= SCREEN_WIDTH) != ("min" in bound or ">" in bound):
                return False
        return not re.search(r"print(?!.{0,40}screen)|portrait|coarse|hover ?: ?none|prefers|\bnot\b", condition)
    return not condition or condition.startswith(("@layer", "@supports"))


def _draw(element: Element, side: str, content: str) -> None:
    """Only signs that change the sense: ticks, currencies, and what parts the items of a row."""
    content = re.sub(r"\\([0-9a-fA-F]{1,4}) ?", lambda code: chr(int(code[1], 16)), content)
    sign = content.strip()
    if sign in _SIGNS:
        element.set("data-sign", _SIGNS[sign])
        return
    neighbour = element.getprevious() if side == "before" else element.getnext()
    if not (sign in tuple("$€£¥%") or (sign in tuple(",;·•|/") and neighbour is not None)):
        return
    if not element.text_content().strip() or (element.tag not in ("span", "a") and sign not in "$€£¥%"):
        return
    text = sign if sign in "$€£¥%" else f"{sign} " if sign in ",;" else f" {sign} "
    if side == "before":
        element.text = text + (element.text or "")
    elif len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text
