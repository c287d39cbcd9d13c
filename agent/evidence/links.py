"""Links that open a page at a quote."""

import re
from urllib.parse import quote, urldefrag

from agent.document import DISABLED, STRUCK_OUT
from agent.passage import Passage
from agent.table import NO, YES

WORDS_AT_EACH_END = 5
CHARACTERS_AT_EACH_END = 60
_BLOCK_EDGE = re.compile(rf"(?m)[\n\t{YES}{NO}]|^\w{{1,3}}\. |{STRUCK_OUT.pattern}|{re.escape(DISABLED)}|[⁰¹²³⁴-⁹⁻]+")
"""Also what we wrote for something that the page draws, which a browser would not find in its text."""


def link_to(passage: Passage) -> str:
    url = passage.own_url
    address, anchor = urldefrag(url)
    if passage.page_number:
        return f"{address}#page={passage.page_number}"
    # Each end must lie within one block of the page, and cells and lines are blocks.
    blocks = [block for part in _BLOCK_EDGE.split(passage.text) if (block := part.strip())]
    if passage.kind != "quote" or not blocks or not address.startswith(("http://", "https://")):
        return url
    first, last = blocks[0].split(), blocks[-1].split()
    if len(blocks) == 1 and len(first) <= 2 * WORDS_AT_EACH_END and len(blocks[0]) <= 2 * CHARACTERS_AT_EACH_END:
        ends = [" ".join(first)]
    else:
        ends = [_edge(first, 0), _edge(last, -1)]
    directive = ",".join(quote(end, safe="", errors="replace").replace("-", "%2D") for end in ends)
    return f"{address}#{anchor.partition(':~:')[0]}:~:text={directive}"


def _edge(words: list[str], side: int) -> str:
    """Browsers match whole words, so text without spaces is cut at its punctuation."""
    text = " ".join(words[:WORDS_AT_EACH_END] if side == 0 else words[-WORDS_AT_EACH_END:])
    if len(text) <= CHARACTERS_AT_EACH_END:
        return text
    clauses = text.translate(str.maketrans("，。、；：！？", "\n" * 7)).strip().split("\n")
    return clauses[side].strip() or text
