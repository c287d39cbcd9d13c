"""Figures whose sense is in how they are set: raised cents, powers, footnote marks and old prices."""

import re
from collections.abc import Mapping
from itertools import islice

from agent.reading.html.appearance.styles import add_style, style_of
from agent.reading.html.tree import Element, replace_with_text, short_text, text_after, text_before
from agent.reading.notation import ORDINAL, above, raised
from agent.text.money import CURRENCY, find_amounts

_CENTS = re.compile(r"\s*([€$£]?)\s?(\d\d)\s*([€$£]?)\s*")  # bounded
_WHOLE = re.compile(  # bounded
    rf"(?P<currency>{CURRENCY} ?)?(?<![\d.,])(?P<whole>\d+(?:[., ]\d{{3}})*)(?P<mark>[.,]?)(?P<gap>\s*)$"
)
_CURRENCY_FIRST = re.compile(rf"\s*{CURRENCY}")
_CENTS_NAME = re.compile(r"cents?\b|decimal|fraction|frac\b|minor|penn|pence|(?<![a-z])dec\b", re.IGNORECASE)
_PRICE_NAME = re.compile(r"pri[cxs]|preis|amount|cost", re.IGNORECASE)
_OLD_PRICE = re.compile(
    r"(?:old|was|original|previous|before|compare|rrp|msrp)(?:[-_]*at)?[-_]*price"
    r"|price[-_]*(?:old|was|original|previous|before|compare)",
    re.IGNORECASE,
)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def write_raised_figures(root: Element) -> None:
    for element in list(root.iter("sup", "sub", "span", "small", "div", "em", "b", "i", "strong")):
        text = element.text
        is_figure = text and len(text := text.strip()) <= 5 and text.rstrip("€$£ ")[-1:].isdigit() and not len(element)
        if (tag := element.tag) != "sup" and not is_figure:
            continue
        text = short_text(element, 12) or ""
        if (cents := _CENTS.fullmatch(text)) and _write_cents(element, cents):
            continue
        if tag == "sup" or style_of(element, "vertical-align") == "super":
            _raise(element, text.strip())
        elif tag == "sub" and text.isdecimal() and text_before(element)[-1:].isdecimal():
            element.text = text.translate(_SUBSCRIPTS)


def _write_cents(element: Element, cents: re.Match[str]) -> bool:
    """Two digits in an element of their own, after the whole part of a price."""
    is_named = bool(_CENTS_NAME.search(element.get("class", "")))
    parent = element.getparent()
    if is_named and short_text(parent, 12) == cents[0] and len(parent) == 1 and parent.getprevious() is not None:
        element = parent
    before = _WHOLE.search(text_before(element)[-30:])
    if not before or next(element.iter("a"), None) is not None:
        return False
    is_raised = element.tag in ("sup", "small") or style_of(element, "vertical-align") == "super"
    has_currency = before["currency"] or cents[1] or cents[3] or _CURRENCY_FIRST.match(text_after(element))
    in_price = any(_PRICE_NAME.search(x.get("class", "")) for x in (element, *islice(element.iterancestors(), 3)))
    is_apart = bool(before["gap"]) or element.tag == "div"
    if not (has_currency or (in_price and (is_named or is_raised))) or (is_apart and not (is_named or is_raised)):
        return False
    # "$12 $15" are two prices.
    if cents[1] and (before["currency"] or not (is_named or is_raised)):
        return False
    is_comma = "." in before["whole"] or not (before["currency"] or "," in before["whole"])
    _join_to_whole(element)
    replace_with_text(element, f"{'' if before['mark'] else ',' if is_comma else '.'}{cents[2]}{cents[1] or cents[3]}")
    return True


def _join_to_whole(cents: Element) -> None:
    """Closes the gap before the cents, also where each part of the price is a box."""
    parent, previous = cents.getparent(), cents.getprevious()
    if previous is None:
        parent.text = (parent.text or "").rstrip()
        return
    previous.tail = (previous.tail or "").rstrip()
    if not previous.tail:
        for part in previous.iter():
            part.text, part.tail = (part.text or "").strip(), (part.tail or "").strip()
    if short_text(parent, 30) is not None:
        for part in parent.iterdescendants("div", "p"):
            part.tag = "span"


def _raise(element: Element, text: str) -> None:
    parts = [raised(part.strip()) for part in text.split(",")]
    if all(parts) and any(sign.isdecimal() for sign in text):
        written = ",".join(filter(None, parts))
    elif re.fullmatch(r"[-−–]?[a-z\d][a-z\d.+/−–-]*", text) and text_before(element)[-1:].isdecimal():
        is_mark = ORDINAL.fullmatch(text) or next(element.iter("a"), None) is not None
        written = text if is_mark else above(text)
    else:
        return
    if written != text and any(link.get("href", "#")[:1] != "#" for link in element.iter("a")):
        for part in element.iter():  # Its links say what the marks cite.
            part.text = raised((part.text or "").strip()) or part.text
    elif written != text:
        replace_with_text(element, written)


def strike_old_prices(by_class: Mapping[str, list[Element]]) -> None:
    """A price that is named as the old one, where another stands beside it."""
    for element in (element for name in filter(_OLD_PRICE.search, by_class) for element in by_class[name]):
        old = {amount.value for amount in find_amounts(short_text(element, 60) or "")}
        around = (short_text(box, 200) or "" for box in islice(element.iterancestors(), 3))
        if len(old) == 1 and any(0 < amount.value < min(old) for text in around for amount in find_amounts(text)):
            add_style(element, "text-decoration:line-through")
