"""Makes a story from what changed on a followed page."""

import asyncio

from pydantic import BaseModel
from rapidfuzz.distance import Prefix

from agent.digests.citing import evidence_row, passage_between
from agent.digests.digest import Story
from agent.digests.pages.change import Change, Span
from agent.digests.pages.describing import describe
from agent.digests.pages.look import look_at
from agent.digests.pages.snapshot import Snapshot
from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.passage import MAX_QUOTE
from agent.research.tools import Tools
from agent.text.messages import translate

SHOWN_CHANGES = 40
SHORT_PART, LONG_PART = 120, 300
LONGEST_LINE = 330


class PageCheck(BaseModel):
    snapshot: Snapshot
    story: Story | None = None
    note: str = ""


async def check_page(tools: Tools, page: Page, before: Snapshot | None) -> PageCheck:
    look = await asyncio.to_thread(look_at, page, before)
    if look.changes or not before or not before.page:
        again = await tools.reader.read(page.url, fresh=True)
        if isinstance(again, Page) and again.text != page.text:
            look, page = await asyncio.to_thread(look_at, again, before, page), again
    story = await asyncio.to_thread(_story, tools.finder, page, look.changes) if look.changes else None
    return PageCheck(snapshot=look.snapshot, story=story, note=look.note)


def _story(finder: EvidenceFinder, page: Page, changes: list[Change]) -> Story:
    shown = changes[:SHOWN_CHANGES]
    details = [describe(change, page.title, LONG_PART) for change in shown]
    # What was removed is no longer on the page, so it cannot be a quote.
    rows = [
        evidence_row(passage_between(finder, page, *quoted_span(change, change.span, page)), page, claim)
        for change, claim in zip(shown, details, strict=True)
        if change.span
    ]
    if len(changes) > SHOWN_CHANGES:
        details.append(translate("Not listed: {more}. See the page itself.", more=_more(len(changes) - SHOWN_CHANGES)))
    line = _line([describe(change, page.title, SHORT_PART) for change in shown], len(changes))
    return Story(
        kind="page change",
        url=page.url,
        title=page.title or page.url,
        line=line,
        evidence=rows,
        details=[] if details == [line] else details,
    )


def _line(told: list[str], count: int) -> str:
    """As many changes as a line in the channel holds."""
    taken = 1
    while taken < min(len(told), 4) and len("; ".join(told[: taken + 1])) <= LONGEST_LINE:
        taken += 1
    return "; ".join(told[:taken]) + (
        " " + translate("(and {more})", more=_more(count - taken)) if count > taken else ""
    )


def _more(count: int) -> str:
    return translate("1 more change") if count == 1 else translate("{count} more changes", count=f"{count:,}")


def quoted_span(change: Change, span: Span, page: Page) -> Span:
    """As much of it as a quote holds, around where it first differs."""
    start, end = span
    if end - start > MAX_QUOTE and (same := Prefix.similarity(change.old, page.text[start:end])) > MAX_QUOTE // 2:
        start += same - MAX_QUOTE // 3
        start = page.text.find(" ", start, start + 20) + 1 or start
    if end - start > MAX_QUOTE:
        last = start + MAX_QUOTE
        end = (
            max(page.text.rfind("\n", last - MAX_QUOTE // 2, last), 0)
            or max(page.text.rfind(" ", last - 30, last), 0)
            or last
        )
    return start, end
