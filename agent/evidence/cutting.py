"""Cuts a page into quotable passages."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from agent.document import STRUCK_OUT, Page
from agent.evidence.long_pages import LONG_PAGE
from agent.passage import MAX_QUOTE, Passage
from agent.sections import Placed, place_of, placed_blocks
from agent.table import Row
from agent.text import language_of, line_spans

SHORTEST = 10
DENSE_SCRIPT_QUOTE = 200
"""Chinese and Japanese say in this many characters more than English does in a full quote."""
HEADINGS_GIVEN = 3
PAGES_REMEMBERED = 128

Parts = Sequence[tuple[int, int]]

_BOILERPLATE = re.compile(
    r"^(?:advertisement|sponsored(?: content)?|share this(?: \w+)?|skip to (?:main )?content|loading\W*|广告)$"
    r"|^(?:we use cookies|this (?:web)?site uses cookies|(?:sign up|subscribe) (?:for|to) (?:our|the) .*newsletter"
    r"|follow (?:us|him|her) on |click here to |责任编辑)|all rights reserved\W*$|版权所有",
    re.IGNORECASE,
)
_BREAKS = (r"[;；:：]\s*", r"[,，、]\s+|[，、]", r"\s+")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


class _Span(NamedTuple):
    start: int
    end: int
    placed: Placed
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True)
class _Shape:
    """Equal for pages that are cut alike, such as one that is read again."""

    key: Hashable
    page: Page = field(compare=False)


def cut_passages(page: Page, parts: Parts | None = None) -> list[Passage]:
    """Whole sentences or rows, packed up to the length of a quote, within one section, table, card, post or PDF page.

    With `parts`, which are pairs of offsets, only the sentences and rows that reach into one are cut.
    """
    wanted = [(0, len(page.text))] if parts is None else sorted(parts)
    spans = _remembered(_shape_of(page), tuple(wanted)) if len(page.text) <= LONG_PAGE else _packed(page, wanted)
    return [_passage(page, span) for span in spans if span.end - span.start >= SHORTEST or _is_lone_row(span)]


def cut_for_reading(page: Page, start: int, end: int) -> list[Passage]:
    """For a model that sees all of this stretch. Rows and blocks of code stand alone, and nothing is too short."""
    spans = _packed(page, [(start, end)], apart=True)
    return [_passage(page, span) for span in spans if span.rows or not span.placed.table]


def _is_lone_row(span: _Span) -> bool:
    """However short, it says something under its headers."""
    return any(cell.value and cell.column for row in span.rows for cell in row.cells)


def passage_at(page: Page, start: int, end: int) -> Passage:
    """Any span of the text, with the context of the block where it ends."""
    placed = next(one for one in placed_blocks(page) if one.block.end >= end or one.block is page.blocks[-1])
    rows = tuple(_within(row, start, end) for row in placed.table.rows(page.text, start, end)) if placed.table else ()
    return _passage(page, _Span(start, end, placed, rows))


def _passage(page: Page, span: _Span) -> Passage:
    start, end, (_, path, groups, table, lead), rows = span
    begun = bisect_right(page.posts, start, key=lambda post: post.start)
    post = page.posts[begun - 1] if begun and start < page.posts[begun - 1].end else None
    dates = [post and post.published, *(group.published for group in reversed(groups))]
    context = [title for title in path if title != page.title][-HEADINGS_GIVEN:]
    if lead not in page.text[start:end]:
        context.append(lead)
    if table:
        context += [table.caption, "" if table.unit in table.caption else table.unit]
    passage = Passage(
        text=page.text[start:end],
        url=page.url,
        title=page.title,
        start=start,
        kind="data" if page.kind == "data" else "quote",
        published=next(filter(None, dates), page.published),
        retrieved_at=page.retrieved_at,
        authors=[post.author] if post and post.author else page.authors,
        page_number=bisect_right(page.page_starts, start) or None,
        place=place_of(groups),
        found_at=next((group.url for group in reversed(groups) if group.url), ""),
        heading=" › ".join(dict.fromkeys(filter(None, context))),
    )
    passage.rows = list(rows)
    return passage


def _shape_of(page: Page) -> _Shape:
    tables = tuple(table.model_dump_json() for table in page.tables)
    return _Shape((page.text, page.kind, tuple(page.blocks), tuple(page.groups), tuple(_borders(page)), tables), page)


@lru_cache(maxsize=PAGES_REMEMBERED)
def _remembered(shape: _Shape, parts: Parts) -> list[_Span]:
    return list(_packed(shape.page, parts))


def _borders(page: Page) -> list[int]:
    return sorted({*page.page_starts, *(edge for post in page.posts for edge in (post.start, post.end))})


def _packed(page: Page, parts: Parts, apart: bool = False) -> Iterator[_Span]:
    size = DENSE_SCRIPT_QUOTE if language_of(page.text) in ("zh", "ja") else MAX_QUOTE
    borders = _borders(page)
    span = previous = None
    for piece, run in _pieces(page, parts, size):
        block = piece.placed.block
        alone = piece.start if piece.placed.table else block.start if block.kind == "code" else None
        place = run, bisect_right(borders, piece.start), alone if apart else None
        fits = span is not None and place == previous and piece.end - span.start <= size
        # The rows between two that were wanted would stand in the text without their headers.
        if span and fits and (not piece.rows or page.text.count("\n", span.end, piece.start) <= 1):
            span = _Span(span.start, piece.end, span.placed, span.rows + piece.rows)
            continue
        if span:
            yield span
        span, previous = piece, place
    if span:
        yield span


def _pieces(page: Page, parts: Parts, size: int) -> Iterator[tuple[_Span, int]]:
    """Each sentence or row, and the number of the run within which it may be joined to others."""
    # What is struck out is kept in one piece, so that its mark is never cut off.
    text = STRUCK_OUT.sub(lambda mark: "x" * len(mark[0]), page.text)
    language, wanted = language_of(page.text), _Wanted(parts)
    run, last = 0, None
    for placed in placed_blocks(page):
        block = placed.block
        within = placed.groups, placed.table and block.start
        run, last = run + (block.kind == "heading" or within != last), within
        if not wanted.reaches(block.start, block.end):
            continue
        if placed.table:
            yield from ((piece, run) for piece in _table_pieces(page.text, text, placed, wanted, size))
            continue
        for line in _LINE.finditer(text, block.start, block.end):
            run += page.kind == "data"
            if len(line[0]) < 160 and (_BOILERPLATE.search(line[0]) or STRUCK_OUT.fullmatch(page.text, *line.span())):
                run += 1
                continue
            for first, end in _sentences(line, placed, language):
                pieces = _split_long(text, first, end, size)
                yield from ((_Span(*piece, placed), run) for piece in pieces if wanted.reaches(*piece))


def _sentences(line: re.Match[str], placed: Placed, language: str) -> list[tuple[int, int]]:
    if placed.block.kind == "code":
        return [line.span()]
    skipped = len(placed.block.marker)  # "4." is no sentence
    spans = list(line_spans(line[0][skipped:], language, line.start() + skipped))
    return [(line.start(), spans[0][1]), *spans[1:]] if spans else []


def _table_pieces(text: str, masked: str, placed: Placed, wanted: "_Wanted", size: int) -> Iterator[_Span]:
    table = placed.table
    assert table
    header = _LINE.search(text, table.start, table.body)
    if header and table.body - table.start < size / 2 and wanted.reaches(table.body, table.body + 1):
        yield _Span(header.start(), len(text[table.start : table.body].rstrip()) + table.start, placed)
    done = table.body
    for start, end in wanted.within(table.body, table.end):
        for row in table.rows(text, max(start, done), end):
            done = row.end + 1
            if line := _LINE.search(text, row.start, row.end):
                pieces = list(_split_long(masked, *line.span(), size))
                rows = [row] if len(pieces) == 1 else [_within(row, *piece) for piece in pieces]
                yield from (_Span(*piece, placed, (part,)) for piece, part in zip(pieces, rows, strict=True))


def _within(row: Row, start: int, end: int) -> Row:
    """A row that is too long for one quote, with only what this part of it shows."""
    if start <= row.start and row.end <= end:
        return row
    cells = (
        cell._replace(value=cell.value[max(0, start - cell.start) : end - cell.start].strip())
        for cell in row.cells
        if cell.start < end and cell.start + len(cell.value) > start
    )
    first = row.headers[0].start if row.headers else 0
    headers = (
        cell._replace(value=cell.value[max(0, start - first) if len(cell.value) > MAX_QUOTE / 2 else 0 :][:MAX_QUOTE])
        for cell in row.headers
    )
    return row._replace(headers=tuple(headers), cells=tuple(cells))


class _Wanted:
    def __init__(self, parts: Parts) -> None:
        self._starts = [start for start, _ in parts]
        self._reaches = [0, *accumulate((end for _, end in parts), max)]

    def reaches(self, start: int, end: int) -> bool:
        return self._reaches[bisect_right(self._starts, end - 1)] > start

    def within(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The wanted stretches between these offsets, none overlapping another."""
        for number in range(max(0, bisect_right(self._reaches, start) - 1), bisect_right(self._starts, end - 1)):
            first, last = max(start, self._starts[number], self._reaches[number]), self._reaches[number + 1]
            if first < last:
                yield first, min(last, end)


def _split_long(text: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """A sentence too long for one quote is split at the strongest punctuation in its second half."""
    while end - start > size:
        window = text[start : start + size]
        pauses = (m.end() for mark in _BREAKS for m in reversed(list(re.finditer(mark, window))) if m.end() > size / 2)
        cut = next(pauses, size)
        yield start, start + len(window[:cut].rstrip())
        start += cut
    yield start, end
