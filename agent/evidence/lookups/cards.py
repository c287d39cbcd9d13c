"""What the card of a plan or a product says: its price, and whether it has a feature."""

import re
from dataclasses import dataclass, field, replace

from agent.document import STRUCK_OUT, Block, Group, Page
from agent.evidence.lookups.lookup import AMBIGUOUS, FILLER, LONGEST_LINE, NAMED_IN_FULL, Lookup, lines_around, named_by
from agent.evidence.wording import current
from agent.passage import MAX_QUOTE
from agent.sections import placed_blocks
from agent.table import NO
from agent.text import one_line, sentence_spans, split_sentences, terms
from agent.text.money import PERIOD, find_amounts

_BILLING = frozenset(
    terms("per month monthly year yearly annual annually billed billing paid paying user seat vs versus")
)
_PERIODS = {"yearly": frozenset(terms("year yr yearly annual annually")), "monthly": frozenset(terms("month monthly"))}
_NAMES_BILLING = re.compile(r"\b(?:monthly|month.to.month|annual(?:ly)?|yearly)\b", re.IGNORECASE)
_INCLUDES = re.compile(r"(?:includes?|for|up to|min\w*\.?) .*\d", re.IGNORECASE)
_STARTING = re.compile(r"(?:start\w+ )?(?:from|at)|ab", re.IGNORECASE)
_DENIAL = re.compile(rf"{NO}|^(?:no|without)\b|\bnot (?:included|available)\b", re.IGNORECASE)
CONDITION = re.compile(
    r"\b(?:add-?ons?|(?:can|may) (?:be )?add(?:ed)?|one-time|extra|optional|soon|except)\b", re.IGNORECASE
)


@dataclass
class Card:
    group: Group
    path: tuple[str, ...]
    tabs: list[str]
    blocks: list[Block] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return ", ".join([self.group.title, *self.tabs])


def card_prices(page: Page, asked: set[str]) -> list[Lookup]:
    """Of the card that is named, or of every plan if none is."""
    site, cards = named_by(page), cards_on(page)
    named = _named(cards, asked, site)
    periods = {name for name, words in _PERIODS.items() if asked & words}
    found: list[tuple[int, list[Lookup]]] = []
    for card in named or cards:
        context = set(terms(" ".join(card.path)))
        own = prices_of(card) or (words_for_price(card) if named and any(map(prices_of, cards)) else [])
        prices = [] if asked - FILLER - _BILLING - site - context else own
        if prices and (named or PERIOD.search(prices[0].answer)):
            prices += prices_elsewhere(page, card, cards) if named else []
            fitting = [price for price in prices if _billing(f"{card.name} {price.answer}") in periods]
            found.append((len(asked & context - _BILLING) + 2 * bool(fitting), _as_one(prices, fitting, periods)))
    best = max((score for score, _ in found), default=0)
    return [lookup for score, lookups in found if score == best for lookup in lookups]


def _as_one(prices: list[Lookup], fitting: list[Lookup], periods: set[str]) -> list[Lookup]:
    """All of a plan's prices are shown. The answer is the one for the period asked about, or else the first."""
    wanted = prices if len(periods) > 1 else (fitting or prices)[:1]
    answer = "; ".join(price.answer for price in wanted)
    likelihood = AMBIGUOUS if periods and not fitting else NAMED_IN_FULL
    return [
        replace(price, answer=answer, likelihood=likelihood)
        for price in sorted(prices, key=lambda price: price not in wanted)
    ]


def _billing(text: str) -> str:
    """A price that is for a month is billed monthly too, unless it says otherwise."""
    return "yearly" if set(terms(text)) & _PERIODS["yearly"] else "monthly"


def prices_elsewhere(page: Page, card: Card, cards: list[Card]) -> list[Lookup]:
    """A sentence beneath the cards often gives a plan's price for the other billing period."""
    others = {one.group.title for one in cards} - {card.group.title}
    found = []
    for block in (block for block in page.blocks if block.kind == "paragraph" and block.start >= cards[-1].group.end):
        for start, end in sentence_spans(page.text[block.start : block.end]):
            said = page.text[block.start + start : block.start + end]
            amounts, is_its_own = find_amounts(said), re.search(rf"\b{re.escape(card.group.title)}\b", said)
            is_plain = len(amounts) == 1 and not CONDITION.search(said) and not any(name in said for name in others)
            if (
                is_its_own
                and is_plain
                and PERIOD.search(said)
                and _NAMES_BILLING.search(said)
                and len(said) <= LONGEST_LINE
            ):
                found.append(Lookup(block.start + start, block.start + end, said[amounts[0].start :].rstrip("."), said))
    return found


