"""Cuts a page into quotable passages."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise

from agent.document import Page
from agent.evidence.long_pages import LONG_PAGE
from agent.passage import MAX_QUOTE, Passage
from agent.text import language_of, line_spans

SHORTEST = 10
DENSE_SCRIPT_QUOTE = 200
"""Chinese and Japanese say in this many characters more than English does in a full quote."""
LONGEST_HEADING, LONGEST_HEADER = 200, 2000
"""The lengths to which a section's title and a table's header row are cut."""
PAGES_REMEMBERED = 128

Parts = Sequence[tuple[int, int]]

_BOILERPLATE = re.compile(
    r"^(?:advertisement|sponsored(?: content)?|share this(?: \w+)?|skip to (?:main )?content|loading\W*|广告)$"
    r"|^(?:we use cookies|this (?:web)?site uses cookies|(?:sign up|subscribe) (?:for|to) (?:our|the) .*newsletter"
    r"|follow (?:us|him|her) on |click here to |责任编辑)|all rights reserved\W*$|版权所有",
    re.IGNORECASE,
)
_BREAKS = (r"[;；:：]\s*", r"[,，、]\s+|[，、]", r"\s+")


def cut_passages(page: Page, parts: Parts | None = None) -> list[Passage]:
    """Whole sentences or rows, packed up to the length of a quote. None crosses a post, PDF page or table edge.

    With `parts`, which are pairs of offsets, only the sentences and rows that reach into one are cut.
    """
    borders = sorted({*page.page_starts, *(edge for post in page.posts for edge in (post.start, post.end))})
    wanted = [(0, len(page.text))] if parts is None else sorted(parts)
    pack = _remembered if len(page.text) <= LONG_PAGE else _packed
    spans = pack(page.text, tuple(borders), tuple(wanted), page.kind == "data")
    return [passage_at(page, start, end, heading) for start, end, heading in spans if end - start >= SHORTEST]


@lru_cache(maxsize=PAGES_REMEMBERED)
def _remembered(text: str, borders: Sequence[int], parts: Parts, line_by_line: bool) -> Iterable[tuple[int, int, str]]:
    return tuple(_packed(text, borders, parts, line_by_line))


def _packed(text: str, borders: Sequence[int], parts: Parts, line_by_line: bool) -> Iterable[tuple[int, int, str]]:
    size = DENSE_SCRIPT_QUOTE if language_of(text) in ("zh", "ja") else MAX_QUOTE
    span = previous = None
    for start, end, heading, block in _pieces(text, parts, size, line_by_line):
        place = (block, bisect_right(borders, start))
        if span and place == previous and end - span[0] <= size:
            span = (span[0], end, span[2])
        else:
            if span:
                yield span
            span = (start, end, heading)
        previous = place
    if span:
        yield span


def passage_at(page: Page, start: int, end: int, heading: str = "") -> Passage:
    begun = bisect_right(page.posts, start, key=lambda post: post.start)
    post = page.posts[begun - 1] if begun and start < page.posts[begun - 1].end else None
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


def _pieces(text: str, parts: Parts, size: int, line_by_line: bool) -> Iterator[tuple[int, int, str, int]]:
    """Each sentence or row with its heading, and the number of the block within which it may be joined to others."""
    language = language_of(text)
    starts, reaches = [start for start, _ in parts], [0, *accumulate((end for _, end in parts), max)]

    def is_wanted(start: int, end: int) -> bool:
        return reaches[bisect_right(starts, end - 1)] > start

    lines = (line for line in re.finditer(r"[^\n]+", text) if not line[0].isspace())
    section, header, block = "", "", 0
    for line, following in pairwise(chain(lines, [None])):
        assert line
        content = line[0].strip()
        block += line_by_line
        if len(content) < 160 and _BOILERPLATE.search(content):
            block += 1
            continue
        is_row = is_table_row(line[0])
        if is_row != bool(header):
            block += 1
            header = _header(line[0]) if is_row else ""
        if not is_row and _is_heading(content, following[0] if following else ""):
            section = _truncated(content.lstrip("# "), LONGEST_HEADING)
            block += 1
            if content.startswith("#") and len(content) <= LONGEST_HEADING:
                continue
        if not is_wanted(*line.span()):
            continue
        first = line.start() + line[0].index(content[0])
        for span in [(first, first + len(content))] if is_row else line_spans(line[0], language, line.start()):
            for start, end in _split_long(text, *span, size):
                if is_wanted(start, end):
                    yield start, end, header or section, block


def _header(row: str) -> str:
    """A first row of prose names no columns, and would only crowd the passages under it."""
    names_columns = all(len(cell) <= 80 for cell in re.split(r"\t| \| ", row[:LONGEST_HEADER]))
    return _truncated(row, LONGEST_HEADER if names_columns else LONGEST_HEADING)


def _truncated(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def _is_heading(line: str, following: str) -> bool:
    if re.match(r"#{1,6} \w", line):
        return True
    plain = len(line) <= 70 and line[-1].isalnum() and not re.search(r"[:|]|^[-*•]", line)
    return plain and len(following) > 100


def _split_long(text: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """A sentence too long for one quote is split at the strongest punctuation in its second half."""
    while end - start > size:
        window = text[start : start + size]
        pauses = (m.end() for mark in _BREAKS for m in reversed(list(re.finditer(mark, window))) if m.end() > size / 2)
        cut = next(pauses, size)
        yield start, start + len(window[:cut].rstrip())
        start += cut
    yield start, end
