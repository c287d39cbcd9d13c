"""Any edit can tip the choice of main text elsewhere on the page. What only crossed that line has not changed."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from agent.digests.pages.outline import SHORT
from agent.digests.pages.pairing import Pairing
from agent.document import Block, Page


@dataclass(eq=False, slots=True)
class _Shown:
    letters: str
    block: Block | None
    """None outside the main text."""
    before: str = ""
    after: str = ""


def without_crossings(old: Page, new: Page) -> tuple[Page, Page]:
    """Each lacks the blocks that the other shows too, but outside its main text."""
    if not old.left_out and not new.left_out:
        return old, new
    sides = _shown(old), _shown(new)
    pairing = Pairing(*sides)
    pairing.by_key(lambda one: (one.before, one.letters, one.after))
    pairing.by_key(lambda one: (one.before, one.letters, not one.block))
    pairing.by_key(lambda one: (one.letters, one.after, not one.block))
    pairing.by_key(lambda one: (one.before, one.letters))
    pairing.by_key(lambda one: (one.letters, one.after))
    pairing.by_key(lambda one: (one.letters, not one.block))
    # A short text in another place, such as "In stock", is about something else.
    pairing.by_key(lambda one: one.letters if len(one.letters) > SHORT else None)
    crossed = {one for pair in pairing.pairs for one in pair if bool(pair[0].block) != bool(pair[1].block)}
    return _without(old, sides[0], crossed), _without(new, sides[1], crossed)


def _shown(page: Page) -> list[_Shown]:
    """In the page's order, with a table's rows one by one."""
    texts: list[tuple[int, str, Block | None]] = [(one.at, one.text, None) for one in page.left_out if not one.hidden]
    for block in page.blocks:
        text = page.text[block.start + len(block.marker) : block.end]
        texts += [(block.start, line, block) for line in (text.split("\n") if block.kind == "table" else [text])]
    shown = [_Shown(re.sub(r"\W+", "", text), block) for _, text, block in sorted(texts, key=lambda one: one[0])]
    for one, following in pairwise(shown):
        one.after, following.before = following.letters, one.letters
    return shown


def _without(page: Page, shown: list[_Shown], crossed: set[_Shown]) -> Page:
    votes = Counter[Block | None]()
    for one in shown:
        votes[one.block] += 1 if one in crossed else -1
    blocks = [block for block in page.blocks if votes[block] <= 0]
    starts = [block.start for block in blocks]
    groups = [group for group in page.groups if bisect_left(starts, group.start) < bisect_left(starts, group.end)]
    return page.model_copy(update={"blocks": blocks, "groups": groups})
