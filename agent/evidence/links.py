"""Links that open a page at a quote."""

from urllib.parse import quote, urldefrag

from agent.passage import Passage

WORDS_AT_EACH_END = 5
CHARACTERS_AT_EACH_END = 60


def link_to(passage: Passage) -> str:
    address, anchor = urldefrag(passage.url)
    if passage.page_number:
        return f"{address}#page={passage.page_number}"
    # Each end must lie within one block of the page, and cells and lines are blocks.
    blocks = [block.strip() for line in passage.text.splitlines() for block in line.split("\t")]
    blocks = [block for block in blocks if block]
    if passage.kind != "quote" or not blocks or not address.startswith(("http://", "https://")):
        return passage.url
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
