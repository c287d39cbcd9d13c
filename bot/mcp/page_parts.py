"""A page as a tool's result: all of it, a named part, the stretch from an offset, or the passages nearest a query."""

import json

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from agent.document import Page
from agent.evidence.wording import labelled
from agent.failure import Failure
from agent.passage import Passage
from agent.research.outline import find_part, outline_of
from bot.mcp.results import LARGEST, Excerpt, PageResult, excerpt_lines, paragraphs, tool_result
from bot.presentation.text import clean, one_line

FRAME = 500
"""Bytes kept for the offsets and what to do next."""
OUTLINE_BYTES = LARGEST // 2
AUTHORS_NAMED = 20


def page_result(page: Page, part: str, offset: int) -> CallToolResult:
    first, last = _span_of(page, part) if part else (0, len(page.text))
    if offset >= last and offset:
        raise ToolError(f"The offset is past the end of {'that part' if part else 'the page'}, which is at {last}.")
    result = _about(page)
    result.start = max(first, offset)
    result.end = _end_within(page.text, result.start, last, _room(result))
    if result.end < last and result.start == first:
        result.outline = _outline(page, first, last)
        result.end = _end_within(page.text, result.start, last, _room(result))
    result.text = clean(page.text[result.start : result.end])
    if result.end < last:
        result.next_offset = result.end
        result.next = (
            f"To read on, call read_page with the same url{' and part' * bool(part)}, and offset={result.end}."
        )
        result.next += " Or give `part` from the outline, or `find`." * bool(result.outline)
    is_whole = (result.start, result.end) == (0, result.length)
    where = "" if is_whole else f"Characters {result.start} to {result.end} of {result.length}. {result.next}".strip()
    outline = "\n".join(["Outline:", *result.outline]) if result.outline else ""
    return tool_result(paragraphs(_heading(result), result.text, outline, where), result)


def passages_result(page: Page, passages: list[Passage]) -> CallToolResult:
    result = _about(page)
    result.passages = excerpts_of(passages)
    result.next = (
        "These are the passages nearest to `find`, best first; they may not answer it. To read around one, give its "
        "offset."
        if passages
        else "No passage is near to `find`. Try other words, or leave it out to read the page."
    )
    return tool_result(paragraphs(_heading(result), *excerpt_lines(result.passages), result.next), result)


def excerpts_of(passages: list[Passage]) -> list[Excerpt]:
    return [Excerpt(text=clean(labelled(one)), heading=one_line(one.heading), offset=one.start) for one in passages]


def _about(page: Page) -> PageResult:
    more = len(page.authors) - AUTHORS_NAMED
    return PageResult(
        url=page.final_url or page.url,
        title=one_line(page.title, 300),
        authors=[one_line(name, 80) for name in page.authors[:AUTHORS_NAMED]] + [f"{more} more"] * (more > 0),
        labels=page.labels + ["internal page: keep its details out of web searches"] * page.private,
        length=len(page.text),
        **page.model_dump(include={"published", "kind", "retrieved_at"}),
    )


def _heading(result: PageResult) -> str:
    facts = [result.url, result.kind, str(result.published or ""), ", ".join(result.authors), *result.labels]
    return f"{result.title}\n{one_line(' · '.join(filter(None, facts)))}".strip()


def _span_of(page: Page, part: str) -> tuple[int, int]:
    if isinstance(span := find_part(page, part), Failure):
        # Its advice for an empty part names a tool that only Footnote's own model has.
        raise ToolError(f"That part cannot be read: {'it has no text' if span.kind == 'empty' else span.detail}.")
    return span


def _outline(page: Page, first: int, last: int) -> list[str]:
    lines = list(map(clean, outline_of(page, first, last)))
    kept = next(count for count in range(len(lines), -1, -1) if _bytes(lines[:count]) <= OUTLINE_BYTES)
    return lines[:kept] + [f"{len(lines) - kept} more lines of the outline do not fit."] * (kept < len(lines))


def _room(result: PageResult) -> int:
    return max(FRAME, LARGEST - FRAME - _bytes(result.model_dump(mode="json")))


def _end_within(text: str, start: int, last: int, room: int) -> int:
    """At the end of a line if there is one in the second half, or else of a word."""
    end = min(last, start + room)
    while (size := _bytes(text[start:end])) > room:
        end = start + (end - start) * room // size
    if end == last:
        return end
    breaks = (text.rfind(mark, (start + end) // 2, end) + 1 for mark in "\n ")
    return next(filter(None, breaks), end)


def _bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
