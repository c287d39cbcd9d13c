"""Cuts a page into quotable passages."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from agent.evidence.language import language_of
from agent.evidence.sentences import sentence_spans
from agent.page import Page
from agent.passage import MAX_QUOTE, Passage

SHORTEST = 10
DENSE_SCRIPT_QUOTE = 200
"""Chinese and Japanese say in this many characters more than English does in a full quote."""
LONGEST_PAGE = 1_500_000

_BOILERPLATE = re.compile(
    r"^(?:advertisement|sponsored(?: content)?|share this(?: \w+)?|skip to (?:main )?content|loading\W*|广告)$"
    r"|^(?:we use cookies|this (?:web)?site uses cookies|(?:sign up|subscribe) (?:for|to) (?:our|the) .*newsletter"
    r"|follow (?:us|him|her) on |click here to |责任编辑)|all rights reserved\W*$|版权所有",
    re.IGNORECASE,
)
_BREAKS = (r"[;；:：]\s*", r"[,，、]\s+|[，、]", r"\s+")


def cut_passages(page: Page) -> list[Passage]:
    """Whole sentences or rows, packed up to the length of a quote. None crosses a post, PDF page or table edge."""
    text = page.text[:LONGEST_PAGE]
    size = DENSE_SCRIPT_QUOTE if language_of(text) in ("zh", "ja") else MAX_QUOTE
    borders = sorted({*page.page_starts, *(edge for post in page.posts for edge in (post.start, post.end))})
    spans: list[tuple[int, int, str]] = []
    previous = None
    for start, end, heading, block in _pieces(text, size, line_by_line=page.kind == "data"):
        place = (block, bisect_right(borders, start))
        if place == previous and end - spans[-1][0] <= size:
            spans[-1] = (spans[-1][0], end, spans[-1][2])
        else:
            spans.append((start, end, heading))
        previous = place
    return [passage_at(page, start, end, heading) for start, end, heading in spans if end - start >= SHORTEST]


def passage_at(page: Page, start: int, end: int, heading: str = "") -> Passage:
    post = next((post for post in page.posts if post.start <= start < post.end), None)
    return Passage(
        text=page.text[start:end],
        url=page.url,
        title=page.title,
        start=start,
        kind="data" if page.kind == "data" else "quote",
        published=(post and post.published) or page.published,
        retrieved_at=page.retrieved_at,
        authors=[post.author] if post and post.author else page.authors,
        page_number=bisect_right(page.page_starts, start) or None,
        heading=heading,
    )


def is_table_row(line: str) -> bool:
    return "\t" in line or line.lstrip().startswith("| ")


def _pieces(text: str, size: int, line_by_line: bool) -> Iterator[tuple[int, int, str, int]]:
    """Each sentence or row with its heading, and the number of the block within which it may be joined to others."""
    sentences = sentence_spans(text)
    starts = [start for start, _ in sentences]
    lines = [line for line in re.finditer(r"[^\n]+", text) if line[0].strip()]
    section, header, block = "", "", 0
    for n, line in enumerate(lines):
        content = line[0].strip()
        following = lines[n + 1][0] if n + 1 < len(lines) else ""
        block += line_by_line
        if len(content) < 160 and _BOILERPLATE.search(content):
            block += 1
            continue
        is_row = is_table_row(line[0])
        if is_row != bool(header):
            block += 1
            header = line[0][:200] if is_row else ""
        if is_row:
            first = line.start() + line[0].index(content)
            spans = [(first, first + len(content))]
        else:
            if _is_heading(content, following):
                section = content.lstrip("# ")
                block += 1
                if content.startswith("#"):
                    continue
            spans = sentences[bisect_right(starts, line.start() - 1) : bisect_right(starts, line.end())]
        for span in spans:
            for start, end in _within(text, *span, size):
                yield start, end, header or section, block


def _is_heading(line: str, following: str) -> bool:
    if re.match(r"#{1,6} \w", line):
        return True
    plain = len(line) <= 70 and line[-1].isalnum() and not re.search(r"[:|]|^[-*•]", line)
    return plain and len(following) > 100


def _within(text: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """A sentence too long for one quote is parted at its strongest late pause."""
    while end - start > size:
        window = text[start : start + size]
        pauses = (m.end() for mark in _BREAKS for m in reversed(list(re.finditer(mark, window))) if m.end() > size / 2)
        cut = next(pauses, size)
        yield start, start + len(window[:cut].rstrip())
        start += cut
    yield start, end
