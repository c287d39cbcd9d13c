"""Finds, among all the amounts on a shop's page, the price of the product that the page is about."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from agent.document import STRUCK_OUT
from agent.reading.html.blocks import Block
from agent.reading.html.cues import names_of, words_of
from agent.reading.html.declared import DeclaredOffer
from agent.reading.html.dom import Dom
from agent.reading.html.tree import Element, short_text
from agent.text.money import Amount, find_amounts

_PRICE_NAME = re.compile(r"pri[cx]|preis|prezzo|precio|pre[cç]o|prijs|cena|amount|cost", re.IGNORECASE)
_CURRENT = frozenset({"sale", "current", "now", "final", "our", "special", "actual", "sell", "selling", "new", "main"})
_OTHER_AMOUNT = frozenset(
    """old was original previous before compare rrp msrp list origin market ship shipping delivery save saving savings
    installment instalment credit loan monthly tax unit conv coupon minicart total subtotal related recommended
    recommendations similar upsell carousel sponsored accessories accessory bundle filter banner header footer
    nav""".split()  # noqa: SIM905
)
_BUYING = re.compile(r"add.?to.?(?:cart|bag|basket)|buy.?(?:now|box|btn|button)|addcart|(?:cart|basket).?add", re.I)
_CARTS = [
    re.compile(rf"{word[1:]}(?<=[{word[0]}{word[0].upper()}]{word[1:]})(?![a-z])")
    for word in ("cart", "basket", "warenkorb", "panier", "carrito", "購物車", "购物车", "カート", "장바구니")
]
"""A pattern that begins with fixed letters is found ten times as fast as one with a choice."""
_LONGEST_LINE = 120
_MOST_AMOUNTS = 400
_BUTTON_REACH = 40
_LEAST_SCORE, _CLEAR_LEAD = 3.0, 1.0
_LEAST_SCORE_ALONE = 3.3
"""Where nothing else says that the page is about one product."""


@dataclass
class ShownPrice:
    block: int
    text: str
    is_declared: bool
    is_clear: bool
    """No other amount on the page is nearly as likely."""
    button: int | None
    """The block with the button that buys it."""


def shown_price(dom: Dom, declared: DeclaredOffer) -> ShownPrice | None:
    if not declared.prices and not _may_sell_one_thing(dom):
        return None
    blocks = dom.outline.blocks
    lines = ((n, b) for n, b in enumerate(blocks) if len(b.text) <= _LONGEST_LINE and not b.box.hidden)
    amounts = list(islice(((n, one) for n, b in lines for one in _live_amounts(b.text) if one.value), _MOST_AMOUNTS))
    if not amounts:
        return None
    headlines = _headlines(dom, declared.product)
    in_cards = {n for cards in dom.cards if len(cards.titles) > 2 for b in cards.titles for n in range(b.first, b.last)}
    summary = " ".join([dom.title, dom.data.first("description"), dom.data.first("og:description")])
    advertised = [amount.value for amount in find_amounts(summary[:1000])][:1]
    by_value: dict[Decimal, list[tuple[float, int, Amount]]] = defaultdict(list)
    for n, amount in amounts:
        score = _looks(blocks[n], amount) + _nearness(n, headlines) - 2 * (n in in_cards)
        score += 3 * (amount.value in declared.prices) + (amount.value in declared.prices[:1]) / 2
        score += 1.5 * (amount.value in advertised)
        by_value[amount.value].append((score, n, amount))
    best = [(max(found, key=lambda one: one[0]), len(found)) for found in by_value.values()]
    ranked = sorted(((score + 0.7 * math.log(min(count, 5)), n, a) for (score, n, a), count in best), reverse=True)
    score, n, amount = ranked[0]
    following = range(n, min(n + _BUTTON_REACH, len(blocks)))
    button = next((m for m in following if not blocks[m].box.hidden and any(map(_buys, blocks[m].inline))), None)
    is_product = bool(declared.prices) or dom.kinds["product"] > 1 or any(map(_BUYING.search, dom.index.by_class))
    is_product = (
        is_product or button is not None or any(_BUYING.search(x.get("id", "")) for x in dom.index.having("id"))
    )
    if score < (_LEAST_SCORE if is_product else _LEAST_SCORE_ALONE):
        return None
    return ShownPrice(
        block=n,
        text=blocks[n].text[amount.start : amount.end],
        is_declared=amount.value in declared.prices,
        is_clear=is_product and (len(ranked) == 1 or score - ranked[1][0] >= _CLEAR_LEAD),
        button=button,
    )


def _live_amounts(text: str) -> list[Amount]:
    return find_amounts(STRUCK_OUT.sub(lambda mark: " " * len(mark[0]), text) if "[" in text else text)


def _may_sell_one_thing(dom: Dom) -> bool:
    kinds = dom.kinds
    if max(kinds["article"] * 2, kinds["forum"], kinds["documentation"], kinds["listing"]) > kinds["product"] + 0.9:
        return False
    has_cart = kinds["product"] > 1 or any(cart.search(dom.markup) for cart in _CARTS)
    return has_cart and not any(cards.are_plans for cards in dom.cards)


def _buys(element: Element) -> bool:
    named = f"{element.get('id')} {element.get('name')} {element.get('class')} {element.get('onclick')}"
    return bool(_BUYING.search(named) or (element.tag == "button" and _BUYING.search(short_text(element, 40) or "")))


def _headlines(dom: Dom, product: str) -> list[int]:
    """The blocks that name the product."""
    names = [words for name in (dom.title, product) if (words := set(words_of(name)))]
    likeness = []
    for block in dom.outline.blocks:
        own = set(words_of(block.text)) if len(block.text) < 250 and not block.box.hidden else set()
        shared = max((len(own & name) / len(own | name) for name in names), default=0) if own else 0
        likeness.append(
            shared * (1 - block.linked / len(block.text) / 2) + 0.3 * (shared and block.box.element.tag == "h1")
        )
    least = max(0.3, max(likeness) * 0.7)
    return [n for n, value in enumerate(likeness) if value >= least][:5]


def _nearness(n: int, headlines: list[int]) -> float:
    """A price follows its product's name more often than it precedes it."""
    steps = [(n - at if n >= at else 3 * (at - n)) + 3 * order for order, at in enumerate(headlines)]
    return 3 - 0.8 * math.log1p(min(steps) / 2) if steps else 1


