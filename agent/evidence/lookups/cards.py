"""What the card of a plan or a product says: its price, and whether it has a feature."""

import re
from dataclasses import dataclass, field

from agent.document import STRUCK_OUT, Block, Group, Page
from agent.evidence.lookups.lookup import FILLER, LONGEST_LINE, Lookup, lines_around, named_by
from agent.evidence.wording import current
from agent.passage import MAX_QUOTE
from agent.sections import placed_blocks
from agent.table import NO
from agent.text import terms
from agent.text.money import PERIOD, find_amounts

_BILLING = frozenset(terms("per month monthly year yearly annual annually billed billing paid paying user seat"))
_YEARLY = frozenset(terms("year yearly annual annually"))
_STARTING = re.compile(r"(?:start\w+ )?(?:from|at)|ab", re.IGNORECASE)
_DENIAL = re.compile(rf"{NO}|^(?:no|without)\b|\bnot (?:included|available)\b", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:add-?on|extra|optional|soon|except)\b", re.IGNORECASE)


@dataclass
class _Card:
    group: Group
    path: tuple[str, ...]
    tabs: list[str]
    blocks: list[Block] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def card_prices(page: Page, asked: set[str]) -> list[Lookup]:
    """Of the card that is named, or of every plan if none is."""
    site, cards = named_by(page), _cards(page)
    named = _named(cards, asked, site)
    found: list[tuple[int, Lookup]] = []
    for card in named or cards:
        context = set(terms(" ".join(card.path)))
        price = None if asked - FILLER - _BILLING - site - context else _price_on(card)
        if price and (named or PERIOD.search(price.answer)):
            tab = set(terms(" ".join(card.tabs)))
            is_for_period = bool(asked & _YEARLY and (tab | set(terms(price.answer))) & _YEARLY)
            found.append((len(asked & context - _BILLING) + 2 * is_for_period + bool(asked & tab & _BILLING), price))
    best = max((score for score, _ in found), default=0)
    return [price for score, price in found if score == best]


def card_features(page: Page, asked: set[str], is_yes_no: bool) -> list[Lookup]:
    """A feature that a card does not list may come with a cheaper plan that it includes, so silence is no "No"."""
    site, cards = named_by(page), [card for card in _cards(page) if _price_on(card)]
    named, found = _named(cards, asked, site), []
    for card in named if is_yes_no else [] if named else cards:
        feature = asked - FILLER - site - set(terms(card.group.title))
        for block, line in zip(card.blocks, card.lines, strict=True):
            if feature and len(line) <= LONGEST_LINE and feature <= set(terms(line)) and not _CONDITION.search(line):
                is_denied = bool(_DENIAL.search(line) or STRUCK_OUT.fullmatch(line))
                answer = ("No" if is_denied else "Yes") if is_yes_no else "" if is_denied else card.group.title
                span = lines_around(page.text, block.start, block.end)
                found += [Lookup(*span, answer, f"{card.group.title}: {line}")] if answer else []
                break
    return found


def _cards(page: Page) -> list[_Card]:
    cards: dict[Group, _Card] = {}
    for block, path, groups, _ in placed_blocks(page) if any(g.kind == "card" for g in page.groups) else ():
        for group in (group for group in groups if group.kind == "card"):
            if group not in cards:
                cards[group] = _Card(group, path, [g.title for g in groups if g.kind == "panel" and g.end >= group.end])
            cards[group].blocks.append(block)
            cards[group].lines.append(page.text[block.start : block.end])
    return list(cards.values())


def _named(cards: list[_Card], asked: set[str], site: set[str]) -> list[_Card]:
    """A plan is often called without its maker's name, which its title repeats."""
    names = [(card, set(terms(card.group.title))) for card in cards]
    return [card for card, name in names if name and (name - site - FILLER or name) <= asked]


def _price_on(card: _Card) -> Lookup | None:
    """The card's first amount, with the short lines beside it that say what it buys."""
    lines, blocks = card.lines, card.blocks
    priced = (n for n, line in enumerate(lines) if len(line) <= LONGEST_LINE and find_amounts(current(line)))
    if (first := next(priced, None)) is None:
        return None
    following = "".join(lines[first + 1 : first + 2])
    last = first + bool(len(following) <= LONGEST_LINE and PERIOD.search(following) and not find_amounts(following))
    first -= bool(first and _STARTING.fullmatch(lines[first - 1]))
    price = current(" ".join(lines[first : last + 1])).replace(" /", "/")
    start = card.group.start if blocks[last].end - card.group.start <= MAX_QUOTE else blocks[first].start
    return Lookup(start, blocks[last].end, price, f"{', '.join([card.group.title, *card.tabs])}: {price}")
