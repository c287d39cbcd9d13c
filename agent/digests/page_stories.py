"""Makes stories from what changed on followed pages."""

import asyncio

from pydantic import BaseModel

from agent.digests.changes import (
    Change,
    changes_between,
    differing_part,
    differs_beyond,
    extend_partial_snapshot,
    snapshot_of,
)
from agent.digests.citing import evidence_row, quoted_passage
from agent.digests.digest import Snapshot, Story
from agent.document import Page
from agent.passage import MAX_QUOTE
from agent.research.tools import Tools

SHOWN_CHANGES = 40
QUOTED_CHANGES = 6
SHORT_PART = 140
MAX_PASSING = 300


class PageCheck(BaseModel):
    snapshot: Snapshot
    story: Story | None = None


async def check_page(tools: Tools, page: Page, before: Snapshot | None) -> PageCheck:
    before = await asyncio.to_thread(extend_partial_snapshot, before, page) if before else None
    if before and not await asyncio.to_thread(lambda: changes_between(before, snapshot_of(page, page))):
        return PageCheck(snapshot=before)
    again = await tools.reader.read(page.url, fresh=True)
    return await asyncio.to_thread(_compare, tools, page, again if isinstance(again, Page) else page, before)


def _compare(tools: Tools, first: Page, page: Page, before: Snapshot | None) -> PageCheck:
    snapshot = snapshot_of(first, page)
    if before:
        # A rotating line can show in both reads by chance, so those that were caught once stay known.
        snapshot.passing = list(dict.fromkeys(before.passing[-MAX_PASSING:] + snapshot.passing))
    changes = changes_between(before, snapshot) if before else []
    if not changes:
        return PageCheck(snapshot=snapshot)
    # What was removed is no longer on the page, so it cannot be a quote.
    quotes = [
        (differing_part(one, MAX_QUOTE).new, _describe(one, MAX_QUOTE)) for one in changes[:QUOTED_CHANGES] if one.new
    ]
    rows = [evidence_row(quoted_passage(tools.finder, page, quote), page, claim) for quote, claim in quotes]
    line = _describe(changes[0], SHORT_PART) + (f" (and {_more(len(changes) - 1)})" if len(changes) > 1 else "")
    details = [_describe(change, MAX_QUOTE) for change in changes[:SHOWN_CHANGES]]
    if len(changes) > SHOWN_CHANGES:
        details.append(f"Not listed: {_more(len(changes) - SHOWN_CHANGES)}. See the page itself.")
    story = Story(
        kind="page change",
        url=page.url,
        title=page.title or page.url,
        line=line,
        evidence=rows,
        details=details if len(changes) > 1 else [],
    )
    return PageCheck(snapshot=snapshot, story=story)


def _more(count: int) -> str:
    return f"{count:,} more change{'s' * (count > 1)}"


def _describe(change: Change, most: int) -> str:
    part = differing_part(change, most)
    old, new = (text.replace("\t", " | ") for text in (part.old, part.new))
    described = f"Was “{old}”, now “{new}”" if old and new else f"Added “{new}”" if new else f"Removed “{old}”"
    return f"{described}, and more in that line" if differs_beyond(change, part) else described
