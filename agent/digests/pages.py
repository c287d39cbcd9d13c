"""Stories out of what changed on followed pages."""

import asyncio

from pydantic import BaseModel

from agent.digests.changes import Change, changes_between, differing_part, snapshot_of
from agent.digests.citing import passage_of, row_of
from agent.digests.digest import Snapshot, Story
from agent.page import Page
from agent.passage import MAX_QUOTE
from agent.tools import Tools

SHOWN_CHANGES = 6
MOST_PASSING = 300


class Visit(BaseModel):
    snapshot: Snapshot
    story: Story | None = None


async def visit(tools: Tools, page: Page, before: Snapshot | None) -> Visit:
    if before and not await asyncio.to_thread(lambda: changes_between(before, snapshot_of(page, page))):
        return Visit(snapshot=before)
    again = await tools.reader.read(page.url, fresh=True)
    return await asyncio.to_thread(_compare, tools, page, again if isinstance(again, Page) else page, before)


def _compare(tools: Tools, first: Page, page: Page, before: Snapshot | None) -> Visit:
    snapshot = snapshot_of(first, page)
    if before:
        # A rotating line can show in both reads by chance, so those that were caught once stay known.
        snapshot.passing = list(dict.fromkeys(before.passing + snapshot.passing))[-MOST_PASSING:]
    changes = [differing_part(change, MAX_QUOTE) for change in changes_between(before, snapshot)] if before else []
    if not changes:
        return Visit(snapshot=snapshot)
    # What was removed is no longer on the page, so it cannot be a quote.
    quotes = [(change.new, _told(change)) for change in changes[:SHOWN_CHANGES] if change.new]
    rows = [row_of(passage_of(tools.analyst, page, quote), page, claim) for quote, claim in quotes]
    more = f" (and {len(changes) - 1} more change{'s' * (len(changes) > 2)})" if len(changes) > 1 else ""
    story = Story(
        kind="page change",
        url=page.url,
        title=page.title or page.url,
        line=_told(differing_part(changes[0], 140)) + more,
        evidence=rows,
        details=[_told(change) for change in changes[:SHOWN_CHANGES]] if more else [],
    )
    return Visit(snapshot=snapshot, story=story)


def _told(change: Change) -> str:
    old, new = (text.replace("\t", " | ") for text in (change.old, change.new))
    return f"Was “{old}”, now “{new}”" if old and new else f"Added “{new}”" if new else f"Removed “{old}”"
