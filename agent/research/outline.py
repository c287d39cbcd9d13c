"""The sections of a long page: lists them for a model, and finds the part that it names."""

import re
from bisect import bisect_right
from typing import NamedTuple

from agent.document import Group, Page
from agent.evidence.computing.describing import describe_table
from agent.failure import Failure
from agent.sections import placed_blocks
from agent.text import fold, shortened

MAX_LINES, MAX_TABLES = 100, 8
STRETCHES = 20
"""Text with no headings is listed in so many."""
TITLE_LENGTH = 100

Span = tuple[int, int]

_NUMBERED = re.compile(
    r"(?P<kind>s|pages?|pp?\.?|slides?|table|text) ?(?P<first>\d{1,9})(?: ?(?:[-–]|to) ?s?(?P<last>\d{1,9}))?"
)
_SECTION_WORD = re.compile(r"^(?:section|chapter|sheet|§) ?")


class Section(NamedTuple):
    number: int
    title: str
    depth: int
    start: int
    end: int


def sections_of(page: Page) -> list[Section]:
    """Under headings, and each sheet, slide and entry."""
    begun: list[tuple[str, int, int]] = []
    known: set[Group] = set()
    for block, path, groups, *_ in placed_blocks(page):
        group = next((g for g in groups if g not in known and g.kind in ("sheet", "slide", "entry")), None)
        known.update(groups)
        title = page.text[block.start : block.end] if block.kind == "heading" else ""
        if group:
            name = group.title if group.kind == "entry" else f"{group.kind} {group.title}"
            begun.append((name if title in name else f"{name}: {title}", max(1, len(path)), block.start))
        elif title:
            begun.append((title, max(1, len(path)) if groups else block.level, block.start))
    ends, unended = [len(page.text)] * len(begun), list[int]()
    for number, (_, depth, start) in enumerate(begun):
        while unended and begun[unended[-1]][1] >= depth:
            ends[unended.pop()] = start
        unended.append(number)
    return [Section(number + 1, *section, ends[number]) for number, section in enumerate(begun)]


def find_part(page: Page, part: str) -> Span | Failure:
    name, sections = " ".join(fold(part).split()), sections_of(page)
    if (numbered := _NUMBERED.fullmatch(name)) and not (numbered["kind"] == "table" and _titled(name, sections)):
        first = int(numbered["first"])
        return _numbered_part(page, sections, numbered["kind"], first, int(numbered["last"] or first))
    found = _titled(name, sections) or _titled(_SECTION_WORD.sub("", name), sections)
    found = found or [section for section in sections if name in fold(section.title)]
    if len(found) == 1:
        return found[0].start, found[0].end
    if found:
        listed = "; ".join(f"s{s.number} {shortened(s.title, TITLE_LENGTH)}" for s in found[:10])
        return Failure(kind="not_found", detail=f"{len(found)} sections fit that name, so give its id: {listed}")
    return Failure(kind="not_found", detail="no section has that name. Give an id from the outline, or use `find`")


def outline_of(page: Page, start: int, end: int) -> list[str]:
    """Lines that begin with what to give as `part`."""
    inside = [s for s in sections_of(page) if start <= s.start < end and (s.start > start or s.end < end)]
    lines = _section_lines(page, inside) if len(inside) > 1 else _stretch_lines(page, start, end)
    tables = [(number, table) for number, table in enumerate(page.tables, 1) if start < table.end and table.start < end]
    for number, table in tables[:MAX_TABLES]:
        lines.append(f"table {number} ({_whereabouts(page, table.start, table.end)}): {describe_table(page, number)}")
    if more := tables[MAX_TABLES:]:
        lines.append(f"Tables {more[0][0]} to {more[-1][0]} are not listed.")
    return lines


def size_of(page: Page, start: int, end: int) -> str:
    """In the unit in which a model feels it."""
    return f"about {max(10, round(len(page.text[start:end].encode()) // 4, -1)):,} tokens"


def _titled(name: str, sections: list[Section]) -> list[Section]:
    """By the whole title, or else by its first words, such as its number."""
    titles = [(" ".join(fold(section.title).split()), section) for section in sections]
    exact = [section for title, section in titles if name in (title, _SECTION_WORD.sub("", title))]
    return exact or [s for title, s in titles if title.startswith((f"{name} ", f"{name}. ", f"{name}: "))]


def _numbered_part(page: Page, sections: list[Section], kind: str, first: int, last: int) -> Span | Failure:
    if kind == "text":
        if first >= len(page.text):
            return Failure(kind="not_found", detail=f"its text ends at {len(page.text)}")
        return first, min(last, len(page.text)) if last > first else len(page.text)
    noun = {"s": "sections", "table": "tables"}.get(kind, "pages")
    spans = [(section.start, section.end) for section in sections]
    if noun == "tables":
        spans = [(table.start, table.end) for table in page.tables]
    elif noun == "pages":
        spans = list(zip(page.page_starts, [*page.page_starts[1:], len(page.text)], strict=False))
        # A slide with no text has no group, but keeps its number.
        slides = {int(group.title): (group.start, group.end) for group in page.groups if group.kind == "slide"}
        for number in range(len(spans) + 1, max(slides, default=0) + 1):
            spans.append(slides.get(number) or ((spans[-1][1],) * 2 if spans else (0, 0)))
    if not 1 <= first <= min(last, len(spans)):
        return Failure(kind="not_found", detail=f"it has {len(spans) or 'no numbered'} {noun}")
    start, end = spans[first - 1][0], spans[min(last, len(spans)) - 1][1]
    return (start, end) if start < end else Failure(kind="empty", detail="there is no text there; try `look`")


def _section_lines(page: Page, sections: list[Section]) -> list[str]:
    depths = sorted({section.depth for section in sections})
    fitting = [depth for depth in depths if sum(section.depth <= depth for section in sections) <= MAX_LINES]
    deepest = depths[min(len(fitting), len(depths) - 1)]
    if fitting and sum(section.depth <= fitting[-1] for section in sections) > 2:
        deepest = fitting[-1]
    listed = [section for section in sections if section.depth <= deepest]
    together = -(-len(listed) // MAX_LINES)
    lines = []
    for at in range(0, len(listed), together):
        first, last = listed[at], listed[at : at + together][-1]
        name, title = f"s{first.number}", shortened(first.title, TITLE_LENGTH)
        if last is not first:
            name, title = f"{name}-s{last.number}", f"{title} … {shortened(last.title, TITLE_LENGTH)}"
        indent = "  " * depths.index(first.depth)
        lines.append(f"{indent}{name}: {title} ({_whereabouts(page, first.start, last.end)})")
    hidden = len(sections) - len(listed)
    return lines + [f"{hidden} lower headings are not listed; opening a section shows its own."] * bool(hidden)


def _stretch_lines(page: Page, start: int, end: int) -> list[str]:
    if any(table.start <= start and end <= table.end for table in page.tables):
        return []
    size = max(8000, -(-(end - start) // STRETCHES))
    lines = []
    for at in range(start, end, size):
        stop, words = min(at + size, end), shortened(page.text[at : at + 2 * TITLE_LENGTH], TITLE_LENGTH)
        lines.append(f"text {at}-{stop}: {words} ({_whereabouts(page, at, stop)})")
    return lines


def _whereabouts(page: Page, start: int, end: int) -> str:
    first, last = bisect_right(page.page_starts, start), bisect_right(page.page_starts, end - 1)
    pages = "" if not first else f"page {first}, " if first == last else f"pages {first}-{last}, "
    return pages + size_of(page, start, end)
