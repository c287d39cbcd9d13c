"""What a lookup gives, and the words that all of them pass over."""

import re
from dataclasses import dataclass

from agent.document import Page
from agent.evidence.cutting import SHORTEST
from agent.passage import MAX_QUOTE
from agent.text import host_of, terms

NAMED_IN_FULL, AMBIGUOUS = 0.8, 0.2
"""The likelihood of an answer whose place the question names, and of one among several that fit."""
LONGEST_LINE = 120
PRICE_WORDS = frozenset(terms("price pricing cost fee fare charge pay much expensive 的"))
ASKS_PRICE = re.compile(
    r"\b(?:pric\w+|costs?|how much|kostet|preis|prix|co[uû]te|combien|precio|cuesta|cu[aá]nto|prezzo|costa|pre[cç]o)\b"
    r"|多少钱|多少錢|价格|售价|價格|いくら|値段",
    re.IGNORECASE,
)
FILLER = frozenset(
    terms(
        """current currently now today right sell selling listed sale item product thing one page link plan tier
        subscription whats tell give please pls find check buy include included come get available offer
        was wie viel das ça ce cela esto este quanto questo 这个 这款 是 これ は ですか"""
    )
)


@dataclass(frozen=True)
class Lookup:
    start: int
    end: int
    """With `start`, what to quote."""
    answer: str
    statement: str
    likelihood: float = NAMED_IN_FULL
    is_offer: bool = False


def named_by(page: Page, *names: str) -> set[str]:
    """The words that say which page or part is meant, and so ask nothing more."""
    return set(terms(" ".join([page.title, host_of(page.url).replace(".", " "), *page.authors, *names])))


def lines_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Its line, with those beside it while that is too short to be a quote."""
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end) % (len(text) + 1)
    while last - first < 2 * SHORTEST and (first or last < len(text)):
        earlier = text.rfind("\n", 0, max(first - 1, 0)) + 1
        if first and (first - earlier <= LONGEST_LINE or last == len(text)):
            first = earlier
        else:
            last = text.find("\n", last + 1) % (len(text) + 1)
    first = max(first, start - LONGEST_LINE)
    last = min(last, first + MAX_QUOTE)
    quote = text[first:last]
    return last - len(quote.lstrip()), first + len(quote.rstrip())
