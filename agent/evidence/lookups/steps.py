"""The item of a list that bears a number."""

import re

from agent.document import STRUCK_OUT, Page
from agent.evidence.lookups.lookup import FILLER, Lookup, named_by
from agent.passage import MAX_QUOTE
from agent.sections import placed_blocks
from agent.text import overlap, terms

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
STEP = re.compile(
    r"\b(?:step|item|point|rule|clause|schritt|étape|paso) #?(\d{1,3}|(?-i:[a-z])(?=\W*$| (?:of|in|say)))\b"
    rf"|\b(\d{{1,3}}(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)? (?:step|item|point|rule)\b",
    re.IGNORECASE,
)
_ASKING = FILLER | frozenset(terms("say says list instructions guide procedure need involve"))
_NAMED = 0.6


def numbered_steps(page: Page, step: re.Match[str]) -> list[Lookup]:
    """Of the lists whose headings or opening fit the rest of the question best."""
    number = (step[1] or step[2]).lower()
    number = str(_ORDINALS.index(number) + 1) if number in _ORDINALS else number
    asked = set(terms(step.string.replace(step[0], " "))) - _ASKING
    found: list[tuple[tuple[float, int], Lookup]] = []
    lead = ""
    for block, path, *_ in placed_blocks(page):
        text = page.text[block.start : min(block.end, block.start + MAX_QUOTE)].rstrip()
        if block.kind == "paragraph":
            lead = text
        elif block.marker.strip("(.)").lower() == number and not STRUCK_OUT.search(text):
            fit = overlap(asked, named_by(page, lead, *path)) if asked else 1
            lookup = Lookup(block.start, block.start + len(text), text[len(block.marker) + 1 :], text)
            found += [((fit, -block.level), lookup)] if fit >= _NAMED else []
    best = max((rank for rank, _ in found), default=None)
    return [lookup for rank, lookup in found if rank == best]
