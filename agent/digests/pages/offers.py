"""The price and availability that a shop gives for its product: each is told once, however often the page says it."""

import re
from dataclasses import replace
from decimal import Decimal

from agent.digests.pages.change import Change
from agent.document import DISABLED, STRUCK_OUT, Page
from agent.text import fold
from agent.text.money import find_amounts

_STOCK = re.compile(
    r"stock|sold out|available|pre-?order|add to |lager|lieferbar|verfugbar|ausverkauft|disponib|epuise|agotado"
    rf"|esaurito|esgotado|voorraad|uitverkocht|наличии|在庫|有货|缺货|售罄|{re.escape(DISABLED)}"
)
_LONGEST_STATE = 80


def with_one_price(changes: list[Change], page: Page) -> list[Change]:
    """It takes a change in the text: which of several amounts is the price is a guess, and may differ between reads."""
    offer = page.declared.offer
    own = next((one for one in changes if offer and one.span and one.span[0] <= offer.start < one.span[1]), None)
    if not offer or not own or not all(step := _step(own)) or own.subject == "cell" or _is_in_card(own, page):
        return changes
    others = [
        one
        for one in changes
        if one is not own
        if _step(one) != step or _words(one.old) != _words(one.new) or one.subject == "cell" or _is_in_card(one, page)
    ]
    return [replace(own, where=(offer.product,)) if offer.product else own, *others]


def _step(change: Change) -> tuple[set[Decimal], set[Decimal]]:
    was, now = ({one.value for one in find_amounts(STRUCK_OUT.sub("", text))} for text in (change.old, change.new))
    return was - now, now - was


def _words(text: str) -> str:
    return re.sub(r"[\d.,]", "", text)


def _is_in_card(change: Change, page: Page) -> bool:
    """And so about another plan or product."""
    start = change.span[0] if change.span else -1
    return any(group.kind == "card" and group.start <= start < group.end for group in page.groups)


def with_availability(changes: list[Change], old: Page, new: Page) -> list[Change]:
    before, after = old.declared.offer, new.declared.offer
    if not before or not after:
        return changes
    was, now = (re.sub(r"[\W_]", "", offer.availability) for offer in (before, after))
    if not was or not now or was == now:
        return changes
    said = [one for one in changes if _is_about_stock(one) and not _is_in_card(one, new)]
    span = next((one.span for one in said if one.span), None)
    told = Change("availability", (after.product,), before.availability, after.availability, span)
    return [told, *(one for one in changes if not _is_about_stock(one) or _is_in_card(one, new) or any(_step(one)))]


def _is_about_stock(change: Change) -> bool:
    texts = change.old, change.new
    is_short = change.subject in ("text", "title") and max(map(len, texts)) <= _LONGEST_STATE
    return is_short and any(_STOCK.search(fold(text)) for text in texts)
