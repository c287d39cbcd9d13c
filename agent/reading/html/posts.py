"""Finds the posts of a discussion: the stretches of a page that each have an author of their own."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from agent.reading.html.blocks import Block, Box, Outline
from agent.reading.html.cues import names_of
from agent.reading.html.published import dates_in
from agent.reading.html.tree import Element
from agent.text import one_line

_AUTHOR_NAMES = frozenset({"author", "authi", "username", "user", "creator", "poster", "nickname", "hnuser", "member"})
_POST_NAMES = frozenset({"post", "message", "comment", "answer", "question", "reply", "postcontainer", "<article>"})
_PROFILE = re.compile(r"/(?:u|users?|members?|profiles?|people)/|member(?:list)?\.php|profile\.php|space-uid|[?&]uid=")
_NOT_A_NAME = re.compile(r"[\d\W]+$|.*[:：]|@|(?:view )?profile$|reply$|quote$", re.IGNORECASE)
_LONGEST_NAME = 40


@dataclass
class PostBlocks:
    """One post: the blocks from `first` up to but not including `last`."""

    first: int
    last: int
    author: str
    author_block: int
    published: date | None


def find_posts(outline: Outline) -> list[PostBlocks]:
    """Posts are look-alike boxes that each name an author. Of the candidates, those covering most text win."""
    authors = {n: name for n, block in enumerate(outline.blocks) if not block.box.hidden and (name := _author(block))}
    places = list(authors)
    groups: dict[tuple[str, str], list[Box]] = {}
    for box in outline.boxes[1:]:
        after = bisect_left(places, box.first)
        if box.last - box.first > 1 and after < len(places) and places[after] < box.last:
            role = min(names_of(box.element)[0] & _POST_NAMES, default="")
            shape = role or box.element.get("class", "").partition(" ")[0].rstrip("0123456789")
            groups.setdefault(("", "reply") if role in ("answer", "question") else (box.element.tag, shape), []).append(
                box
            )
    sizes = list(accumulate((len(block.text) - block.linked for block in outline.blocks), initial=0))
    best: list[Box] = []
    best_score = 0.0
    for (_, shape), boxes in groups.items():
        boxes = _distinct(boxes, places)
        named = shape in _POST_NAMES
        covered = sum(sizes[box.last] - sizes[box.first] for box in boxes)
        score = covered * (1.5 if named else 1) * (min(len(boxes), 4) ** 0.5 if len(boxes) > 1 else 0.3 * named)
        if score > best_score:
            best, best_score = boxes, score
    return [
        _post(outline, box, following, places, authors) for box, following in zip(best, [*best[1:], None], strict=False)
    ]


def _distinct(boxes: list[Box], places: list[int]) -> list[Box]:
    """One box for each first author line, so that wrappers count once while nested replies each count."""
    author_blocks = [places[bisect_left(places, box.first)] for box in boxes]
    starts = sorted(set(author_blocks))
    kept: dict[int, Box] = {}
    for place, box in zip(author_blocks, boxes, strict=True):
        outer = kept.get(place)
        # The outer box is the post, unless it is a list that goes on to other posts.
        if outer is None or bisect_left(starts, box.last) < bisect_left(starts, outer.last):
            kept[place] = box
    return list(kept.values())


def _post(outline: Outline, box: Box, following: Box | None, places: list[int], authors: dict[int, str]) -> PostBlocks:
    last = min(box.last, following.first) if following else box.last
    author_block = places[bisect_left(places, box.first)]
    dates = (day for block in outline.blocks[box.first : last] for day, revised in dates_in(block) if not revised)
    return PostBlocks(box.first, last, authors[author_block], author_block, next(dates, None))


def _author(block: Block) -> str | None:
    if len(block.text) > 200:
        return None
    for element in (*block.inline[:8], block.box.element):
        if _names_a_person(element):
            name = one_line(element.text_content()[:200])
            if 1 < len(name) <= _LONGEST_NAME and name.count(" ") < 4 and not _NOT_A_NAME.match(name):
                return name
    return None


def _names_a_person(element: Element) -> bool:
    names = names_of(element)[0]
    return not names.isdisjoint(_AUTHOR_NAMES) or ("<a>" in names and bool(_PROFILE.search(element.get("href", ""))))
