"""Writes out the icons that are values: the ticks and crosses of tables and of lists of features."""

import re
from functools import lru_cache
from itertools import islice

from agent.reading.html.appearance.shapes import DASH, sign_drawn_by
from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element, replace_with_text, short_text
from agent.table import NO, YES
from agent.text import one_line

_YES = r"check(?:ed|mark)?|tick|yes|true|done|included|available|supported|ja|oui|s[ií]|enthalten|inclus|incluido"
_NO = r"cross|x|xmark|times|close|cancel|clear|ban|no|false|excluded|unavailable|unsupported|unchecked|nein|non"
_DECOR = r"fa[srlb]?|bi|mdi|ti|ri|pi|la|ion|md|ios|glyphicon|dashicons|lucide|feather|tabler|icons?|ico|ic|svg|img|is"
_DECOR += (
    r"|mark|sign|circle|square|round(?:ed)?|solid|fill(?:ed)?|outlined?|line|bold|thin|alt|o|lg|sm|small|\d+(?:px)?"
)
_DECOR += r"|green|red|gr[ae]y|blue|black|white|heavy|feature|pricing|plan|table|cell|status|value"
_DECOR_WORD = re.compile(_DECOR)
_MEANINGS = {
    NO: re.compile(rf"{_NO}|(?:not|no|non|nicht) (?:{_YES})"),
    YES: re.compile(_YES),
    DASH: re.compile(r"minus|dash|remove"),
}
_HINT = re.compile(rf"(?:(?<![a-zA-Z])|(?=[A-Z]))(?i:{_YES}|{_NO}|minus|dash|remove)(?![a-z])")
_STATED = re.compile(r"(?:not|no|non|nicht) \w+|included|available|supported|excluded|unavailable|unsupported", re.I)
_ICON_FONT = re.compile(r"material-(?:icons|symbols)")
_ICON_TAGS = ("i", "span", "div", "td", "li")
_CELL = ("cell", "gridcell")
_LONGEST_LABEL = 60
_LEVELS = 5


def write_icons(root: Element, index: ElementIndex, styled: list[Element]) -> None:
    """`styled` are the elements for which a style sheet draws a sign."""
    symbols = {f"#{symbol.get('id')}": symbol for symbol in root.iter("symbol")}
    named = (element for name, elements in index.by_class.items() if _may_mean(name) for element in elements)
    labelled = (x for x in index.having("aria-label", "title", "data-icon", "data-testid") if x.tag in _ICON_TAGS)
    drawn = root.iter("svg", "img", "input", "mat-icon", "ion-icon")
    candidates = dict.fromkeys([*styled, *(x for x in named if x.tag in _ICON_TAGS), *labelled, *drawn])
    found = [(x, sign) for x in candidates if _controls_nothing(x) and (sign := _sign_of(x, symbols))]
    found.sort(key=lambda pair: pair[0].tag != "li")
    # A cross may as well close a banner, and a dash fold a panel, unless there are ticks about.
    near_tick = {box for element, sign in found if sign == YES for box in _surroundings(element)}
    for element, sign in found:
        is_plain = (
            sign == YES or element.tag == "li" or _STATED.fullmatch(_label(element)) or _cell_of(element) is not None
        )
        if sign == YES and _is_bullet(element):
            continue
        if is_plain or not near_tick.isdisjoint(_surroundings(element)[:_LEVELS]):
            _write(element, NO if sign == DASH else sign)
    for cell in root.iter("td"):
        if not len(cell) or short_text(cell, 1) not in ("", " ") or next(cell.iter("a"), None) is not None:
            continue
        labels = (_label(picture) for picture in cell.iterdescendants())
        cell.text = next((label for label in labels if len(label) > 1), cell.text)


def _is_bullet(tick: Element) -> bool:
    """Before a paragraph it is an ornament."""
    holder = next((x for x in _surroundings(tick) if short_text(x, 1) not in ("", " ")), tick)
    return holder.tag in ("li", "p") and short_text(holder, 2 * _LONGEST_LABEL) is None