def card_features(page: Page, asked: set[str], is_yes_no: bool) -> list[Lookup]:
    """A feature that a card does not list may come with a cheaper plan that it includes, so silence is no "No"."""
    site, cards = named_by(page), [card for card in cards_on(page) if prices_of(card)]
    named, found = _named(cards, asked, site), []
    for card in named if is_yes_no else [] if named else cards:
        feature = asked - FILLER - site - set(terms(card.group.title))
        for block, line in zip(card.blocks, card.lines, strict=True):
            if feature and len(line) <= LONGEST_LINE and feature <= set(terms(line)) and not CONDITION.search(line):
                is_denied = bool(_DENIAL.search(line) or STRUCK_OUT.fullmatch(line))
                answer = ("No" if is_denied else "Yes") if is_yes_no else "" if is_denied else card.group.title
                span = lines_around(page.text, block.start, block.end)
                found += [Lookup(*span, answer, f"{card.group.title}: {line}")] if answer else []
                break
    return found


def card_exists(page: Page, asked: set[str]) -> list[Lookup]:
    """For "Is there a free plan?", which asks nothing but a card's name."""
    site = named_by(page)
    for card in _named([card for card in cards_on(page) if prices_of(card)], asked, site):
        if not asked - FILLER - site - set(terms(card.group.title)):
            return [replace(price, answer="Yes") for price in card_prices(page, asked)[:1]]
    return []


def cards_on(page: Page) -> list[Card]:
    cards: dict[Group, Card] = {}
    for block, path, groups, *_ in placed_blocks(page) if any(g.kind == "card" for g in page.groups) else ():
        for group in (group for group in groups if group.kind == "card"):
            if group not in cards:
                cards[group] = Card(group, path, [g.title for g in groups if g.kind == "panel" and g.end >= group.end])
            cards[group].blocks.append(block)
            cards[group].lines.append(page.text[block.start : block.end])
    return list(cards.values())


def _named(cards: list[Card], asked: set[str], site: set[str]) -> list[Card]:
    """A plan is often called without its maker's name, which its title repeats."""
    names = [(card, set(terms(card.group.title))) for card in cards]
    return [card for card, name in names if name and (name - site - FILLER or name) <= asked]


def words_for_price(card: Card) -> list[Lookup]:
    """What a plan has in its price's place, such as "Custom"."""
    if len(card.lines) < 2 or len(card.lines[1].split()) > 3 or all(block.kind != "item" for block in card.blocks):
        return []
    return [Lookup(card.group.start, card.blocks[1].end, card.lines[1], f"{card.name}: {card.lines[1]}")]


def prices_of(card: Card) -> list[Lookup]:
    """The amounts at the card's head, each with the short lines or sentences beside it that say what it buys."""
    pieces = [
        (said.removesuffix("."), block)
        for block, line in zip(card.blocks, card.lines, strict=True)
        for row in line.split("\n")
        for sentence in (split_sentences(one_line(current(row))) if len(row) <= LONGEST_LINE else [""])
        for said in re.split(r", (?=or \W?\d)", sentence)
    ]
    at = next((n for n, (said, _) in enumerate(pieces) if find_amounts(said)), None)
    if at is None or CONDITION.search(pieces[at][0]):
        return []
    runs = [pieces[at - 1 if at and _STARTING.fullmatch(pieces[at - 1][0]) else at : at + 1]]
    for said, block in pieces[at + 1 :]:
        is_allowance = said[:1].isdigit() and not find_amounts(said)  # "500 bookings a month"
        is_terms = (PERIOD.search(said) and not is_allowance) or _NAMES_BILLING.search(said) or _INCLUDES.match(said)
        if not is_terms or CONDITION.search(said) or (block.kind == "item") != (pieces[at][1].kind == "item"):
            break
        runs += [[]] * bool(find_amounts(said))
        runs[-1].append((re.sub(r"^[Oo]r ", "", said), block))
    end = runs[-1][-1][1].end
    start = card.group.start if end - card.group.start <= MAX_QUOTE else runs[0][0][1].start
    prices = [" ".join(said for said, _ in run).replace(" /", "/").replace("/ ", "/") for run in runs]
    statement = f"{card.name}: {', or '.join(prices)}"
    return [Lookup(start, min(end, start + MAX_QUOTE), price, statement) for price in prices]