def _looks(block: Block, amount: Amount) -> float:
    digits = re.sub(r"\D", "", block.text[amount.start : amount.end])
    holders = [x for x in block.inline[:30] if digits in re.sub(r"\D", "", short_text(x, 60) or "")]
    around = [block.box.element, *islice(block.box.element.iterancestors(), 6)]
    near = [*holders, *around[:2]]
    names = " ".join(f"{x.get('class', '')} {x.get('id', '')} {x.get('itemprop', '')}" for x in near)
    words = frozenset().union(*(names_of(x)[0] for x in near))
    further = frozenset().union(*(names_of(x)[0] for x in around[2:] if x.tag not in ("body", "html")))
    rest = len(block.text.encode()) - len(block.text[amount.start : amount.end].encode())
    return (
        1.5 * bool(_PRICE_NAME.search(names))
        + 0.7 * bool(words & _CURRENT)
        + 1.0 * any(x.get("itemprop") == "price" for x in near)
        - 2.5 * bool(words & _OTHER_AMOUNT)
        - 0.7 * bool(further & _OTHER_AMOUNT)
        - 2.0 * block.text[: amount.start].rstrip().endswith(("+", "-", "−"))
        - 1.0 * (block.linked > len(block.text) / 2)
        - 0.5 * bool(find_amounts(block.text[: amount.start]) and "[" not in block.text)
        + 1.0 * (1 - min(rest, 60) / 40)
    )
