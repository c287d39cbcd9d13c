"""Answers that a page's shape points to: a product's price, a plan's price on its card, a numbered step."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from agent.document import STRUCK_OUT, Group, Page
from agent.evidence.cutting import SHORTEST
from agent.evidence.questions import QuestionShape
from agent.evidence.wording import current
from agent.passage import MAX_QUOTE
from agent.sections import placed_blocks
from agent.text import host_of, overlap, terms, without_addresses
from agent.text.money import PERIOD, find_amounts

PRICE_WORDS = frozenset(terms("price pricing cost fee fare charge pay much expensive"))
_ASKS_PRICE = re.compile(
    r"\b(?:pric\w+|costs?|how much|kostet|preis|prix|co[uû]te|combien|precio|cuesta|cu[aá]nto|prezzo|costa|pre[cç]o)\b"
    r"|多少钱|价格|售价|價格|いくら|値段",
    re.IGNORECASE,
)
_FILLER = frozenset(
    terms(
        """current now today right sell selling listed sale item product thing one page link plan tier subscription
        per month monthly year yearly annual annually billed user seat tell give please pls find check buy
        was wie viel das ça ce cela esto este quanto questo 这个 这款 是 これ は ですか"""
    )
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_STEP = re.compile(
    rf"\b(?:step|item|point|rule|number|schritt|étape|paso) #?(\d{{1,3}})\b"
    rf"|\b(\d{{1,3}}(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)? (?:step|item|point|rule)\b",
    re.IGNORECASE,
)
_STEP_FILLER = frozenset(terms("say says do does list instructions guide page procedure tell need involve"))
_LIKELIHOODS = {"shown and declared": 0.95, "shown": 0.4, "declared": 0.35, "guessed": 0.2}
_LONGEST_LINE = 120


@dataclass(frozen=True)
class Lookup:
    start: int
    end: int
    """With `start`, what to quote."""
    answer: str
    statement: str
    likelihood: float
    is_offer: bool = False


def look_up(question: QuestionShape, page: Page) -> list[Lookup]:
    """Best first. There are several when the question does not tell them apart."""
    text = without_addresses(question.text)
    if question.form == "yes_no":
        return []
    if step := _STEP.search(text):
        number = (step[1] or step[2]).lower()
        marker = str(_ORDINALS.index(number) + 1) if number in _ORDINALS else number
        return _steps(page, marker, set(terms(text.replace(step[0], " "))) - _STEP_FILLER)
    if not _ASKS_PRICE.search(text):
        return []
    asked = set(terms(_ASKS_PRICE.sub(" ", text))) - PRICE_WORDS
    return _offer(page, asked) or _card_prices(page, asked)


def _named_by(page: Page, *names: str) -> set[str]:
    return set(terms(" ".join([page.title, host_of(page.url).replace(".", " "), *names])))


def _offer(page: Page, asked: set[str]) -> list[Lookup]:
    offer = page.declared.offer
    if not offer or asked - _FILLER - _named_by(page, offer.product):
        return []
    start, end = _lines_around(page, offer.start, offer.start + len(offer.price))
    statement = f"{offer.product}: {offer.price}" if offer.basis != "declared" else page.text[start:end]
    return [Lookup(start, end, offer.price, statement, _LIKELIHOODS[offer.basis], is_offer=True)]


def _lines_around(page: Page, start: int, end: int) -> tuple[int, int]:
    """Its line, with those beside it while that is too short to be a quote."""
    text = page.text
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end) % (len(text) + 1)
    while last - first < 2 * SHORTEST and (first or last < len(text)):
        earlier = text.rfind("\n", 0, max(first - 1, 0)) + 1
        if first and (first - earlier <= _LONGEST_LINE or last == len(text)):
            first = earlier
        else:
            last = text.find("\n", last + 1) % (len(text) + 1)
    first, last = max(first, start - MAX_QUOTE // 3), min(last, end + MAX_QUOTE // 2)
    quote = text[first:last]
    return last - len(quote.lstrip()), first + len(quote.rstrip())


def _card_prices(page: Page, asked: set[str]) -> list[Lookup]:
    site = _named_by(page)
    cards = [group for group in page.groups if group.kind == "card"]
    named = {card: name for card in cards if (name := set(terms(card.title))) and (name - site or name) <= asked}
    found: list[tuple[int, Lookup]] = []
    for placed in placed_blocks(page) if named else ():
        for card in (group for group in placed.groups if group in named and group.start == placed.block.start):
            context = set(terms(" ".join(placed.path)))
            if not asked - _FILLER - site - context and (price := _price_on(page, card, placed.path)):
                found.append((len(asked & (context | set(terms(price.answer)))), price))
    best = max((score for score, _ in found), default=0)
    return [price for score, price in found if score == best]


def _price_on(page: Page, card: Group, path: tuple[str, ...]) -> Lookup | None:
    """The card's first amount, with the short lines beside it that say what it buys."""
    starts = [block.start for block in page.blocks]
    blocks = page.blocks[bisect_left(starts, card.start) : bisect_right(starts, card.end)]
    lines = [page.text[block.start : block.end] for block in blocks]
    priced = (n for n, line in enumerate(lines) if len(line) <= _LONGEST_LINE and find_amounts(current(line)))
    if (first := next(priced, None)) is None:
        return None
    last = first
    following = lines[first + 1] if first + 1 < len(lines) else ""
    if len(following) <= _LONGEST_LINE and PERIOD.search(following) and not find_amounts(following):
        last += 1
    if first and re.fullmatch(r"(?:start\w+ )?(?:from|at)|ab", lines[first - 1], re.IGNORECASE):
        first -= 1
    price = current(" ".join(lines[first : last + 1])).replace(" /", "/")
    tabs = [group.title for group in page.groups if group.kind == "panel" and group.start <= card.start < group.end]
    start = card.start if blocks[last].end - card.start <= MAX_QUOTE else blocks[first].start
    return Lookup(start, blocks[last].end, price, f"{', '.join([card.title, *tabs])}: {price}", 0.8)


def _steps(page: Page, number: str, asked: set[str]) -> list[Lookup]:
    found: list[tuple[float, Lookup]] = []
    lead = ""
    for block, path, *_ in placed_blocks(page):
        text = page.text[block.start : min(block.end, block.start + MAX_QUOTE)]
        if block.marker.rstrip(".)") == number and block.level == 1 and not STRUCK_OUT.search(text):
            fit = overlap(asked, _named_by(page, lead, *path)) if asked else 1
            step = Lookup(block.start, block.start + len(text.rstrip()), text[len(block.marker) + 1 :], text, 0.8)
            found += [(fit, step)] if fit >= 0.6 else []
        elif block.kind == "paragraph":
            lead = text
    best = max((fit for fit, _ in found), default=0)
    return [step for fit, step in found if fit == best]
