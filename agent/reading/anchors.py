"""Finds where each link stands in the finished text, which a reader cannot tell while that is being tidied."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from agent.document import Anchor
from agent.text import is_web_address, one_line

MAX_LINKS, LONGEST_LINK = 2000, 4000
_CONTEXTS = (40, 8, 0)
"""How much of what precedes a link is sought with it. Tidying may have changed the farther part."""


class Link(NamedTuple):
    url: str
    words: str
    before: str = ""
    """The text just before it, which tells it from the same words elsewhere."""


def anchors_in(text: str, offset: int, links: Iterable[Link]) -> Iterator[Anchor]:
    """`text` begins at `offset` of its page. Each link is sought after the one before, and then from the start."""
    text, reached = re.sub(r"\s", " ", text), 0
    for link in islice((one for one in links if len(one.url) <= LONGEST_LINK and is_web_address(one.url)), MAX_LINKS):
        words = one_line(link.words)
        sought = [one_line(link.before[max(0, len(link.before) - size) :] + link.words) for size in _CONTEXTS]
        places = (
            (text.find(phrase, max(0, start + len(words) - len(phrase))), phrase)
            for phrase in filter(None, sought)
            for start in (reached, 0)
        )
        if end := next((at + len(phrase) for at, phrase in places if at >= 0), 0):
            reached = end
            yield Anchor(offset + end - len(words), offset + end, link.url)
