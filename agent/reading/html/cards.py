"""Finds cards: look-alike boxes side by side, each about one named thing, such as a plan or a product."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from agent.reading.html.blocks import Block, Box, Outline
from agent.reading.html.cues import names_of
from agent.reading.html.published import dates_in
from agent.text.money import PERIOD, find_amounts

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MOST_BLOCKS = 60
_MOST_PLANS = 8
_LONGEST_TITLE = 100
_LONGEST_PRICE = 80
_LONGEST_DATELINE = 50
_OPENING = 8
"""A card's name is among its first so many blocks."""


@dataclass
class Cards:
    titles: dict[Box, Block]
    are_priced: bool
    are_plans: bool
    """Their prices recur."""
    datelines: dict[Box, tuple[Block, date]]
    """If they are entries, such as those of a changelog."""

    @property
    def largest(self) -> int:
        return max(box.last - box.first for box in self.titles)


def find_cards(outline: Outline) -> list[Cards]:
    blocks = outline.blocks
    prices = list(accumulate(map(_is_price, blocks), initial=0))
    siblings: dict[tuple[Box | None, str], list[Box]] = defaultdict(list)
    for box in outline.boxes:
        if 2 <= box.last - box.first <= _MOST_BLOCKS and not box.hidden and not blocks[box.first].row:
            siblings[box.parent, box.element.tag].append(box)
    options = (_cards_among(boxes, blocks, prices) for boxes in siblings.values() if len(boxes) > 1)
    found: list[Cards] = []
    taken = bytearray(len(blocks))
    # Columns of a layout look like cards, and so do the features on a card. The smallest with a price win.
    for cards in sorted(filter(None, options), key=lambda cards: (not cards.are_priced, cards.largest)):
        if not any(any(taken[box.first : box.last]) for box in cards.titles):
            found.append(cards)
            for box in cards.titles:
                taken[box.first : box.last] = b"\1" * (box.last - box.first)
    return found


def _cards_among(boxes: list[Box], blocks: list[Block], prices: list[int]) -> Cards | None:
    priced = {box for box in boxes if prices[box.last] > prices[box.first]}
    if len(priced) < 2 and not all(any(map(_is_named, blocks[box.first : box.last][:3])) for box in boxes[:2]):
        return None
    # One card may have a class more, for being the most popular.
    classes = Counter(name for box in boxes for name in dict.fromkeys(box.element.get("class", "").split() or [""]))
    shared = classes.most_common(1)[0][0]
    boxes = [box for box in boxes if shared in (box.element.get("class", "").split() or [""])]
    openings = {box: [b for b in blocks[box.first : box.last][:_OPENING] if not b.box.hidden] for box in boxes}
    common = set.intersection(*({_path(block, box) for block in opening} for box, opening in openings.items()))
    titles = {box: title for box, opening in openings.items() if (title := _title(box, opening, common))}
    tags = Counter(title.box.element.tag for title in titles.values())
    if len({title.text for title in titles.values()}) < max(2, len(boxes) * 0.6) or len(tags) > 1 + (len(boxes) > 2):
        return None
    priced &= titles.keys()
    are_priced = len(priced) >= max(2, len(boxes) / 2)
    is_titled = all(blocks[box.first] is title and _is_named(title) for box, title in titles.items())
    dated = {box: line for box in titles if not are_priced and (line := _dateline(blocks[box.first : box.last]))}
    dated = dated if len(dated) == len(titles) and all(map(_is_named, titles.values())) else {}
    if not are_priced and not dated and not (is_titled and shared and all(b.last - b.first <= _OPENING for b in boxes)):
        return None
    lines = ([b.text for b in blocks[box.first : box.last] if len(b.text) < _LONGEST_PRICE] for box in priced)
    recurring = sum(any(map(PERIOD.search, texts)) for texts in lines)
    are_plans = are_priced and recurring * 2 >= len(boxes) and len(boxes) <= _MOST_PLANS
    return Cards(titles, are_priced, are_plans, dated)


def _dateline(blocks: list[Block]) -> tuple[Block, date] | None:
    lines = (
        block for block in (*blocks[:3], blocks[-1]) if len(block.text) < _LONGEST_DATELINE and not block.box.hidden
    )
    return next(((block, day) for block in lines for day, _ in dates_in(block)), None)


def _is_price(block: Block) -> bool:
    return len(block.text) < _LONGEST_PRICE and not block.row and bool(find_amounts(block.text))


def _title(box: Box, opening: list[Block], common: set[tuple[str, ...]]) -> Block | None:
    """A heading, or else the first words in a place that all the cards have, which a badge is not."""
    names = [block for block in opening if len(block.text) <= _LONGEST_TITLE and not block.row]
    names = [
        block
        for block in names
        if (_is_named(block) or any(map(str.isalpha, block.text))) and not _is_mostly_price(block)
    ]
    options = [*filter(_is_named, names), *(block for block in names[:2] if _path(block, box) in common)]
    return next(iter(options), None)


def _is_mostly_price(block: Block) -> bool:
    return any(amount.start < 6 for amount in find_amounts(block.text))


def _is_named(block: Block) -> bool:
    element = block.box.element
    return element.tag in HEADINGS or not names_of(element)[0].isdisjoint(("title", "name", "heading"))


def _path(block: Block, card: Box) -> tuple[str, ...]:
    element = block.box.element
    return (element.tag, element.get("class", "").partition(" ")[0]) if block.box is not card else ()
