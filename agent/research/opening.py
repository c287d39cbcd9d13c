"""Opens a page for a model: whole if there is room, and otherwise its beginning and an outline of the rest."""

import re
from itertools import islice

from agent.document import Page
from agent.evidence.cutting import cut_for_reading, cut_passages
from agent.failure import Failure
from agent.llm.metering import BYTES_PER_TOKEN
from agent.llm.prices import CACHE_WRITE_FACTOR, Prices
from agent.passage import Passage
from agent.research.actions import View
from agent.research.code_blocks import code_between
from agent.research.outline import find_part, outline_of, size_of

ROOM_FOR_A_PAGE, ROOM_FOR_A_ROUND, LEAST_ROOM = 80_000, 160_000, 1500
"""Bytes."""
SHARE_OF_WINDOW, SHARE_OF_MONEY = 0.4, 0.3
BEGINNING = 2500
MATCHES_SHOWN, LINKS_SHOWN = 10, 30
LINE_BYTES = 12
"""What a line's number and layout add."""


def reading_room(pages: int, window: int, prices: Prices, dollars: float) -> int:
    """The bytes that each of the pages opened in one round may fill."""
    tokens = window * SHARE_OF_WINDOW
    if prices.input:
        tokens = min(tokens, dollars * SHARE_OF_MONEY * 1e6 / (prices.input * CACHE_WRITE_FACTOR))
    return int(max(LEAST_ROOM, min(ROOM_FOR_A_PAGE, min(ROOM_FOR_A_ROUND, tokens * BYTES_PER_TOKEN) / pages)))


def open_page(page: Page, part: str, room: int) -> tuple[View, list[Passage]] | Failure:
    """It blocks."""
    span = find_part(page, part) if part else (0, len(page.text))
    if isinstance(span, Failure):
        return span
    start, end = span
    stop = _last_that_fits(page.text, start, end, room)
    if stop < end and not part:
        stop = _last_that_fits(page.text, start, end, min(BEGINNING, room // 2))
    passages = cut_for_reading(page, start, stop)
    view = View(start=start, end=stop)
    if passages:  # A sentence or row that reaches over an edge is shown whole.
        view.start, view.end = min(start, passages[0].start), max(stop, passages[-1].end)
    if page.text[view.end : end].strip():
        lines, left = [], room // 2
        for line in outline_of(page, view.end if part else start, end):
            if (left := left - len(line.encode())) < 0:
                lines.append("There is no room for the rest of the outline.")
                break
            lines.append(line)
        what = "this part" if part else "the page"
        told = f"Not shown: the rest of {what}, {size_of(page, view.end, end)}. It is `part` text {view.end}-{end}."
        view.rest = "\n".join([told + " Its outline, each line beginning with its `part`:" * bool(lines), *lines])
    return view, passages


def find_phrases(page: Page, phrases: list[str], known: list[Passage]) -> tuple[str, list[Passage]]:
    """How often each is on the page, and the passages that have one, those not yet known first. It blocks."""
    patterns = [re.compile(r"\s++".join(map(re.escape, phrase.split())), re.IGNORECASE) for phrase in phrases]
    places = [[match.span() for match in pattern.finditer(page.text)] for pattern in patterns]
    spans = [(passage.start, passage.end) for passage in known if passage.url == page.url]
    passages: list[Passage] = []
    for found in places:
        unknown = (place for place in found if not any(start <= place[0] < end for start, end in spans))
        chosen = [*islice(unknown, MATCHES_SHOWN), *found[:MATCHES_SHOWN]][:MATCHES_SHOWN]
        passages += cut_passages(page, chosen) if chosen else []
    counts = "; ".join(f"“{phrase}” {len(found):,} times" for phrase, found in zip(phrases, places, strict=True))
    more = f" Up to {MATCHES_SHOWN} of each are shown; the same call again gives the next."
    return f"The whole page has {counts}." + more * any(len(found) > MATCHES_SHOWN for found in places), passages


def with_code_apart(passages: list[Passage], pages: dict[str, Page]) -> list[Passage]:
    """A model names a block of code by its passage, so none may share one with another, or with prose."""
    parted = []
    for passage in passages:
        page = pages.get(passage.url)
        if page and passage.kind == "quote" and code_between(page, passage.start, passage.end):
            marks = {"rating": passage.rating, "score": passage.score}
            parted += [part.model_copy(update=marks) for part in cut_for_reading(page, passage.start, passage.end)]
        else:
            parted.append(passage)
    return parted


def _last_that_fits(text: str, start: int, end: int, room: int) -> int:
    """The end of a line, unless a single one is too long."""
    at = start
    while at < end:
        stop = min(text.find("\n", at, end) + 1 or end, at + room + 1)
        size = len(text[at:stop].encode()) + LINE_BYTES
        if size > room:
            return at if size < BEGINNING and at > start else at + max(1, (stop - at) * room // size)
        at, room = stop, room - size
    return end
