"""Finds cards: look-alike boxes side by side, each about one named thing, such as a plan or a product."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from agent.reading.html.blocks import Block, Box, Outline
from agent.reading.html.cues import names_of
from agent.text.money import PERIOD, find_amounts

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MOST_BLOCKS = 60
_LONGEST_TITLE = 100
_LONGEST_PRICE = 80
_OPENING = 8
"""A card's name and price are among its first so many blocks."""


@dataclass
class Cards:
    titles: dict[Box, Block]
    are_plans: bool
    """Each has a recurring price."""


def find_cards(outline: Outline) -> list[Cards]:
    blocks = outline.blocks
    siblings: dict[tuple[Box | None, str], list[Box]] = defaultdict(list)
    for box in outline.boxes:
        if 2 <= box.last - box.first <= _MOST_BLOCKS and not box.hidden and not blocks[box.first].row:
            siblings[box.parent, box.element.tag].append(box)
    found = (_cards_among(boxes, blocks) for boxes in siblings.values() if len(boxes) > 1)
    return [cards for cards in found if cards]


def _cards_among(boxes: list[Box], blocks: list[Block]) -> Cards | None:
    # One card may have a class more, for being the most popular.
    classes = Counter(name for box in boxes for name in set(box.element.get("class", "").split()) or [""])
    shared = classes.most_common(1)[0][0]
    boxes = [box for box in boxes if shared in (box.element.get("class", "").split() or [""])]
    openings = [[b for b in blocks[box.first : box.last][:_OPENING] if not b.box.hidden] for box in boxes]
    if len(boxes) < 2:
        return None
    paths = [{_path(block, box) for block in opening} for box, opening in zip(boxes, openings, strict=True)]
    common = set.intersection(*paths)
    titles = {
        box: title for box, opening in zip(boxes, openings, strict=True) if (title := _title(box, opening, common))
    }
    if len({title.text for title in titles.values()}) < max(2, len(boxes) * 0.6):
        return None
    priced = [opening for opening in openings if any(map(is_price, opening))]
    is_titled = all(blocks[box.first] is title and _is_named(title) for box, title in titles.items())
    if len(priced) * 2 < len(boxes) and not (is_titled and shared and all(b.last - b.first <= _OPENING for b in boxes)):
        return None
    recurring = sum(any(len(b.text) < _LONGEST_PRICE and PERIOD.search(b.text) for b in opening) for opening in priced)
    return Cards(titles, are_plans=recurring * 2 >= len(boxes) and len(boxes) <= 8)


def is_price(block: Block) -> bool:
    return len(block.text) < _LONGEST_PRICE and bool(find_amounts(block.text))


def _title(box: Box, opening: list[Block], common: set[tuple[str, ...]]) -> Block | None:
    """A heading, or else the first words in a place that all the cards have, which a badge is not."""
    names = [block for block in opening if len(block.text) <= _LONGEST_TITLE and not block.row]
    names = [block for block in names if any(map(str.isalpha, block.text)) and not _is_mostly_price(block)]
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