def _sign_of(element: Element, symbols: dict[str, Element]) -> str:
    tag = element.tag
    if drawn := element.get("data-sign"):
        return drawn if drawn in (YES, NO) else ""
    if tag == "input":
        is_shown = element.get("type") == "checkbox" and "disabled" in element.attrib
        return "" if not is_shown else YES if "checked" in element.attrib else NO
    if tag != "svg" and (len(element) or (element.text or "").strip()):
        if tag == "li":
            return NO if _is_left_out(element.get("class", "")) else ""
        is_ligature = tag == "mat-icon" or (element.text and _ICON_FONT.search(element.get("class", "")))
        return _meaning(element.text or "") if is_ligature else ""
    if not element.attrib and tag != "svg":
        return ""
    if sign := _meaning_of_label(_label(element)):
        return sign
    used = next((value for use in element.iter("use") for name, value in use.items() if name.endswith("href")), "")
    names = [element.get(name, "") for name in ("class", "data-icon", "data-testid", "name")]
    address = used or element.get("data-src") or element.get("src", "")
    file_name = re.split(r"[/#]", address.partition("?")[0][-100:])[-1].partition(".")[0].replace("%20", "-")
    names.append("-".join(word for word in re.split(r"[-_ ]", file_name) if word.isalpha()))  # less any hash
    if sign := _meaning(" ".join(names)):
        return sign
    return sign_drawn_by(symbols.get(used, element)) if tag == "svg" else ""


def _label(element: Element) -> str:
    title = element.findtext("title") if element.tag == "svg" else None
    label = element.get("aria-label") or element.get("alt") or element.get("title") or title
    return one_line(label) if label and len(label) <= _LONGEST_LABEL else ""


def _meaning_of_label(label: str) -> str:
    """Also of one that goes on: "Not included in Starter"."""
    stated = re.match(r"(.+?) (?:in|on|for|with) ", label)
    return label and _meaning((stated[1] if stated and _STATED.fullmatch(stated[1]) else label).replace(" ", "-"))


@lru_cache(maxsize=20_000)
def _may_mean(name: str) -> bool:
    return bool(_ICON_FONT.search(name) or (_HINT.search(name) and _meaning(name)))


@lru_cache(maxsize=4096)
def _meaning(names: str) -> str:
    """A name counts if it says nothing else: "fa-check-circle", but not "check-out" or "no-margin"."""
    meanings = set()
    for name in names[:300].split() if _HINT.search(names) else ():
        words = re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])|\d+\w*", re.split(r"__|--", name)[-1])
        said = " ".join(word for word in map(str.lower, words) if not _DECOR_WORD.fullmatch(word))
        meanings |= {sign for sign, pattern in _MEANINGS.items() if pattern.fullmatch(said)}
    # "check no" is a tick that is greyed out.
    return next((sign for sign in _MEANINGS if sign in meanings), "")


def _is_left_out(names: str) -> bool:
    return bool(names) and (_meaning(names) == NO and not re.search(r"\b(?:clear|close|cancel)\b", names))


def _controls_nothing(element: Element) -> bool:
    """In a table, a button is there to explain its cell."""
    if any(x is not element and x.tag == "input" for box in islice(element.iterancestors(), 2) for x in box[:3]):
        return False  # the tick of a check box, drawn whether or not it is shown
    for box in element.iterancestors():
        if (tag := box.tag) in ("a", "svg", "nav"):
            return False
        if tag in ("button", "summary", "label"):
            return _cell_of(element) is not None
    return True


def _cell_of(element: Element) -> Element | None:
    """The table cell of which it is all, or nearly all."""
    cell = next((x for x in _surroundings(element) if x.tag == "td" or x.get("role") in _CELL), None)
    return cell if cell is not None and short_text(cell, _LONGEST_LABEL) is not None else None


def _surroundings(element: Element) -> list[Element]:
    return [element, *(x for x in islice(element.iterancestors(), _LEVELS) if x.tag not in ("body", "html", "main"))]


def _write(element: Element, sign: str) -> None:
    outer = next((x for x in islice(element.iterancestors(), _LEVELS) if (x.text or "").startswith(NO)), None)
    if outer is not None:  # an item that is marked as left out may have the same bullet as the rest
        replace_with_text(element, "")
    elif element.tag in ("li", "td", "div") or (element.get("data-sign") and element.text_content().strip()):
        element.text = f"{sign} {element.text or ''}"
    else:
        replace_with_text(element, f" {sign} ")
